#include "runtime/check/checks.h"

#include <sys/mman.h>

extern const CheckedGlobal __byway_globals[];

Objects __byway_objects;

static _Thread_local bool is_first_thread; /* the stacks of others are not followed */
static uint32_t stack_top = OBJECT_FIRST_STACK;

static void mark(uint32_t *map, uintptr_t unit, uintptr_t start, uintptr_t end, uint32_t number) {
  for (uintptr_t at = start - start % unit; at < end; at += unit)
    map[object_map_address(at) / unit] = number;
}

void __byway_object_add(uint32_t number, Object object) {
  Objects *objects = &__byway_objects;
  uintptr_t start = object.start - OBJECT_REACH_BEFORE;
  uintptr_t end = object.start + object.size + OBJECT_REACH_AFTER;
  uintptr_t inner_start = start - start % OBJECT_PAGE + OBJECT_PAGE;
  uintptr_t inner_end = end - end % OBJECT_PAGE;
  objects->all[number] = object;
  if (inner_start < inner_end) {
    mark(objects->by_page, OBJECT_PAGE, inner_start, inner_end, number);
    mark(objects->by_granule, CHECK_ALIGNMENT, inner_end, end, number);
    end = inner_start;
  }
  mark(objects->by_granule, CHECK_ALIGNMENT, start, end, number);
}

size_t __byway_objects_start(void) {
  size_t space = (size_t)1 << OBJECT_ADDRESS_BITS;
  size_t granules = space / CHECK_ALIGNMENT, pages = space / OBJECT_PAGE;
  size_t size = (granules + pages) * sizeof(uint32_t) + OBJECT_LIMIT * sizeof(Object);
  uint32_t *maps =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (maps == MAP_FAILED)
    __byway_give_up("reserving address space for the bounds of objects (is 'ulimit -v' set?)");
  __byway_objects = (Objects){(Object *)(maps + granules + pages), maps, maps + granules};
  uint32_t number = OBJECT_FIRST_GLOBAL;
  for (const CheckedGlobal *global = __byway_globals; global->start && number < OBJECT_LIMIT;
       global++, number++)
    /* Constant texts would each be an origin to every function that reads one. */
    __byway_object_add(number,
                       (Object){(uintptr_t)global->start, global->size,
                                .origin = global->is_text ? 0 : number, .kind = OBJECT_GLOBAL});
  return size;
}

/* What the instrumentation calls in a function with variables in memory. A frame that a longjmp
 * leaves is dropped when one of its callers returns. */

uint32_t __byway_frame_enter(void) {
  return stack_top;
}

void __byway_frame_add(uint64_t operation, const void *start, uint64_t size, NodeId size_node) {
  if (is_first_thread && stack_top < OBJECT_FIRST_HEAP)
    __byway_object_add(stack_top++, (Object){(uintptr_t)start, size, checks_origin(operation),
                                             size_node, checks_cursor(), OBJECT_STACK, false});
}

void __byway_frame_leave(uint32_t top) {
  while (is_first_thread && stack_top > top && stack_top > OBJECT_FIRST_STACK)
    __byway_objects.all[--stack_top].kind = OBJECT_NONE;
}

void __byway_stack_reset(void) {
  is_first_thread = true;
  __byway_frame_leave(OBJECT_FIRST_STACK);
}
