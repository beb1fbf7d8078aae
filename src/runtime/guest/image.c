/* A copy of the process's memory: the variables of the program and of every library, libc's heap
 * with its bookkeeping, and all else that is mapped privately (see snapshot.h).
 *
 * Going back also undoes what a run has mapped or added to the heap, so no run leaks. Nothing here
 * may allocate, as that would change what it saves. */
#include "runtime/guest/snapshot.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  STRETCH_LIMIT = 1024,
  HEAP_RESERVE = 8 << 20, /* what runs allocate within this needs no system call, nor new pages */
  CHUNK_HEADER = 32,      /* of the heap's free end, with room to spare */
};

void *__libc_malloc(size_t size);
void __libc_free(void *block);

typedef struct {
  char *start, *end;
  bool is_writable; /* and private */
} Stretch;

typedef struct {
  Stretch items[STRETCH_LIMIT];
  int count;
} Stretches;

/* The pages that are mapped, and those of them that are private and writable. */
typedef struct {
  unsigned long all, writable;
} Extent;

static Stretches mapped, saved;
static Stretch stack;
static char *copy, *stack_copy, *heap_end;
static Extent extent;

static bool add(Stretches *list, Stretch stretch) {
  if (list->count == STRETCH_LIMIT)
    return false;
  list->items[list->count++] = stretch;
  return true;
}

/* All but the stack, in order of address. */
static bool list_mappings(Stretches *list) {
  static char text[1 << 17];
  size_t size = 0;
  int file = open("/proc/self/maps", O_RDONLY);
  for (ssize_t got; (got = read(file, text + size, sizeof text - 1 - size)) > 0;)
    size += (size_t)got;
  close(file);
  text[size] = '\0';
  list->count = 0;
  for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
    Stretch mapping = {.start = (char *)strtoul(line, &line, 16)};
    mapping.end = (char *)strtoul(line + 1, &line, 16);
    mapping.is_writable = line[2] == 'w' && line[4] == 'p';
    if ((stack.start < mapping.start || stack.start >= mapping.end) && !add(list, mapping))
      return false;
  }
  return list->count && size < sizeof text - 1;
}

/* One quick call, where the list of mappings takes as long as many runs. */
static Extent measure_extent(void) {
  enum { WRITABLE_FIELD = 5 };
  char text[128] = "", *rest = text;
  Extent now = {0};
  if (pread(DESCRIPTOR_EXTENT, text, sizeof text - 1, 0) > 0)
    now.all = strtoul(rest, &rest, 10);
  for (int field = 1; field <= WRITABLE_FIELD; field++)
    now.writable = strtoul(rest, &rest, 10);
  return now;
}

static bool open_extent(void) {
  int file = open("/proc/self/statm", O_RDONLY);
  return file >= 0 && dup3(file, DESCRIPTOR_EXTENT, O_CLOEXEC) >= 0 && close(file) == 0;
}

static bool leave_out(char *start, char *end) {
  for (Stretch *stretch = saved.items + saved.count; stretch-- > saved.items;) {
    if (end <= stretch->start || start >= stretch->end)
      continue;
    if (end < stretch->end && !add(&saved, (Stretch){end, stretch->end, true}))
      return false;
    stretch->end = start > stretch->start ? start : stretch->start;
  }
  return true;
}

/* Makes room at the end of the heap, and returns where its free end starts. */
static char *reserve_heap(void) {
  mallopt(M_MMAP_THRESHOLD, 2 * HEAP_RESERVE);
  char *block = __libc_malloc(HEAP_RESERVE);
  uintptr_t place = (uintptr_t)block;
  __libc_free(block);
  mallopt(M_MMAP_THRESHOLD, GUEST_MMAP_THRESHOLD);
  heap_end = sbrk(0);
  char *top = heap_end - mallinfo2().keepcost;
  return place > (uintptr_t)top && place < (uintptr_t)heap_end ? top + CHUNK_HEADER : heap_end;
}

static bool choose_stretches(void) {
  char *heap_top = reserve_heap();
  if (!list_mappings(&mapped))
    return false;
  for (const Stretch *mapping = mapped.items; mapping < mapped.items + mapped.count; mapping++)
    if (mapping->is_writable)
      add(&saved, *mapping);
  size_t size = 0;
  char *observed = __byway_observer_unsaved ? __byway_observer_unsaved(&size) : NULL;
  return leave_out(heap_top, heap_end) && leave_out(observed, observed + size) &&
         leave_out(__start_byway_own_zeros, __stop_byway_own_zeros) &&
         leave_out(__start_byway_own_data, __stop_byway_own_data);
}

static size_t size_of(const Stretch *stretch) {
  return (size_t)(stretch->end - stretch->start);
}

bool __byway_image_save(char *low, char *high, size_t limit) {
  stack = (Stretch){low, high, true};
  if (!open_extent() || !choose_stretches())
    return false;
  size_t size = size_of(&stack);
  for (const Stretch *stretch = saved.items; stretch < saved.items + saved.count; stretch++)
    size += size_of(stretch);
  /* Shared, so that the limit on the program's memory does not count it. */
  if (size > limit || (copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
                                   -1, 0)) == MAP_FAILED)
    return false;
  stack_copy = copy;
  for (const Stretch *stretch = saved.items; stretch < saved.items + saved.count; stretch++)
    stack_copy = mempcpy(stack_copy, stretch->start, size_of(stretch));
  memcpy(stack_copy, low, size_of(&stack));
  extent = measure_extent();
  return list_mappings(&mapped);
}

/* Whether each of the image's mappings is still there, and as writable as it was. */
static bool holds_image(const Stretches *now) {
  const Stretch *next = now->items, *last = now->items + now->count;
  for (const Stretch *old = mapped.items; old < mapped.items + mapped.count; old++) {
    for (char *at = old->start; at < old->end; at = next->end) {
      while (next < last && next->end <= at)
        next++;
      if (next == last || next->start > at || next->is_writable != old->is_writable)
        return false;
    }
  }
  return true;
}

static void unmap_if_new(Stretch mapping) {
  for (const Stretch *old = mapped.items; old < mapped.items + mapped.count; old++) {
    if (old->end <= mapping.start || old->start >= mapping.end)
      continue;
    if (mapping.start < old->start)
      munmap(mapping.start, (size_t)(old->start - mapping.start));
    mapping.start = old->end;
  }
  if (mapping.start < mapping.end)
    munmap(mapping.start, size_of(&mapping));
}

static bool has_same_extent(void) {
  Extent now = measure_extent();
  return now.all && now.all == extent.all && now.writable == extent.writable;
}

/* The extent also changes as the stack grows, which needs no undoing. */
static bool restore_mappings(void) {
  static Stretches now;
  if (sbrk(0) != heap_end && syscall(SYS_brk, heap_end) != (long)heap_end)
    return false;
  if (has_same_extent())
    return true;
  if (!list_mappings(&now) || !holds_image(&now))
    return false;
  for (int i = 0; i < now.count; i++)
    unmap_if_new(now.items[i]);
  extent = measure_extent();
  return true;
}

bool __byway_image_restore(void) {
  if (!restore_mappings())
    return false;
  const char *next = copy;
  for (const Stretch *stretch = saved.items; stretch < saved.items + saved.count; stretch++) {
    memcpy(stretch->start, next, size_of(stretch));
    next += size_of(stretch);
  }
  return true;
}

void __byway_image_restore_stack(void) {
  memcpy(stack.start, stack_copy, size_of(&stack));
}
