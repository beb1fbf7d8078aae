#include "instrument/points.h"

static bool has_line(LLVMValueRef instruction) {
  return LLVMGetDebugLocLine(instruction) && !LLVMIsAPHINode(instruction) &&
         !LLVMIsALandingPadInst(instruction) && !LLVMIsAAllocaInst(instruction);
}

static uint64_t place_key(uint32_t file, LLVMValueRef instruction) {
  return (uint64_t)file << 32 | LLVMGetDebugLocLine(instruction);
}

static uint32_t add_file(Points *points, LLVMValueRef instruction) {
  unsigned length = 0;
  const char *name = LLVMGetDebugLocFilename(instruction, &length);
  uint32_t *number = map_at(&points->file_of_name, map_pointer_key(name));
  if (!*number) {
    strings_add_format(&points->files, "%.*s", (int)length, name ?: "");
    *number = (uint32_t)points->files.count;
  }
  return *number - 1;
}

static void add_line(Points *points, uint32_t function, LLVMValueRef instruction) {
  uint32_t file = add_file(points, instruction), column = LLVMGetDebugLocColumn(instruction);
  uint32_t *number = map_at(&points->line_of_place, place_key(file, instruction));
  if (!*number) {
    vec_push(&points->lines, (CodeLine){file, LLVMGetDebugLocLine(instruction), function, column});
    *number = (uint32_t)points->lines.count;
  }
  CodeLine *line = &points->lines.items[*number - 1];
  line->first_column = MIN(line->first_column, column);
}

Points points_index(const Sites *sites) {
  Points points = {.first_function = (uint32_t)sites->site_of_outcome.count};
  points.first_line = points.first_function + (uint32_t)sites->functions.count;
  for (uint32_t function = 0; function < sites->functions.count; function++) {
    each_block (block, sites->functions.items[function].value) {
      each_instruction (instruction, block) {
        if (has_line(instruction))
          add_line(&points, function, instruction);
      }
    }
  }
  points.count = points.first_line + (uint32_t)points.lines.count;
  return points;
}

void points_free(Points *points) {
  vec_free(&points->lines);
  strings_free(&points->files);
  map_free(&points->line_of_place);
  map_free(&points->file_of_name);
}

uint32_t points_line_of(const Points *points, LLVMValueRef instruction) {
  if (!has_line(instruction))
    return POINTS_NONE;
  const char *name = LLVMGetDebugLocFilename(instruction, &(unsigned){0});
  uint32_t file = map_get(&points->file_of_name, map_pointer_key(name)) - 1;
  uint32_t number = map_get(&points->line_of_place, place_key(file, instruction));
  /* The jump that leaves a nested `if` is placed at the end of its last statement, and is taken
   * whether or not that ran. A `break` or a `goto` starts its line. */
  bool is_jump = LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction);
  if (!number || (is_jump && LLVMGetDebugLocColumn(instruction) >
                                 points->lines.items[number - 1].first_column))
    return POINTS_NONE;
  return points->first_line + number - 1;
}
