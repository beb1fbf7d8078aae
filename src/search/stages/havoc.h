/* Random edits, as a fuzzer makes them. */
#pragma once

#include "search/stages/stage.h"

/* Makes a few edits to the candidate, and returns where the last of them ends. */
uint32_t havoc_edit(Stage *stage, Bytes *candidate);
