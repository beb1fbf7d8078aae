#include "labels/choice.h"

#include "base/file.h"
#include "base/hash.h"

#include <fnmatch.h>

void choice_free(LabelChoice *choice) {
  strings_free(&choice->files);
  strings_free(&choice->functions);
  vec_each (range, &choice->lines)
    free(range->file);
  vec_free(&choice->lines);
  map_free(&choice->settled);
  map_free(&choice->rows);
  map_free(&choice->keys);
}

static const char *skip_dots(const char *path) {
  while (text_starts_with(path, "./") || text_starts_with(path, "../"))
    path = strchr(path, '/') + 1;
  return path;
}

static bool tail_matches(const char *pattern, const char *path) {
  for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL)
    if (fnmatch(pattern, tail, 0) == 0)
      return true;
  return false;
}

bool choice_takes_function(const LabelChoice *choice, const char *file, const char *function) {
  bool file_taken = choice->files.count == 0, function_taken = choice->functions.count == 0;
  vec_each (pattern, &choice->files)
    file_taken |= tail_matches(skip_dots(*pattern), file);
  vec_each (pattern, &choice->functions)
    function_taken |= fnmatch(*pattern, function, 0) == 0;
  return file_taken && function_taken;
}

/* A diff names files from the repository's root, and a compiler from wherever it ran. */
static bool may_be_same_file(const char *a, const char *b) {
  return file_ends_with(b, skip_dots(a)) || file_ends_with(a, skip_dots(b));
}

bool choice_takes_lines(const LabelChoice *choice, const char *file, uint32_t first,
                        uint32_t last) {
  vec_each (range, &choice->lines)
    if (range->first <= last && first <= range->last && may_be_same_file(range->file, file))
      return true;
  return !choice->by_lines;
}

static uint64_t hash_keys(uint64_t hash, const Map *map) {
  uint64_t sum = 0; /* whatever their order */
  for (size_t i = 0; i < map->capacity; i++)
    sum += map->entries[i].used ? hash_mix(map->entries[i].value, map->entries[i].key) : 0;
  return hash_mix(hash, sum);
}

uint64_t choice_hash(const LabelChoice *choice) {
  uint64_t hash = hash_mix(choice->by_lines, choice->by_keys);
  hash = hash_add_texts(hash_add_texts(hash, &choice->files), &choice->functions);
  vec_each (range, &choice->lines) {
    hash = hash_add_text(hash, range->file);
    hash = hash_mix(hash_mix(hash, range->first), range->last);
  }
  return hash_keys(hash_keys(hash, &choice->settled), &choice->keys);
}
