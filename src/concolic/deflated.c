#include "concolic/deflated.h"

#include "abi/deflate.h"
#include "solver/candidate.h"

#include <zlib.h>

enum { STORED_LIMIT = UINT16_MAX };

static size_t trailer_size(DeflateWrapping wrapping) {
  return wrapping == DEFLATE_GZIP ? 8 : wrapping == DEFLATE_ZLIB ? 4 : 0;
}

static void put_number(uint8_t *bytes, size_t size, uint64_t value) {
  for (size_t i = 0; i < size; i++)
    bytes[i] = (uint8_t)(value >> 8 * i);
}

static size_t length_before(const Bytes *input, size_t data) {
  const uint8_t *field = input->items + data - STORED_LENGTH_BEFORE_DATA;
  return (size_t)(field[0] | field[1] << 8);
}

/* Writes what depends on the `size` bytes of data, after making room for them if there is none. */
static void seal(Bytes *candidate, DeflateWrapping wrapping, size_t data, size_t size) {
  if (candidate->count < data + size + trailer_size(wrapping))
    vec_resize(candidate, data + size + trailer_size(wrapping));
  uint8_t *bytes = candidate->items + data;
  put_number(bytes - STORED_LENGTH_BEFORE_DATA, 4, ~size << 16 | size);
  if (wrapping == DEFLATE_ZLIB)
    put_number(bytes + size, 4, __builtin_bswap32((uint32_t)adler32(1, bytes, (uInt)size)));
  else if (wrapping == DEFLATE_GZIP)
    put_number(bytes + size, 8, (uint64_t)size << 32 | crc32(0, bytes, (uInt)size));
}

size_t deflated_data(const Trace *trace, const Event *event) {
  return deflate_stored_data(trace->input.items, trace->input.count, event->offset, event->a);
}

/* Returns how many bytes the stream has; 0 if it is none, and SIZE_MAX if its data is too long. */
static size_t inflate_at(const Bytes *input, size_t offset, DeflateWrapping wrapping, Bytes *data) {
  static const int window_bits[] = {
      [DEFLATE_RAW] = -MAX_WBITS, [DEFLATE_ZLIB] = MAX_WBITS, [DEFLATE_GZIP] = MAX_WBITS + 32};
  vec_reserve(data, STORED_LIMIT);
  z_stream stream = {.next_in = input->items + offset,
                     .avail_in = (uInt)(input->count - offset),
                     .next_out = data->items,
                     .avail_out = STORED_LIMIT};
  if (inflateInit2(&stream, window_bits[wrapping]) != Z_OK)
    return 0;
  bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  data->count = is_whole ? stream.total_out : 0;
  return is_whole ? stream.total_in : stream.avail_out ? 0 : SIZE_MAX;
}

size_t deflated_store(const Trace *trace, const Event *event, uint8_t filler, Bytes *candidate) {
  static const uint8_t headers[][10] = {
      [DEFLATE_ZLIB] = {0x78, 0x01}, [DEFLATE_GZIP] = {0x1f, 0x8b, Z_DEFLATED}};
  DeflateWrapping wrapping = event->a;
  Bytes data = {0};
  size_t replaced = inflate_at(&trace->input, event->offset, wrapping, &data), start = 0;
  if (!replaced) {
    replaced = MIN(MIN(event->size, trace->input.count - event->offset), STORED_LIMIT);
    vec_append(&data, trace->input.items + event->offset, replaced);
    candidate_fill(&data, replaced, filler, FILLER_SIZE - MIN(replaced, FILLER_SIZE));
  }
  if (replaced != SIZE_MAX) {
    candidate_set(candidate, trace->input.items, event->offset);
    vec_append(candidate, headers[wrapping], deflate_header_size(wrapping));
    vec_append(candidate, (uint8_t[STORED_HEADER_SIZE]){1}, STORED_HEADER_SIZE);
    start = candidate->count;
    vec_append(candidate, data.items, data.count);
    seal(candidate, wrapping, start, data.count);
    vec_append(candidate, trace->input.items + event->offset + replaced,
               trace->input.count - event->offset - replaced);
  }
  vec_free(&data);
  return start;
}

static void seal_stream(const Trace *trace, const Event *event, Bytes *candidate) {
  const Bytes *input = &trace->input;
  size_t old_data = deflated_data(trace, event), shared = 0;
  while (shared < MIN(input->count, candidate->count) &&
         input->items[shared] == candidate->items[shared])
    shared++;
  int64_t growth = (int64_t)candidate->count - (int64_t)input->count;
  size_t data = deflate_stored_data(candidate->items, candidate->count, event->offset, event->a);
  bool has_moved = !data && shared < event->offset && event->offset + growth >= 0;
  if (has_moved)
    data =
        deflate_stored_data(candidate->items, candidate->count, event->offset + growth, event->a);
  if (!old_data || !data)
    return;
  int64_t size = (int64_t)length_before(candidate, data);
  if (!has_moved && size == (int64_t)length_before(input, old_data) &&
      memcmp(input->items + old_data, candidate->items + data,
             MIN((size_t)size, MIN(input->count, candidate->count) - data)) != 0)
    size = MIN(MAX(size + growth, 0), STORED_LIMIT); /* nothing has made up for the edit yet */
  seal(candidate, event->a, data, (size_t)size);
}

/* The later streams go first, as they may lie within the earlier. */
void deflated_seal(const Trace *trace, Bytes *candidate) {
  for (size_t i = trace->deflated.count; i--;)
    seal_stream(trace, &trace->deflated.items[i], candidate);
}
