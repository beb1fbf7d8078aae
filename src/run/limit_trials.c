#include "run/limit_trials.h"

#include "run/executor.h"

/* Its ending is ENDING_NONE if the program does not even start. */
static Job run_blank(const Launch *launch, const char *probe) {
  static const uint8_t blank[] = " ";
  Error ignored;
  Executor *executor = executor_start(
      (ExecutorOptions){.launch = launch, .executable = probe, .fresh = true}, &ignored);
  if (!executor)
    return (Job){0};
  const Job *job = executor_run_one(executor, blank, MIN(1, launch->limits.max_size), 0, &ignored);
  Job copy = job ? *job : (Job){0};
  executor_stop(executor);
  return copy;
}

static bool are_alike(Job a, Job b) {
  return a.ending == b.ending && a.code == b.code && a.edge_set == b.edge_set;
}

/* A program that differs from run to run proves nothing, so it must go the same way twice. */
bool limit_trials_blame_memory(const Launch *launch, const char *probe, Error *error) {
  Job limited = launch->limits.memory_mb ? run_blank(launch, probe) : (Job){0};
  if (!launch->limits.memory_mb || limited.ending == ENDING_TIMED_OUT)
    return false;
  Launch roomy = *launch;
  roomy.limits.memory_mb = 0; /* the time limit still bounds what it can touch */
  Job other = run_blank(&roomy, probe);
  if (other.ending != ENDING_EXITED || are_alike(limited, other) ||
      !are_alike(limited, run_blank(launch, probe)))
    return false;
  error_set(error,
            "'%s' gets nowhere within the memory limit of %llu MB\n"
            "That counts all that it maps, used or not. Raise it with -m, or lift it with -m 0.",
            launch->arguments.items[0], (unsigned long long)launch->limits.memory_mb);
  return true;
}

bool limit_trials_blame_time(const Launch *launch, const char *probe, Error *error) {
  if (run_blank(launch, probe).ending != ENDING_TIMED_OUT)
    return false;
  error_set(error,
            "'%s' hangs on every input: no run came to an end within %llu ms\n"
            "If it is only slow, raise -t. If it waits, check its arguments.",
            launch->arguments.items[0], (unsigned long long)launch->limits.timeout_ms);
  return true;
}
