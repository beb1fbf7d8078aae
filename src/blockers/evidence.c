#include "blockers/evidence.h"

#include "concolic/events.h"
#include "concolic/goals.h"
#include "expr/cone.h"

enum {
  CONE_LIMIT = 1 << 16,
  DIGEST_BYTES = 4,
  SURE_DIGEST_BYTES = 21, /* more than a decimal number has */
  VISIT_LIMIT = 8,
};

typedef struct {
  unsigned bytes, additions, scrambles, shifts;
} Mixing;

static Mixing measure_mixing(Cone *cone, NodeId root) {
  Mixing mixing = {0};
  cone_clear(cone);
  cone_add(cone, root, CONE_LIMIT); /* a part of a huge one tells as much */
  vec_each (node, &cone->nodes) {
    mixing.bytes += node->op == NODE_BYTE;
    mixing.additions += node->op == NODE_ADD || node->op == NODE_SUB;
    mixing.scrambles += node->op == NODE_XOR;
    mixing.shifts += node->op == NODE_SHL;
  }
  return mixing;
}

/* `has_stored_twin`: what it is compared with comes from the input as well. */
static bool is_digest(Cone *cone, NodeId root, bool has_stored_twin) {
  Mixing mixing = measure_mixing(cone, root);
  bool is_number = mixing.bytes <= sizeof(uint64_t) &&
                   !mixing.scrambles && /* put together by hand */
                   mixing.shifts + 1 >= mixing.bytes;
  return mixing.bytes >= DIGEST_BYTES &&
         4 * (mixing.additions + mixing.scrambles) >= mixing.bytes + 4 && !is_number &&
         (has_stored_twin || mixing.scrambles > 1 || mixing.bytes >= SURE_DIGEST_BYTES);
}

static bool has_bytes(const Node *node) {
  return node->first <= node->last;
}

static bool compares_digest(const Trace *trace, Cone *cone, const Node *condition) {
  if (!node_is_equality(condition))
    return false;
  bool both =
      has_bytes(trace_node(trace, condition->a)) && has_bytes(trace_node(trace, condition->b));
  return is_digest(cone, condition->a, both) || is_digest(cone, condition->b, both);
}

/* Whether the goal is about one length alone, and would be met by a huge one. */
static bool wants_huge_length(Cone *cone, Goal goal) {
  cone_clear(cone);
  NodeId root = cone_add(cone, goal.node, CONE_LIMIT);
  if (!root || cone->variables.count != 1 ||
      cone->nodes.items[cone->variables.items[0]].op != NODE_LENGTH)
    return false;
  cone_set(cone, cone->variables.items[0], INT32_MAX);
  return goal_accepts(goal, cone_value(cone, root));
}

/* A digest that memcmp compares shows as a hidden compare, among the last events before the branch.
 */
static bool follows_digest(const Trace *trace, Cone *cone, const Event *visit) {
  for (const Event *event = visit; event-- != trace->events.items;) {
    if (event->kind == EVENT_HIDDEN_COMPARE && is_digest(cone, event->node, true))
      return true;
    if ((event->kind != EVENT_HIDDEN_COMPARE && event->kind != EVENT_TOKEN) || visit - event > 3)
      break;
  }
  return false;
}

static void add_unmodelled(const Trace *trace, const Event *event, Strings *names) {
  char *name = memory_copy(trace_text(trace, event), event->b);
  if (!strings_contain(names, name))
    strings_add(names, name);
  free(name);
}

void evidence_gather(const Trace *trace, const Sites *sites, uint32_t side, Attack *attack) {
  uint32_t site = sites->site_of_outcome.items[side], visits = 0;
  Cone cone = {0};
  cone_attach(&cone, &trace->formula);
  vec_each (event, &trace->events) {
    if (event->kind == EVENT_LOST)
      add_unmodelled(trace, event, &attack->unmodelled);
    if (!event_is_at(event, site) || ++visits > VISIT_LIMIT)
      continue;
    if (event->kind == EVENT_OPERANDS) {
      attack->has_digest |= follows_digest(trace, &cone, event);
      continue;
    }
    attack->was_traced = true;
    attack->has_digest |= compares_digest(trace, &cone, trace_node(trace, event->node));
    attack->exceeds_limit |= wants_huge_length(
        &cone, goal_of_branch(sites, event, side - sites->sites.items[site].first_outcome));
  }
  cone_free(&cone);
}
