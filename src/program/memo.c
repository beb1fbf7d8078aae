/* Results of analysing a program, kept in the cache beside its bitcode. */
#include "program/memo.h"

#include "program/internal.h"

#include "ANALYSIS_FINGERPRINT.h"

static uint64_t entry_key(const Program *program, uint64_t key) {
  return hash_mix(hash_add_text(program->key, ANALYSIS_FINGERPRINT), key);
}

bool memo_find(const Program *program, uint64_t key, Bytes *content) {
  return cache_find(program->cache, entry_key(program, key), CACHE_DATA, content);
}

void memo_store(const Program *program, uint64_t key, Bytes *content) {
  cache_store(program->cache, entry_key(program, key), CACHE_DATA, content, &(Error){0});
}
