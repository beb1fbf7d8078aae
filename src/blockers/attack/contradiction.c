#include "blockers/attack/contradiction.h"

enum {
  LOOK_BACK = 2000,  /* events */
  TEST_LIMIT = 48,   /* a macro for "is a line break" alone makes a dozen */
  CONE_LIMIT = 2000, /* nodes; more take longer to translate than EFFORT allows for solving */
  EFFORT = 100000,   /* about 30 ms */
};

/* That a branch of the trace goes to `side`. */
typedef struct {
  uint32_t side;
  Goal goal; /* owns its values */
} Requirement;

typedef struct {
  const Coverage *coverage;
  Smt *smt;
  Cone cone;
  Vec(Requirement) requirements; /* the wanted side, and then the earlier tests, the latest first */
} Question;

/* Cases that share their code are one side. Of the default's, the goal lists the others. */
static Goal goal_of_side(const Coverage *coverage, NodeId node, uint32_t side) {
  const Site *site = coverage_site_of(coverage, side);
  uint64_t *values = memory_new(site->outcome_count, sizeof *values);
  Goal goal = {node, values, !site->is_switch, side == site->first_outcome};
  for (uint32_t i = 1; site->is_switch && i < site->outcome_count; i++)
    if ((coverage->outcomes[site->first_outcome + i].side == side) != goal.negated)
      values[goal.value_count++] = site->cases[i - 1];
  return goal;
}

static bool require(Question *question, const Event *branch, uint32_t side) {
  NodeId node = cone_add(&question->cone, branch->node, CONE_LIMIT);
  if (node)
    vec_push(&question->requirements,
             (Requirement){side, goal_of_side(question->coverage, node, side)});
  return node;
}

static bool share_variables(const Node *a, const Node *b) {
  return (a->mixed && b->mixed) || MAX(a->first, b->first) <= MIN(a->last, b->last);
}

static void require_earlier_tests(Question *question, const Trace *trace, const Event *visit) {
  const Coverage *coverage = question->coverage;
  const Site *sites = coverage->sites->sites.items;
  for (const Event *event = visit; event-- != trace->events.items && visit - event < LOOK_BACK &&
                                   question->requirements.count <= TEST_LIMIT;) {
    if (event->kind != EVENT_BRANCH || event->stack != visit->stack ||
        sites[event->site].function != sites[visit->site].function ||
        !share_variables(trace_node(trace, event->node), trace_node(trace, visit->node)))
      continue;
    uint32_t taken = sites[event->site].first_outcome + trace_side(trace, coverage->sites, event);
    if (!require(question, event, coverage->outcomes[taken].side))
      return;
  }
}

static bool conflict(Question *question, size_t count) {
  smt_begin(question->smt, &question->cone);
  for (size_t i = 0; i < count; i++)
    smt_require(question->smt, question->requirements.items[i].goal);
  return smt_check(question->smt, EFFORT) == SATISFIABLE_NO;
}

/* How many of the requirements it takes, given that all of them conflict. */
static size_t count_needed(Question *question) {
  size_t too_few = 0, enough = question->requirements.count;
  while (too_few + 1 < enough) {
    size_t middle = (too_few + enough) / 2;
    *(conflict(question, middle) ? &enough : &too_few) = middle;
  }
  return enough;
}

bool contradiction_find(const Coverage *coverage, Smt *smt, const Trace *trace, const Event *visit,
                        uint32_t side, uint32_t *test) {
  Question question = {coverage, .smt = smt};
  cone_attach(&question.cone, &trace->formula);
  bool is_found = require(&question, visit, side);
  if (is_found)
    require_earlier_tests(&question, trace, visit);
  is_found = is_found && conflict(&question, question.requirements.count);
  if (is_found && test) {
    size_t needed = count_needed(&question);
    *test = needed > 1 ? question.requirements.items[needed - 1].side : SITES_NONE;
  }
  vec_each (requirement, &question.requirements)
    free((void *)requirement->goal.values);
  vec_free(&question.requirements);
  cone_free(&question.cone);
  return is_found;
}
