#include "search/mutators/fragments.h"

#include "base/hash.h"
#include "base/map.h"
#include "search/core/tally.h"
#include "search/tuning.h"

#include <pthread.h>

typedef struct {
  uint8_t *bytes;
  size_t size;
} Fragment;

typedef Vec(Fragment) Shelf; /* of one state and kind */

struct Fragments {
  Sieve filed;
  pthread_mutex_t lock; /* over what follows */
  Vec(Shelf) shelves;
  Map shelf_numbers; /* counting from 1 */
};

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
      free(fragment->bytes);
    vec_free(shelf);
  }
  vec_free(&fragments->shelves);
  map_free(&fragments->shelf_numbers);
  sieve_free(&fragments->filed);
  pthread_mutex_destroy(&fragments->lock);
  free(fragments);
}

void fragments_add(Fragments *fragments, uint64_t state, FragmentKind kind, const uint8_t *bytes,
                   size_t size, Random *random) {
  if (size > FRAGMENT_SIZE_LIMIT ||
      !sieve_add(&fragments->filed, hash_mix(state + kind, hash_bytes(bytes, size))))
    return;
  Fragment fragment = {memory_copy(bytes, size), size};
  pthread_mutex_lock(&fragments->lock);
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
    free(replaced->bytes);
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
    vec_append(fragment, picked->bytes, picked->size);
  }
  pthread_mutex_unlock(&fragments->lock);
  return number;
}

void fragments_restart(Fragments *fragments) {
  sieve_clear(&fragments->filed);
}
