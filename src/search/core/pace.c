#include "search/core/pace.h"

#include "base/clock.h"
#include "search/tuning.h"

#include <assert.h>

double pace_clock(const Pace *pace) {
  if (!pace->setting->options.repeatable)
    return clock_seconds();
  return pace->reckoned + COST_OF_SOLVER_STEP * (double)solver_statistics(pace->solver)->steps;
}

void pace_count_run(Pace *pace, const Job *job) {
  double seconds = job->nanoseconds / 1e9;
  pace->reckoned += COST_OF_RUN + COST_OF_BYTE * job->size;
  pace->has_seen_hang |= job->ending == ENDING_TIMED_OUT;
  if (job->ending == ENDING_NONE || job->ending == ENDING_CUT_SHORT || job_faulted(job))
    return;
  /* Not the mean: a few slow inputs must not raise the limit that would cut them short. */
  if (pace->typical_run)
    pace->typical_run *= seconds > pace->typical_run ? 1 + TYPICAL_RUN_STEP : 1 - TYPICAL_RUN_STEP;
  else
    pace->typical_run = MAX(seconds, 1e-6);
}

/* A repeatable search has a fixed limit, and only once the program has hung: the fewer runs come
 * near a limit, the less depends on the machine. */
uint32_t pace_quick_limit_ms(const Pace *pace) {
  const SearchOptions *options = &pace->setting->options;
  if (pace->is_importing || !pace->typical_run)
    return 0;
  double limit = MAX(QUICK_LIMIT_LEAST_MS, QUICK_LIMIT_TIMES_TYPICAL * 1000 * pace->typical_run);
  double fixed = REPEATABLE_LIMIT_SHARE * (double)options->launch->limits.timeout_ms;
  if (options->repeatable)
    return pace->has_seen_hang && fixed >= limit ? (uint32_t)fixed : 0;
  return (uint32_t)limit;
}

void pace_begin_visit(Pace *pace) {
  assert(!pace->visit_ends);
  double run = pace->setting->options.repeatable ? 0 : pace->typical_run;
  pace->visit_began = pace_clock(pace);
  pace->visit_ends = pace->visit_began + MAX(VISIT_LEAST_SECONDS, VISIT_RUNS * run);
}

bool pace_should_stop(const Pace *pace) {
  return pace->control->halt || (pace->visit_ends && pace_clock(pace) > pace->visit_ends);
}

double pace_end_visit(Pace *pace) {
  assert(pace->visit_ends);
  double cost = pace_clock(pace) - pace->visit_began;
  pace->visit_ends = 0;
  pace->visit_work += cost;
  return cost;
}

bool pace_has_time_for_z3(const Pace *pace) {
  double share = pace->control->is_drained ? Z3_SHARE_WHEN_DRAINED : Z3_SHARE;
  return pace->z3_work < Z3_ALLOWANCE + share * pace->visit_work;
}
