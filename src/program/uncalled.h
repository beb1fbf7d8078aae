/* The functions that were compiled with a program, and that nothing in it can call. They are not in
 * its module, nor in any total. Members of its archives that the link left out count too. */
#pragma once

#include "program/program.h"

typedef struct {
  char *name, *file;
  uint32_t line;
  bool is_public;  /* a harness could call it */
  uint32_t own;    /* branch outcomes in its body */
  uint32_t behind; /* those and the outcomes of the uncalled functions that it leads to */
  /* For the few calls that would open most, what each adds to those before it; otherwise 0. */
  uint32_t opens;
} UncalledFunction;

/* Those with `opens` first, and then by `behind`. */
typedef Vec(UncalledFunction) UncalledFunctions;

/* The first time, this compiles the members that were left out. Free the result in any case. */
bool uncalled_find(Program *program, UncalledFunctions *functions, Error *error);
void uncalled_free(UncalledFunctions *functions);
