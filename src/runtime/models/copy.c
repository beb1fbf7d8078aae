/* Models of the functions that move memory. */
#include "runtime/models/model.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

void *MODEL(memmove)(void *to, const void *from, size_t size) {
  __byway_amount_copied(model_argument(2, size), from, __byway_context);
  memmove(to, from, size);
  __byway_shadow_copy(to, from, size);
  return to;
}
SAME_MODEL(memcpy, memmove);

void *MODEL(mempcpy)(void *to, const void *from, size_t size) {
  return (char *)MODEL(memmove)(to, from, size) + size;
}

void *MODEL(memset)(void *to, int byte, size_t size) {
  __byway_filled(to, size, __byway_resize(model_argument(1, byte), 8, false),
                 model_argument(2, size), __byway_context);
  return memset(to, byte, size);
}

void MODEL(bzero)(void *to, size_t size) {
  __byway_shadow_clear(memset(to, 0, size), size);
}

void MODEL(bcopy)(const void *from, void *to, size_t size) {
  MODEL(memmove)(to, from, size);
}

void *MODEL(memccpy)(void *to, const void *from, int last, size_t size) {
  char *end = memccpy(to, from, last, size);
  __byway_shadow_copy(to, from, end ? (size_t)(end - (char *)to) : size);
  return end;
}

void *MODEL(calloc)(size_t count, size_t size) {
  void *block = calloc(count, size);
  if (block)
    __byway_shadow_clear(block, count * size);
  return block;
}

void *MODEL(reallocarray)(void *block, size_t count, size_t size) {
  size_t old_size = malloc_usable_size(block);
  const Shadow *old_shadow = shadow_at(block);
  void *moved = reallocarray(block, count, size);
  if (moved && shadow_at(moved) != old_shadow)
    __byway_shadow_move(moved, old_shadow, old_size < count * size ? old_size : count * size);
  return moved;
}

void *MODEL(realloc)(void *block, size_t size) {
  return MODEL(reallocarray)(block, 1, size);
}

/* Copies `length` bytes, ends them with a NUL, and returns where that is. */
static char *copy_string(char *to, const char *from, size_t length) {
  memmove(to, from, length);
  __byway_shadow_copy(to, from, length);
  to[length] = '\0';
  __byway_store(to + length, 1, NODE_NONE);
  return to + length;
}

char *MODEL(stpcpy)(char *to, const char *from) {
  return copy_string(to, from, strlen(from));
}

char *MODEL(strcpy)(char *to, const char *from) {
  MODEL(stpcpy)(to, from);
  return to;
}

char *MODEL(strncpy)(char *to, const char *from, size_t size) {
  __byway_shadow_clear(to, size);
  __byway_shadow_copy(to, from, strnlen(from, size));
  return strncpy(to, from, size);
}

char *MODEL(stpncpy)(char *to, const char *from, size_t size) {
  return MODEL(strncpy)(to, from, size) + strnlen(from, size);
}

/* strlcpy and strlcat. */
size_t MODEL(bounded_copy)(char *to, const char *from, size_t room) {
  __byway_shadow_copy(to, from, room ? strnlen(from, room - 1) : 0);
  return model_wrapped(__typeof__(MODEL(bounded_copy)))(to, from, room);
}

size_t MODEL(bounded_append)(char *to, const char *from, size_t room) {
  size_t used = strnlen(to, room);
  __byway_shadow_copy(to + used, from, room > used ? strnlen(from, room - used - 1) : 0);
  return model_wrapped(__typeof__(MODEL(bounded_append)))(to, from, room);
}

char *MODEL(strncat)(char *to, const char *from, size_t limit) {
  copy_string(to + strlen(to), from, strnlen(from, limit));
  return to;
}

char *MODEL(strcat)(char *to, const char *from) {
  return MODEL(strncat)(to, from, SIZE_MAX);
}

char *MODEL(strndup)(const char *text, size_t limit) {
  size_t length = strnlen(text, limit);
  char *copy = malloc(length + 1);
  if (copy)
    copy_string(copy, text, length);
  return copy;
}

char *MODEL(strdup)(const char *text) {
  return MODEL(strndup)(text, SIZE_MAX);
}

/* The fortified forms take the room at the destination last. Only the probe need check it. */
SAME_MODEL(__memcpy_chk, memmove);
SAME_MODEL(__memmove_chk, memmove);
SAME_MODEL(__memset_chk, memset);
SAME_MODEL(__strcpy_chk, strcpy);
SAME_MODEL(__strncpy_chk, strncpy);
SAME_MODEL(__strcat_chk, strcat);

typedef int Compare(const void *a, const void *b);

static int compare_pointed_at(const void *a, const void *b, void *compare) {
  return (*(Compare **)compare)(*(const void *const *)a, *(const void *const *)b);
}

/* libc would move the items without their shadows, so this sorts pointers, and then moves them. */
void MODEL(qsort)(void *items, size_t count, size_t size, Compare *compare) {
  const char **order = malloc(count * (sizeof *order + size) + 1);
  if (!order) {
    qsort(items, count, size, compare);
    return;
  }
  char *sorted = (char *)(order + count);
  for (size_t i = 0; i < count; i++)
    order[i] = (const char *)items + i * size;
  qsort_r(order, count, sizeof *order, compare_pointed_at, &compare);
  for (size_t i = 0; i < count; i++)
    __byway_shadow_copy(memcpy(sorted + i * size, order[i], size), order[i], size);
  if (count)
    __byway_shadow_copy(memcpy(items, sorted, count * size), sorted, count * size);
  free(order);
}
