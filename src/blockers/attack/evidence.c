#include "blockers/attack/evidence.h"

#include "blockers/attack/contradiction.h"
#include "blockers/flow/want.h"
#include "concolic/checksums.h"
#include "expr/cone.h"

enum { CONE_LIMIT = 1 << 16, VISIT_LIMIT = 8 };

static void add_unmodelled(const Trace *trace, const Event *event, Strings *names) {
  char *name = memory_copy(trace_text(trace, event), event->b);
  if (!strings_contain(names, name))
    strings_add(names, name);
  free(name);
}

typedef struct {
  const Coverage *coverage;
  uint32_t side;
  Attack *attack;
  Smt *smt;
  Trace trace;
  Cone cone;
  uint32_t size_visits; /* at which it compared something that may be a size */
  bool has_free_visit;  /* at which nothing was found to rule the side out */
} Examiner;

/* One visit that could have gone either way settles the matter. */
static void look_for_contradiction(Examiner *examiner, const Event *visit) {
  Attack *attack = examiner->attack;
  if (examiner->has_free_visit)
    return;
  examiner->has_free_visit =
      !contradiction_find(examiner->coverage, examiner->smt, &examiner->trace, visit,
                          examiner->side, attack->barred_visits ? NULL : &attack->bar);
  attack->barred_visits = examiner->has_free_visit ? 0 : attack->barred_visits + 1;
}

static bool is_of_length_alone(Cone *cone, NodeId node) {
  cone_clear(cone);
  return cone_add(cone, node, CONE_LIMIT) && cone->variables.count == 1 &&
         cone->nodes.items[cone->variables.items[0]].op == NODE_LENGTH;
}

/* A number that no byte was traced into, and that is in proportion to the input, may be a size. */
static void note_size(Examiner *examiner, uint64_t a, uint64_t b) {
  enum { GROWTH = 64, OVERHEAD = 4096 };
  uint64_t size = MIN(a, b);
  examiner->size_visits += size <= GROWTH * examiner->trace.input.count + OVERHEAD;
  examiner->attack->largest_size = MAX(examiner->attack->largest_size, size);
}

static void examine_visit(Examiner *examiner, const Event *visit) {
  const Trace *trace = &examiner->trace;
  Attack *attack = examiner->attack;
  attack->visits++;
  attack->has_digest |= checksum_is_certain(trace, visit);
  if (visit->kind == EVENT_OPERANDS) {
    if (visit->size == sizeof(size_t))
      note_size(examiner, visit->a, visit->b);
    return;
  }
  const Node *condition = trace_node(trace, visit->node);
  attack->was_traced = true;
  look_for_contradiction(examiner, visit);
  if (node_arity(condition->op) == 2 && is_of_length_alone(&examiner->cone, visit->node)) {
    attack->tests_length = true;
    note_size(examiner, trace_node(trace, condition->a)->value,
              trace_node(trace, condition->b)->value);
  }
}

static void examine_trace(Examiner *examiner) {
  const Trace *trace = &examiner->trace;
  uint32_t site = examiner->coverage->sites->site_of_outcome.items[examiner->side], visits = 0;
  cone_attach(&examiner->cone, &trace->formula);
  vec_each (event, &trace->events) {
    if (event->kind == EVENT_LOST)
      add_unmodelled(trace, event, &examiner->attack->unmodelled);
    if ((event->kind == EVENT_BRANCH || event->kind == EVENT_OPERANDS) && event->site == site &&
        ++visits <= VISIT_LIMIT)
      examine_visit(examiner, event);
  }
  examiner->attack->filled_trace |=
      (!visits && trace->events.count >= EVENT_LIMIT) || trace->nodes.count >= NODE_LIMIT - 1;
}

/* The constant that the side wants a size to reach, if no input within --max-size can; or 0. */
static uint64_t find_size_limit(const Examiner *examiner) {
  enum { GROWTH = 256 }; /* what a program builds can be far larger than its input */
  const Site *site = coverage_site_of(examiner->coverage, examiner->side);
  const Attack *attack = examiner->attack;
  Want want = demand_of_outcome(site, examiner->side - site->first_outcome).want;
  uint64_t reach = examiner->coverage->options.launch->limits.max_size;
  return attack->visits && examiner->size_visits == attack->visits && want.span &&
                 !want_accepts(want, 0) && want.low <= INT64_MAX &&
                 want.low > reach * (attack->was_traced ? 1 : GROWTH)
             ? want.low
             : 0;
}

bool evidence_gather(const Coverage *coverage, Executor *tracer, Smt *smt, uint32_t side,
                     Attack *attack, Error *error) {
  uint32_t inputs[CLOSEST_COUNT + SAMPLE_COUNT],
      site = coverage->sites->site_of_outcome.items[side];
  unsigned count = approach_inputs(&coverage->approaches[side], inputs);
  uint8_t *watched = &executor_channel(tracer)->trace.watched[site % WATCH_LIMIT];
  Examiner examiner = {coverage, side, attack, .smt = smt};
  Bytes input = {0};
  bool ok = true;
  *watched = true;
  for (unsigned i = 0; ok && i < count; i++) {
    if (!launch_read_input(coverage->options.launch, coverage_input(coverage, inputs[i])->path,
                           &input, &(Error){0}) ||
        input.count > coverage->options.launch->limits.max_size)
      continue;
    ok = trace_record(&examiner.trace, tracer, coverage->sites, input.items, input.count, 0, error);
    if (ok)
      examine_trace(&examiner);
  }
  *watched = false;
  attack->size_limit = find_size_limit(&examiner);
  trace_free(&examiner.trace);
  cone_free(&examiner.cone);
  vec_free(&input);
  return ok;
}
