#include "coverage/planted.h"

#include "base/file.h"
#include "base/random.h"

#include <math.h>

static uint32_t count_ways_in(LLVMBasicBlockRef block) {
  uint32_t count = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
       use = LLVMGetNextUse(use))
    count++;
  return count;
}

static LLVMBasicBlockRef target_of(const Coverage *coverage, uint32_t outcome) {
  const Site *site = coverage_site_of(coverage, outcome);
  return LLVMGetSuccessor(site->terminator, outcome - site->first_outcome);
}

static bool may_lead_to_block(const Coverage *coverage, uint32_t outcome) {
  const ModelOutcome *side = &coverage->outcomes[coverage->outcomes[outcome].side];
  return side->is_dependent && !isinf(side->log2_probability) &&
         model_reaches(coverage->options.model, coverage_site_of(coverage, outcome)->function);
}

/* The block's number, or POINTS_NONE if it has no code of its own. */
static uint32_t add_block(PlantedFaults *faults, const Coverage *coverage, uint32_t outcome) {
  FaultBlock block = {.function = coverage_site_of(coverage, outcome)->function};
  each_instruction (instruction, target_of(coverage, outcome)) {
    Place place = coverage_place_of(coverage, instruction);
    if (!place.file)
      continue;
    if (block.place.file && place.line != block.place.line)
      break;
    block.column = MIN(block.column ?: UINT32_MAX, LLVMGetDebugLocColumn(instruction));
    block.place = place;
  }
  if (!block.place.file)
    return POINTS_NONE;
  vec_push(&faults->blocks, block);
  return (uint32_t)faults->blocks.count - 1;
}

PlantedFaults planted_new(const Coverage *coverage) {
  uint32_t count = coverage->points.first_function;
  PlantedFaults faults = {.block_of_outcome = memory_new(count + 1, sizeof(uint32_t))};
  Map dependent_ways = {0}, numbers = {0};
  for (uint32_t outcome = 0; outcome < count; outcome++)
    *map_at(&dependent_ways, map_pointer_key(target_of(coverage, outcome))) +=
        may_lead_to_block(coverage, outcome);
  for (uint32_t outcome = 0; outcome < count; outcome++) {
    LLVMBasicBlockRef target = target_of(coverage, outcome);
    uint64_t key = map_pointer_key(target);
    if (map_add(&numbers, key))
      *map_at(&numbers, key) = map_get(&dependent_ways, key) == count_ways_in(target)
                                   ? add_block(&faults, coverage, outcome)
                                   : POINTS_NONE;
    faults.block_of_outcome[outcome] = map_get(&numbers, key);
  }
  map_free(&dependent_ways);
  map_free(&numbers);
  return faults;
}

void planted_free(PlantedFaults *faults) {
  vec_free(&faults->blocks);
  vec_free(&faults->faults);
  free(faults->block_of_outcome);
}

static void plant(PlantedFaults *faults, uint32_t first, uint32_t second) {
  vec_push(&faults->faults, (Fault){first, second, FAULT_UNFIRED, NAN});
}

void planted_draw(PlantedFaults *faults, size_t limit, uint64_t seed) {
  uint32_t count = (uint32_t)faults->blocks.count;
  if ((uint64_t)count * count - count <= limit) {
    for (uint32_t first = 0; first < count; first++)
      for (uint32_t second = 0; second < count; second++)
        if (first != second)
          plant(faults, first, second);
    return;
  }
  Random random = {seed};
  Map drawn = {0};
  while (drawn.count < limit) {
    uint32_t first = random_below(&random, count), second = random_below(&random, count);
    if (first != second && map_add(&drawn, (uint64_t)first << 32 | second))
      plant(faults, first, second);
  }
  map_free(&drawn);
}

/* Of several on a line, the last is the statement that the others guard. */
static bool find_block(const PlantedFaults *faults, const char *given, uint32_t *found,
                       Error *error) {
  *found = POINTS_NONE;
  vec_each (block, &faults->blocks) {
    char *line = text_format("%s:%u", block->place.file, block->place.line);
    char *column = text_format("%s:%u", line, block->column);
    if ((file_ends_with(line, given) || file_ends_with(column, given)) &&
        (*found == POINTS_NONE || block->column > faults->blocks.items[*found].column))
      *found = (uint32_t)(block - faults->blocks.items);
    free(line);
    free(column);
  }
  return *found != POINTS_NONE ||
         error_set(error,
                   "no input-dependent block starts at '%s'\nName the first line of code that "
                   "runs only if a test of the input goes one way.",
                   given);
}

bool planted_add(PlantedFaults *faults, const char *pair, Error *error) {
  Strings places = {0};
  uint32_t first, second;
  strings_add_split(&places, pair, ",");
  bool ok = (places.count == 2 ||
             error_set(error, "'%s' is no pair of places\nGive one such as a.c:12,b.c:40", pair)) &&
            find_block(faults, places.items[0], &first, error) &&
            find_block(faults, places.items[1], &second, error);
  if (ok)
    plant(faults, first, second);
  strings_free(&places);
  return ok;
}
