/* The calls that the instrumentation inserts before accesses and divisions.
 *
 * An access is held against the object of its *root*: the pointer that it was indexed from. So it
 * is seen to leave that object however far it goes. */
#include "runtime/check/checks.h"

#include <string.h>
#include <unistd.h>

/* A read of input as it came moves the cursor. */
static void follow_read(const char *address, uint64_t size) {
  NodeId last = RUNTIME_TRACES && size ? shadow_node(*shadow_at(address + size - 1)) : NODE_NONE;
  if (RUNTIME_TRACES && last && tracer_node(last)->op == NODE_BYTE &&
      tracer_node(last)->value == (uint8_t)address[size - 1])
    __byway_tracer.cursor = tracer_node(last)->a + 1;
}

static bool fits(const Object *object, uint64_t offset, uint64_t size) {
  return offset <= object->size && size <= object->size - offset;
}

/* Whether it is a short step back from the visit before. */
static bool falls(const CheckRecord *closest, uint64_t offset, uint64_t size) {
  enum { SHORT_STEP = 4 };
  uint64_t step = (uint64_t)closest->last_offset - offset;
  return step - 1 < SHORT_STEP || (step == size && size);
}

static CheckFault judge(const Object *object, const CheckRecord *visit) {
  if (check_kind(visit) == CHECK_POINTER || !visit->size)
    return CHECK_FAULT_NONE;
  if (object->is_freed)
    return CHECK_FAULT_FREED;
  return fits(object, (uint64_t)visit->offset, visit->size) ? CHECK_FAULT_NONE : CHECK_FAULT_BOUNDS;
}

static __attribute__((noinline)) void note_access(uint64_t operation, const Object *object,
                                                  const char *address, uint64_t size,
                                                  NodeId address_node, NodeId size_node) {
  uint64_t offset = (uintptr_t)address - object->start;
  CheckRecord visit = {.operation = operation,
                       .origin = object->origin,
                       .object = object->kind,
                       .offset = (int64_t)offset,
                       .size = size,
                       .room = object->size,
                       .headroom = fits(object, offset, size) ? object->size - offset - size : 0,
                       .address_node = checks_node(address_node, (uintptr_t)address),
                       .size_node = checks_node(size_node, size),
                       .room_node = checks_node(object->size_node, object->size),
                       .birth_cursor = object->birth_cursor};
  visit.fault = judge(object, &visit);
  if (visit.fault == CHECK_FAULT_BOUNDS && check_kind(&visit) == CHECK_WRITE)
    __byway_checks.has_overwritten |= offset + size > object->size + CHECK_PADDING || offset >> 63;
  if (!visit.fault && check_kind(&visit) == CHECK_READ)
    follow_read(address, size);
  const CheckRecord *closest = checks_closest(operation, object->origin, false);
  bool is_falling = closest && !visit.fault && falls(closest, offset, size);
  __byway_check_note(&visit);
  if (is_falling) {
    visit.is_falling = true;
    visit.headroom = offset;
    __byway_check_note(&visit);
  }
}

/* With shadows: for the checking tracer. */
void __byway_check_traced(uint64_t operation, const void *root, const char *address, uint64_t size,
                          NodeId address_node, NodeId size_node) {
  const Object *object = object_find(root);
  if (object)
    note_access(operation, object, address, size, address_node, size_node);
  else if (check_kind(&(CheckRecord){.operation = operation}) == CHECK_READ)
    follow_read(address, size);
}

/* What takes as long as one access of the checker's, and how many a system call does. */
enum { BYTES_PER_ACCESS = 32, ACCESSES_PER_SYSTEM_CALL = 100 };

/* The run ends at the access after the one that uses up its allowance, which may be a wild copy. */
static void spend(uint64_t accesses) {
  enum { MOST = 1 << 24 };
  Job *job = __byway_checks.job;
  if (job->breadth > __byway_checks.access_limit - 1)
    _exit(0);
  job->breadth += (uint32_t)(accesses < MOST ? accesses : MOST);
}

/* Before a call that reads a file. */
void __byway_check_reading(void) {
  if (__byway_checks.job)
    spend(ACCESSES_PER_SYSTEM_CALL);
}

/* The checker's usual case, a sound visit that is not the first, is dealt with in place. */
void __byway_check_access(uint64_t operation, const void *root, const char *address,
                          uint64_t size) {
  const Object *object = object_find(root);
  if (!object || !__byway_checks.job)
    return;
  spend(1 + size / BYTES_PER_ACCESS);
  uint64_t offset = (uintptr_t)address - object->start;
  CheckRecord *closest = checks_closest(operation, object->origin, false);
  if (!closest || object->is_freed || !fits(object, offset, size) || falls(closest, offset, size)) {
    note_access(operation, object, address, size, NODE_NONE, NODE_NONE);
    return;
  }
  uint64_t headroom = object->size - offset - size;
  closest->last_offset = (int64_t)offset;
  if (headroom < closest->headroom) {
    closest->headroom = headroom;
    closest->offset = (int64_t)offset;
    closest->size = size;
    closest->room = object->size;
  }
}

/* A field of the struct that an object starts with can come no closer, but it can fault. */
void __byway_check_field(uint64_t operation, const void *root, const char *address, uint64_t size) {
  const Object *object = object_find(root);
  if (object && (object->is_freed || !fits(object, (uintptr_t)address - object->start, size)))
    note_access(operation, object, address, size, NODE_NONE, NODE_NONE);
}

/* A string, of which no more than `limit` bytes count. Returns its length within its object. */
uint64_t __byway_check_string(uint64_t operation, const char *text, uint64_t limit) {
  const Object *object = object_find(text);
  if (!object)
    return text ? strnlen(text, limit) : 0;
  uint64_t offset = (uintptr_t)text - object->start;
  uint64_t left = offset < object->size ? object->size - offset : 0;
  uint64_t length = strnlen(text, limit < left ? limit : left);
  follow_read(text, length);
  note_access(operation, object, text, length < limit ? length + 1 : length, NODE_NONE, NODE_NONE);
  return length;
}

/* The operands are extended to 64 bits as the division reads them. */
void __byway_check_division(uint64_t operation, uint64_t dividend, uint64_t divisor, uint32_t width,
                            NodeId dividend_node, NodeId divisor_node) {
  bool is_signed = check_kind(&(CheckRecord){.operation = operation}) == CHECK_SIGNED_DIVISION;
  uint64_t distance = is_signed && divisor >> 63 ? -divisor : divisor, mask = node_mask(width);
  bool overflows = is_signed && divisor == UINT64_MAX && dividend == ~(mask >> 1);
  const CheckRecord *closest = __byway_checks.job ? checks_closest(operation, 0, false) : NULL;
  if (closest && distance >= closest->headroom && !overflows && !divisor_node)
    return;
  divisor_node = checks_node(divisor_node, divisor & mask);
  __byway_check_note(&(CheckRecord){
      .operation = operation,
      .fault = !divisor || overflows ? CHECK_FAULT_DIVISION : CHECK_FAULT_NONE,
      .offset = (int64_t)dividend,
      .size = divisor,
      .room = width,
      .headroom = distance,
      .address_node = divisor_node ? checks_node(dividend_node, dividend & mask) : NODE_NONE,
      .size_node = divisor_node});
}
