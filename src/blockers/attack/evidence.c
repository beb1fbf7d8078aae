#include "blockers/attack/evidence.h"

#include "base/file.h"
#include "blockers/flow/want.h"
#include "concolic/checksums.h"
#include "expr/byte_set.h"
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
  Trace trace;
  Cone cone;
  uint32_t size_visits; /* at which it compared something that may be a size */
} Examiner;

/* The side that a site takes if its condition has that value. */
static uint32_t side_at(const Coverage *coverage, const Site *site, uint64_t value) {
  uint32_t index = !site->is_switch && !value;
  for (uint32_t i = 1; site->is_switch && i < site->outcome_count; i++)
    index = site->cases[i - 1] == value ? i : index;
  return coverage->outcomes[site->first_outcome + index].side;
}

/* Keeps the values with which a branch on one byte goes to `side`. */
static void keep_bytes(Examiner *examiner, const Event *event, uint32_t side, ByteSet *bytes) {
  Cone *cone = &examiner->cone;
  cone_clear(cone);
  NodeId root = cone_add(cone, event->node, CONE_LIMIT);
  for (unsigned byte = 0; root && cone->variables.count == 1 && byte <= UINT8_MAX; byte++) {
    if (!byte_set_has(bytes, (uint8_t)byte))
      continue;
    cone_set(cone, cone->variables.items[0], byte);
    if (side_at(examiner->coverage, coverage_site_of(examiner->coverage, side),
                cone_value(cone, root)) != side)
      byte_set_remove(bytes, (uint8_t)byte);
  }
}

/* The last earlier outcome that, with those after it, leaves the visit's byte no value that takes
 * the side; or SITES_NONE. */
static uint32_t find_bar(Examiner *examiner, const Event *visit) {
  enum { LOOK_BACK = 400 };
  const Trace *trace = &examiner->trace;
  const Node *tested = trace_node(trace, visit->node);
  ByteSet bytes = byte_set_full();
  if (!node_is_of_one_byte(tested))
    return SITES_NONE;
  keep_bytes(examiner, visit, examiner->side, &bytes);
  for (const Event *event = visit; event-- != trace->events.items && visit - event < LOOK_BACK;) {
    const Node *node = event->kind == EVENT_BRANCH ? trace_node(trace, event->node) : NULL;
    if (!node || !node_is_of_one_byte(node) || node->first != tested->first)
      continue;
    uint32_t taken = side_at(examiner->coverage,
                             &examiner->coverage->sites->sites.items[event->site], node->value);
    keep_bytes(examiner, event, taken, &bytes);
    if (byte_set_is_empty(&bytes))
      return taken;
  }
  return SITES_NONE;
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
  uint32_t bar = find_bar(examiner, visit);
  attack->was_traced = true;
  attack->barred_visits += bar != SITES_NONE;
  attack->bar = bar != SITES_NONE ? bar : attack->bar;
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

bool evidence_gather(const Coverage *coverage, Executor *tracer, uint32_t side, Attack *attack,
                     Error *error) {
  uint32_t inputs[CLOSEST_COUNT + SAMPLE_COUNT],
      site = coverage->sites->site_of_outcome.items[side];
  unsigned count = approach_inputs(&coverage->approaches[side], inputs);
  uint8_t *watched = &executor_channel(tracer)->trace.watched[site % WATCH_LIMIT];
  Examiner examiner = {coverage, side, .attack = attack};
  Bytes input = {0};
  bool ok = true;
  *watched = true;
  for (unsigned i = 0; ok && i < count; i++) {
    if (!file_read(coverage_input(coverage, inputs[i])->path, &input, &(Error){0}) ||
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
