/* Hashes: quick ones for tables, and SHA-1 for naming inputs as libFuzzer does. */
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(const void *data, size_t size);

/* Folds `value` into `hash`. The order of the two matters. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  uint64_t mixed = (hash * 0x9e3779b97f4a7c15 ^ hash >> 29) + value + 1;
  mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
  return mixed ^ mixed >> 32;
}

typedef struct {
  char hex[41];
} Sha1;

Sha1 hash_sha1(const void *data, size_t size);
