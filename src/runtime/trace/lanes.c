/* Operators on vectors, which lie in memory; see instrument/trace_vectors.c. */
#include "runtime/trace/shadow.h"

#include <string.h>

static size_t lane_size(unsigned width) {
  return (width + 7) / 8;
}

static NodeId load_lane(const uint8_t *vector, unsigned index, unsigned width) {
  return __byway_resize(__byway_load(vector + index * lane_size(width), lane_size(width)), width,
                        false);
}

static NodeId or_constant(NodeId lane, const uint8_t *vector, unsigned index, unsigned width) {
  uint64_t value = 0;
  memcpy(&value, vector + index * lane_size(width), lane_size(width));
  return lane ?: __byway_constant(value, width);
}

/* `code` is from trace_operator, for one lane. */
void __byway_lanes(uint32_t code, uint32_t count, uint8_t *result, const uint8_t *a,
                   const uint8_t *b) {
  unsigned op = (uint8_t)code, from = (uint8_t)(code >> 8), to = (uint8_t)(code >> 16);
  for (unsigned i = 0; i < count; i++) {
    NodeId x = load_lane(a, i, from), y = load_lane(b, i, from), lane = NODE_NONE;
    if (x || y)
      lane = __byway_apply(op, to, code >> 24, or_constant(x, a, i, from),
                           node_arity(op) == 2 ? or_constant(y, b, i, from) : NODE_NONE);
    __byway_store(result + i * lane_size(to), lane_size(to), lane);
  }
}

/* A number of `result_width` bits that has the highest bit of each lane. */
NodeId __byway_lane_signs(const uint8_t *vector, uint32_t count, uint32_t width,
                          uint32_t result_width) {
  bool any = false;
  for (unsigned i = 0; i < count; i++)
    any |= load_lane(vector, i, width) != NODE_NONE;
  NodeId signs = NODE_NONE;
  for (unsigned i = 0; any && i < count; i++) {
    NodeId lane = or_constant(load_lane(vector, i, width), vector, i, width);
    NodeId sign = __byway_apply(NODE_EXTRACT, 1, width - 1, lane, NODE_NONE);
    signs = i ? __byway_apply(NODE_CONCAT, i + 1, 0, sign, signs) : sign;
  }
  return __byway_resize(signs, result_width, false);
}
