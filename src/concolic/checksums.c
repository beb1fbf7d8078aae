#include "concolic/checksums.h"

#include "expr/cone.h"
#include "solver/candidate.h"

enum {
  FIELD_SIZE_LIMIT = 16,   /* bytes; in a text format, of digits */
  LEAST_SUMMED = 4,        /* bytes; the solver gets through a sum of fewer */
  LONGER_THAN_NUMBER = 21, /* bytes; more than a decimal number has */
  CONE_LIMIT = 1 << 16,    /* nodes; a part of a huge sum tells as much as the whole */
};

static bool is_equality(const Node *node) {
  return node->op != NODE_FCMP && node_is_equality(node);
}

/* The comparison below `(a != b) != 0`. */
static const Node *innermost_equality(const Trace *trace, const Node *node) {
  for (const Node *inner = node; is_equality(inner); node = is_equality(inner) ? inner : node) {
    if (trace_node(trace, inner->b)->op != NODE_CONSTANT)
      break;
    inner = trace_node(trace, inner->a);
    while (inner->op == NODE_ZEXT || inner->op == NODE_SEXT || inner->op == NODE_EXTRACT)
      inner = trace_node(trace, inner->a);
  }
  return is_equality(node) ? node : NULL;
}

static bool spells(const uint8_t *bytes, size_t size, uint64_t value) {
  char text[FIELD_SIZE_LIMIT + 1] = {0};
  memcpy(text, bytes, size);
  return size > 1 && value &&
         (strtoull(text, NULL, 8) == value || strtoull(text, NULL, 10) == value ||
          strtoull(text, NULL, 16) == value);
}

/* Whether a node is a number as the input stores it: in either byte order, or as digits. */
static bool is_field(const Trace *trace, const Node *node) {
  size_t size = node->last - node->first + 1;
  if (node->first > node->last || size > FIELD_SIZE_LIMIT || node->mixed || node->size > 12 * size)
    return false;
  const uint8_t *bytes = trace->input.items + node->first;
  return candidate_holds(bytes, size, node->value) || spells(bytes, size, node->value);
}

static bool could_be_sum(const Node *node, const Node *field) {
  enum { LEAST_SIZE = 8 };
  if (node->op == NODE_CONSTANT)
    return field->first < field->last;
  return node->first < node->last && node->size > MAX(field->size, LEAST_SIZE) &&
         (node->first < field->first || node->last > field->last);
}

bool checksum_read(const Trace *trace, const Event *event, bool is_known, Check *check) {
  const Node *equality = innermost_equality(trace, trace_node(trace, event->node));
  if (!equality)
    return false;
  const Node *a = trace_node(trace, equality->a), *b = trace_node(trace, equality->b);
  bool a_is_field = is_field(trace, a) && could_be_sum(b, a),
       b_is_field = is_field(trace, b) && could_be_sum(a, b);
  if (is_known && !a_is_field && !b_is_field) {
    a_is_field =
        is_field(trace, a) && (!is_field(trace, b) || a->last - a->first >= b->last - b->first);
    b_is_field = is_field(trace, b);
  }
  *check = (Check){a_is_field ? equality->a : equality->b, a_is_field ? equality->b : equality->a,
                   a->value == b->value};
  return a_is_field || b_is_field;
}

/* Whether the node mixes its bytes, rather than putting a number together from them. Without a
 * stored field to compare with, additions alone may be a number that is read digit by digit. */
static bool is_mixture(const Trace *trace, NodeId root, bool has_field) {
  unsigned bytes = 0, additions = 0, scrambles = 0, shifts = 0;
  Cone cone = {0};
  cone_attach(&cone, &trace->formula);
  cone_clear(&cone);
  cone_add(&cone, root, CONE_LIMIT);
  vec_each (node, &cone.nodes) {
    bytes += node->op == NODE_BYTE;
    additions += node->op == NODE_ADD || node->op == NODE_SUB;
    scrambles += node->op == NODE_XOR;
    shifts += node->op == NODE_SHL;
  }
  cone_free(&cone);
  bool is_number = bytes <= sizeof(uint64_t) && !scrambles && shifts + 1 >= bytes;
  return bytes >= LEAST_SUMMED && 4 * (additions + scrambles) >= bytes + 4 && !is_number &&
         (has_field || scrambles > 1 || bytes >= LONGER_THAN_NUMBER);
}

/* A digest that memcmp compares shows as a hidden compare, just before the branch. */
static bool follows_digest(const Trace *trace, const Event *branch) {
  enum { LOOK_BACK = 4 };
  for (const Event *event = branch;
       event-- != trace->events.items && branch - event <= LOOK_BACK;) {
    if (event->kind == EVENT_HIDDEN_COMPARE && is_mixture(trace, event->node, true))
      return true;
    if (event->kind != EVENT_HIDDEN_COMPARE && event->kind != EVENT_TOKEN)
      break;
  }
  return false;
}

bool checksum_is_certain(const Trace *trace, const Event *event) {
  if (event->kind == EVENT_OPERANDS)
    return follows_digest(trace, event);
  Check check;
  if (checksum_read(trace, event, false, &check))
    return is_mixture(trace, check.sum, true);
  const Node *equality = innermost_equality(trace, trace_node(trace, event->node));
  return equality &&
         (is_mixture(trace, equality->a, false) || is_mixture(trace, equality->b, false));
}
