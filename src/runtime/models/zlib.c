/* Models of a zlib that was built without byway; see abi/deflate.h. */
#include "abi/deflate.h"
#include "runtime/models/model.h"

#include <string.h>

/* The public fields of zlib's z_stream and gzFile. The runtime does without its header. */
typedef struct {
  const uint8_t *next_in;
  unsigned avail_in;
  unsigned long total_in;
  uint8_t *next_out;
  unsigned avail_out;
  unsigned long total_out;
} Inflater;

typedef struct {
  unsigned buffered;
  uint8_t *next;
  int64_t position;
} PackedFile;

/* What is known of an inflater or a file. */
typedef struct {
  const void *handle;
  DeflateWrapping wrapping;
  bool is_input_file;
  uint32_t serial; /* of the run for which the rest holds */
  int64_t data;    /* the offset in the input of the result's first byte; -1 if it has none there */
} Source;

static Source *source_of(const void *handle) {
  enum { SOURCE_LIMIT = 8 };
  static Source sources[SOURCE_LIMIT];
  static unsigned count;
  for (unsigned i = 0; i < SOURCE_LIMIT; i++)
    if (sources[i].handle == handle)
      return &sources[i];
  Source *source = &sources[count++ % SOURCE_LIMIT];
  *source = (Source){handle, DEFLATE_ZLIB, .data = -1};
  return source;
}

static int64_t data_of(const void *handle) {
  const Source *source = source_of(handle);
  return source->serial == __byway_tracer.serial && __byway_tracer.area ? source->data : -1;
}

/* Tells the tool of a stream, and returns where its data is if it is stored; otherwise -1. */
static int64_t meet_stream(uint32_t offset, size_t size, NodeId size_node,
                           DeflateWrapping wrapping) {
  if (offset == TRACE_NOWHERE)
    return -1;
  __byway_amount(size_node, offset, __byway_context);
  __byway_record(
      (Event){.kind = EVENT_DEFLATED, .offset = offset, .size = (uint32_t)size, .a = wrapping},
      __byway_context);
  return (int64_t)deflate_stored_data(__byway_tracer.input, __byway_tracer.input_size, offset,
                                      wrapping)
             ?: -1;
}

static void delivered(void *result, size_t size, int64_t data, size_t position) {
  if (data >= 0)
    __byway_shadow_input(result, (uint64_t)data + position, size);
  else
    __byway_shadow_clear(result, size);
}

/* The size of the whole result, which is the stored block's length. */
static NodeId length_of(int64_t data) {
  uint64_t field = (uint64_t)data - STORED_LENGTH_BEFORE_DATA;
  return data <= 0 ? NODE_NONE
                   : __byway_resize(__byway_apply(NODE_CONCAT, 16, 0, __byway_input_byte(field + 1),
                                                  __byway_input_byte(field)),
                                    64, false);
}

/* uncompress2 has a pointer in the place of `size`. */
int MODEL(zlib_uncompress)(uint8_t *result, unsigned long *room, const uint8_t *stream,
                           uintptr_t size) {
  int64_t data =
      size ? meet_stream(__byway_origin(stream), size, model_argument(3, size), DEFLATE_ZLIB) : -1;
  int status = model_wrapped(__typeof__(MODEL(zlib_uncompress)))(result, room, stream, size);
  delivered(result, *room, data, 0);
  __byway_store(room, sizeof *room, tracer_checked(length_of(data), *room, 64));
  return status;
}

int MODEL(zlib_begin)(Inflater *inflater, const char *version, int size) {
  source_of(inflater)->wrapping = DEFLATE_ZLIB;
  return model_wrapped(__typeof__(MODEL(zlib_begin)))(inflater, version, size);
}

/* From 32 on, the bits ask for either wrapping, and gzip's is the one that files have. */
int MODEL(zlib_begin_with)(Inflater *inflater, int window_bits, const char *version, int size) {
  source_of(inflater)->wrapping = window_bits < 0    ? DEFLATE_RAW
                                  : window_bits < 16 ? DEFLATE_ZLIB
                                                     : DEFLATE_GZIP;
  return model_wrapped(__typeof__(MODEL(zlib_begin_with)))(inflater, window_bits, version, size);
}

int MODEL(zlib_inflate)(Inflater *inflater, int flush) {
  int (*inflate)(Inflater *, int) = __byway_wrapped;
  if (!inflater)
    return inflate(inflater, flush);
  Source *source = source_of(inflater);
  if (!inflater->total_in && inflater->avail_in && inflater->next_in) {
    source->serial = __byway_tracer.serial;
    source->data =
        meet_stream(__byway_origin(inflater->next_in), inflater->avail_in,
                    __byway_load(&inflater->avail_in, sizeof inflater->avail_in), source->wrapping);
  }
  Inflater before = *inflater;
  int status = inflate(inflater, flush);
  int64_t data = data_of(inflater);
  delivered(before.next_out, before.avail_out - inflater->avail_out, data, before.total_out);
  NodeId total = tracer_checked(length_of(data), inflater->total_out, 64);
  NodeId used = __byway_apply_number(NODE_MUL, total, UINT64_MAX);
  __byway_store(&inflater->total_out, sizeof inflater->total_out, total);
  __byway_store(&inflater->avail_out, sizeof inflater->avail_out,
                __byway_apply_number(NODE_ADD, used, inflater->avail_out + inflater->total_out));
  return status;
}

static PackedFile *opened(PackedFile *file, bool is_input) {
  if (file)
    *source_of(file) = (Source){file, DEFLATE_GZIP, .is_input_file = is_input, .data = -1};
  return file;
}

/* Only at the first read, as runs may share all that comes before. A file without gzip's magic
 * number is read as it is. */
static void look_into(Source *source) {
  uint32_t start = __byway_tracer.content_start, size = __byway_tracer.input_size - start;
  if (!source->is_input_file || source->serial == __byway_tracer.serial)
    return;
  bool is_packed = size >= 2 && memcmp(__byway_tracer.input + start, "\x1f\x8b", 2) == 0;
  source->serial = __byway_tracer.serial;
  source->data = meet_stream(start, size, NODE_NONE, DEFLATE_GZIP);
  source->data = is_packed ? source->data : start;
  __byway_tracer.area->input_was_read = true;
}

PackedFile *MODEL(zlib_open)(const char *path, const char *mode) {
  return opened(model_wrapped(__typeof__(MODEL(zlib_open)))(path, mode), __byway_names_input(path));
}

PackedFile *MODEL(zlib_adopt)(int descriptor, const char *mode) {
  return opened(model_wrapped(__typeof__(MODEL(zlib_adopt)))(descriptor, mode),
                __byway_descriptor_offset(descriptor) == __byway_tracer.content_start);
}

/* The macro gzgetc takes what is left in the buffer by itself. */
static int64_t was_read(PackedFile *file, void *result, size_t size) {
  look_into(source_of(file));
  int64_t data = data_of(file);
  delivered(result, size, data, (size_t)file->position - size);
  delivered(file->next, file->buffered, data, (size_t)file->position);
  return data;
}

int MODEL(zlib_read)(PackedFile *file, void *result, unsigned room) {
  int got = model_wrapped(__typeof__(MODEL(zlib_read)))(file, result, room);
  int64_t data = file ? was_read(file, result, got > 0 ? (size_t)got : 0) : -1;
  if (data >= 0 && (unsigned)got < room) {
    NodeId total = data > __byway_tracer.content_start ? length_of(data) : __byway_content_length();
    model_return(__byway_resize(
        __byway_apply_number(NODE_SUB, total, (uint64_t)(file->position - got)), 32, false));
  }
  return got;
}

char *MODEL(zlib_line)(PackedFile *file, char *line, int room) {
  char *result = model_wrapped(__typeof__(MODEL(zlib_line)))(file, line, room);
  if (file && was_read(file, line, result ? strlen(line) : 0) >= 0 && result)
    __byway_searched(line, strlen(line), strcspn(line, "\n"), "\n", 1);
  return result;
}

int MODEL(zlib_byte)(PackedFile *file) {
  int result = model_wrapped(__typeof__(MODEL(zlib_byte)))(file);
  uint8_t byte = (uint8_t)result;
  if (file && was_read(file, &byte, result >= 0) >= 0 && result >= 0)
    model_return(__byway_resize(__byway_load(&byte, 1), 32, false));
  return result;
}
