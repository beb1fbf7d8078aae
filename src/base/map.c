#include "base/map.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

/* The entry that holds `key`, or the free one where it belongs. */
static MapEntry *locate(const Map *map, uint64_t key) {
  size_t mask = map->capacity - 1, index = hash_mix(0, key) & mask;
  while (map->entries[index].used && map->entries[index].key != key)
    index = (index + 1) & mask;
  return &map->entries[index];
}

static void grow(Map *map) {
  Map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
  grown.entries = memory_new(grown.capacity, sizeof *grown.entries);
  for (size_t i = 0; i < map->capacity; i++)
    if (map->entries[i].used)
      *locate(&grown, map->entries[i].key) = map->entries[i];
  free(map->entries);
  *map = grown;
}

uint32_t *map_at(Map *map, uint64_t key) {
  uint32_t *value = map_find(map, key);
  if (value)
    return value;
  if ((map->count + 1) * 3 > map->capacity * 2)
    grow(map);
  MapEntry *entry = locate(map, key);
  *entry = (MapEntry){.key = key, .used = true};
  map->count++;
  return &entry->value;
}

uint32_t *map_find(const Map *map, uint64_t key) {
  MapEntry *entry = map->capacity ? locate(map, key) : NULL;
  return entry && entry->used ? &entry->value : NULL;
}

uint32_t map_get(const Map *map, uint64_t key) {
  const uint32_t *value = map_find(map, key);
  return value ? *value : 0;
}

bool map_add(Map *map, uint64_t key) {
  size_t before = map->count;
  map_at(map, key);
  return map->count > before;
}

void map_clear(Map *map) {
  if (map->count * 16 < map->capacity) /* one large use must not tax every later one */
    map_free(map);
  else if (map->count)
    memset(map->entries, 0, map->capacity * sizeof *map->entries);
  map->count = 0;
}

void map_free(Map *map) {
  free(map->entries);
  *map = (Map){0};
}
