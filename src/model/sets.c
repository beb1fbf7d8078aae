/* Hash-consed sorted arrays. */
#include "model/sets.h"

#include "base/hash.h"

void sets_free(Sets *sets) {
  vec_free(&sets->words);
  vec_free(&sets->scratch);
  map_free(&sets->by_content);
  map_free(&sets->unions);
}

static SetId intern(Sets *sets, const uint32_t *members, size_t count) {
  if (!sets->words.count)
    vec_push(&sets->words, 0);
  SetId *id = map_at(&sets->by_content, hash_bytes(members, count * sizeof *members));
  if (!*id) {
    *id = (SetId)sets->words.count;
    vec_push(&sets->words, (uint32_t)count);
    vec_append(&sets->words, members, count);
  }
  return *id;
}

SetId sets_single(Sets *sets, uint32_t member) {
  return intern(sets, &member, 1);
}

static SetId merge(Sets *sets, SetId a, SetId b) {
  uint32_t a_size = sets_size(sets, a), b_size = sets_size(sets, b), count = 0;
  vec_reserve(&sets->scratch, a_size + b_size);
  for (uint32_t i = 0, j = 0; i < a_size || j < b_size;) {
    uint32_t from_a = i < a_size ? sets_member(sets, a, i) : UINT32_MAX;
    uint32_t from_b = j < b_size ? sets_member(sets, b, j) : UINT32_MAX;
    sets->scratch.items[count++] = MIN(from_a, from_b);
    i += from_a <= from_b;
    j += from_b <= from_a;
  }
  return count == a_size ? a : count == b_size ? b : intern(sets, sets->scratch.items, count);
}

SetId sets_union(Sets *sets, SetId a, SetId b) {
  if (a == b || a == SET_EMPTY || b == SET_EMPTY)
    return MAX(a, b);
  SetId *known = map_at(&sets->unions, (uint64_t)MIN(a, b) << 32 | MAX(a, b));
  if (!*known)
    *known = merge(sets, a, b);
  return *known;
}

SetId sets_intersection(Sets *sets, SetId a, SetId b) {
  if (a == b)
    return a;
  sets->scratch.count = 0;
  for (uint32_t i = 0, j = 0; i < sets_size(sets, a) && j < sets_size(sets, b);) {
    uint32_t from_a = sets_member(sets, a, i), from_b = sets_member(sets, b, j);
    if (from_a == from_b)
      vec_push(&sets->scratch, from_a);
    i += from_a <= from_b;
    j += from_b <= from_a;
  }
  return sets_from(sets, &sets->scratch);
}

static int compare_members(const void *a, const void *b) {
  uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
  return (first > second) - (first < second);
}

SetId sets_from(Sets *sets, Indices *members) {
  vec_sort(members, compare_members);
  return members->count ? intern(sets, members->items, members->count) : SET_EMPTY;
}
