/* The frame and its fields. Numbers are little-endian; every length is checked before use. */
#include "record/record.h"

#include "base/hash.h"

#include <zstd.h>

#define MAGIC "BYWAYREC"

/* Offsets in a frame's header. Every version starts with the magic and the version. */
enum {
  AT_VERSION = 8,
  AT_KIND = 12,
  AT_PACKED_SIZE = 16,
  AT_SIZE = 20,
  AT_CHECKSUM = 24,
  HEADER_SIZE = 32,
};

/* Every compile pays for packing, and higher levels save only a tenth on C text. */
enum { ZSTD_LEVEL = 1 };

void record_free(Record *record) {
  free(record->name);
  free(record->directory);
  strings_free(&record->flags);
  vec_free(&record->text);
  vec_each (file, &record->files) {
    free(file->name);
    vec_free(&file->content);
  }
  vec_free(&record->files);
  *record = (Record){0};
}

static void put_number(Bytes *bytes, uint32_t number) {
  for (int shift = 0; shift < 32; shift += 8)
    vec_push(bytes, (uint8_t)(number >> shift));
}

static uint32_t number_at(const uint8_t *at) {
  return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

static void put_field(Bytes *bytes, const void *data, size_t size) {
  put_number(bytes, (uint32_t)size);
  vec_append(bytes, data, size);
}

static void put_string(Bytes *bytes, const char *text) {
  put_field(bytes, text, strlen(text));
}

static Bytes join_fields(const Record *record) {
  Bytes fields = {0};
  put_string(&fields, record->name);
  put_string(&fields, record->directory);
  put_number(&fields, (uint32_t)record->flags.count);
  vec_each (flag, &record->flags)
    put_string(&fields, *flag);
  put_field(&fields, record->text.items, record->text.count);
  put_number(&fields, (uint32_t)record->files.count);
  vec_each (file, &record->files) {
    put_string(&fields, file->name);
    put_field(&fields, file->content.items, file->content.count);
  }
  return fields;
}

static uint64_t checksum_of(const RecordFrame *frame) {
  uint64_t content = hash_bytes(frame->packed, frame->packed_size);
  return hash_mix(hash_mix(content, frame->kind), frame->size);
}

static void put_frame(Bytes *section, const RecordFrame *frame) {
  uint64_t checksum = checksum_of(frame);
  vec_append(section, MAGIC, AT_VERSION);
  put_number(section, RECORD_VERSION);
  put_number(section, frame->kind);
  put_number(section, (uint32_t)frame->packed_size);
  put_number(section, (uint32_t)frame->size);
  put_number(section, (uint32_t)checksum);
  put_number(section, (uint32_t)(checksum >> 32));
  vec_append(section, frame->packed, frame->packed_size);
}

bool record_pack(const Record *record, Bytes *section, Error *error) {
  Bytes fields = join_fields(record);
  bool ok = fields.count <= RECORD_MAX_SIZE ||
            error_set(error, "'%s' is too large to record: the limit is %d MB", record->name,
                      RECORD_MAX_SIZE >> 20);
  if (ok) {
    size_t room = ZSTD_compressBound(fields.count);
    uint8_t *packed = memory_resize(NULL, room, 1);
    size_t packed_size = ZSTD_compress(packed, room, fields.items, fields.count, ZSTD_LEVEL);
    if (ZSTD_isError(packed_size))
      memory_exhausted(); /* there was room for any result */
    put_frame(section, &(RecordFrame){.kind = record->kind,
                                      .packed = packed,
                                      .packed_size = packed_size,
                                      .size = fields.count});
    free(packed);
  }
  vec_free(&fields);
  return ok;
}

/* Reads the frame at `at`, which has a whole header. */
static bool read_frame(const uint8_t *at, size_t room, RecordFrame *frame) {
  *frame = (RecordFrame){
      .kind = number_at(at + AT_KIND),
      .checksum = number_at(at + AT_CHECKSUM) | (uint64_t)number_at(at + AT_CHECKSUM + 4) << 32,
      .packed = at + HEADER_SIZE,
      .packed_size = number_at(at + AT_PACKED_SIZE),
      .size = number_at(at + AT_SIZE),
  };
  return number_at(at + AT_VERSION) == RECORD_VERSION && frame->kind >= RECORD_C &&
         frame->kind <= RECORD_LINK && frame->packed_size <= room - HEADER_SIZE &&
         frame->size <= RECORD_MAX_SIZE && frame->checksum == checksum_of(frame);
}

bool record_split(const uint8_t *section, size_t size, const char *owner, RecordFrames *frames,
                  Error *error) {
  for (size_t at = 0; at < size;) {
    if (section[at] == 0) { /* a linker may pad between objects */
      at++;
      continue;
    }
    bool framed = size - at >= HEADER_SIZE && memcmp(section + at, MAGIC, AT_VERSION) == 0;
    if (framed && number_at(section + at + AT_VERSION) > RECORD_VERSION)
      return error_set(error,
                       "'%s' was built by a newer byway-cc: a record has format %u, and this "
                       "byway reads %d\nUpgrade byway, or rebuild from clean with this byway-cc.",
                       owner, number_at(section + at + AT_VERSION), RECORD_VERSION);
    RecordFrame frame;
    if (!framed || !read_frame(section + at, size - at, &frame))
      return error_set(error,
                       "'%s' has a damaged record, at byte %zu of its section " RECORD_SECTION
                       "\nRebuild it from clean with CC=byway-cc.",
                       owner, at);
    vec_push(frames, frame);
    at += HEADER_SIZE + frame.packed_size;
  }
  return true;
}

/* Past the end, a reader gives zeros and empty fields, and remembers that it overran. */
typedef struct {
  const uint8_t *at;
  size_t left;
  bool overran;
} Reader;

static const uint8_t *take(Reader *reader, size_t size) {
  reader->overran |= size > reader->left;
  if (reader->overran)
    return NULL;
  reader->at += size;
  reader->left -= size;
  return reader->at - size;
}

static uint32_t take_number(Reader *reader) {
  const uint8_t *at = take(reader, sizeof(uint32_t));
  return at ? number_at(at) : 0;
}

static Bytes take_field(Reader *reader) {
  size_t size = take_number(reader);
  const uint8_t *at = take(reader, size);
  if (!at)
    size = 0;
  return (Bytes){memory_copy(at ?: (const uint8_t *)"", size), size, size + 1};
}

static char *take_string(Reader *reader) {
  return (char *)take_field(reader).items;
}

static bool split_fields(Reader *reader, Record *record) {
  record->name = take_string(reader);
  record->directory = take_string(reader);
  for (uint32_t left = take_number(reader); left && !reader->overran; left--) {
    char *flag = take_string(reader);
    strings_add(&record->flags, flag);
    free(flag);
  }
  record->text = take_field(reader);
  for (uint32_t left = take_number(reader); left && !reader->overran; left--) {
    char *name = take_string(reader);
    vec_push(&record->files, (RecordFile){name, take_field(reader)});
  }
  return !reader->overran && reader->left == 0;
}

bool record_unpack(const RecordFrame *frame, Record *record, Error *error) {
  *record = (Record){.kind = frame->kind};
  uint8_t *fields = memory_resize(NULL, frame->size + 1, 1);
  bool ok =
      ZSTD_decompress(fields, frame->size, frame->packed, frame->packed_size) == frame->size &&
      split_fields(&(Reader){.at = fields, .left = frame->size}, record);
  free(fields);
  return ok || error_set(error, "the program has a damaged record\n"
                                "Rebuild it from clean with CC=byway-cc.");
}
