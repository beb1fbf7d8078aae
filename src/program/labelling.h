/* The steps that opening a program with labels adds. */
#pragma once

#include "labels/labels.h"
#include "program/internal.h"

/* Changes with the request, and with the code that labels. 0 without a request. */
uint64_t labelling_key(const LabelRequest *request);

/* Labels a unit in C, with the names that sites have. */
bool labelling_run(const Program *program, const Record *record, const LabelRequest *request,
                   Bytes *text, LabelTable *table, Error *error);

/* As unit_bitcode, with the program's labels. Code that cannot be labelled is left as it is. */
bool labelling_bitcode(const Program *program, const Record *record, Bytes *bitcode, Error *error);

/* Fills an empty table with the labels that labelling_bitcode gives the unit. */
bool labelling_table(const Program *program, const Record *record, LabelTable *table, Error *error);

/* Joins the units' tables, and ties them to the program's sites. */
bool labelled_index(Program *program, Error *error);
void labelled_free(Program *program);
