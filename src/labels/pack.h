/* A table of labels as bytes, for the cache. Only the same build of byway reads them back. */
#pragma once

#include "labels/table.h"

/* Adds the table to `bytes`. */
void label_table_pack(const LabelTable *table, Bytes *bytes);

/* Fills an empty table, and returns how many bytes it took. */
size_t label_table_unpack(LabelTable *table, const Bytes *bytes);
