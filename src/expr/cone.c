/* Copies with an explicit stack, as a checksum's chain is as deep as its input is long. */
#include "expr/cone.h"

#include "abi/node_apply.h"
#include "base/hash.h"

void cone_free(Cone *cone) {
  vec_free(&cone->nodes);
  vec_free(&cone->origins);
  vec_free(&cone->variables);
  vec_free(&cone->marks);
  vec_free(&cone->stack);
  vec_free(&cone->stretches);
  vec_free(&cone->table_hashes);
}

void cone_attach(Cone *cone, const Formula *source) {
  cone->source = *source;
  cone->table_hashes.count = 0;
  cone_clear(cone);
}

void cone_clear(Cone *cone) {
  if (++cone->epoch == 0) {
    cone->marks.count = 0;
    cone->epoch = 1;
  }
  cone->nodes.count = cone->origins.count = cone->variables.count = cone->stretches.count = 0;
  vec_push(&cone->nodes, (Node){0});
  vec_push(&cone->origins, NODE_NONE);
  cone->stale = 1;
}

static NodeId copy_of(const Cone *cone, NodeId origin) {
  ConeMark mark = cone->marks.items[origin];
  return mark.epoch == cone->epoch ? mark.copy : NODE_NONE;
}

/* Measuring one string twice, or parsing one numeral twice, gives two nodes but one variable. */
static NodeId find_stretch(const Cone *cone, const Node *node) {
  vec_each (id, &cone->stretches) {
    const Node *known = &cone->source.nodes[cone->origins.items[*id]];
    if (known->op == node->op && known->a == node->a && known->b == node->b &&
        known->detail == node->detail && known->width == node->width && known->value == node->value)
      return *id;
  }
  return NODE_NONE;
}

static NodeId append(Cone *cone, NodeId origin, const Node *node) {
  NodeId copy = (NodeId)cone->nodes.count;
  if (node->op == NODE_LENGTH || node->op == NODE_NUMERAL) {
    NodeId known = find_stretch(cone, node);
    if (known)
      return known;
    vec_push(&cone->stretches, copy);
  }
  if (node_is_variable(node))
    vec_push(&cone->variables, copy);
  vec_push(&cone->nodes, *node);
  vec_push(&cone->origins, origin);
  return copy;
}

NodeId cone_add(Cone *cone, NodeId root, size_t limit) {
  if (cone->marks.count <= root)
    vec_resize(&cone->marks, (size_t)root + 1);
  cone->stack.count = 0;
  if (!copy_of(cone, root))
    vec_push(&cone->stack, root);
  while (cone->stack.count) {
    if (cone->nodes.count - 1 + cone->stack.count > limit)
      return NODE_NONE;
    cone->steps++;
    NodeId origin = vec_last(&cone->stack);
    Node node = cone->source.nodes[origin];
    unsigned arity = node_arity(node.op);
    NodeId a = arity >= 1 ? copy_of(cone, node.a) : node.a;
    NodeId b = arity == 2 ? copy_of(cone, node.b) : node.b;
    if (arity >= 1 && !a) {
      vec_push(&cone->stack, node.a);
    } else if (arity == 2 && !b) {
      vec_push(&cone->stack, node.b);
    } else {
      node.a = a;
      node.b = b;
      cone->marks.items[origin] = (ConeMark){cone->epoch, append(cone, origin, &node)};
      cone->stack.count--;
    }
  }
  return copy_of(cone, root);
}

static uint64_t hash_table(Cone *cone, uint32_t number) {
  if (cone->table_hashes.count <= number)
    vec_resize(&cone->table_hashes, (size_t)number + 1);
  uint64_t *hash = &cone->table_hashes.items[number];
  if (!*hash)
    *hash = hash_bytes(&cone->source.tables[number], sizeof(NodeTable));
  return *hash;
}

uint64_t cone_shape(Cone *cone) {
  uint64_t shape = 0;
  for (size_t id = 1; id < cone->nodes.count; id++) {
    const Node *node = &cone->nodes.items[id];
    unsigned arity = node_arity(node->op);
    uint64_t head = node->op | node->width << 8 | node->detail << 16;
    shape = hash_mix(shape, arity ? head | (uint64_t)node->a << 32 : head);
    if (node->op == NODE_CONSTANT)
      shape = hash_mix(shape, node->value);
    else if (node->op == NODE_TABLE)
      shape = hash_mix(shape, hash_table(cone, node->b));
    else if (arity == 2)
      shape = hash_mix(shape, node->b);
  }
  return shape;
}

void cone_refresh(Cone *cone, NodeId last) {
  Node *nodes = cone->nodes.items;
  for (Node *node = &nodes[cone->stale]; node <= &nodes[last]; node++) {
    unsigned arity = node_arity(node->op);
    if (arity == 0)
      continue;
    const Node *a = &nodes[node->a];
    uint64_t b = arity == 2 ? nodes[node->b].value : 0;
    node->value = node_apply(node, cone->source.tables, a->width, a->value, b);
  }
  cone->steps += last + 1 - cone->stale;
  cone->stale = last + 1;
}
