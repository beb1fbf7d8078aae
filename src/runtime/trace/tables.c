/* Look-ups in arrays that the input indexes: character classes, state machines, CRCs.
 *
 * The result is modelled as a table over the last input byte that the index depends on, with all
 * other bytes held at their values. That is exact for a class, and for a state machine it is the
 * step that the newest byte takes. Entries past the array's end are junk, which is harmless where
 * the program has checked its index before. */
#include "abi/node_apply.h"
#include "runtime/trace/tracer.h"

#include <errno.h>
#include <unistd.h>

enum { STEP_LIMIT = 24, CACHE_SIZE = 1024, PAGE = 4096 };

typedef struct {
  uint64_t key;
  uint32_t serial, value;
} CacheEntry;

static CacheEntry tables_by_key[CACHE_SIZE], pages[CACHE_SIZE];

static bool holds(const CacheEntry *entry, uint64_t key) {
  return entry->key == key && entry->serial == __byway_tracer.serial;
}

uint32_t __byway_table_find(uint64_t key) {
  const CacheEntry *entry = &tables_by_key[key % CACHE_SIZE];
  return holds(entry, key) ? entry->value : TRACE_NOWHERE;
}

uint32_t __byway_table_add(uint64_t key, const NodeTable *table) {
  TraceArea *area = __byway_tracer.area;
  uint32_t number = area->table_count;
  if (number >= TABLE_LIMIT)
    return TRACE_NOWHERE;
  area->table_count = number + 1;
  area->tables[number] = *table;
  tables_by_key[key % CACHE_SIZE] = (CacheEntry){key, __byway_tracer.serial, number};
  return number;
}

static bool page_is_readable(const char *address) {
  uint64_t page = (uintptr_t)address / PAGE;
  CacheEntry *entry = &pages[page % CACHE_SIZE];
  if (!holds(entry, page)) {
    /* The kernel reads a path from the page, and says so if it cannot. */
    int saved = errno;
    const char *start = address - (uintptr_t)address % PAGE;
    bool readable = page && (access(start, F_OK) == 0 || errno != EFAULT);
    errno = saved;
    *entry = (CacheEntry){page, __byway_tracer.serial, readable};
  }
  return entry->value;
}

size_t __byway_readable(const void *address, size_t size, const void *known) {
  size_t readable = 0;
  while (readable < size) {
    const char *at = (const char *)address + readable;
    bool is_known = known && (uintptr_t)at / PAGE == (uintptr_t)known / PAGE;
    if (!is_known && !page_is_readable(at))
      return readable;
    readable += PAGE - (uintptr_t)at % PAGE;
  }
  return size;
}

/* The part of an expression that one byte affects, with operands before their users. */
typedef struct {
  uint32_t byte;
  Node steps[STEP_LIMIT]; /* a and b are indices in here */
  unsigned count;
  uint64_t shape; /* a hash of it all but the byte's offset */
} Program;

/* Returns false if the expression is too large. */
static bool compile(Program *program, NodeId id, unsigned depth) {
  Node step = *tracer_node(id);
  if (step.last != program->byte || step.first > step.last)
    step = (Node){.op = NODE_CONSTANT, .width = step.width, .value = step.value};
  unsigned arity = node_arity(step.op);
  if (arity >= 1) {
    if (depth == STEP_LIMIT || !compile(program, step.a, depth + 1))
      return false;
    step.a = program->count - 1;
  }
  if (arity == 2) {
    if (!compile(program, step.b, depth + 1))
      return false;
    step.b = program->count - 1;
  }
  if (program->count == STEP_LIMIT)
    return false;
  uint64_t payload = step.op == NODE_CONSTANT ? step.value : step.op == NODE_TABLE ? step.b : 0;
  program->shape = (program->shape ^ payload) * 0x9e3779b97f4a7c15 +
                   trace_operator(step.op, 0, step.width, step.detail);
  program->shape ^= program->shape >> 29;
  program->steps[program->count++] = step;
  return true;
}

/* A step's value for each value of the byte. */
typedef uint64_t Lanes[256];

#define each_lane(lane) for (unsigned(lane) = 0; (lane) < 256; (lane)++)

/* Indexing is nearly all widening, scaling and adding, so those get loops of their own. */
static void evaluate_step(const Node *step, unsigned width, const uint64_t *a, const uint64_t *b,
                          uint64_t *restrict result) {
  const NodeTable *tables = __byway_tracer.area->tables;
  uint64_t mask = node_mask(step->width);
  if (step->op == NODE_CONSTANT || step->op == NODE_BYTE)
    each_lane (lane)
      result[lane] = step->op == NODE_BYTE ? lane : step->value;
  else if (step->op == NODE_ZEXT || step->op == NODE_SEXT)
    each_lane (lane)
      result[lane] = step->op == NODE_ZEXT ? a[lane] : (uint64_t)node_signed(a[lane], width) & mask;
  else if (step->op == NODE_ADD)
    each_lane (lane)
      result[lane] = (a[lane] + b[lane]) & mask;
  else if (step->op == NODE_MUL)
    each_lane (lane)
      result[lane] = a[lane] * b[lane] & mask;
  else
    each_lane (lane)
      result[lane] = node_apply(step, tables, width, a[lane], b[lane]);
}

static const uint64_t *evaluate(const Program *program) {
  static Lanes values[STEP_LIMIT];
  for (unsigned i = 0; i < program->count; i++) {
    const Node *step = &program->steps[i];
    unsigned arity = node_arity(step->op), a = arity ? step->a : 0, b = arity == 2 ? step->b : a;
    evaluate_step(step, program->steps[a].width, values[a], values[b], values[i]);
  }
  return values[program->count - 1];
}

static uint64_t read_entry(const char *address, unsigned size) {
  uint64_t value = 0;
  if (size == 1)
    return (uint8_t)*address;
  if (size == 2)
    memcpy(&value, address, 2);
  else if (size == 4)
    memcpy(&value, address, 4);
  else
    memcpy(&value, address, size);
  return value;
}

static void tabulate(const Program *program, const char *known, unsigned size, NodeTable *table) {
  enum { REACH = 1 << 20 }; /* an entry further off than this is not in the same array */
  const uint64_t *places = evaluate(program);
  uintptr_t readable_page = (uintptr_t)known / PAGE;
  each_lane (lane) {
    uint64_t place = places[lane], distance = place - (uintptr_t)known;
    const char *address = known + (int64_t)distance;
    bool is_readable =
        (place / PAGE == readable_page && (place + size - 1) / PAGE == readable_page) ||
        (distance + REACH < 2 * REACH && __byway_readable(address, size, known) == size);
    readable_page = is_readable ? place / PAGE : readable_page;
    table->entries[lane] = is_readable ? read_entry(address, size) : 0;
  }
}

NodeId __byway_look_up(NodeId place, const void *address, unsigned size) {
  if (!tracer_checked(place, (uintptr_t)address, 64) ||
      tracer_node(place)->first > tracer_node(place)->last)
    return NODE_NONE;
  Program program;
  program.byte = tracer_node(place)->last;
  program.count = 0;
  program.shape = size;
  NodeId byte = __byway_input_byte(program.byte);
  if (!byte || !compile(&program, place, 0))
    return NODE_NONE;

  const TraceArea *area = __byway_tracer.area;
  uint32_t number = __byway_table_find(program.shape);
  if (number == TRACE_NOWHERE || area->tables[number].entries[__byway_tracer.input[program.byte]] !=
                                     read_entry(address, size)) {
    if (area->table_count >= TABLE_LIMIT)
      return NODE_NONE;
    NodeTable table;
    tabulate(&program, address, size, &table);
    number = __byway_table_add(program.shape, &table);
  }
  if (number == TRACE_NOWHERE)
    return NODE_NONE;
  NodeId entry = __byway_apply(NODE_TABLE, 8 * size, 0, byte, number);
  if (entry && size <= 2 && tracer_node(place)->first < program.byte && !__byway_is_hashed(address))
    __byway_record((Event){.kind = EVENT_STATE, .node = entry, .a = program.shape}, 0);
  return entry;
}
