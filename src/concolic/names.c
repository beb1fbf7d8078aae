#include "concolic/names.h"

#include "solver/candidate.h"

uint32_t names_matched_offset(const Trace *trace, const Sites *sites, const Event *event) {
  if (event->kind != EVENT_BRANCH)
    return TRACE_NOWHERE;
  const Node *node = trace_node(trace, event->node);
  if (!node_is_of_one_byte(node) || sites->sites.items[event->site].is_switch ||
      !node_is_comparison(node->op) ||
      node->detail != (node->value ? RELATION_EQUAL : RELATION_LESS | RELATION_GREATER))
    return TRACE_NOWHERE;
  const Node *a = trace_node(trace, node->a), *b = trace_node(trace, node->b);
  bool is_constant = a->op == NODE_CONSTANT || b->op == NODE_CONSTANT;
  return is_constant && (uint8_t)a->value == trace->input.items[node->first] ? node->first
                                                                             : TRACE_NOWHERE;
}

static void add_name(Names *names, Name name) {
  if (names->count == NAME_LIMIT)
    memmove(names->items, names->items + 1, --names->count * sizeof name);
  names->items[names->count++] = name;
}

void names_find(const Trace *trace, const Sites *sites, Names *names) {
  enum { UNSEEN, FREE, MATCHED };
  uint8_t *roles = memory_new(trace->input.count + 1, 1);
  for (size_t i = 0; i < trace->clean_count; i++) {
    const Event *event = &trace->events.items[i];
    if (event->kind != EVENT_BRANCH || !node_is_of_one_byte(trace_node(trace, event->node)))
      continue;
    uint32_t offset = trace_node(trace, event->node)->first;
    if (roles[offset] != MATCHED && candidate_is_word_byte(trace->input.items[offset]))
      roles[offset] = names_matched_offset(trace, sites, event) == offset ? MATCHED : FREE;
  }
  names->count = 0;
  for (uint32_t offset = 0; offset < trace->input.count; offset++) {
    uint32_t start = offset;
    while (roles[offset] == FREE)
      offset++;
    if (offset > start)
      add_name(names, (Name){start, offset - start});
  }
  free(roles);
}
