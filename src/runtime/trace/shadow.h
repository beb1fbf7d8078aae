/* Shadow memory: for each byte of the program's, which byte of which node it holds.
 *
 * The map is direct, from the low bits of the address. Addresses that share those bits share a
 * shadow, which the check of values makes harmless. Nothing is cleared between runs: a shadow holds
 * its node's id plus the number of nodes that earlier runs made, so theirs read as none. */
#pragma once

#include "runtime/trace/tracer.h"

typedef uint32_t Shadow;

enum { SHADOW_ADDRESS_BITS = 36, SHADOW_PART_BITS = 3 };

extern Shadow *__byway_shadow;

static inline Shadow *shadow_at(const void *address) {
  return __byway_shadow + ((uintptr_t)address & ((UINT64_C(1) << SHADOW_ADDRESS_BITS) - 1));
}

static inline Shadow shadow_make(NodeId id, unsigned part) {
  return id ? (id + __byway_tracer.node_base) << SHADOW_PART_BITS | part : 0;
}

static inline NodeId shadow_node(Shadow shadow) {
  uint32_t number = shadow >> SHADOW_PART_BITS;
  return number > __byway_tracer.node_base ? number - __byway_tracer.node_base : NODE_NONE;
}

static inline unsigned shadow_part(Shadow shadow) {
  return shadow & ((1 << SHADOW_PART_BITS) - 1);
}

size_t __byway_shadow_size(void);

/* Loads and stores of 1 to 8 bytes. A load reads the program's memory only where it has a shadow.
 */
NodeId __byway_load(const void *address, uint32_t size);
void __byway_store(void *address, uint32_t size, NodeId id);

void __byway_shadow_copy(void *to, const void *from, size_t size);
void __byway_shadow_move(void *to, const Shadow *from, size_t size);
void __byway_shadow_clear(void *address, size_t size);

/* Says that `size` bytes at `address` are those of the input from `offset` on. */
void __byway_shadow_input(const void *address, uint64_t offset, size_t size);

/* The offset of the one input byte that the byte at `address` was made from, or TRACE_NOWHERE. */
uint32_t __byway_origin(const void *address);
