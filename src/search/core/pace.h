/* One worker's sense of time. A repeatable search must not look at a clock, so there time is
 * reckoned from the work that was done. */
#pragma once

#include "run/executor.h"
#include "search/core/control.h"
#include "search/core/setting.h"
#include "solver/solver.h"

/* A zeroed one, given its three pointers, is ready. Times are in seconds. */
typedef struct {
  const Setting *setting;
  const Control *control;
  const Solver *solver;

  double reckoned;                /* work so far, but for the solver's */
  double typical_run;             /* near the median; 0 before the first */
  double visit_began, visit_ends; /* by pace_clock; visit_ends is 0 outside a visit */
  double visit_work, z3_work;     /* in all */
  bool is_importing, has_seen_hang;
} Pace;

double pace_clock(const Pace *pace);

/* Accounts for a run of the probe. */
void pace_count_run(Pace *pace, const Job *job);

/* The time in which nearly every run ends; 0 to give each run the whole time limit. */
uint32_t pace_quick_limit_ms(const Pace *pace);

/* A visit has an allowance of time, so that one entry cannot hold up the rest. */
void pace_begin_visit(Pace *pace);
bool pace_should_stop(const Pace *pace);
/* Returns what the visit cost. */
double pace_end_visit(Pace *pace);

bool pace_has_time_for_z3(const Pace *pace);
