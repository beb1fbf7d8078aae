/* The link record: what a link takes that has no record, so that a variant can take it too. */
#pragma once

#include "record/arguments.h"

/* Adds the record to `frames`, unless it has nothing to say. */
bool link_record_pack(const Arguments *arguments, Bytes *frames, Error *error);

/* The file that the linker was told to list its inputs in, or NULL. */
const char *link_record_dependency_file(const Arguments *arguments);
