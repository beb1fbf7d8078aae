#include "concolic/variations.h"

#include "concolic/goals.h"
#include "solver/digits.h"

enum {
  FILLER = 'A',
  DECISION_LIMIT = 6,
  CASE_LIMIT = 4, /* of a switch among those */
};

typedef struct {
  const Trace *trace;
  const Sites *sites;
  Solver *solver;
  Answer answer;
  Bytes candidate;
  InputList found; /* the earliest decision first */
} Walk;

static void keep_candidate(Walk *walk) {
  input_list_add(&walk->found, walk->candidate.items, walk->candidate.count);
}

static void solve(Walk *walk, Goal goal) {
  if (solver_find(walk->solver, goal, false, &walk->answer)) {
    candidate_apply(&walk->candidate, &walk->trace->formula, &walk->answer, FILLER);
    keep_candidate(walk);
    if (walk->answer.keeps_prefix)
      return;
  }
  Change change;
  for (uint32_t turn = 0;
       turn < DIGITS_BASE_COUNT &&
       digits_respell(&walk->candidate, &walk->trace->formula, goal, turn, &change);
       turn++)
    keep_candidate(walk);
}

/* The text takes the place of what it was compared with, or goes before that. */
static void add_token(Walk *walk, const Event *event) {
  size_t replaced[] = {0, event->b, event->size};
  for (size_t i = 0; i < COUNT_OF(replaced); i++) {
    candidate_set(&walk->candidate, walk->trace->input.items, walk->trace->input.count);
    candidate_replace(&walk->candidate, event->offset, replaced[i], trace_text(walk->trace, event),
                      event->b);
    keep_candidate(walk);
  }
}

static void turn(Walk *walk, const Event *event) {
  if (event->kind == EVENT_TOKEN) {
    add_token(walk, event);
  } else if (event->kind == EVENT_HIDDEN_COMPARE) {
    solve(walk, (Goal){event->node, &event->a, 1, false});
  } else {
    uint32_t taken = trace_side(walk->trace, walk->sites, event);
    uint32_t count = walk->sites->sites.items[event->site].outcome_count;
    for (uint32_t side = 0; side < MIN(count, CASE_LIMIT); side++)
      if (side != taken)
        solve(walk, goal_of_branch(walk->sites, event, side));
  }
}

static bool is_decision(const Event *event) {
  return event->kind == EVENT_BRANCH || event->kind == EVENT_TOKEN ||
         event->kind == EVENT_HIDDEN_COMPARE;
}

InputList variations_before(const Trace *trace, const Sites *sites, size_t event, Solver *solver) {
  Walk walk = {.trace = trace, .sites = sites, .solver = solver};
  size_t first = event;
  for (unsigned left = DECISION_LIMIT; left && first;)
    left -= is_decision(&trace->events.items[--first]);
  solver_begin(solver, &trace->formula);
  for (size_t i = 0; i < event; i++) {
    const Event *earlier = &trace->events.items[i];
    if (i >= first && is_decision(earlier))
      turn(&walk, earlier);
    if (earlier->kind == EVENT_BRANCH)
      goal_assume_taken(solver, trace, sites, earlier);
  }
  InputList latest_first = {0};
  while (walk.found.count)
    vec_push(&latest_first, vec_pop(&walk.found));
  vec_free(&walk.found);
  vec_free(&walk.candidate);
  vec_free(&walk.answer.changes);
  return latest_first;
}
