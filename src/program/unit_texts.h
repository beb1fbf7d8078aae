/* The preprocessed text behind a program's source files, laid out as its sites' columns count. */
#pragma once

#include "program/program.h"

typedef struct {
  Bytes text;      /* with line markers, whose names are as in a Site */
  char *directory; /* where the compiler ran */
} UnitText;

typedef struct UnitTexts UnitTexts;

UnitTexts *unit_texts_new(Program *program);
void unit_texts_free(UnitTexts *texts);

/* Of the first unit with code from the file, or NULL. It lives as long as `texts`. */
const UnitText *unit_texts_find(UnitTexts *texts, const char *file);
