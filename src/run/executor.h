/* Runs batches of inputs on one variant of a program.
 *
 * Whatever the program does, a batch comes back: a variant that dies or stalls is restarted, and
 * the input that it was running is blamed. Results are private copies, checked against their
 * bounds. An Executor is used by one thread at a time. */
#pragma once

#include "run/launch.h"

#include <stdatomic.h>

typedef struct Executor Executor;

typedef struct {
  const Launch *launch;    /* these pointers must outlive the executor */
  const char *executable;  /* from program_build */
  bool fresh;              /* fork for each input; a program with a `main` does anyway, */
  bool reruns_main;        /* unless this is set; see runtime/guest/rerun.c */
  Snapshots snapshots;     /* as in Setup; not with `fresh` */
  bool studies_hangs;      /* as in Setup */
  int seen;                /* a memory file that probes share, to report news once; 0 for its own */
  const atomic_bool *halt; /* cuts a batch short, leaving ENDING_NONE; may be NULL */
  const Strings *environment; /* NAME=VALUE to add; may be NULL */
} ExecutorOptions;

Executor *executor_start(ExecutorOptions options, Error *error);
void executor_stop(Executor *executor);

/* From now on, forks for each input. */
void executor_make_fresh(Executor *executor);

/* From now on, each run starts at the program's entry. */
void executor_forgo_snapshots(Executor *executor);

/* Sets Job.wants_one_pass of the inputs that are added from now on. */
void executor_want_one_pass(Executor *executor, bool wants);

/* For the settings in it, which are read anew for each batch, and for the trace of the last run. */
Channel *executor_channel(Executor *executor);

/* Empties the batch. */
void executor_clear(Executor *executor);

/* Adds a copy of an input, unless the batch is full. An empty batch has room for any input within
 * the launch's `max_size`. */
bool executor_add(Executor *executor, const uint8_t *input, size_t size);

/* Runs the batch, giving each input `cpu_limit_ms` within the launch's time limit; 0 for all of
 * that. Fails only if the variant can no longer be started, or be given an input. */
bool executor_run(Executor *executor, uint32_t cpu_limit_ms, Error *error);

/* Runs a batch of one. */
const Job *executor_run_one(Executor *executor, const uint8_t *input, size_t size,
                            uint32_t cpu_limit_ms, Error *error);

/* The batch's jobs and their inputs, in the order added. */
uint32_t executor_count(const Executor *executor);
const Job *executor_job(const Executor *executor, uint32_t index);
const uint8_t *executor_input(const Executor *executor, const Job *job);

/* Of a probe: what it reported of a job, less any finding whose point is not below `point_count`.
 * The result holds until the next call. */
typedef Vec(Finding) Findings;
const Findings *executor_findings(Executor *executor, const Job *job, uint32_t point_count);

/* Whether the program took the input without complaint. */
static inline bool job_is_valid(const Job *job) {
  return job->ending == ENDING_EXITED && !job->code && !job->complained &&
         !(job->traits & TRAIT_STOPPED_SHORT);
}

static inline bool job_faulted(const Job *job) {
  return job->ending == ENDING_CRASHED || job->ending == ENDING_TIMED_OUT;
}
