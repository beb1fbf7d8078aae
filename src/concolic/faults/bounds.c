/* Asks for an access that leaves its object, and for a divisor of zero.
 *
 * Each is an inequality, which the solver meets at its boundary if it can. So the access lands
 * just outside its object, where a sanitizer is sure to see it. */
#include "concolic/faults/parts.h"

static bool is_wide(const Triggers *triggers, NodeId id) {
  return id && triggers_node(triggers, id)->width == 64;
}

static NodeId node_or_constant(Triggers *triggers, NodeId id, uint64_t value) {
  return is_wide(triggers, id) ? id : triggers_constant(triggers, value, 64);
}

/* The node for the access's offset in its object, plus `added`. */
static NodeId offset_plus(Triggers *triggers, const CheckRecord *check, uint64_t added) {
  uint64_t value = (uint64_t)check->offset + added;
  NodeId id = check->address_node;
  if (!is_wide(triggers, id))
    return triggers_constant(triggers, value, 64);
  while (triggers_node(triggers, id)->op == NODE_ADD &&
         triggers_node(triggers, triggers_node(triggers, id)->b)->op == NODE_CONSTANT)
    id = triggers_node(triggers, id)->a;
  uint64_t rest = value - triggers_node(triggers, id)->value;
  return rest ? triggers_binary(triggers, NODE_ADD, 0, id, triggers_constant(triggers, rest, 64))
              : id;
}

static NodeId end_of(Triggers *triggers, const CheckRecord *check) {
  if (!is_wide(triggers, check->size_node))
    return offset_plus(triggers, check, check->size);
  return triggers_binary(triggers, NODE_ADD, 0, check->size_node, offset_plus(triggers, check, 0));
}

/* The same operation is worth trying anew when other code has computed its operands. */
static uint64_t key_of(const Triggers *triggers, const CheckRecord *check) {
  uint32_t size = triggers_node(triggers, check->address_node)->size +
                  triggers_node(triggers, check->size_node)->size;
  return hash_mix(check_key(check), (uint64_t)__builtin_clz(size + 1));
}

static void ask_past_end(Triggers *triggers, const CheckRecord *check) {
  NodeId end = end_of(triggers, check),
         room = node_or_constant(triggers, check->room_node, check->room);
  vec_push(&triggers->questions,
           (Question){check->event,
                      triggers_binary(triggers, NODE_SCMP, RELATION_GREATER, end, room), 1,
                      .is_worth_z3 = true,
                      .more = check->size_node ? (uint32_t)MIN(check->room + 1, PUSH_LIMIT) : 0});
  /* How much will be read through a pointer is not known, so its last byte may be too far. */
  if (check_kind(check) == CHECK_POINTER)
    vec_push(&triggers->questions,
             (Question){.event = check->event, .node = end, .value = check->room});
}

void ask_of_bounds(Triggers *triggers, const CheckRecord *check) {
  uint64_t key = key_of(triggers, check);
  if (is_wide(triggers, check->address_node) || is_wide(triggers, check->size_node)) {
    if (triggers_may_try(triggers, TRY_PAST_END, check->event, key, NULL))
      ask_past_end(triggers, check);
  }
  if (is_wide(triggers, check->address_node) &&
      triggers_may_try(triggers, TRY_BEFORE_START, check->event, key, NULL)) {
    NodeId is_before =
        triggers_binary(triggers, NODE_SCMP, RELATION_LESS, offset_plus(triggers, check, 0),
                        triggers_constant(triggers, 0, 64));
    vec_push(&triggers->questions, (Question){check->event, is_before, 1, .is_worth_z3 = true});
  }
  if (is_wide(triggers, check->room_node) && !check->is_sample && check->object != OBJECT_INPUT &&
      triggers_may_try(triggers, TRY_SHRINK, check->event, key, NULL)) {
    NodeId is_short =
        triggers_binary(triggers, NODE_UCMP, RELATION_LESS, check->room_node,
                        triggers_constant(triggers, (uint64_t)check->offset + check->size, 64));
    vec_push(&triggers->questions, (Question){.event = check->event, .node = is_short, .value = 1});
  }
}

/* A silent fault early in a run hides all later ones from a sanitizer, and the search may have
 * built all its deep inputs on it. So the access is asked to fit, with the rest of the path kept.
 */
void ask_to_mend(Triggers *triggers, const CheckRecord *fault) {
  uint32_t last = (uint32_t)triggers->trace->events.count;
  if (fault->fault != CHECK_FAULT_BOUNDS ||
      !(fault->address_node | fault->size_node | fault->room_node) ||
      !triggers_may_try(triggers, TRY_MEND, 0,
                        hash_mix(check_key(fault), triggers->trace->checks.count), NULL))
    return;
  NodeId room = node_or_constant(triggers, fault->room_node, fault->room);
  NodeId fits = triggers_binary(triggers, NODE_UCMP, RELATION_LESS | RELATION_EQUAL,
                                end_of(triggers, fault), room);
  vec_push(&triggers->questions, (Question){last, fits, 1, .is_worth_z3 = true,
                                            .more = fault->room_node ? SOME_MORE : 0});
}

void ask_of_divisor(Triggers *triggers, const CheckRecord *check) {
  NodeId dividend = check->address_node, divisor = check->size_node;
  if (!divisor ||
      !triggers_may_try(triggers, TRY_DIVISOR, check->event, key_of(triggers, check), NULL))
    return;
  vec_push(&triggers->questions, (Question){check->event, divisor, 0, .is_worth_z3 = true});
  if (check_kind(check) == CHECK_SIGNED_DIVISION && dividend) { /* the least number, by -1 */
    uint64_t least = UINT64_C(1) << (triggers_node(triggers, dividend)->width - 1);
    NodeId is_least = triggers_equals(triggers, dividend, least);
    NodeId both = triggers_binary(triggers, NODE_AND, 0, is_least,
                                  triggers_equals(triggers, divisor, UINT64_MAX));
    vec_push(&triggers->questions, (Question){.event = check->event, .node = both, .value = 1});
  }
}
