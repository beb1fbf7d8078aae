#include "concolic/events.h"

uint32_t event_reach(const Trace *trace, const Event *event) {
  if (event->kind == EVENT_TOKEN && event->offset == TRACE_NOWHERE)
    return 0;
  if (event->kind == EVENT_TOKEN)
    return event->offset + (uint32_t)(event->is_whole ? event->size : MIN(event->size, event->b));
  if (event->kind == EVENT_LOOKUP)
    return event->offset + event->size;
  if (event->kind == EVENT_DEFLATED || event->kind == EVENT_TEXT_BYTE)
    return event->offset + 1;
  if (event->kind == EVENT_OPERANDS || event->kind == EVENT_LOST)
    return 0;
  const Node *node = trace_node(trace, event->node);
  return node->first <= node->last ? node->last + 1 : 0;
}

const Node *event_missed_constant(const Trace *trace, const Sites *sites, const Event *event) {
  const Node *node = trace_node(trace, event->node);
  bool asks_equal = node->detail == RELATION_EQUAL;
  if (sites->sites.items[event->site].is_switch || node->op == NODE_FCMP ||
      !node_is_equality(node) || node->mixed || node->value == asks_equal)
    return NULL;
  const Node *a = trace_node(trace, node->a), *b = trace_node(trace, node->b);
  return b->op == NODE_CONSTANT ? b : a->op == NODE_CONSTANT ? a : NULL;
}
