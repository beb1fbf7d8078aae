#include "corpus/seeds.h"

#include "base/map.h"
#include "corpus/cover.h"
#include "options/packed.h"

#include <assert.h>
#include <pthread.h>

struct Seeds {
  const Output *output;
  uint32_t point_count;
  const bool *is_branch;
  _Atomic uint8_t *covered;
  _Atomic size_t covered_count;

  pthread_mutex_t lock; /* over what follows, and over writing `covered` */
  Vec(Seed) all;
  bool *covered_plainly; /* by a seed without options */
  Map numbers;           /* by name, counting from 1 */
  SeedCounts counts;
};

Seeds *seeds_new(const Output *output, uint32_t point_count, const bool *is_branch) {
  Seeds *seeds = memory_new(1, sizeof *seeds);
  seeds->output = output;
  seeds->point_count = point_count;
  seeds->is_branch = is_branch;
  seeds->covered = memory_new(point_count + 1, 1);
  seeds->covered_plainly = memory_new(point_count + 1, sizeof(bool));
  pthread_mutex_init(&seeds->lock, NULL);
  return seeds;
}

static void free_seed(Seed *seed) {
  vec_free(&seed->points);
  vec_free(&seed->input);
  free(seed->path);
}

void seeds_free(Seeds *seeds) {
  if (!seeds)
    return;
  vec_each (seed, &seeds->all)
    free_seed(seed);
  vec_free(&seeds->all);
  map_free(&seeds->numbers);
  free((void *)seeds->covered);
  free(seeds->covered_plainly);
  pthread_mutex_destroy(&seeds->lock);
  free(seeds);
}

static int compare_points(const void *first, const void *second) {
  uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  return (a > b) - (a < b);
}

static void sort_and_drop_repeats(Indices *points) {
  vec_sort(points, compare_points);
  size_t count = 0;
  vec_each (point, points)
    if (!count || *point != points->items[count - 1])
      points->items[count++] = *point;
  points->count = count;
}

static Seed *find(const Seeds *seeds, const Sha1 *name) {
  uint32_t number = map_get(&seeds->numbers, hash_text(name->hex));
  return number && !seeds->all.items[number - 1].is_dropped ? &seeds->all.items[number - 1] : NULL;
}

/* Returns whether any of the seed's points was not covered before, or only with options. */
static bool cover_points(Seeds *seeds, const Seed *seed) {
  bool is_new = false, is_new_plainly = false;
  vec_each (point, &seed->points) {
    assert(*point < seeds->point_count);
    is_new_plainly |= !seed->command && !seeds->covered_plainly[*point];
    seeds->covered_plainly[*point] |= !seed->command;
    if (seeds->covered[*point])
      continue;
    seeds->covered[*point] = is_new = true;
    seeds->covered_count++;
    seeds->counts.branches += seeds->is_branch[*point];
    seeds->counts.branches_given += seeds->is_branch[*point] && seed->source == SOURCE_GIVEN;
  }
  seeds->counts.distinct += is_new;
  return is_new || is_new_plainly;
}

static SeedFate add_locked(Seeds *seeds, Seed *seed, uint32_t *number) {
  if (!cover_points(seeds, seed) && !seed->is_pinned && !seed->is_spare &&
      seed->source != SOURCE_OUTPUT)
    return SEED_REDUNDANT;
  /* One input comes twice if the program does not always take it the same way. */
  Seed *twin = find(seeds, &seed->name);
  if (twin) {
    vec_append(&twin->points, seed->points.items, seed->points.count);
    sort_and_drop_repeats(&twin->points);
    twin->is_pinned |= seed->is_pinned;
    *number = (uint32_t)(twin - seeds->all.items);
    return SEED_MERGED;
  }
  /* An earlier run's seed that was not confirmed on resuming is still not this run's to remove. */
  if (seed->source == SOURCE_SEARCH && seeds->output &&
      output_has_input(seeds->output, OUTPUT_SEEDS, &seed->name))
    seed->source = SOURCE_OUTPUT;
  *number = (uint32_t)seeds->all.count;
  *map_at(&seeds->numbers, hash_text(seed->name.hex)) = *number + 1;
  vec_push(&seeds->all, *seed);
  seeds->counts.seeds++;
  seeds->counts.files += seed->source == SOURCE_SEARCH;
  if (!seed->is_spare)
    seeds->counts.last_find = MAX(seeds->counts.last_find, seed->seconds);
  return SEED_ADDED;
}

SeedFate seeds_add(Seeds *seeds, Seed seed, const Bytes *input, uint32_t *number, Error *error) {
  seed.name = hash_sha1(input->items, input->count);
  seed.size = (uint32_t)input->count;
  seed.command = packed_size(input) ? hash_bytes(input->items, packed_size(input)) : 0;
  sort_and_drop_repeats(&seed.points);
  if (!seeds->output)
    vec_append(&seed.input, input->items, input->count);
  pthread_mutex_lock(&seeds->lock);
  SeedFate fate = add_locked(seeds, &seed, number);
  pthread_mutex_unlock(&seeds->lock);
  if (fate != SEED_ADDED)
    free_seed(&seed);
  else if (seed.source == SOURCE_SEARCH && seeds->output &&
           !output_add_input(seeds->output, OUTPUT_SEEDS, input, error))
    return SEED_UNWRITTEN;
  return fate;
}

SeedCounts seeds_count(Seeds *seeds) {
  pthread_mutex_lock(&seeds->lock);
  SeedCounts counts = seeds->counts;
  pthread_mutex_unlock(&seeds->lock);
  return counts;
}

const _Atomic uint8_t *seeds_covered(const Seeds *seeds) {
  return seeds->covered;
}

size_t seeds_covered_count(const Seeds *seeds) {
  return seeds->covered_count;
}

const Seed *seeds_at(const Seeds *seeds, size_t number) {
  assert(number < seeds->all.count);
  return &seeds->all.items[number];
}

bool seeds_read(const Seeds *seeds, size_t number, Bytes *input, Error *error) {
  const Seed *seed = seeds_at(seeds, number);
  if (!seeds->output) {
    input->count = 0;
    vec_append(input, seed->input.items, seed->input.count);
    return true;
  }
  if (seed->path)
    return output_read_input(seeds->output, seed->path, input, error);
  char *path = output_input_path(seeds->output, OUTPUT_SEEDS, seed->name.hex);
  bool ok = output_read_input(seeds->output, path, input, error);
  free(path);
  return ok;
}

void seeds_set_files(Seeds *seeds, size_t files, size_t resumed) {
  seeds->counts.files = files;
  seeds->counts.resumed = resumed;
}

void seeds_claim(Seeds *seeds, size_t number, double seconds) {
  assert(seeds_at(seeds, number)->source == SOURCE_OUTPUT);
  seeds->all.items[number].source = SOURCE_SEARCH;
  seeds->all.items[number].seconds = seconds;
  seeds->counts.last_find = MAX(seeds->counts.last_find, seconds);
}

bool seeds_adopt(Seeds *seeds, const Bytes *input, Error *error) {
  Sha1 name = hash_sha1(input->items, input->count);
  Seed *seed = find(seeds, &name);
  if (!seed || seed->source != SOURCE_GIVEN || !input->count)
    return true;
  bool is_there = output_has_input(seeds->output, OUTPUT_SEEDS, &name);
  seed->source = is_there ? SOURCE_OUTPUT : SOURCE_SEARCH;
  seeds->counts.files += !is_there;
  return output_add_input(seeds->output, OUTPUT_SEEDS, input, error);
}

static void drop(Seeds *seeds, Seed *seed) {
  assert(seed->source == SOURCE_SEARCH);
  if (seeds->output)
    output_remove_input(seeds->output, OUTPUT_SEEDS, &seed->name);
  vec_free(&seed->points);
  seed->is_dropped = true;
  seeds->counts.files--;
}

static void choose_commands(const Seeds *seeds, CoverSet *sets, const Indices *needed,
                            const uint32_t *like) {
  size_t count = seeds->all.count;
  Indices *kinds = memory_new(count, sizeof *kinds);
  for (size_t i = 0; i < count; i++) {
    vec_each (point, &needed[i])
      vec_push(&kinds[i], like ? like[*point] : *point);
    sets[i].elements = &kinds[i];
  }
  cover_choose(sets, count, seeds->point_count);
  for (size_t i = 0; i < count; i++)
    vec_free(&kinds[i]);
  free(kinds);
}

static void choose_within_commands(const Seeds *seeds, CoverSet *sets, const Indices *needed) {
  const Indices nothing = {0};
  Map chosen = {0};
  for (size_t i = 0; i < seeds->all.count; i++)
    if (sets[i].is_chosen)
      map_add(&chosen, seeds->all.items[i].command);
  for (size_t i = 0; i < seeds->all.count; i++)
    sets[i].elements = map_find(&chosen, seeds->all.items[i].command) ? &needed[i] : &nothing;
  cover_choose(sets, seeds->all.count, seeds->point_count);
  map_free(&chosen);
}

void seeds_minimise(Seeds *seeds, uint32_t first_ignored, const uint32_t *like) {
  /* A file costs a fuzzer as much as this many bytes do; one that the program refuses, more. */
  const double file_cost = 200, invalid_cost = 1.25;
  const Indices nothing = {0};
  bool has_options = false;
  size_t count = seeds->all.count;
  CoverSet *sets = memory_new(count, sizeof *sets);
  Indices *needed = memory_new(count, sizeof *needed); /* views of each seed's first points */
  for (size_t i = 0; i < count; i++) {
    const Seed *seed = &seeds->all.items[i];
    has_options |= seed->command != 0;
    needed[i] = seed->points;
    while (needed[i].count && vec_last(&needed[i]) >= first_ignored)
      needed[i].count--;
    sets[i] = (CoverSet){.elements = seed->command ? &nothing : &needed[i],
                         .cost = (file_cost + seed->size) * (seed->is_valid ? 1 : invalid_cost),
                         .is_chosen = seed->source != SOURCE_SEARCH || seed->is_pinned};
  }
  cover_choose(sets, count, seeds->point_count);
  if (has_options) {
    choose_commands(seeds, sets, needed, like);
    choose_within_commands(seeds, sets, needed);
  }
  for (size_t i = 0; i < count; i++)
    if (!sets[i].is_chosen && !seeds->all.items[i].is_dropped)
      drop(seeds, &seeds->all.items[i]);
  free(needed);
  free(sets);
}
