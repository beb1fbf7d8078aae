/* One worker's processes of the program, and the state that goes with them. The files of this
 * folder each do one thing with a Runner: batch.h runs candidates, tracing.h traces one, confirm.h
 * makes a seed of one, and crashes.h looks into those that crash. */
#pragma once

#include "search/core/pace.h"
#include "search/core/shelf.h"
#include "search/core/tally.h"
#include "search/core/words.h"
#include "search/exec/checksums.h"
#include "search/exec/slow_options.h"
#include "search/feedback/frontier.h"
#include "search/options/exemplars.h"
#include "search/schedule/schedule.h"

/* What the runners of one search have in common. Each part sees to its own locking. */
typedef struct {
  Setting setting;
  Control control;
  Seeds *seeds;
  Reaching *reaching;
  Feedback *feedback;
  Schedule *schedule;
  Checksums *checksums;
  struct Suspects *suspects;
  Words *words;
  Shelf *shelf;
  Sieve tried; /* the inputs that have run */

  atomic_bool input_was_read;
  atomic_bool doubts_snapshots; /* runs of `main` from a snapshot differ from fresh ones */
  atomic_bool must_fork;        /* and so do others in one process */
  _Atomic uint32_t reruns_checked, reruns_differing;
} Shared;

/* Who gets the credit for a run, besides the part that made its input. */
typedef struct {
  PartId stage;
  PartId feedback; /* that kept the entry which is being worked on */
} Credit;

/* An input that crashed or ran long in the probe. */
typedef struct {
  Bytes input;
  bool is_slow;
} Suspect;

/* A label with a site of its own, which was uncovered when last looked at. */
typedef struct {
  uint32_t site, outcome;
  uint32_t showings; /* how often the tracer was told to show it */
} OpenLabel;

typedef struct {
  Shared *shared;
  const Setting *setting;
  Executor *probe, *tracer;
  Executor *fresh; /* the probe again, with a new process for each input */
  Solver *solver;
  Random random;
  Pace pace;
  Frontier frontier;

  PartCounts counts[PART_COUNT];
  Credit credit;
  double reward; /* of the current visit */

  Origin origins[BATCH_LIMIT]; /* of the probe's batch */
  Exemplars exemplars;         /* these three are for @options */
  SlowOptions slow_options;
  Bytes mended;        /* the last candidate whose options were out of shape */
  Entries unconfirmed; /* that reached a new point, and wait for a fresh process */
  Vec(Suspect) suspects;
  double hang_work; /* seconds spent on confirming hangs */

  bool wants_one_pass;     /* in this visit; see passes.h */
  double first_pass_share; /* of the recent finds of whole visits: those that it already showed */

  Trace trace;             /* the last one */
  bool trace_is_recent;    /* it was made in this visit */
  uint32_t traced_pursuit; /* TraceArea.pursued, then */
  uint32_t step_limit_ms;  /* for traces, or 0; see tracing_begin_steps */
  Bypasses bypasses;       /* as the probe has them */
  Vec(OpenLabel) open_labels;
  Strings unmodelled; /* functions without a model that the input went into */
} Runner;

/* `number` tells the runners of a search apart. Close it in any case. */
bool runner_open(Runner *runner, Shared *shared, unsigned number, Error *error);
void runner_close(Runner *runner);

/* Takes up what other runners have learnt of the program since the last call. */
void runner_catch_up(Runner *runner);

/* The part of that which says how a `main` may be run again. */
void runner_follow_reruns(Runner *runner);

/* Hands an entry to the schedule. */
void runner_schedule(Runner *runner, Entry *entry);

/* Whether a part is switched on. If so, counts a use of it. */
static inline bool runner_use(Runner *runner, PartId part) {
  bool is_on = setting_uses(runner->setting, part);
  runner->counts[part].uses += is_on;
  return is_on;
}

/* Counts runs and finds for the part that made their inputs, and for those in `credit`. */
void runner_count(Runner *runner, PartId maker, Yield yield);

/* Runs an input in a fresh process, where the probe lists every feature. NULL if the search has
 * failed. */
const Job *runner_run_fresh(Runner *runner, const Bytes *input);
