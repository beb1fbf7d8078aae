/* What the recorder, the build that measures coverage, notes of a run.
 *
 * Its *points* are the outcomes, then the entries of functions, then the lines that hold code. A
 * run has a byte for each point, its *mark*, and a list of *steps*: the outcomes that it took and
 * the functions that it entered and left, in order, from when it came to the entry of paths.
 *
 * All this lies in the file that the variant gets as DESCRIPTOR_SEEN: a RecordArea, the marks of
 * each job of the batch, and the steps of each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* An outcome that was not taken has a lower mark: the higher, the closer it came. */
enum { MARK_REACHED = 255 };

#define STEP_RETURNED UINT32_MAX /* any other step is a point */

enum {
  RECORD_JOB_LIMIT = 32,       /* the marks of so many stay in the processor's cache */
  RECORD_STEP_LIMIT = 1 << 25, /* of a whole batch */
};

typedef struct {
  uint32_t entry;      /* the point of the function in which steps are kept */
  uint32_t step_limit; /* of each job */
  uint32_t step_counts[RECORD_JOB_LIMIT];
} RecordArea;

/* Marks are scanned a word at a time. */
static inline size_t record_marks_size(uint32_t point_count) {
  return ((size_t)point_count + 7) / 8 * 8;
}

static inline size_t record_marks_offset(uint32_t point_count, uint32_t job) {
  return sizeof(RecordArea) + job * record_marks_size(point_count);
}

static inline size_t record_steps_offset(uint32_t point_count, uint32_t step_limit, uint32_t job) {
  return record_marks_offset(point_count, RECORD_JOB_LIMIT) +
         (size_t)job * step_limit * sizeof(uint32_t);
}

static inline size_t record_size(uint32_t point_count) {
  return record_steps_offset(point_count, RECORD_STEP_LIMIT, 1);
}
