/* Reads the keys out of a hash table that the tracer knows nothing about but where its slots are.
 *
 * A key is a printable text that lies in a slot, or is pointed at from there, or from an entry that
 * the slot leads to. Entries of one chain keep their keys in the same place, which tells a chain's
 * links from other pointers. All of it is guesswork, and a wrong guess costs a few runs. Reading
 * the table, and not watching it being filled, also finds what was put in before the run began. */
#include "runtime/trace/shadow.h"

#include <ctype.h>
#include <string.h>

enum {
  KEY_LIMIT = 64,    /* bytes in one key */
  ENTRY_SIZE = 64,   /* looked at behind a pointer, whose object's size is not known */
  DEPTH_LIMIT = 2,   /* pointers between a slot and the entry that has its key */
  CHAIN_LIMIT = 12,  /* entries behind that one */
  LOOK_LIMIT = 8192, /* objects looked at in one run */
  SEEN_BITS = 12,
};

/* Where an entry keeps its key. */
typedef struct {
  uint32_t offset;
  bool is_pointer;
} KeyPlace;

typedef struct {
  const char *table;
  char *keys; /* each ended by a NUL */
  size_t size, room;
  bool has_chains; /* a slot has room for little but the head of one */
} Reading;

static struct {
  uint32_t serial, looks; /* of the run, and in it */
  uint32_t reading;       /* counts the tables that were read */
  struct {
    const void *address;
    uint32_t reading;
  } seen[1 << SEEN_BITS];
} state;

static bool is_first_sight(const void *address) {
  __auto_type slot = &state.seen[(uintptr_t)address * 0x9e3779b97f4a7c15 >> (64 - SEEN_BITS)];
  bool is_first = slot->address != address || slot->reading != state.reading;
  slot->address = address;
  slot->reading = state.reading;
  return is_first;
}

static bool lies_near(const void *address, const void *other) {
  const uintptr_t reach = UINT64_C(1) << 30;
  return (uintptr_t)address - (uintptr_t)other + reach < 2 * reach;
}

/* The pointer that is stored at `field`; NULL if that is none. Asking the system is slow, so it
 * must first point near the table, the executable, the heap or the libraries. */
static const char *pointer_at(const Reading *reading, const char *field) {
  extern const char __executable_start[];
  const char *target;
  memcpy((void *)&target, field, sizeof target);
  bool is_likely = lies_near(target, reading->table) || lies_near(target, __executable_start) ||
                   lies_near(target, field) || lies_near(target, __byway_channel);
  return is_likely && target >= __executable_start && __byway_readable(target, 1, field) ? target
                                                                                         : NULL;
}

/* Likewise, if it could point at a struct. */
static const char *link_at(const Reading *reading, const char *object, size_t size, size_t offset) {
  bool fits = offset % sizeof object == 0 && offset + sizeof object <= size;
  const char *target = fits ? pointer_at(reading, object + offset) : NULL;
  return (uintptr_t)target % sizeof target ? NULL : target;
}

/* The size of the key that starts at `text`; 0 if there is none. The address of one of the
 * executable's variables reads as three characters, so that short a key must be a word. */
static size_t measure_key(const char *text) {
  size_t size = 0, room = __byway_readable(text, KEY_LIMIT, text);
  bool is_word = true;
  for (; size < room && text[size] >= ' ' + !size && text[size] <= '~'; size++)
    is_word &= isalnum(text[size]) || text[size] == '_';
  return size >= (is_word ? 2 : 4) && size < room && !text[size] ? size : 0;
}

/* Whether a struct begins at `target` with a pointer, whose bytes may well print. */
static bool begins_with_link(const Reading *reading, const char *target) {
  return (uintptr_t)target % sizeof target == 0 &&
         link_at(reading, target, __byway_readable(target, sizeof target, target), 0);
}

/* Adds the key that an object of `size` bytes has at that place, if it has one. One that came from
 * the input is left out, as the input's names are given each other's texts anyway. */
static bool take_key(Reading *reading, const char *object, size_t size, KeyPlace place) {
  if (place.offset + (place.is_pointer ? sizeof object : 1) > size)
    return false;
  const char *key = object + place.offset;
  if (place.is_pointer && (!(key = pointer_at(reading, key)) || begins_with_link(reading, key)))
    return false;
  size_t length = measure_key(key);
  if (length && reading->size + length < reading->room && __byway_origin(key) == TRACE_NOWHERE &&
      is_first_sight(key + 1)) {
    *(char *)mempcpy(reading->keys + reading->size, key, length) = '\0';
    reading->size += length + 1;
  }
  return length;
}

/* A pointer is the better evidence, so those are looked for first. */
static bool find_key(Reading *reading, const char *object, size_t size, KeyPlace *place) {
  for (uint32_t offset = 0; offset < size; offset += sizeof object)
    if (take_key(reading, object, size, *place = (KeyPlace){offset, true}))
      return true;
  for (uint32_t offset = 0; offset < size; offset += sizeof(uint32_t))
    if (!link_at(reading, object, size, offset) &&
        take_key(reading, object, size, *place = (KeyPlace){offset, false}))
      return true;
  return false;
}

/* How much of the object at `entry` to look at: no more than its block, if malloc made it. */
static size_t measure_entry(const char *entry) {
  size_t size = __byway_readable(entry, ENTRY_SIZE, entry), header = 0;
  if ((uintptr_t)entry % (2 * sizeof header) == 0 &&
      __byway_readable(entry - sizeof header, sizeof header, entry))
    memcpy(&header, entry - sizeof header, sizeof header);
  header &= ~(size_t)1;
  return header % 16 == 0 && header >= 32 && header - sizeof header < size ? header - sizeof header
                                                                           : size;
}

/* `place` is that of the keys in this chain; NULL while none has been found. */
static void read_object(Reading *reading, const char *object, size_t size, const KeyPlace *place,
                        unsigned depth) {
  KeyPlace found;
  if (state.looks++ > LOOK_LIMIT || (place && !take_key(reading, object, size, *place)))
    return;
  if (!place && find_key(reading, object, size, &found) &&
      (reading->has_chains || (depth && found.is_pointer))) {
    place = &found;
    depth = CHAIN_LIMIT;
  }
  for (size_t offset = 0; depth && offset + sizeof object <= size; offset += sizeof object) {
    const char *next = link_at(reading, object, size, offset);
    if (next && !(place && offset == place->offset) && is_first_sight(next))
      read_object(reading, next, measure_entry(next), place, depth - 1);
  }
}

size_t __byway_keys_read(Slots slots, char *keys, size_t room) {
  Reading reading = {slots.first, keys, 0, room, slots.size <= 2 * sizeof keys};
  if (state.serial != __byway_tracer.serial)
    state.looks = 0;
  state.serial = __byway_tracer.serial;
  state.reading++;
  size_t count = __byway_readable(slots.first, slots.count * slots.size, NULL) / slots.size;
  for (size_t i = 0; i < count; i++) {
    const char *slot = slots.first + i * slots.size;
    size_t size = slots.size < ENTRY_SIZE ? slots.size : ENTRY_SIZE;
    static const char empty[ENTRY_SIZE];
    if (memcmp(slot, empty, size) != 0)
      read_object(&reading, slot, size, NULL, reading.has_chains ? DEPTH_LIMIT : 1);
  }
  return reading.size;
}

static bool mark_hash(const Reading *reading, const char *object, size_t size, NodeId hash,
                      unsigned depth) {
  const Node *node = tracer_node(hash);
  size_t width = node->width / 8;
  for (size_t offset = 0; offset + width <= size; offset += width) {
    if (memcmp(object + offset, &node->value, width) == 0) {
      __byway_store((char *)object + offset, (uint32_t)width, hash);
      return true;
    }
  }
  for (size_t offset = 0; depth && state.looks++ < LOOK_LIMIT && offset < size; offset += 8) {
    const char *next = link_at(reading, object, size, offset);
    if (next && is_first_sight(next) &&
        mark_hash(reading, next, measure_entry(next), hash, depth - 1))
      return true;
  }
  return false;
}

void __byway_keys_mark_hash(const char *slot, size_t size, NodeId hash) {
  enum { CHAIN_DEPTH = 4 };
  state.reading++;
  size = __byway_readable(slot, size < ENTRY_SIZE ? size : ENTRY_SIZE, NULL);
  mark_hash(&(Reading){.table = slot}, slot, size, hash, CHAIN_DEPTH);
}
