/* Runs inputs on the probe, and tells which outcomes each took.
 *
 * Once a run fails to start, the runner keeps the error, and every later run takes nothing. */
#pragma once

#include "run/executor.h"

/* Small enough that the probe has room to list all that each run takes. */
enum { RUNNER_BATCH_LIMIT = 32 };

typedef struct {
  bool fresh;            /* each input gets a process of its own, which takes much longer */
  uint32_t cpu_limit_ms; /* 0 for the launch's limit */
} RunMode;

typedef struct {
  Executor *persistent, *fresh;
  Executor *batch; /* the one of those that has the current batch */
  RunMode mode;
  Strings executables;
  Indices first_alike; /* by outcome: the first of its site that leads to the same code */

  Indices taken; /* by the run that was read last, roughly in the order taken */
  Indices read;  /* by outcome: the last reading that had it */
  uint32_t reading;

  bool has_failed;
  Error error;
} Runner;

bool runner_start(Runner *runner, Program *program, const Launch *launch, Error *error);
void runner_stop(Runner *runner);

void runner_begin(Runner *runner, RunMode mode);

/* Adds a copy of an input, unless the batch is full. An empty batch has room. */
bool runner_add(Runner *runner, const Bytes *input);

/* Runs the batch, and returns how many inputs it had. */
uint32_t runner_run(Runner *runner);

/* Fills in `taken` for one run of the batch. A run that hangs takes nothing. */
const Job *runner_read(Runner *runner, uint32_t index);

/* Runs and reads a batch of one. */
const Job *runner_run_one(Runner *runner, RunMode mode, const Bytes *input);

static inline bool runner_took(const Runner *runner, uint32_t outcome) {
  return runner->read.items[outcome] == runner->reading;
}

/* False, with the error, if the probe has failed. */
bool runner_check(const Runner *runner, Error *error);

/* Effort is what a run costs, in units of roughly 20 ns. Unlike a time, it is always the same. */
enum { EFFORT_OF_ANY_RUN = 100, EFFORT_OF_FORK = 15000 };

static inline uint64_t runner_effort(const Job *job) {
  return EFFORT_OF_ANY_RUN + job->finding_count + job->size;
}
