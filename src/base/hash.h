/* Hashes: quick ones for tables, and SHA-1 for naming inputs as libFuzzer does. */
#pragma once

#include "base/text.h"

uint64_t hash_bytes(const void *data, size_t size);

static inline uint64_t hash_text(const char *text) {
  return hash_bytes(text, strlen(text));
}

/* Folds `value` into `hash`. The order of the two matters. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  uint64_t mixed = (hash * 0x9e3779b97f4a7c15 ^ hash >> 29) + value + 1;
  mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
  return mixed ^ mixed >> 32;
}

static inline uint64_t hash_add_text(uint64_t hash, const char *text) {
  return hash_mix(hash, hash_text(text));
}

static inline uint64_t hash_add_texts(uint64_t hash, const Strings *texts) {
  vec_each (text, texts)
    hash = hash_add_text(hash, *text);
  return hash_mix(hash, texts->count);
}

typedef struct {
  char hex[41];
} Sha1;

Sha1 hash_sha1(const void *data, size_t size);
