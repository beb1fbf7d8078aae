#include "runtime/trace/shadow.h"

#include <string.h>
#include <sys/mman.h>

/* Copies beyond this are not followed, nor cleared: their shadow would take four times as much. */
enum { SPAN_LIMIT = 1 << 22 };

/* A longer read only fills a buffer, which the program has yet to look at. */
enum { FIELD_READ_LIMIT = 64 };

Shadow *__byway_shadow;

size_t __byway_shadow_size(void) {
  return ((UINT64_C(1) << SHADOW_ADDRESS_BITS) + SPAN_LIMIT) * sizeof(Shadow);
}

static void map_shadow(void) {
  __byway_shadow = mmap(NULL, __byway_shadow_size(), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (__byway_shadow == MAP_FAILED)
    __byway_give_up("reserving address space for shadow memory (is 'ulimit -v' set?)");
}

/* Before the program's constructors, which are instrumented too. */
static void (*const map_shadow_first)(void)
    __attribute__((section(".preinit_array"), used)) = map_shadow;

/* The node whose part the byte at `address` still holds. */
static NodeId live_node(const uint8_t *address) {
  Shadow shadow = *shadow_at(address);
  NodeId id = shadow_node(shadow);
  return id && (uint8_t)(tracer_node(id)->value >> 8 * shadow_part(shadow)) == *address ? id
                                                                                        : NODE_NONE;
}

/* Puts a value together from its runs of bytes, each of one node or of none. */
static __attribute__((noinline)) NodeId assemble(const uint8_t *address, uint32_t size) {
  NodeId ids[8], whole = NODE_NONE;
  bool any = false;
  for (uint32_t i = 0; i < size; i++)
    any |= (ids[i] = live_node(address + i)) != NODE_NONE;
  const Shadow *shadow = shadow_at(address);
  for (uint32_t start = 0, end; any && start < size; start = end) {
    for (end = start + 1; end < size && ids[end] == ids[start]; end++)
      if (ids[start] && shadow[end] != shadow[end - 1] + 1)
        break;
    unsigned width = 8 * (end - start);
    uint64_t value = 0;
    memcpy(&value, address + start, end - start);
    NodeId piece = ids[start] ? __byway_apply(NODE_EXTRACT, width, 8 * shadow_part(shadow[start]),
                                              ids[start], NODE_NONE)
                              : __byway_constant(value, width);
    whole = start ? __byway_apply(NODE_CONCAT, 8 * end, 0, piece, whole) : piece;
  }
  return whole;
}

NodeId __byway_load(const void *address, uint32_t size) {
  const Shadow *shadow = shadow_at(address);
  Shadow any = shadow[0];
  if (size == 1) {
    NodeId id = any ? live_node(address) : NODE_NONE;
    if (!id || tracer_node(id)->width == 8)
      return id;
  } else if (size == 4) {
    any |= shadow[1] | shadow[2] | shadow[3];
  } else {
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint32_t i = 1; i < size; i++)
      any |= shadow[i];
  }
  return any ? assemble(address, size) : NODE_NONE;
}

void __byway_store(void *address, uint32_t size, NodeId id) {
  Shadow *shadow = shadow_at(address);
  if (id && tracer_node(id)->width != 8 * size)
    id = __byway_resize(id, 8 * size, false);
#pragma clang loop vectorize(disable) unroll(disable)
  for (uint32_t i = 0; i < size; i++)
    if (id || shadow[i]) /* writing zeros would cost a page of shadow for each one touched */
      shadow[i] = shadow_make(id, i);
}

static bool any_shadow(const Shadow *shadow, size_t size) {
  Shadow any = 0;
  for (size_t i = 0; i < size; i++)
    any |= shadow[i];
  return any;
}

void __byway_shadow_clear(void *address, size_t size) {
  enum { CLEAR_LIMIT = 1 << 14 }; /* large buffers are mostly unused, and values are checked */
  size = size < CLEAR_LIMIT ? size : CLEAR_LIMIT;
  if (any_shadow(shadow_at(address), size))
    memset(shadow_at(address), 0, size * sizeof(Shadow));
}

void __byway_shadow_move(void *to, const Shadow *from, size_t size) {
  size = size < SPAN_LIMIT ? size : SPAN_LIMIT;
  if (any_shadow(from, size))
    memmove(shadow_at(to), from, size * sizeof(Shadow));
  else
    __byway_shadow_clear(to, size);
}

void __byway_shadow_copy(void *to, const void *from, size_t size) {
  __byway_shadow_move(to, shadow_at(from), size);
}

void __byway_shadow_input(const void *address, uint64_t offset, size_t size) {
  Shadow *shadow = shadow_at(address);
  __byway_tracer.area->input_was_read = true;
  for (size_t i = 0; i < size && i < SPAN_LIMIT; i++)
    shadow[i] = shadow_make(__byway_input_byte(offset + i), 0);
  if (RUNTIME_CHECKS && size > FIELD_READ_LIMIT)
    __byway_tracer.cursor = (uint32_t)offset;
}

uint32_t __byway_origin(const void *address) {
  NodeId id = live_node(address);
  return id && node_is_of_one_byte(tracer_node(id)) ? tracer_node(id)->first : TRACE_NOWHERE;
}
