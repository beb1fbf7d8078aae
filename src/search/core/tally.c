#include "search/core/tally.h"

#include "base/memory.h"

#include <sys/mman.h>

enum { TALLY_SLOTS = 1 << 21, BUCKET = 8, SIEVE_MARKS = 1 << 23 };

/* The top of a key, which the index does not use. It is never 0. */
static uint32_t tag_of(uint64_t key) {
  return (uint32_t)(key >> 48) ?: 1;
}

/* In large pages if there are any, as look-ups are all over it. */
static void *map_table(size_t size) {
  void *table = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (table == MAP_FAILED)
    memory_exhausted();
  madvise(table, size, MADV_HUGEPAGE);
  madvise(table, size, MADV_DONTFORK);
  return table;
}

Tally tally_new(void) {
  return (Tally){map_table(TALLY_SLOTS * sizeof(uint32_t))};
}

void tally_free(Tally *tally) {
  munmap((void *)tally->slots, TALLY_SLOTS * sizeof(uint32_t));
}

/* A slot holds a tag above a count. Returns the key's, or else the least used in its bucket. */
static _Atomic uint32_t *find(const Tally *tally, uint64_t key, uint32_t *count) {
  _Atomic uint32_t *bucket = tally->slots + key % (TALLY_SLOTS / BUCKET) * BUCKET, *least = bucket;
  uint32_t least_count = UINT32_MAX;
  for (int i = 0; i < BUCKET && least_count; i++) {
    uint32_t slot = atomic_load_explicit(bucket + i, memory_order_relaxed);
    *count = slot & TALLY_LIMIT;
    if (slot >> 16 == tag_of(key))
      return bucket + i;
    if (*count < least_count) {
      least_count = *count;
      least = bucket + i;
    }
  }
  *count = 0;
  return least;
}

uint32_t tally_get(const Tally *tally, uint64_t key) {
  uint32_t count;
  find(tally, key, &count);
  return count;
}

void tally_add(Tally *tally, uint64_t key) {
  uint32_t count;
  _Atomic uint32_t *slot = find(tally, key, &count);
  atomic_store_explicit(slot, tag_of(key) << 16 | MIN(count + 1, TALLY_LIMIT),
                        memory_order_relaxed);
}

void tally_clear(Tally *tally) {
  madvise((void *)tally->slots, TALLY_SLOTS * sizeof(uint32_t), MADV_DONTNEED);
}

Sieve sieve_new(void) {
  return (Sieve){map_table(SIEVE_MARKS * sizeof(uint16_t))};
}

void sieve_free(Sieve *sieve) {
  munmap((void *)sieve->marks, SIEVE_MARKS * sizeof(uint16_t));
}

bool sieve_add(Sieve *sieve, uint64_t key) {
  _Atomic uint16_t *mark = &sieve->marks[key % SIEVE_MARKS];
  if (atomic_load_explicit(mark, memory_order_relaxed) == tag_of(key))
    return false;
  atomic_store_explicit(mark, (uint16_t)tag_of(key), memory_order_relaxed);
  return true;
}

void sieve_clear(Sieve *sieve) {
  madvise((void *)sieve->marks, SIEVE_MARKS * sizeof(uint16_t), MADV_DONTNEED);
}
