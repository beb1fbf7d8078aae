/* Look-ups of names in hash tables. No solver turns a hash back into a name, and the table compares
 * its keys only with a name that has the right hash already. So where an index is a hash of a text
 * of the input, the tool is told which stretch that is, and which keys the table has. */
#include "runtime/trace/tracer.h"

#include <string.h>

enum {
  SLOT_LIMIT = 1 << 14, /* of a larger table, only so many are read */
  TABLES_PER_RUN = 64,
  LEAST_HASH_NODES = 6, /* fewer make a field of bits, or a character's class */
};

/* A look-up by a hash of the `size` bytes of the input at `offset`. */
typedef struct {
  uint32_t offset, size;
  Slots slots;
} Lookup;

/* A table that was read in this run, and where its keys are among the trace's texts. */
typedef struct {
  const char *first;
  uint32_t start, size;
} KnownTable;

static struct {
  uint32_t serial, count;
  KnownTable tables[TABLES_PER_RUN];
  Lookup indirect; /* the last one in a table of numbers, which may be those of entries elsewhere */
  uint64_t number; /* that it found */
  const void *address; /* where */
} known;

static void begin_run(void) {
  if (known.serial == __byway_tracer.serial)
    return;
  known.serial = __byway_tracer.serial;
  known.count = known.indirect.size = 0;
}

static const KnownTable *read_table(Slots slots) {
  for (uint32_t i = 0; i < known.count && i < TABLES_PER_RUN; i++)
    if (known.tables[i].first == slots.first)
      return &known.tables[i];
  TraceArea *area = __byway_tracer.area;
  uint32_t start = area->text_size, number = known.count;
  if (number >= TABLES_PER_RUN || start > TEXT_LIMIT - KEYS_LIMIT)
    return NULL;
  known.count = number + 1;
  slots.count = slots.count < SLOT_LIMIT ? slots.count : SLOT_LIMIT;
  size_t size = __byway_keys_read(slots, (char *)area->texts + start, KEYS_LIMIT);
  area->text_size = start + (uint32_t)size;
  known.tables[number] = (KnownTable){slots.first, start, (uint32_t)size};
  return &known.tables[number];
}

static bool has_key(const KnownTable *table, const uint8_t *name, size_t size) {
  const char *key = (const char *)__byway_tracer.area->texts + table->start,
             *end = key + table->size;
  for (size_t length; key < end; key += length + 1)
    if ((length = strnlen(key, (size_t)(end - key))) == size && memcmp(key, name, size) == 0)
      return true;
  return false;
}

bool __byway_name_looked_up(uint32_t offset, uint32_t size, Slots slots, uint64_t context) {
  begin_run();
  const KnownTable *table = read_table(slots);
  if (!table || !table->size)
    return false;
  Event event = {
      .kind = EVENT_LOOKUP, .offset = offset, .size = size, .a = table->start, .b = table->size};
  __byway_record(event, context);
  return has_key(table, __byway_tracer.input + offset, size);
}

/* An interpreter finds a name's entry once, and from then on looks it up elsewhere by the hash that
 * is stored there. For a name that it knew before the run, that would not depend on the input. */
static void follow_interned(NodeId index, const void *slot, size_t size) {
  while (node_arity(tracer_node(index)->op) == 1)
    index = tracer_node(index)->a;
  NodeId hash = tracer_node(index)->op == NODE_AND || tracer_node(index)->op == NODE_UREM
                    ? tracer_node(index)->a
                    : NODE_NONE;
  while (hash && tracer_node(hash)->op == NODE_ZEXT)
    hash = tracer_node(hash)->a;
  if (hash && tracer_node(hash)->width % 32 == 0 && tracer_node(hash)->value > UINT16_MAX)
    __byway_keys_mark_hash(slot, size, hash);
}

/* How many values an index can have that was cut down to a table's size; 0 if it was not. */
static uint64_t count_values(const Node *index) {
  const Node *a = node_arity(index->op) ? tracer_node(index->a) : index;
  const Node *b = node_arity(index->op) == 2 ? tracer_node(index->b) : a;
  bool has_number = b->op == NODE_CONSTANT || b->first > b->last;
  switch (index->op) {
  case NODE_ZEXT:
  case NODE_SEXT:
    return count_values(a) ?: a->width == 8 && a->op == NODE_EXTRACT ? 256 : 0;
  case NODE_EXTRACT:
    return index->detail ? 0 : count_values(a);
  case NODE_ADD:
    return has_number && b->value <= 1 && count_values(a) ? count_values(a) + b->value : 0;
  case NODE_AND:
    return has_number ? b->value + 1 : a->op == NODE_CONSTANT ? a->value + 1 : 0;
  case NODE_UREM:
  case NODE_SREM:
    return has_number ? b->value : 0;
  case NODE_LSHR:
    return has_number && a->op == NODE_MUL && b->value ? node_mask(a->width) >> b->value % 64 : 0;
  default:
    return 0;
  }
}

static bool is_of_text(const Node *node) {
  if (node->size < LEAST_HASH_NODES || node->first > node->last ||
      node->last - node->first >= TOKEN_LIMIT || node->last >= __byway_tracer.input_size)
    return false;
  for (uint32_t at = node->first; at <= node->last; at++)
    if (__byway_tracer.input[at] < ' ' || __byway_tracer.input[at] > '~')
      return false;
  return true;
}

static uint64_t number_in(Slots slots, size_t index) {
  uint64_t number = 0;
  memcpy(&number, slots.first + index * slots.size, slots.size);
  return number;
}

/* Such a table has no keys. It is told by its address, and the tool may know which names it is for.
 * One entry for each byte is the table of a CRC, or of the hash itself. */
static void note_table_of_numbers(Lookup lookup, uint64_t index, uint64_t context) {
  extern const char _end[];
  if (__byway_readable(lookup.slots.first + index * lookup.slots.size, lookup.slots.size, NULL) <
      lookup.slots.size)
    return;
  known.indirect = lookup;
  known.number = number_in(lookup.slots, index);
  known.address = lookup.slots.first + index * lookup.slots.size;
  if (lookup.slots.count != 256 && lookup.slots.first < _end)
    __byway_record((Event){.kind = EVENT_LOOKUP,
                           .site = (uint32_t)(uintptr_t)lookup.slots.first,
                           .offset = lookup.offset,
                           .size = lookup.size},
                   context);
}

/* How many entries a table of their numbers refers to. The highest values mark an empty slot. */
static size_t count_entries(Slots numbers) {
  size_t count = numbers.count < SLOT_LIMIT ? numbers.count : SLOT_LIMIT, entries = 0;
  count = __byway_readable(numbers.first, count * numbers.size, NULL) / numbers.size;
  for (size_t i = 0; i < count; i++) {
    uint64_t number = number_in(numbers, i);
    if (number >= entries && number < SLOT_LIMIT && number < node_mask(8 * numbers.size) - 1)
      entries = number + 1;
  }
  return entries;
}

void __byway_slot_indexed(NodeId id, const void *address, uint32_t size, bool holds_numbers,
                          uint64_t context) {
  const Node *index = tracer_node(id);
  Slots slots = {(const char *)address - index->value * size, size, count_values(index)};
  Lookup lookup = {index->first, index->last - index->first + 1, slots};
  begin_run();
  if (slots.count > index->value && slots.count > 1 && size && is_of_text(index)) {
    if (size < sizeof address)
      note_table_of_numbers(lookup, index->value, context);
    else if ((size > sizeof address || !holds_numbers) &&
             __byway_name_looked_up(lookup.offset, lookup.size, slots, context))
      follow_interned(id, address, size);
  } else if (known.indirect.size && size >= sizeof address && known.number - index->value <= 1 &&
             index->last + 1 == known.indirect.offset + known.indirect.size) {
    slots.count = count_entries(known.indirect.slots);
    __byway_name_looked_up(known.indirect.offset, known.indirect.size, slots, context);
    known.indirect.size = 0;
  }
}

bool __byway_is_hashed(const void *address) {
  return address == known.address && known.indirect.slots.count > 256;
}
