#include "run/trace.h"

#include "abi/deflate.h"
#include "abi/node_apply.h"

enum { DEFLATED_LIMIT = 8 }; /* streams that each candidate has sealed */

static bool is_float_width(unsigned width) {
  return width == 32 || width == 64;
}

static bool leaf_is_sound(const Trace *trace, const Node *node) {
  size_t size = trace->input.count;
  switch (node->op) {
  case NODE_CONSTANT:
    return true;
  case NODE_BYTE:
    return node->width == 8 && node->a < size && node->value == trace->input.items[node->a];
  case NODE_LENGTH:
    return node->width == 64 && node->a <= size && node->value <= size - node->a;
  case NODE_NUMERAL:
    return node->a <= size && node->b <= size - node->a && node->detail != 1 &&
           node->detail <= 36 && (node->detail || is_float_width(node->width));
  default:
    return false;
  }
}

static bool widths_agree(const Trace *trace, const Node *node, unsigned a, unsigned b) {
  switch (node->op) {
  case NODE_TABLE:
    return a == 8 && node->b < trace->tables.count;
  case NODE_EXTRACT:
    return node->detail + node->width <= a;
  case NODE_ZEXT:
  case NODE_SEXT:
    return node->width >= a;
  case NODE_BSWAP:
    return node->width == a && a % 8 == 0;
  case NODE_SIGNED_TO_FLOAT:
  case NODE_UNSIGNED_TO_FLOAT:
    return is_float_width(node->width);
  case NODE_FLOAT_TO_INTEGER:
    return is_float_width(a);
  case NODE_FLOAT_RESIZE:
    return is_float_width(a) && is_float_width(node->width);
  case NODE_FUNCTION:
    return node->width == a && a == b && node->detail < FUNCTION_COUNT &&
           (node->detail < FUNCTION_FIRST_REAL || is_float_width(a));
  case NODE_CONCAT:
    return node->width == a + b;
  case NODE_UCMP:
  case NODE_SCMP:
  case NODE_FCMP:
    return node->width == 1 && a == b && !(node->detail & ~node_all_relations(node->op)) &&
           (node->op != NODE_FCMP || is_float_width(a));
  default:
    return node->width == a && a == b && (!node_is_float_arithmetic(node->op) || is_float_width(a));
  }
}

/* Recomputes the value of a node that has operands, if it is well formed. */
static bool evaluate(const Trace *trace, NodeId id) {
  Node *nodes = trace->nodes.items, *node = &nodes[id];
  NodeId second = node_arity(node->op) == 2 ? node->b : node->a;
  if (node->op >= NODE_OP_COUNT || !node->a || node->a >= id || !second || second >= id ||
      !widths_agree(trace, node, nodes[node->a].width, nodes[second].width))
    return false;
  node->value = node_apply(node, trace->tables.items, nodes[node->a].width, nodes[node->a].value,
                           nodes[second].value);
  return true;
}

/* A node that is not sound becomes a constant, so that the rest keep their numbers. */
static void check_nodes(Trace *trace) {
  Node *nodes = trace->nodes.items;
  nodes[0] = (Node){0};
  for (NodeId id = 1; id < trace->nodes.count; id++) {
    Node *node = &nodes[id];
    bool has_width = node->width >= 1 && node->width <= 64;
    if (!has_width || !(node_arity(node->op) ? evaluate(trace, id) : leaf_is_sound(trace, node)))
      *node = (Node){.op = NODE_CONSTANT, .width = has_width ? node->width : 1};
    node->value &= node_mask(node->width);
    node_summarise(node, nodes);
  }
}

static bool event_is_sound(const Trace *trace, const Sites *sites, const Event *event) {
  size_t size = trace->input.count;
  bool has_node = event->node && event->node < trace->nodes.count &&
                  trace_node(trace, event->node)->op != NODE_CONSTANT;
  bool has_text = event->b <= (event->kind == EVENT_LOOKUP ? KEYS_LIMIT : TOKEN_LIMIT) &&
                  event->b <= trace->texts.count && event->a <= trace->texts.count - event->b;
  switch (event->kind) {
  case EVENT_BRANCH:
    return has_node && event->site < sites->sites.count &&
           (sites->sites.items[event->site].is_switch ||
            trace_node(trace, event->node)->width == 1);
  case EVENT_TOKEN:
    return has_text && (event->offset <= size || event->offset == TRACE_NOWHERE);
  case EVENT_POSITION:
    return has_node && event->a;
  case EVENT_HIDDEN_COMPARE:
  case EVENT_AMOUNT:
  case EVENT_STATE:
    return has_node;
  case EVENT_OPERANDS:
    return event->site < sites->sites.count && event->size >= 1 && event->size <= 8;
  case EVENT_LOOKUP:
    return has_text && event->offset < size &&
           event->size <= MIN(size - event->offset, TOKEN_LIMIT) &&
           (event->b ? !trace_text(trace, event)[event->b - 1] : event->site);
  case EVENT_DEFLATED:
    return event->offset < size && event->a < DEFLATE_WRAPPING_COUNT;
  case EVENT_TEXT_BYTE:
    return (has_node || !event->node) && event->size <= TOKEN_LIMIT;
  case EVENT_LOST:
    return has_text;
  default:
    return false;
  }
}

/* `kept` gets, for each of the area's events, how many before it were sound. It may be NULL. */
static void copy_events(Trace *trace, const Sites *sites, const TraceArea *area, Indices *kept) {
  uint32_t count = area->event_count;
  trace->events.count = trace->deflated.count = 0;
  trace->clean_count = SIZE_MAX;
  for (uint32_t i = 0; i < MIN(count, EVENT_LIMIT); i++) {
    Event event = area->events[i];
    if (kept)
      vec_push(kept, (uint32_t)trace->events.count);
    if (event.kind == EVENT_MESSAGE)
      trace->clean_count = MIN(trace->clean_count, trace->events.count);
    if (!event_is_sound(trace, sites, &event))
      continue;
    vec_push(&trace->events, event);
    if (event.kind == EVENT_DEFLATED && trace->deflated.count < DEFLATED_LIMIT)
      vec_push(&trace->deflated, event);
  }
  trace->clean_count = MIN(trace->clean_count, trace->events.count);
}

bool trace_read_check(Executor *checker, const Sites *sites, uint32_t index, CheckRecord *check) {
  if (index >= CHECK_LIMIT)
    return false;
  *check = executor_channel(checker)->trace.checks[index];
  return check_kind(check) < CHECK_KIND_COUNT && check_function(check) < sites->functions.count &&
         check->object <= OBJECT_INPUT && check->fault <= CHECK_FAULT_DIVISION;
}

static NodeId variable_or_none(const Trace *trace, NodeId id) {
  return id < trace->nodes.count && trace_node(trace, id)->op != NODE_CONSTANT ? id : NODE_NONE;
}

static void copy_checks(Trace *trace, Executor *tracer, const Sites *sites, const Indices *kept) {
  uint32_t size = (uint32_t)trace->input.count;
  trace->checks.count = 0;
  for (uint32_t i = 0; i < trace->job.finding_count; i++) {
    CheckRecord check;
    if (!trace_read_check(tracer, sites, trace->job.first_finding + i, &check))
      continue;
    check.address_node = variable_or_none(trace, check.address_node);
    check.size_node = variable_or_none(trace, check.size_node);
    check.room_node = variable_or_none(trace, check.room_node);
    check.event =
        check.event < kept->count ? kept->items[check.event] : (uint32_t)trace->events.count;
    check.cursor = MIN(check.cursor, size);
    check.earlier_cursor = MIN(check.earlier_cursor, size);
    check.birth_cursor = MIN(check.birth_cursor, size);
    vec_push(&trace->checks, check);
  }
}

bool trace_record(Trace *trace, Executor *tracer, const Sites *sites, const uint8_t *input,
                  size_t size, uint32_t cpu_limit_ms, Error *error) {
  TraceArea *area = &executor_channel(tracer)->trace;
  area->node_count = area->event_count = 0; /* in case it never starts */
  const Job *job = executor_run_one(tracer, input, size, cpu_limit_ms, error);
  if (!job)
    return false;
  uint32_t node_count = area->node_count, table_count = area->table_count;
  uint32_t text_size = area->text_size;
  trace->job = *job;
  trace->input_was_read = area->input_was_read;
  trace->nodes.count = trace->tables.count = trace->texts.count = trace->input.count = 0;
  vec_append(&trace->input, executor_input(tracer, job), size);
  vec_append(&trace->nodes, area->nodes, MAX(MIN(node_count, NODE_LIMIT), 1));
  vec_append(&trace->tables, area->tables, MIN(table_count, TABLE_LIMIT));
  vec_append(&trace->texts, area->texts, MIN(text_size, TEXT_LIMIT));
  check_nodes(trace);
  Indices kept = {0};
  copy_events(trace, sites, area, job->finding_count ? &kept : NULL);
  copy_checks(trace, tracer, sites, &kept);
  vec_free(&kept);
  trace->formula = (Formula){.nodes = trace->nodes.items,
                             .node_count = (uint32_t)trace->nodes.count,
                             .tables = trace->tables.items,
                             .table_count = (uint32_t)trace->tables.count,
                             .input = trace->input.items,
                             .input_size = (uint32_t)size};
  return true;
}

void trace_free(Trace *trace) {
  vec_free(&trace->events);
  vec_free(&trace->deflated);
  vec_free(&trace->checks);
  vec_free(&trace->nodes);
  vec_free(&trace->tables);
  vec_free(&trace->texts);
  vec_free(&trace->input);
}

uint32_t trace_side(const Trace *trace, const Sites *sites, const Event *event) {
  const Site *site = &sites->sites.items[event->site];
  uint64_t value = trace_node(trace, event->node)->value;
  if (!site->is_switch)
    return !value;
  for (uint32_t side = 1; side < site->outcome_count; side++)
    if (site->cases[side - 1] == value)
      return side;
  return 0;
}
