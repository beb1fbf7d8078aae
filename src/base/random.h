/* A small seeded generator, so that equal seeds give equal runs. Any state is valid. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t state;
} Random;

/* A Weyl sequence through a multiply-and-shift finaliser. */
static inline uint64_t random_next(Random *random) {
  uint64_t mixed = random->state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
  mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
  return mixed ^ mixed >> 32;
}

/* A number in [0, limit), or 0 if the limit is 0. The limit is below 2^32. */
static inline uint32_t random_below(Random *random, uint64_t limit) {
  return (uint32_t)((random_next(random) >> 32) * limit >> 32);
}

static inline bool random_one_in(Random *random, uint32_t odds) {
  return random_below(random, odds) == 0;
}
