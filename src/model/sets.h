/* Sets of numbers, each stored once. Most pointers of a program point to one of a few sets of
 * objects, so a union is nearly always a look-up. A zeroed Sets holds only the empty set. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

typedef uint32_t SetId;
enum { SET_EMPTY = 0 };

typedef struct {
  Indices words; /* at each id: the set's size, then its members in ascending order */
  Map by_content, unions;
  Indices scratch;
} Sets;

void sets_free(Sets *sets);
SetId sets_single(Sets *sets, uint32_t member);
SetId sets_union(Sets *sets, SetId a, SetId b);
SetId sets_intersection(Sets *sets, SetId a, SetId b);

/* Sorts `members`, which must all differ. */
SetId sets_from(Sets *sets, Indices *members);

static inline uint32_t sets_size(const Sets *sets, SetId set) {
  return set == SET_EMPTY ? 0 : sets->words.items[set];
}

static inline uint32_t sets_member(const Sets *sets, SetId set, uint32_t index) {
  return sets->words.items[set + 1 + index];
}
