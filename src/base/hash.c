#include "base/hash.h"

#include <sha1.h>
#include <xxhash.h>

uint64_t hash_bytes(const void *data, size_t size) {
  return XXH3_64bits(data, size);
}

Sha1 hash_sha1(const void *data, size_t size) {
  Sha1 digest;
  SHA1Data(size ? data : "", size, digest.hex);
  return digest;
}
