/* Files that byway derived, under keys that hash everything they were derived from. Any number of
 * processes and threads may share the cache: an entry appears whole, ends with a checksum, and is
 * made again if that fails. */
#pragma once

#include "base/error.h"
#include "base/hash.h"

typedef struct Cache Cache;

typedef enum { CACHE_BITCODE, CACHE_OBJECT, CACHE_EXECUTABLE, CACHE_DATA } CacheKind;

/* Where the cache is, or NULL if no variable says. The caller frees it. */
char *cache_directory(void);

/* Makes that directory, which may be NULL, and checks that it can be written. */
bool cache_is_usable(const char *directory, Error *error);

/* If that directory cannot be written, this tells `notify` and uses a temporary one. */
Cache *cache_open(void (*notify)(const char *message), Error *error);
void cache_close(Cache *cache);

/* These return the entry's path, which the cache owns, or NULL. An object or an executable stays
 * at its path until the cache is closed; the rest is only read. `content` may be NULL in a find. */
const char *cache_find(Cache *cache, uint64_t key, CacheKind kind, Bytes *content);
const char *cache_store(Cache *cache, uint64_t key, CacheKind kind, Bytes *content, Error *error);

/* Removes the entries that were used longest ago, until the rest fit the size cap. */
void cache_trim(Cache *cache);
