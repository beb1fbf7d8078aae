/* Growable arrays of any type. A zeroed one is empty. The macros take a pointer to the array and
 * may evaluate it more than once, unlike their other arguments. Growing moves the items, so hold
 * indices, not pointers. */
#pragma once

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

#define Vec(Type)                                                                                  \
  struct {                                                                                         \
    Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                  \
    size_t count, capacity;                                                                        \
  }

typedef Vec(uint8_t) Bytes;
typedef Vec(uint32_t) Indices;

static inline __attribute__((returns_nonnull)) void *vec_grow(void *items, size_t *capacity,
                                                              size_t wanted, size_t item_size) {
  if (items && wanted <= *capacity)
    return items;
  *capacity = MAX(MAX(wanted, 8), *capacity * 2);
  return memory_resize(items, *capacity, item_size);
}

static inline void vec_copy_in(void *items, size_t *count, const void *source, size_t added,
                               size_t item_size) {
  if (added)
    memcpy((char *)items + *count * item_size, source, added * item_size);
  *count += added;
}

static inline void vec_zero_to(void *items, size_t *count, size_t wanted, size_t item_size) {
  if (wanted > *count)
    memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
  *count = wanted;
}

#define vec_reserve(vec, wanted)                                                                   \
  ((vec)->items = vec_grow((vec)->items, &(vec)->capacity, (wanted), sizeof *(vec)->items))

#define vec_push(vec, ...)                                                                         \
  (vec_reserve(vec, (vec)->count + 1), (vec)->items[(vec)->count] = (__VA_ARGS__),                 \
   (void)(vec)->count++)

#define vec_append(vec, source, added)                                                             \
  ({                                                                                               \
    size_t vec_added = (added);                                                                    \
    vec_reserve(vec, (vec)->count + vec_added);                                                    \
    vec_copy_in((vec)->items, &(vec)->count, (source), vec_added, sizeof *(vec)->items);           \
  })

/* Sets the count. Added items are zeroed. */
#define vec_resize(vec, wanted)                                                                    \
  ({                                                                                               \
    size_t vec_wanted = (wanted);                                                                  \
    vec_reserve(vec, vec_wanted);                                                                  \
    vec_zero_to((vec)->items, &(vec)->count, vec_wanted, sizeof *(vec)->items);                    \
  })

#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec) ((vec)->items[(vec)->count - 1])
#define vec_free(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

#define vec_sort(vec, compare)                                                                     \
  ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)

/* Loops with `item` pointing at each element. The array must not grow meanwhile. */
#define vec_each(item, vec)                                                                        \
  for (__typeof__((vec)->items + 0)(item) = (vec)->items;                                          \
       (item) && (item) != (vec)->items + (vec)->count; (item)++)
