/* Both of the paper's algorithms climb: they negate branches of the best run so far, and keep what
 * matches more of the path. They differ in what counts. For `ip` it is the prefix, and only the
 * path's next side is insisted on. For `iip` it is the overlap.
 *
 * The paper keeps only what is better. But a path steps over calls, so several tokens may have to
 * be right before it matches one outcome more. Inputs that are as good and do something new are
 * therefore kept too, and tried for a while. */
#include "search/guided/follow.h"

#include "concolic/goals.h"
#include "search/exec/confirm.h"
#include "search/exec/crashes.h"
#include "search/stages/expand.h"
#include "search/tuning.h"

typedef struct {
  Entry entry; /* its input and origin */
  Match match;
  size_t breadth; /* features of its run: a parser that gets further has more */
  Bytes is_taken; /* the course's, for this input */
} Foothold;

typedef Vec(Foothold) Footholds;

typedef struct {
  Runner *runner;
  Course *course;
  GuidedKind kind;
  Starts *starts;
  Footholds waiting, open;      /* to be run; to be traced */
  Map inputs, points, features; /* that have come up */
  Match best, current;          /* of all runs; of the one being traced */
  Bytes best_input;
} Climb;

static uint32_t height_of(const Climb *climb, Match match) {
  return climb->kind == GUIDED_IP ? match.prefix : match.overlap;
}

/* As strcmp: by height, then by overlap, then by arrivals. */
static int compare_matches(const Climb *climb, Match a, Match b) {
  return (int)(height_of(climb, a) - height_of(climb, b))
             ?: (int)(a.overlap - b.overlap) ?: (int)(a.arrivals - b.arrivals);
}

static void free_foothold(Foothold *foothold) {
  vec_free(&foothold->entry.input);
  vec_free(&foothold->is_taken);
}

static void take(void *context, const Bytes *candidate, Origin origin) {
  Climb *climb = context;
  if (candidate->count > setting_max_size(climb->runner->setting) ||
      !map_add(&climb->inputs, hash_bytes(candidate->items, candidate->count)))
    return;
  vec_push(&climb->waiting, (Foothold){.entry = {.origin = origin, .distance = MODEL_NONE}});
  vec_append(&vec_last(&climb->waiting).entry.input, candidate->items, candidate->count);
}

static Advice advise(void *context, const Event *branch, uint32_t outcome) {
  const Climb *climb = context;
  uint32_t limit = climb->kind == GUIDED_IP ? climb->current.prefix + 1 : UINT32_MAX;
  return course_advise(climb->course, &climb->runner->trace, branch, outcome, limit);
}

/* Makes a seed of a run with a new point, and has one that crashed looked into. */
static void keep_finds(Climb *climb, const Entry *entry, const Job *job, const Findings *findings) {
  Runner *runner = climb->runner;
  bool is_new = false;
  vec_each (finding, findings) /* once for a path: a fresh process may not confirm it */
    is_new |= !frontier_is_covered(&runner->frontier, finding->point) &&
              map_add(&climb->points, finding->point);
  if (job_faulted(job)) {
    suspects_note(runner, job, entry->input.items, false);
  } else if (is_new && confirm_input(runner, &entry->input, SOURCE_SEARCH, NULL)) {
    runner_count(runner, entry->origin.maker, (Yield){.finds = 1});
    starts_add(climb->starts, &entry->input, entry->origin.focus, findings);
  }
}

/* Takes over the foothold. */
static void weigh(Climb *climb, Foothold foothold, const Job *job) {
  Runner *runner = climb->runner;
  const Findings *findings = executor_findings(runner->probe, job, runner->setting->point_count);
  pace_count_run(&runner->pace, job);
  runner_count(runner, foothold.entry.origin.maker, (Yield){.runs = 1});
  keep_finds(climb, &foothold.entry, job, findings);
  foothold.match = course_match(climb->course, findings);
  bool is_better = compare_matches(climb, foothold.match, climb->best) > 0;
  bool is_as_good = compare_matches(climb, foothold.match, climb->best) >= 0;
  if (is_better)
    map_clear(&climb->features);
  bool is_novel = false; /* among the runs that match as well */
  foothold.breadth = findings->count;
  for (size_t i = 0; i < findings->count && is_as_good; i++)
    is_novel |= map_add(&climb->features, findings->items[i].feature);
  if (is_better || !climb->best_input.items) {
    climb->best = foothold.match;
    candidate_set(&climb->best_input, foothold.entry.input.items, foothold.entry.input.count);
  }
  if (job->ending == ENDING_NONE || job_faulted(job) || !is_as_good ||
      !(is_better || is_novel || foothold.entry.origin.is_step)) {
    free_foothold(&foothold);
    return;
  }
  vec_append(&foothold.is_taken, climb->course->is_taken.items, climb->course->is_taken.count);
  vec_push(&climb->open, foothold);
}

static void run_waiting(Climb *climb) {
  Runner *runner = climb->runner;
  Control *control = &runner->shared->control;
  ProbeArea *area = &executor_channel(runner->probe)->probe;
  Error error;
  for (size_t next = 0; next < climb->waiting.count; executor_clear(runner->probe)) {
    Foothold *batch = climb->waiting.items + next;
    while (next < climb->waiting.count && executor_count(runner->probe) < LISTING_BATCH_SIZE &&
           executor_add(runner->probe, climb->waiting.items[next].entry.input.items,
                        climb->waiting.items[next].entry.input.count))
      next++;
    area->list_all = true;
    if (!executor_run(runner->probe, pace_quick_limit_ms(&runner->pace), &error))
      control_fail(control, &error);
    area->list_all = false;
    for (uint32_t i = 0; i < executor_count(runner->probe); i++)
      weigh(climb, batch[i], executor_job(runner->probe, i));
    if (control_is_out_of_runs(control) || reaching_is_done(runner->shared->reaching))
      control->halt = true;
  }
  climb->waiting.count = 0;
  for (Bytes slow; suspects_settle(runner, &slow); vec_free(&slow))
    confirm_input(runner, &slow, SOURCE_SEARCH, NULL);
}

static bool is_more_promising(const Climb *climb, const Foothold *a, const Foothold *b) {
  int order = compare_matches(climb, a->match, b->match);
  if (order)
    return order > 0;
  return a->breadth != b->breadth ? a->breadth > b->breadth
                                  : a->entry.input.count < b->entry.input.count;
}

static Foothold pop_most_promising(Climb *climb) {
  Foothold *top = climb->open.items;
  vec_each (foothold, &climb->open)
    if (is_more_promising(climb, foothold, top))
      top = foothold;
  Foothold popped = *top;
  *top = vec_pop(&climb->open);
  return popped;
}

/* From earlier seeds that share outcomes with the path, and from random text, as in the paper. */
static void start(Climb *climb) {
  Runner *runner = climb->runner;
  Bytes text = {0};
  Indices near = course_neighbours(climb->course);
  starts_list(climb->starts, &near, GUIDED_START_LIMIT, take, climb);
  vec_free(&near);
  vec_resize(&text, MIN(GUIDED_START_SIZE, setting_max_size(runner->setting)));
  vec_each (byte, &text)
    *byte = (uint8_t)(' ' + random_below(&runner->random, '~' - ' ' + 1));
  take(climb, &text, (Origin){0});
  vec_free(&text);
  run_waiting(climb);
}

static void ascend(Climb *climb, Stage *stage) {
  Course *course = climb->course;
  Sink sink = {take, climb, advise};
  for (unsigned idle = 0; idle < GUIDED_PATIENCE && climb->open.count &&
                          climb->best.overlap < course->sides.count &&
                          !climb->runner->shared->control.halt;) {
    Foothold foothold = pop_most_promising(climb);
    Match before = climb->best;
    climb->current = foothold.match;
    memcpy(course->is_taken.items, foothold.is_taken.items, foothold.is_taken.count);
    pace_begin_visit(&climb->runner->pace);
    expand_entry(stage, &foothold.entry, PASS_LOOKAHEAD, sink, true);
    pace_end_visit(&climb->runner->pace);
    run_waiting(climb);
    idle = compare_matches(climb, climb->best, before) > 0 ? 0 : idle + 1;
    free_foothold(&foothold);
  }
}

/* Whether the runner's trace comes to the side's branch, and no input would get there the same way
 * and then take the side. */
static bool is_blocked(Runner *runner, const Model *model, uint32_t side) {
  const Sites *sites = model_sites(model);
  const Trace *trace = &runner->trace;
  uint32_t number = sites->site_of_outcome.items[side];
  const Site *site = &sites->sites.items[number];
  Answer answer = {0};
  bool was_met = false, is_open = false;
  solver_begin(runner->solver, &trace->formula);
  for (size_t i = 0; i < trace->events.count && !is_open; i++) {
    const Event *event = &trace->events.items[i];
    if (event->kind != EVENT_BRANCH)
      continue;
    if (event->site == number) {
      Goal goal = goal_of_branch(sites, event, side - site->first_outcome);
      is_open = solver_find(runner->solver, goal, !was_met, &answer) && answer.keeps_prefix;
      was_met = true;
    }
    goal_assume_taken(runner->solver, trace, sites, event);
  }
  vec_free(&answer.changes);
  return was_met && !is_open;
}

/* Takes over the best input. */
static Result conclude(Climb *climb) {
  Runner *runner = climb->runner;
  Course *course = climb->course;
  Result result = {FATE_PARTIAL, climb->best_input, (uint32_t)course->sides.count,
                   .blocker = MODEL_NONE};
  const Job *job = runner_run_fresh(runner, &result.input);
  if (!job)
    return result;
  Match match =
      course_match(course, executor_findings(runner->fresh, job, runner->setting->point_count));
  result.overlap = match.overlap;
  if (match.overlap == result.outcome_count) {
    result.fate = FATE_REACHED;
  } else if (tracing_record(runner, &result.input) &&
             is_blocked(runner, course->model, course->sides.items[match.prefix])) {
    result.fate = FATE_BLOCKED;
    result.blocker = course->sides.items[match.prefix];
  }
  return result;
}

Result follow_path(Stage *stage, Course *course, GuidedKind kind, Starts *starts) {
  Climb climb = {stage->runner, course, kind, .starts = starts};
  start(&climb);
  ascend(&climb, stage);
  vec_each (foothold, &climb.open)
    free_foothold(foothold);
  vec_free(&climb.open);
  vec_free(&climb.waiting);
  map_free(&climb.inputs);
  map_free(&climb.points);
  map_free(&climb.features);
  return conclude(&climb);
}
