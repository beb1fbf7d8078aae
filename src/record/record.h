/* Records: what byway-cc leaves in each object, so that the program can be built again from the
 * executable alone.
 *
 * The linker joins the objects' sections end to end, so each record is a frame that stands alone:
 * a header with a version, sizes and a checksum, then its fields under zstd. docs/formats.md has
 * the layout. */
#pragma once

#include "base/error.h"

#define RECORD_SECTION ".byway"

enum {
  RECORD_VERSION = 1,
  /* Of one record, unpacked. A large amalgamation takes 12 MB. */
  RECORD_MAX_SIZE = 1 << 30,
};

typedef enum { RECORD_C = 1, RECORD_CXX, RECORD_ASSEMBLY, RECORD_LINK } RecordKind;

typedef struct {
  char *name;
  Bytes content; /* followed by a NUL */
} RecordFile;

/* A translation unit, or what a link took that has no record. */
typedef struct {
  RecordKind kind;
  char *name;            /* of the source as the compiler was given it, or of the link's output */
  char *directory;       /* where the compiler ran */
  Strings flags;         /* those that change the meaning of `text`; of a link, see record/link.h */
  Bytes text;            /* preprocessed, with line markers, and followed by a NUL */
  Vec(RecordFile) files; /* the source and the user's headers as written; of a link, objects */
} Record;

void record_free(Record *record);

/* Adds the record to `section` as one frame. */
bool record_pack(const Record *record, Bytes *section, Error *error);

/* A frame whose checksum holds. It points into the section that it was found in. */
typedef struct {
  RecordKind kind;
  uint64_t checksum; /* equal for equal records */
  const uint8_t *packed;
  size_t packed_size, size;
} RecordFrame;

typedef Vec(RecordFrame) RecordFrames;

/* Adds the frames of a section, without unpacking them. Messages call the section's file `owner`.
 */
bool record_split(const uint8_t *section, size_t size, const char *owner, RecordFrames *frames,
                  Error *error);

/* Whatever the result, call record_free after. */
bool record_unpack(const RecordFrame *frame, Record *record, Error *error);
