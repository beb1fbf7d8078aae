/* Looks things up in a program's sources as they were written. Files go by their names in a Site,
 * and lines and columns count from 1. What is returned belongs to the caller. */
#pragma once

#include "program/program.h"

/* Those of the lines from `first` to `last` that the file has, without their endings. */
Strings source_text_lines(Program *program, const char *file, uint32_t first, uint32_t last);

/* Removes comments and blanks from a line, in place, and returns it. */
char *source_text_squeeze(char *line);

/* One line, squeezed; empty if there is none. */
char *source_text_squeezed(Program *program, const char *file, uint32_t line);

/* The macro whose body holds the code that the compiler places at this column; NULL if that code is
 * written in the line itself. It errs towards NULL. */
char *source_text_macro(Program *program, const char *file, uint32_t line, uint32_t column);
