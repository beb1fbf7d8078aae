#include "search/mutators/fragments.h"

#include "base/hash.h"
#include "base/map.h"
#include "search/core/tally.h"
#include "search/tuning.h"

#include <assert.h>
#include <pthread.h>

/* A copy of part of an input. One input gives thousands of fragments, which share it. */
typedef struct {
  uint32_t holders;
  uint32_t start, end; /* where it was in the input */
  uint8_t bytes[];
} Excerpt;

typedef struct {
  Excerpt *excerpt;
  uint32_t offset, size; /* within that */
} Fragment;

typedef Vec(Fragment) Shelf; /* of one state and kind */

struct Fragments {
  Sieve filed;
  pthread_mutex_t lock; /* over what follows */
  Vec(Shelf) shelves;
  Map shelf_numbers; /* counting from 1 */
  Excerpt *latest;   /* may be NULL */
};

static void release(Excerpt *excerpt) {
  if (excerpt && !--excerpt->holders)
    free(excerpt);
}

/* Under the lock. Copies the stretch with what lies around it, unless the latest copy has it. */
static Fragment hold(Fragments *fragments, const Bytes *input, uint32_t start, uint32_t end) {
  Excerpt *excerpt = fragments->latest;
  if (!excerpt || start < excerpt->start || end > excerpt->end ||
      memcmp(excerpt->bytes + (start - excerpt->start), input->items + start, end - start) != 0) {
    release(excerpt);
    uint32_t from = start - MIN(start, FRAGMENT_SIZE_LIMIT);
    uint32_t to = (uint32_t)MIN(input->count, end + FRAGMENT_SIZE_LIMIT);
    excerpt = fragments->latest = memory_new(1, sizeof *excerpt + to - from);
    *excerpt = (Excerpt){1, from, to};
    memcpy(excerpt->bytes, input->items + from, to - from);
  }
  excerpt->holders++;
  return (Fragment){excerpt, start - excerpt->start, end - start};
}

Fragments *fragments_new(void) {
  Fragments *fragments = memory_new(1, sizeof *fragments);
  fragments->filed = sieve_new();
  pthread_mutex_init(&fragments->lock, NULL);
  return fragments;
}

void fragments_free(Fragments *fragments) {
  if (!fragments)
    return;
  vec_each (shelf, &fragments->shelves) {
    vec_each (fragment, shelf)
      release(fragment->excerpt);
    vec_free(shelf);
  }
  release(fragments->latest);
  vec_free(&fragments->shelves);
  map_free(&fragments->shelf_numbers);
  sieve_free(&fragments->filed);
  pthread_mutex_destroy(&fragments->lock);
  free(fragments);
}

void fragments_add(Fragments *fragments, uint64_t state, FragmentKind kind, const Bytes *input,
                   size_t start, size_t end, Random *random) {
  assert(start <= end && end <= input->count);
  if (end - start > FRAGMENT_SIZE_LIMIT ||
      !sieve_add(&fragments->filed,
                 hash_mix(state + kind, hash_bytes(input->items + start, end - start))))
    return;
  pthread_mutex_lock(&fragments->lock);
  Fragment fragment = hold(fragments, input, (uint32_t)start, (uint32_t)end);
  uint32_t *number = map_at(&fragments->shelf_numbers, state + kind);
  if (!*number) {
    vec_push(&fragments->shelves, (Shelf){0});
    *number = (uint32_t)fragments->shelves.count;
  }
  Shelf *shelf = &fragments->shelves.items[*number - 1];
  if (shelf->count < FRAGMENTS_PER_STATE) {
    vec_push(shelf, fragment);
  } else {
    Fragment *replaced = &shelf->items[random_below(random, shelf->count)];
    release(replaced->excerpt);
    *replaced = fragment;
  }
  pthread_mutex_unlock(&fragments->lock);
}

bool fragments_pick(Fragments *fragments, uint64_t state, FragmentKind kind, Random *random,
                    Bytes *fragment) {
  pthread_mutex_lock(&fragments->lock);
  uint32_t number = map_get(&fragments->shelf_numbers, state + kind);
  if (number) {
    const Shelf *shelf = &fragments->shelves.items[number - 1];
    const Fragment *picked = &shelf->items[random_below(random, shelf->count)];
    fragment->count = 0;
    vec_append(fragment, picked->excerpt->bytes + picked->offset, picked->size);
  }
  pthread_mutex_unlock(&fragments->lock);
  return number;
}

void fragments_restart(Fragments *fragments) {
  sieve_clear(&fragments->filed);
}
