/* The program's objects, and the way from a pointer to the one that it points into.
 *
 * Two direct maps give a candidate: one by page, for the inside of large objects, and one by
 * granule for the rest. A candidate counts only if the pointer lies within its bounds or just
 * beside them, so nothing is ever cleared, and addresses that share an entry do no harm. */
#pragma once

#include "abi/check.h"

#include <stddef.h>

typedef struct {
  uintptr_t start;
  uint64_t size;
  uint32_t origin; /* as in a CheckRecord */
  NodeId size_node;
  uint32_t birth_cursor;
  uint8_t kind; /* an ObjectKind */
  bool is_freed;
} Object;

/* Objects are numbered: the stack's as they nest, the heap's as they come, and then the globals. */
enum {
  OBJECT_FIRST_STACK = 1,
  OBJECT_FIRST_HEAP = 1 << 14,
  OBJECT_FIRST_GLOBAL = 1 << 19,
  OBJECT_LIMIT = 1 << 20,
};

enum { OBJECT_ADDRESS_BITS = 36, OBJECT_PAGE = 4096 };

/* How far a pointer may lie before an object, and past it. No other object starts that near. */
enum { OBJECT_REACH_BEFORE = 8, OBJECT_REACH_AFTER = CHECK_ALIGNMENT };

typedef struct {
  Object *all; /* NULL until the server starts */
  uint32_t *by_granule, *by_page;
} Objects;

extern Objects __byway_objects;

/* Maps the tables and adds the globals. Returns how much it has mapped. */
size_t __byway_objects_start(void);
void __byway_object_add(uint32_t number, Object object);

static inline uintptr_t object_map_address(uintptr_t address) {
  return address & node_mask(OBJECT_ADDRESS_BITS);
}

static inline bool object_is_near(const Object *object, uintptr_t address) {
  return object->kind && address - object->start + OBJECT_REACH_BEFORE <
                             object->size + OBJECT_REACH_BEFORE + OBJECT_REACH_AFTER;
}

/* NULL if the object is unknown, as are those of earlier runs and of other libraries' variables. */
static inline Object *object_find(const void *pointer) {
  const Objects *objects = &__byway_objects;
  uintptr_t address = (uintptr_t)pointer, place = object_map_address(address);
  if (!objects->all)
    return NULL;
  Object *object = &objects->all[objects->by_granule[place / CHECK_ALIGNMENT] % OBJECT_LIMIT];
  if (object_is_near(object, address))
    return object;
  object = &objects->all[objects->by_page[place / OBJECT_PAGE] % OBJECT_LIMIT];
  return object_is_near(object, address) ? object : NULL;
}

/* Forget the last run's objects. */
void __byway_stack_reset(void);
void __byway_heap_reset(void);
