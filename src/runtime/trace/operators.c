/* The calls that the instrumentation inserts for arithmetic, addresses, branches and calls. Each
 * takes its operands' shadows and values, and returns at once if none depends on the input. */
#include "runtime/trace/shadow.h"

#include <stdarg.h>
#include <string.h>

typedef struct {
  uint8_t op, from, to, detail;
} Operator;

static Operator unpack(uint32_t code) {
  return (Operator){(uint8_t)code, (uint8_t)(code >> 8), (uint8_t)(code >> 16),
                    (uint8_t)(code >> 24)};
}

NodeId __byway_unary(uint32_t code, NodeId a, uint64_t value) {
  if (!a)
    return NODE_NONE;
  Operator operation = unpack(code);
  return __byway_apply(operation.op, operation.to, operation.detail,
                       tracer_checked(a, value, operation.from), NODE_NONE);
}

static __attribute__((noinline)) NodeId binary(Operator operation, NodeId a, NodeId b,
                                               uint64_t a_value, uint64_t b_value) {
  a = tracer_checked(a, a_value, operation.from);
  b = tracer_checked(b, b_value, operation.from);
  if (!a && !b)
    return NODE_NONE;
  a = a ? a : __byway_constant(a_value, operation.from);
  b = b ? b : __byway_constant(b_value, operation.from);
  return __byway_apply(operation.op, operation.to, operation.detail, a, b);
}

NodeId __byway_binary(uint32_t code, NodeId a, NodeId b, uint64_t a_value, uint64_t b_value) {
  return a | b ? binary(unpack(code), a, b, a_value, b_value) : NODE_NONE;
}

static __attribute__((noinline)) void note_operands(uint32_t site, unsigned width, uint64_t a,
                                                    uint64_t b, uint64_t context) {
  enum { NOTES_PER_SITE = 3, MEMORY = 4096 };
  static struct {
    uint32_t serial, count;
    uint64_t least; /* of the distances between the operands */
  } noted[MEMORY];
  __auto_type entry = &noted[site % MEMORY];
  entry->count = entry->serial == __byway_tracer.serial ? entry->count + 1 : 1;
  entry->serial = __byway_tracer.serial;
  uint64_t distance = a > b ? a - b : b - a;
  bool is_nearest = entry->count == 1 || distance < entry->least;
  entry->least = is_nearest ? distance : entry->least;
  if (entry->count <= NOTES_PER_SITE || (is_nearest && __byway_tracer.area->pursued == site + 1))
    __byway_record((Event){.kind = EVENT_OPERANDS, .site = site, .size = width / 8, .a = a, .b = b},
                   context);
}

uint32_t __byway_label_is_due(uint32_t site) {
  TraceArea *area = __byway_tracer.area;
  return area && area->watched[site % WATCH_LIMIT] && area->watched[site % WATCH_LIMIT]--;
}

static bool is_watched(uint32_t site) {
  const TraceArea *area = __byway_tracer.area;
  if (area && area->pursued)
    return area->pursued == PURSUED_ALL || area->pursued == site + 1;
  return area && area->watched[site % WATCH_LIMIT];
}

/* A comparison and the branch on it, in one call. `where` has the site above the operator. */
void __byway_compare(uint64_t where, NodeId a, NodeId b, uint64_t a_value, uint64_t b_value,
                     uint64_t context) {
  uint32_t site = (uint32_t)(where >> 32);
  Operator operation = unpack((uint32_t)where);
  NodeId condition = a | b ? binary(operation, a, b, a_value, b_value) : NODE_NONE;
  if (condition)
    __byway_record((Event){.kind = EVENT_BRANCH, .site = site, .node = condition}, context);
  else if (is_watched(site))
    note_operands(site, operation.from, a_value, b_value, context);
}

void __byway_branch(uint32_t site, uint32_t width, NodeId subject, uint64_t value,
                    uint64_t context) {
  if (tracer_checked(subject, value, width))
    __byway_record((Event){.kind = EVENT_BRANCH, .site = site, .node = subject}, context);
  else if (width > 1 && is_watched(site))
    note_operands(site, width, value, value, context);
}

/* The shadow of `address`, which lies a fixed distance from where `base` points. */
NodeId __byway_displace(NodeId base, const void *address) {
  return base ? __byway_apply_number(NODE_ADD, base, (uintptr_t)address - tracer_node(base)->value)
              : NODE_NONE;
}

/* Which byte of the input is at `address`, unchanged; or TRACE_NOWHERE. */
static uint32_t input_offset_at(const void *address) {
  NodeId held = shadow_node(*shadow_at(address));
  return held && tracer_node(held)->op == NODE_BYTE ? tracer_node(held)->a : TRACE_NOWHERE;
}

/* The shadow of `address`, which was reached from `base` by an index; see trace_indexing. */
NodeId __byway_index(uint64_t indexing, NodeId base, NodeId index, uint64_t index_value,
                     const void *address, uint64_t context) {
  if (!index || !tracer_checked(index, index_value, tracer_node(index)->width))
    return __byway_displace(base, address);
  uint32_t scale = (uint32_t)indexing >> 1;
  uint32_t offset = input_offset_at(address), before = input_offset_at((const char *)address - 1);
  if (offset == TRACE_NOWHERE && before + 1ULL == __byway_tracer.input_size && !(indexing & 1))
    offset = __byway_tracer.input_size;
  if (offset != TRACE_NOWHERE || !(indexing & 1))
    __byway_record((Event){.kind = EVENT_POSITION, .node = index, .offset = offset, .a = scale},
                   context ^ indexing >> 32);
  if (scale > 1 && offset == TRACE_NOWHERE)
    __byway_slot_indexed(index, address, scale, indexing & 1, context);
  NodeId distance = __byway_apply_number(NODE_MUL, __byway_resize(index, 64, true), scale);
  return __byway_displace(base ? __byway_apply(NODE_ADD, 64, 0, base, distance) : distance,
                          address);
}

/* The shadow of `address` if that lies in the input or at its end, so that it may be a bound. */
NodeId __byway_bound(NodeId place, const char *address) {
  return place && input_offset_at(address - 1) != TRACE_NOWHERE ? place : NODE_NONE;
}

/* Other pointers are stored without a call, so the shadow here may be one of an earlier value. */
NodeId __byway_load_bound(const uintptr_t *slot) {
  NodeId id = shadow_node(*shadow_at(slot));
  return id ? tracer_checked(id, *slot, 64) : NODE_NONE;
}

void __byway_store_bound(void *slot, NodeId id) {
  if (id || *shadow_at(slot))
    __byway_store(slot, sizeof slot, id);
}

/* A load from an address that the input may have chosen. */
NodeId __byway_load_at(const void *address, uint32_t size, NodeId place) {
  NodeId content = __byway_load(address, size);
  return content || !place ? content : __byway_look_up(place, address, size);
}

void __byway_amount(NodeId size, uint32_t offset, uint64_t context) {
  if (size)
    __byway_record((Event){.kind = EVENT_AMOUNT, .node = size, .offset = offset}, context);
}

void __byway_amount_copied(NodeId size, const void *from, uint64_t context) {
  if (size)
    __byway_amount(size, tracer_node(size)->value ? __byway_origin(from) : TRACE_NOWHERE, context);
}

/* After memset. A run of one byte is how the simplest packing is undone. */
void __byway_filled(uint8_t *address, size_t size, NodeId byte, NodeId amount, uint64_t context) {
  enum { FILL_LIMIT = 1 << 12 };
  __byway_shadow_clear(address, size);
  for (size_t i = 0; byte && i < size && i < FILL_LIMIT; i++)
    __byway_store(address + i, 1, byte);
  if (byte)
    __byway_amount(amount, TRACE_NOWHERE, context);
}

/* A long double is traced as a double, so its bytes say nothing: its node is checked as a whole. */
NodeId __byway_load_long_double(const void *address, uint64_t as_double) {
  NodeId id = shadow_node(*shadow_at(address));
  return id ? tracer_checked(id, as_double, 64) : NODE_NONE;
}

#ifdef __x86_64__
/* Where the next argument of that class lies, as va_arg would find it. */
static void *take_argument(va_list list, ArgumentClass class) {
  enum { INTEGERS_END = 48, REALS_END = 176 };
  char *registers = list->reg_save_area, *stack = list->overflow_arg_area;
  if (class == CLASS_INTEGER && list->gp_offset < INTEGERS_END)
    return registers + (list->gp_offset += 8) - 8;
  if (class == CLASS_REAL && list->fp_offset < REALS_END)
    return registers + (list->fp_offset += 16) - 16;
  size_t size = class == CLASS_LONG_DOUBLE ? 16 : 8;
  stack += -(uintptr_t)stack % size;
  list->overflow_arg_area = stack + size;
  return stack;
}
#endif

/* After va_start: gives the words that va_arg will read the shadows of the arguments from number
 * `first` on. */
void __byway_variadic(va_list list, uint32_t first) {
#ifdef __x86_64__
  va_list rest;
  va_copy(rest, list);
  for (uint32_t i = first; i < ARGUMENT_LIMIT; i++) {
    ArgumentClass class = __byway_argument_classes >> 2 * i & 3;
    if (class == CLASS_OTHER)
      break;
    NodeId id = __byway_arguments[i][0];
    unsigned width = id && id < __byway_tracer.area->node_count ? tracer_node(id)->width : 0;
    void *slot = take_argument(rest, class);
    if (width && width % 8 == 0)
      __byway_store(slot, width / 8, id);
  }
  va_end(rest);
#else
  (void)list;
  (void)first;
#endif
}
