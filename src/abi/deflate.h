/* Deflate streams that a library inflates for the program, out of the tracer's sight.
 *
 * Deflate may store its data as it is. In a stream that is one such block, each byte of the result
 * is a byte of the input, and can be solved for like any other. So the tool rewrites streams in
 * that form, and keeps their lengths and checksums true. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* What lies around the blocks. */
typedef enum { DEFLATE_RAW, DEFLATE_ZLIB, DEFLATE_GZIP, DEFLATE_WRAPPING_COUNT } DeflateWrapping;

/* A stored block begins with a byte of flags, its length, and the complement of that. */
enum { STORED_HEADER_SIZE = 5, STORED_LENGTH_BEFORE_DATA = 4 };

static inline size_t deflate_header_size(DeflateWrapping wrapping) {
  return wrapping == DEFLATE_GZIP ? 10 : wrapping == DEFLATE_ZLIB ? 2 : 0;
}

/* If the stream at `offset` is one stored block: the offset of its data. Otherwise 0. */
static inline size_t deflate_stored_data(const uint8_t *input, size_t size, size_t offset,
                                         DeflateWrapping wrapping) {
  size_t block = offset + deflate_header_size(wrapping);
  if (block + STORED_HEADER_SIZE > size || input[block] != 1)
    return 0;
  const uint8_t *header = input + offset;
  if ((wrapping == DEFLATE_GZIP && (header[0] != 0x1f || header[1] != 0x8b || header[3])) ||
      (wrapping == DEFLATE_ZLIB && ((header[0] & 15) != 8 || (header[0] << 8 | header[1]) % 31)))
    return 0;
  return block + STORED_HEADER_SIZE;
}
