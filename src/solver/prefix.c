/* Nothing here is cleared between traces, and no expression is walked until a query needs it. */
#include "solver/prefix.h"

enum {
  /* A loop assumes much the same each time round, so its latest tests speak for the rest. The
   * oldest are kept too, as that is where a field's range is checked. */
  NEWEST_LINKS = 32,
  OLDEST_LINKS = 12,
  SCAN_LIMIT = 4096,      /* links looked at by one search: a few microseconds */
  FILTER_SIZE_LIMIT = 256 /* a larger link is taken to use every variable in its range */
};

static uint64_t filter_of_variable(const Node *variable) {
  return UINT64_C(1) << (variable->a + (variable->op - NODE_BYTE) * 21) % 64;
}

void footprint_add(Footprint *footprint, const Node *variable) {
  footprint->first = MIN(footprint->first, variable->first);
  footprint->last = MAX(footprint->last, variable->last);
  footprint->mixed |= variable->mixed;
  footprint->filter |= filter_of_variable(variable);
}

void prefix_free(Prefix *prefix) {
  truth_free(&prefix->truth);
  vec_free(&prefix->bytes);
  vec_free(&prefix->pending);
  vec_free(&prefix->links);
}

void prefix_begin(Prefix *prefix, const Formula *formula) {
  truth_attach(&prefix->truth, formula);
  prefix->nodes = formula->nodes;
  prefix->epoch++;
  prefix->links.count = prefix->pending.count = 0;
  vec_push(&prefix->pending, (PendingGoal){0});
}

static void assume_of_byte(Prefix *prefix, Goal goal, uint32_t offset) {
  if (prefix->bytes.count <= offset)
    vec_resize(&prefix->bytes, (size_t)offset + 1);
  ByteState *byte = &prefix->bytes.items[offset];
  if (byte->epoch != prefix->epoch)
    *byte = (ByteState){.epoch = prefix->epoch, .allowed = byte_set_full()};
  vec_push(&prefix->pending, (PendingGoal){goal, byte->pending});
  byte->pending = (uint32_t)prefix->pending.count - 1;
}

static void assume_link(Prefix *prefix, Goal goal, const Node *node) {
  uint32_t reach = prefix->links.count ? vec_last(&prefix->links).reach : 0;
  if (node->first <= node->last)
    reach = MAX(reach, node->last + 1);
  vec_push(&prefix->links, (Link){goal, {node->first, node->last, node->mixed, 0}, reach});
}

void prefix_assume(Prefix *prefix, Goal goal) {
  const Node *node = &prefix->nodes[goal.node];
  prefix->steps++;
  if (node_is_of_one_byte(node) && node->size <= TRUTH_NODE_LIMIT)
    assume_of_byte(prefix, goal, node->first);
  else
    assume_link(prefix, goal, node);
}

ByteSet prefix_allowed(Prefix *prefix, uint32_t offset) {
  if (offset >= prefix->bytes.count || prefix->bytes.items[offset].epoch != prefix->epoch)
    return byte_set_full();
  ByteState *byte = &prefix->bytes.items[offset];
  for (; byte->pending; byte->pending = prefix->pending.items[byte->pending].next) {
    ByteSet values;
    if (truth_tabulate(&prefix->truth, prefix->pending.items[byte->pending].goal, &values))
      byte->allowed = byte_set_intersect(byte->allowed, values);
    prefix->steps++;
  }
  return byte->allowed;
}

static uint64_t filter_of(const Node *nodes, NodeId id) {
  const Node *node = &nodes[id];
  if (node->size > FILTER_SIZE_LIMIT)
    return UINT64_MAX;
  unsigned arity = node_arity(node->op);
  if (arity == 0)
    return node->op == NODE_CONSTANT ? 0 : filter_of_variable(node);
  return filter_of(nodes, node->a) | (arity == 2 ? filter_of(nodes, node->b) : 0);
}

static bool may_use(const Prefix *prefix, Link *link, const Footprint *variables) {
  Footprint *own = &link->footprint;
  if ((own->first > variables->last || own->last < variables->first) &&
      !(own->mixed && variables->mixed))
    return false;
  if (!own->filter)
    own->filter = filter_of(prefix->nodes, link->goal.node);
  return own->filter & variables->filter;
}

void prefix_find_links(Prefix *prefix, Footprint variables, Indices *found) {
  found->count = 0;
  size_t count = prefix->links.count, position = count;
  while (position && count - position < SCAN_LIMIT) {
    Link *link = &prefix->links.items[--position];
    if (link->reach <= variables.first && !variables.mixed)
      break;
    if (may_use(prefix, link, &variables))
      vec_push(found, (uint32_t)position);
  }
  prefix->steps += (count - position) / 8;
  if (found->count > NEWEST_LINKS + OLDEST_LINKS) {
    memmove(found->items + NEWEST_LINKS, found->items + found->count - OLDEST_LINKS,
            OLDEST_LINKS * sizeof *found->items);
    found->count = NEWEST_LINKS + OLDEST_LINKS;
  }
}
