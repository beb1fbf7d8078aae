/* Models of the hash tables of libc and of C++'s library; see trace/lookups.c. */
#include "runtime/models/model.h"

#include <search.h>
#include <string.h>

/* The table of hcreate is hidden in libc, so the models keep one that they can read. It lies among
 * the program's variables, and is put back with them. */
static struct hsearch_data only_table __attribute__((section(".data")));

int MODEL(hcreate)(size_t count) {
  return hcreate_r(count, &only_table);
}

void MODEL(hdestroy)(void) {
  hdestroy_r(&only_table);
}

int MODEL(hsearch_r)(ENTRY item, ACTION action, ENTRY **found, struct hsearch_data *table) {
  struct Slot {
    unsigned hash;
    ENTRY entry;
  };
  uint32_t offset = __byway_origin(item.key);
  if (offset != TRACE_NOWHERE && *item.key)
    __byway_name_looked_up(
        offset, (uint32_t)strlen(item.key),
        (Slots){(const char *)table->table, sizeof(struct Slot), table->size + 1}, __byway_context);
  return hsearch_r(item, action, found, table);
}

ENTRY *MODEL(hsearch)(ENTRY item, ACTION action) {
  ENTRY *found = NULL;
  MODEL(hsearch_r)(item, action, &found, &only_table);
  return found;
}

/* The hash of a std::string. No answer could rest on its expression, so that is a stand-in which
 * has the right value and the right bytes. */
size_t MODEL(hash_bytes)(const char *text, size_t size, size_t seed) {
  size_t hash = model_wrapped(__typeof__(MODEL(hash_bytes)))(text, size, seed);
  NodeId first = size ? __byway_resize(__byway_load(text, 1), 64, false) : NODE_NONE;
  NodeId last = size ? __byway_resize(__byway_load(text + size - 1, 1), 64, false) : NODE_NONE;
  NodeId mixed =
      __byway_apply(NODE_XOR, 64, 0, __byway_apply_number(NODE_MUL, first, hash | 3), last);
  if (mixed)
    model_return(__byway_apply_number(NODE_ADD, mixed, hash - tracer_node(mixed)->value));
  return hash;
}

/* The text of an operand of C++'s ==: a std::string, which begins with a pointer and a size, or a
 * C string. */
static const char *text_of(const void *operand) {
  struct {
    const char *text;
    size_t size;
  } string;
  if (__byway_readable(operand, sizeof string, operand) < sizeof string)
    return operand;
  memcpy(&string, operand, sizeof string);
  bool is_string = string.size < UINT32_MAX && (uintptr_t)operand % sizeof string.text == 0 &&
                   __byway_readable(string.text + string.size, 1, operand) &&
                   !string.text[string.size];
  return is_string ? string.text : operand;
}

/* Strings of different sizes differ without a look at their bytes, which would hide the token. */
void __byway_strings_compared(const void *a, const void *b) {
  if (__byway_tracer.area)
    MODEL(strcmp)(text_of(a), text_of(b));
}
