/* The heap, for the whole process, on top of libc's own.
 *
 * It behaves as AddressSanitizer's does where a program could tell: realloc always moves, new
 * memory is not zero, and a freed block is kept from use, here until the run ends. A program with
 * an allocator of its own keeps that. */
#include "runtime/check/checks.h"

#include <string.h>

enum { FILL_BYTE = 0xbe, FILL_LIMIT = 4096, QUARANTINE_LIMIT = 32 << 20 };

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static uint32_t next_number = OBJECT_FIRST_HEAP;
static size_t quarantined;

void __byway_heap_reset(void) {
  for (uint32_t i = OBJECT_FIRST_HEAP; i < next_number && i < OBJECT_FIRST_GLOBAL; i++) {
    Object *object = &__byway_objects.all[i];
    if (object->kind && object->is_freed)
      __libc_free((void *)object->start); /* NOLINT(performance-no-int-to-ptr) */
    object->kind = OBJECT_NONE;
  }
  next_number = OBJECT_FIRST_HEAP;
  quarantined = 0;
}

/* Before a call that allocates `count` items of `size` bytes, or releases a block, or both. */
void __byway_heap_call(uint64_t operation, uint64_t count, uint64_t size, NodeId count_node,
                       NodeId size_node) {
  Checks *checks = &__byway_checks;
  checks->operation = operation;
  size_node = checks_node(size_node, size);
  if (RUNTIME_TRACES && (count_node = checks_node(count_node, count)) && size_node)
    size_node = __byway_apply(NODE_MUL, 64, 0, count_node, size_node);
  else if (RUNTIME_TRACES)
    size_node = __byway_apply_number(NODE_MUL, count_node | size_node, count_node ? size : count);
  checks->size_node = size_node;
  if (size_node)
    __byway_check_note(
        &(CheckRecord){.operation = operation, .size = count * size, .size_node = size_node});
}

static size_t padded(size_t size) {
  return size + CHECK_PADDING < size ? SIZE_MAX : size + CHECK_PADDING;
}

static void *adopt(void *block, size_t size, const Object *former) {
  Checks *checks = &__byway_checks;
  if (block && checks->job && next_number < OBJECT_FIRST_GLOBAL) {
    uint32_t number = __atomic_fetch_add(&next_number, 1, __ATOMIC_RELAXED);
    if (number < OBJECT_FIRST_GLOBAL)
      __byway_object_add(number,
                         (Object){(uintptr_t)block, size,
                                  former ? former->origin : checks_origin(checks->operation),
                                  checks->size_node, checks_cursor(), OBJECT_HEAP, false});
  }
  checks->operation = checks->size_node = 0;
  return block;
}

static void *allocate(size_t size, const Object *former) {
  void *block = __libc_malloc(padded(size));
  if (block)
    memset(block, FILL_BYTE, size < FILL_LIMIT ? size : FILL_LIMIT);
  return adopt(block, size, former);
}

static Object *find_block(const void *block) {
  Object *object = object_find(block);
  return object && object->start == (uintptr_t)block ? object : NULL;
}

/* Only the program's own calls have an operation. */
static void release(void *block, Object *object, uint64_t operation) {
  if (operation)
    __byway_check_note(
        &(CheckRecord){.operation = (operation & ~node_mask(OPERATION_KIND_BITS)) | CHECK_RELEASE,
                       .origin = object->origin,
                       .object = object->kind,
                       .fault = object->is_freed ? CHECK_FAULT_FREED : CHECK_FAULT_NONE,
                       .room = object->size,
                       .birth_cursor = object->birth_cursor});
  if (object->is_freed)
    return;
  object->is_freed = quarantined + object->size <= QUARANTINE_LIMIT;
  if (object->is_freed) {
    quarantined += object->size;
  } else {
    object->kind = OBJECT_NONE;
    __libc_free(block);
  }
}

__attribute__((weak)) void *malloc(size_t size) {
  return allocate(size, NULL);
}

__attribute__((weak)) void *calloc(size_t count, size_t size) {
  size_t total = __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
  return adopt(__libc_calloc(1, padded(total)), total, NULL);
}

__attribute__((weak)) void free(void *block) {
  Object *object = find_block(block);
  if (object)
    release(block, object, __byway_checks.operation);
  else
    __libc_free(block);
  __byway_checks.operation = 0;
}

__attribute__((weak)) void *realloc(void *block, size_t size) {
  uint64_t operation = __byway_checks.operation;
  Object *object = find_block(block);
  if (!block)
    return allocate(size, NULL);
  if (!size) {
    free(block);
    return NULL;
  }
  if (!object)
    return adopt(__libc_realloc(block, padded(size)), size, NULL);
  void *moved = allocate(size, object);
  if (moved) {
    memcpy(moved, block, size < object->size ? size : object->size);
    release(block, object, operation);
  }
  return moved;
}
