/* A table from 64-bit keys (hashes, indices, pointers) to 32-bit values, by open addressing: the
 * search looks up millions of keys a second, which a node per entry would not bear. A zeroed Map
 * is empty. Nothing is ever removed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t key;
  uint32_t value;
  bool used;
} MapEntry;

typedef struct {
  MapEntry *entries;
  size_t count, capacity;
} Map;

/* The value under `key`, which starts as 0. The pointer holds until the next key is added. */
uint32_t *map_at(Map *map, uint64_t key);

/* The value under `key`, or NULL. */
uint32_t *map_find(const Map *map, uint64_t key);

/* The value under `key`, or 0. */
uint32_t map_get(const Map *map, uint64_t key);

/* Adds `key`, and tells whether it is new. */
bool map_add(Map *map, uint64_t key);

void map_clear(Map *map);
void map_free(Map *map);

static inline uint64_t map_pointer_key(const void *pointer) {
  return (uint64_t)(uintptr_t)pointer;
}
