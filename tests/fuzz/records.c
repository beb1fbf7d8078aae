/* A section of frames; the fields of a frame whose checksum holds; and a record's text. */
#include "fuzz.h"

#include "program/columns.h"
#include "record/record.h"

#include <zstd.h>

static void read_text(const Bytes *text) {
  Layout layout = columns_layout(text);
  Text placed = {0};
  for (MarkedLine line = markers_begin(text); markers_next(&line);)
    if (!line.is_marker)
      columns_add_line(&placed, &line, line.file, &layout);
  vec_free(&placed);
  columns_free(&layout);
}

static void read_frame(const RecordFrame *frame) {
  Record record;
  if (record_unpack(frame, &record, &(Error){0}))
    read_text(&record.text);
  record_free(&record);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  RecordFrames frames = {0};
  record_split(data, size, "input", &frames, &(Error){0});
  vec_each (frame, &frames)
    read_frame(frame);
  vec_free(&frames);

  uint8_t *packed = memory_new(ZSTD_compressBound(size), 1);
  size_t packed_size = ZSTD_compress(packed, ZSTD_compressBound(size), data, size, 1);
  read_frame(&(RecordFrame){.packed = packed, .packed_size = packed_size, .size = size});
  free(packed);

  Bytes text = {memory_copy(data, size), size, size + 1};
  read_text(&text);
  vec_free(&text);
  return 0;
}
