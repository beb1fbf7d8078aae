/* A set of byte values. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t words[4];
} ByteSet;

static inline bool byte_set_has(const ByteSet *set, uint8_t value) {
  return set->words[value / 64] >> value % 64 & 1;
}

static inline void byte_set_add(ByteSet *set, uint8_t value) {
  set->words[value / 64] |= UINT64_C(1) << value % 64;
}

static inline void byte_set_remove(ByteSet *set, uint8_t value) {
  set->words[value / 64] &= ~(UINT64_C(1) << value % 64);
}

static inline ByteSet byte_set_full(void) {
  return (ByteSet){{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};
}

static inline bool byte_set_is_empty(const ByteSet *set) {
  return !(set->words[0] | set->words[1] | set->words[2] | set->words[3]);
}

static inline ByteSet byte_set_complement(ByteSet set) {
  for (int i = 0; i < 4; i++)
    set.words[i] = ~set.words[i];
  return set;
}

static inline ByteSet byte_set_intersect(ByteSet a, ByteSet b) {
  for (int i = 0; i < 4; i++)
    a.words[i] &= b.words[i];
  return a;
}

static inline unsigned byte_set_count(const ByteSet *set) {
  unsigned count = 0;
  for (int i = 0; i < 4; i++)
    count += (unsigned)__builtin_popcountll(set->words[i]);
  return count;
}

/* The member that has `rank` smaller members. The rank is below the count. */
static inline uint8_t byte_set_nth(const ByteSet *set, unsigned rank) {
  unsigned word = 0;
  for (; word < 3 && rank >= (unsigned)__builtin_popcountll(set->words[word]); word++)
    rank -= (unsigned)__builtin_popcountll(set->words[word]);
  uint64_t bits = set->words[word];
  for (; rank; rank--)
    bits &= bits - 1;
  return (uint8_t)(word * 64 + (unsigned)__builtin_ctzll(bits));
}

/* The least and the greatest member of a set that is not empty. */
static inline uint8_t byte_set_least(const ByteSet *set) {
  unsigned word = 0;
  while (word < 3 && !set->words[word])
    word++;
  return (uint8_t)(word * 64 + (unsigned)__builtin_ctzll(set->words[word]));
}

static inline uint8_t byte_set_greatest(const ByteSet *set) {
  unsigned word = 3;
  while (word > 0 && !set->words[word])
    word--;
  return (uint8_t)(word * 64 + 63 - (unsigned)__builtin_clzll(set->words[word]));
}
