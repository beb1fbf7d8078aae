/* Numbers the recorder's points (see abi/recorder.h). As with sites, the numbers depend on the
 * module alone, so the recorder and the tool agree on them. */
#pragma once

#include "base/map.h"
#include "sites/sites.h"

#define POINTS_NONE UINT32_MAX

/* A line that holds code. One that several functions share is still one point. */
typedef struct {
  uint32_t file, number;
  uint32_t function;     /* the first that has it */
  uint32_t first_column; /* of its leftmost instruction */
} CodeLine;

typedef struct {
  uint32_t first_function, first_line, count;
  Vec(CodeLine) lines;
  Strings files;
  Map line_of_place; /* counted from 1 */
  Map file_of_name;  /* likewise, by the address of LLVM's copy */
} Points;

Points points_index(const Sites *sites);
void points_free(Points *points);

/* The point of the line that has run if the instruction has, or POINTS_NONE. */
uint32_t points_line_of(const Points *points, LLVMValueRef instruction);

static inline const CodeLine *points_line(const Points *points, uint32_t point) {
  return &points->lines.items[point - points->first_line];
}
