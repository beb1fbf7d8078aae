/* What all threads of a search watch: whether to stop, why, and how far it has come. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>

/* A zeroed one is ready. */
typedef struct {
  atomic_bool halt;
  atomic_bool is_exhausted; /* it halted because nothing was left to try */
  atomic_bool is_drained;   /* every entry has had its first visit */
  _Atomic uint64_t runs, traces;

  /* These change only while no worker runs. */
  uint64_t run_limit; /* 0 for none */
  double seconds;     /* of the calls of search_run that are over */
  double started;     /* the clock when the current one began; 0 between them */

  atomic_bool has_failed;
  Error error; /* the first; to be read once the workers have stopped */
} Control;

/* Ends the search with an error. */
void control_fail(Control *control, const Error *error);

/* Returns false, with the error, if the search has failed. */
bool control_check(const Control *control, Error *error);

/* Lets workers go on after a halt, for `runs` more runs; 0 for any number. */
void control_resume(Control *control, uint64_t runs);

/* Spent in search_run. */
double control_seconds(const Control *control);

static inline bool control_is_out_of_runs(const Control *control) {
  return control->run_limit && control->runs >= control->run_limit;
}
