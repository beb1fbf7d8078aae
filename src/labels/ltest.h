/* The .labels file of Frama-C's LTest: a row for each label, with its status. */
#pragma once

#include "labels/choice.h"
#include "labels/table.h"

/* Rows are matched to labels by place: the file's name without its folders, the line, the tag, and
 * how many labels before it share those. Unlike a label's number, that is the same for a unit
 * alone and within its program. `seen` starts empty, and does the counting. */
uint64_t ltest_place(Map *seen, const char *file, uint32_t line, const char *tag);

/* `covered` has an entry for each label, or is NULL. */
bool ltest_write(const char *path, const LabelTable *table, const bool *covered, Error *error);

/* Leaves out of `choice` the labels that the file calls covered or uncoverable. */
bool ltest_read(const char *path, LabelChoice *choice, Error *error);

/* Says so if a file was read into `choice`, which may be NULL, and none of its rows is in `table`.
 */
void ltest_warn_if_foreign(const LabelChoice *choice, const LabelTable *table,
                           void (*notify)(const char *message));
