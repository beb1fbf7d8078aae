#include "concolic/variations.h"

#include "concolic/events.h"
#include "concolic/goals.h"
#include "solver/digits.h"

enum {
  FILLER = 'A',
  VISIT_LIMIT = 3,     /* of the branch's first visits, and of its last */
  LEAD_UP_LIMIT = 6,   /* events before a visit */
  AFTERMATH_LIMIT = 8, /* and after the last that is traced */
  CASE_LIMIT = 4,      /* of a switch among those */
};

static Variation copy_of(const Bytes *input) {
  Variation variation = {0};
  candidate_set(&variation.input, input->items, input->count);
  return variation;
}

static Variation apply(const Trace *trace, const Answer *answer) {
  Variation variation = {0};
  candidate_apply(&variation.input, &trace->formula, answer, FILLER);
  vec_each (change, &answer->changes) {
    const Node *node = trace_node(trace, change->variable);
    if (node->op == NODE_LENGTH && change->value > node->value)
      variation.growth = GROWTH_LAST;
  }
  return variation;
}

typedef struct {
  const Trace *trace;
  const Sites *sites;
  Solver *solver;
  Answer answer;
  Variations direct, lead_up;
} Walk;

static void solve(Walk *walk, Goal goal, Variations *variations) {
  bool found = solver_find(walk->solver, goal, variations == &walk->direct, &walk->answer);
  if (found)
    vec_push(variations, apply(walk->trace, &walk->answer));
  if (found && walk->answer.keeps_prefix)
    return;
  Variation respelt = {0};
  Change change;
  for (uint32_t turn = 0;
       turn < DIGITS_BASE_COUNT &&
       digits_respell(&respelt.input, &walk->trace->formula, goal, turn, &change);
       turn++)
    vec_push(variations, copy_of(&respelt.input));
  vec_free(&respelt.input);
}

/* The text takes the place of what it was compared with, or goes before that. */
static void add_token(Walk *walk, const Event *event) {
  size_t replaced[] = {0, event->b, event->size};
  for (size_t i = 0; i < COUNT_OF(replaced); i++) {
    Variation variation = copy_of(&walk->trace->input);
    candidate_replace(&variation.input, event->offset, replaced[i], trace_text(walk->trace, event),
                      event->b);
    vec_push(&walk->lead_up, variation);
  }
}

static void turn(Walk *walk, const Event *event) {
  if (event->kind == EVENT_TOKEN) {
    add_token(walk, event);
  } else if (event->kind == EVENT_HIDDEN_COMPARE) {
    solve(walk, (Goal){event->node, &event->a, 1, false}, &walk->lead_up);
  } else {
    uint32_t taken = trace_side(walk->trace, walk->sites, event);
    uint32_t count = walk->sites->sites.items[event->site].outcome_count;
    for (uint32_t side = 0; side < MIN(count, CASE_LIMIT); side++)
      if (side != taken)
        solve(walk, goal_of_branch(walk->sites, event, side), &walk->lead_up);
  }
}

typedef enum { PLAN_PASS, PLAN_TURN, PLAN_SOLVE } Plan;

static bool can_be_turned(const Event *event) {
  return event->kind == EVENT_BRANCH || event->kind == EVENT_TOKEN ||
         event->kind == EVENT_HIDDEN_COMPARE;
}

static void plan_lead_up(const Trace *trace, size_t visit, uint8_t *plans) {
  for (unsigned left = LEAD_UP_LIMIT; left && visit--;) {
    if (can_be_turned(&trace->events.items[visit])) {
      plans[visit] = MAX(plans[visit], PLAN_TURN);
      left--;
    }
  }
}

/* What ends a loop early comes after the loop's own test. */
static void plan_aftermath(const Trace *trace, size_t visit, uint8_t *plans) {
  for (size_t next = visit + 1; next < MIN(visit + 1 + AFTERMATH_LIMIT, trace->events.count);
       next++)
    if (can_be_turned(&trace->events.items[next]))
      plans[next] = PLAN_TURN;
}

/* A Plan for each event. The caller frees them. */
static uint8_t *plan(const Trace *trace, uint32_t site, Reach reach) {
  uint8_t *plans = memory_new(trace->events.count + 1, 1);
  Indices visits = {0};
  for (uint32_t i = 0; i < trace->events.count; i++)
    if (event_is_at(&trace->events.items[i], site))
      vec_push(&visits, i);
  for (size_t i = 0; i < visits.count; i++) {
    uint32_t visit = visits.items[i];
    if ((i < VISIT_LIMIT || i + VISIT_LIMIT >= visits.count) &&
        trace->events.items[visit].kind == EVENT_BRANCH)
      plans[visit] = PLAN_SOLVE;
    if (reach == REACH_LEAD_UP && (i == 0 || i + 1 == visits.count))
      plan_lead_up(trace, visit, plans);
  }
  if (reach == REACH_LEAD_UP && !visits.count) /* the tracer does not see every kind of test */
    plan_lead_up(trace, trace->events.count, plans);
  else if (reach == REACH_LEAD_UP)
    plan_aftermath(trace, vec_last(&visits), plans);
  vec_free(&visits);
  return plans;
}

/* Frees the plans. `side` counts from 0, and is what PLAN_SOLVE solves for. */
static Variations carry_out(uint8_t *plans, const Trace *trace, const Sites *sites, uint32_t side,
                            Solver *solver) {
  Walk walk = {.trace = trace, .sites = sites, .solver = solver};
  solver_begin(solver, &trace->formula);
  for (size_t i = 0; i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    if (plans[i] == PLAN_SOLVE)
      solve(&walk, goal_of_branch(sites, event, side), &walk.direct);
    else if (plans[i] == PLAN_TURN)
      turn(&walk, event);
    if (event->kind == EVENT_BRANCH)
      goal_assume_taken(solver, trace, sites, event);
  }
  while (walk.lead_up.count) /* the nearest to the branch first */
    vec_push(&walk.direct, vec_pop(&walk.lead_up));
  vec_free(&walk.lead_up);
  vec_free(&walk.answer.changes);
  free(plans);
  return walk.direct;
}

Variations variations_from_trace(const Trace *trace, const Sites *sites, uint32_t side,
                                 Solver *solver, Reach reach) {
  uint32_t site = sites->site_of_outcome.items[side];
  return carry_out(plan(trace, site, reach), trace, sites,
                   side - sites->sites.items[site].first_outcome, solver);
}

InputList variations_before(const Trace *trace, const Sites *sites, size_t event, Solver *solver) {
  uint8_t *plans = memory_new(trace->events.count + 1, 1);
  plan_lead_up(trace, event, plans);
  Variations variations = carry_out(plans, trace, sites, 0, solver);
  InputList inputs = {0};
  vec_each (variation, &variations)
    vec_push(&inputs, variation->input);
  vec_free(&variations);
  return inputs;
}

void variations_free(Variations *variations) {
  vec_each (variation, variations)
    vec_free(&variation->input);
  vec_free(variations);
}

Variations variations_longer(const Bytes *input) {
  static const size_t paddings[] = {64, 8192}, repeats[] = {2, 64};
  enum { REPEATED_SIZE_LIMIT = 1 << 15 };
  Variations variations = {0};
  vec_push(&variations, (Variation){copy_of(input).input, GROWTH_LAST, .is_blank = true});
  candidate_fill(&variations.items[0].input, input->count, 0, paddings[0]);
  for (size_t i = 0; i < COUNT_OF(paddings); i++) {
    Variation padded = copy_of(input), repeated = copy_of(input);
    candidate_fill(&padded.input, input->count, FILLER, paddings[i]);
    for (size_t times = 1; times < repeats[i] && repeated.input.count < REPEATED_SIZE_LIMIT;
         times++)
      vec_append(&repeated.input, input->items, input->count);
    padded.growth = repeated.growth = GROWTH_LAST;
    vec_push(&variations, padded);
    vec_push(&variations, repeated);
  }
  return variations;
}
