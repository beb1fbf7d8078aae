/* Asks for an access that leaves its object, and for a divisor of zero.
 *
 * Each is an inequality, which the solver meets at its boundary if it can. So the access lands
 * just outside its object, where a sanitizer is sure to see it. */
#include "concolic/faults/parts.h"

static bool is_wide(const Aim *aim, NodeId id) {
  return id && aim_node(aim, id)->width == 64;
}

static NodeId node_or_constant(Aim *aim, NodeId id, uint64_t value) {
  return is_wide(aim, id) ? id : aim_constant(aim, value, 64);
}

/* The node for the access's offset in its object, plus `added`. */
static NodeId offset_plus(Aim *aim, const CheckRecord *check, uint64_t added) {
  uint64_t value = (uint64_t)check->offset + added;
  NodeId id = check->address_node;
  if (!is_wide(aim, id))
    return aim_constant(aim, value, 64);
  while (aim_node(aim, id)->op == NODE_ADD &&
         aim_node(aim, aim_node(aim, id)->b)->op == NODE_CONSTANT)
    id = aim_node(aim, id)->a;
  uint64_t rest = value - aim_node(aim, id)->value;
  return rest ? aim_binary(aim, NODE_ADD, 0, id, aim_constant(aim, rest, 64)) : id;
}

static NodeId end_of(Aim *aim, const CheckRecord *check) {
  if (!is_wide(aim, check->size_node))
    return offset_plus(aim, check, check->size);
  return aim_binary(aim, NODE_ADD, 0, check->size_node, offset_plus(aim, check, 0));
}

/* The same operation is worth trying anew when other code has computed its operands. */
static uint64_t key_of(const Aim *aim, const CheckRecord *check) {
  uint32_t size = aim_node(aim, check->address_node)->size + aim_node(aim, check->size_node)->size;
  return hash_mix(check_key(check), (uint64_t)__builtin_clz(size + 1));
}

static void ask_past_end(Aim *aim, const CheckRecord *check) {
  NodeId end = end_of(aim, check), room = node_or_constant(aim, check->room_node, check->room);
  vec_push(&aim->questions,
           (Question){check->event, aim_binary(aim, NODE_SCMP, RELATION_GREATER, end, room), 1,
                      .is_worth_z3 = true,
                      .more = check->size_node ? (uint32_t)MIN(check->room + 1, GROWTH_LIMIT) : 0});
  /* How much will be read through a pointer is not known, so its last byte may be too far. */
  if (check_kind(check) == CHECK_POINTER)
    vec_push(&aim->questions, (Question){.event = check->event, .node = end, .value = check->room});
}

void ask_of_bounds(Aim *aim, const CheckRecord *check) {
  uint64_t key = key_of(aim, check);
  if (is_wide(aim, check->address_node) || is_wide(aim, check->size_node)) {
    if (aim_may_try(aim, TRY_PAST_END, check->event, key, NULL))
      ask_past_end(aim, check);
  }
  if (is_wide(aim, check->address_node) &&
      aim_may_try(aim, TRY_BEFORE_START, check->event, key, NULL)) {
    NodeId is_before = aim_binary(aim, NODE_SCMP, RELATION_LESS, offset_plus(aim, check, 0),
                                  aim_constant(aim, 0, 64));
    vec_push(&aim->questions, (Question){check->event, is_before, 1, .is_worth_z3 = true});
  }
  if (is_wide(aim, check->room_node) && !check->is_sample && check->object != OBJECT_INPUT &&
      aim_may_try(aim, TRY_SHRINK, check->event, key, NULL)) {
    NodeId is_short = aim_binary(aim, NODE_UCMP, RELATION_LESS, check->room_node,
                                 aim_constant(aim, (uint64_t)check->offset + check->size, 64));
    vec_push(&aim->questions, (Question){.event = check->event, .node = is_short, .value = 1});
  }
}

/* A silent fault early in a run hides all later ones from a sanitizer, and the search may have
 * built all its deep inputs on it. So the access is asked to fit, with the rest of the path kept.
 */
void ask_to_mend(Aim *aim, const CheckRecord *fault) {
  uint32_t last = (uint32_t)aim->trace->events.count;
  if (fault->fault != CHECK_FAULT_BOUNDS ||
      !(fault->address_node | fault->size_node | fault->room_node) ||
      !aim_may_try(aim, TRY_MEND, 0, hash_mix(check_key(fault), aim->trace->checks.count), NULL))
    return;
  NodeId room = node_or_constant(aim, fault->room_node, fault->room);
  NodeId fits =
      aim_binary(aim, NODE_UCMP, RELATION_LESS | RELATION_EQUAL, end_of(aim, fault), room);
  vec_push(&aim->questions, (Question){last, fits, 1, .is_worth_z3 = true,
                                       .more = fault->room_node ? SOME_MORE : 0});
}

void ask_of_divisor(Aim *aim, const CheckRecord *check) {
  NodeId dividend = check->address_node, divisor = check->size_node;
  if (!divisor || !aim_may_try(aim, TRY_DIVISOR, check->event, key_of(aim, check), NULL))
    return;
  vec_push(&aim->questions, (Question){check->event, divisor, 0, .is_worth_z3 = true});
  if (check_kind(check) == CHECK_SIGNED_DIVISION && dividend) { /* the least number, by -1 */
    uint64_t least = UINT64_C(1) << (aim_node(aim, dividend)->width - 1);
    NodeId is_least = aim_equals(aim, dividend, least);
    NodeId both = aim_binary(aim, NODE_AND, 0, is_least, aim_equals(aim, divisor, UINT64_MAX));
    vec_push(&aim->questions, (Question){.event = check->event, .node = both, .value = 1});
  }
}
