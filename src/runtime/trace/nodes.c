/* Makes nodes, folding away the widening and narrowing that C does to every byte. */
#include "abi/node_apply.h"
#include "runtime/trace/tracer.h"

/* Bytes beyond this are not traced, so that expressions always have room. */
enum { TRACED_INPUT_LIMIT = NODE_LIMIT / 4 };

/* The first nodes of every trace. */
enum { INPUT_LENGTH = 1, FIRST_INPUT_BYTE };

NodeId __byway_leaf(Node leaf) {
  TraceArea *area = __byway_tracer.area;
  NodeId id = area ? area->node_count : NODE_LIMIT;
  if (id >= NODE_LIMIT)
    return NODE_NONE;
  area->node_count = id + 1;
  node_summarise(&leaf, area->nodes);
  area->nodes[id] = leaf;
  return id;
}

void __byway_nodes_reset(void) {
  __byway_tracer.area->node_count = INPUT_LENGTH;
  __byway_tracer.cursor = 0;
  __byway_leaf((Node){.op = NODE_LENGTH, .width = 64, .b = 1, .value = __byway_tracer.input_size});
  for (uint32_t i = 0; i < __byway_tracer.input_size && i < TRACED_INPUT_LIMIT; i++)
    __byway_leaf((Node){.op = NODE_BYTE, .width = 8, .a = i, .value = __byway_tracer.input[i]});
}

NodeId __byway_input_byte(uint64_t offset) {
  if (RUNTIME_CHECKS && offset < __byway_tracer.input_size)
    __byway_tracer.cursor = (uint32_t)offset + 1;
  return offset < __byway_tracer.input_size && offset < TRACED_INPUT_LIMIT
             ? FIRST_INPUT_BYTE + (NodeId)offset
             : NODE_NONE;
}

NodeId __byway_input_length(void) {
  __byway_tracer.area->input_was_read = true;
  return INPUT_LENGTH;
}

NodeId __byway_content_length(void) {
  return __byway_apply_number(NODE_SUB, __byway_input_length(), __byway_tracer.content_start);
}

/* A parser widens and tests the same byte again and again, so recent nodes are used once more. The
 * slot may hold any number, even of an earlier run. */
static NodeId *recent_slot(uint64_t key) {
  enum { RECENT_BITS = 10 };
  static NodeId recent[1 << RECENT_BITS];
  return &recent[key * 0x9e3779b97f4a7c15 >> (64 - RECENT_BITS)];
}

static const Node *recent_node(const NodeId *slot) {
  return *slot && *slot < __byway_tracer.area->node_count ? tracer_node(*slot) : NULL;
}

NodeId __byway_constant(uint64_t value, unsigned width) {
  value &= node_mask(width);
  NodeId *slot = recent_slot(value << 7 ^ width);
  const Node *known = __byway_tracer.area ? recent_node(slot) : NULL;
  if (known && known->op == NODE_CONSTANT && known->value == value && known->width == width)
    return *slot;
  return *slot = __byway_leaf((Node){.op = NODE_CONSTANT, .width = (uint8_t)width, .value = value});
}

NodeId __byway_apply(NodeOp op, unsigned width, unsigned detail, NodeId a, uint32_t b) {
  bool binary = node_arity(op) == 2;
  if (!a || (binary && !b))
    return NODE_NONE;
  const Node *operand = tracer_node(a);
  bool widened = operand->op == NODE_ZEXT || operand->op == NODE_SEXT;
  if (op == NODE_EXTRACT && width == operand->width)
    return a;
  if (op == NODE_EXTRACT && widened && detail + width <= tracer_node(operand->a)->width)
    return __byway_apply(op, width, detail, operand->a, b);
  if ((op == NODE_ZEXT || op == NODE_SEXT) && (operand->op == op || operand->op == NODE_ZEXT))
    return __byway_apply(operand->op, width, 0, operand->a, b);

  Node node = {.op = op, .width = (uint8_t)width, .detail = (uint8_t)detail};
  node.a = a % NODE_LIMIT;
  node.b = b % NODE_LIMIT;
  NodeId *slot = recent_slot(((uint64_t)node.a << 20 | node.b) << 12 ^ op << 6 ^ detail ^ width);
  const Node *known = recent_node(slot);
  if (known && known->a == node.a && known->b == node.b && known->op == op &&
      known->width == width && known->detail == detail)
    return *slot;
  node.value = node_apply(&node, __byway_tracer.area->tables, operand->width, operand->value,
                          binary ? tracer_node(b)->value : 0);
  return *slot = __byway_leaf(node);
}

NodeId __byway_resize(NodeId id, unsigned width, bool is_signed) {
  if (!id)
    return NODE_NONE;
  NodeOp op = width <= tracer_node(id)->width ? NODE_EXTRACT : is_signed ? NODE_SEXT : NODE_ZEXT;
  return __byway_apply(op, width, 0, id, NODE_NONE);
}

NodeId __byway_apply_number(NodeOp op, NodeId a, uint64_t number) {
  if (!a || number == (op == NODE_MUL || op == NODE_UDIV))
    return a;
  unsigned width = tracer_node(a)->width;
  return __byway_apply(op, width, 0, a, __byway_constant(number, width));
}
