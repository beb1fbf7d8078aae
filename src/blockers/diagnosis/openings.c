#include "blockers/diagnosis/openings.h"

static const Opening ran = {ORDER_RAN, CONTROL_INPUT, SITES_NONE, SITES_NONE};

bool openings_open_block(Openings *openings, LLVMBasicBlockRef block, Opening opening) {
  uint32_t *number = map_at(&openings->number_of_block, map_pointer_key(block));
  if (*number)
    return false;
  vec_push(&openings->of_blocks, opening);
  *number = (uint32_t)openings->of_blocks.count;
  return true;
}

Opening openings_of_code(const Openings *openings, LLVMValueRef instruction) {
  uint32_t number =
      map_get(&openings->number_of_block, map_pointer_key(LLVMGetInstructionParent(instruction)));
  return number ? openings->of_blocks.items[number - 1]
                : (Opening){.gate = SITES_NONE, .cause = SITES_NONE};
}

Opening openings_of_handover(const Openings *openings, const Handover *handover) {
  if (handover->outcome != SITES_NONE)
    return openings->of_outcome[handover->outcome];
  return handover->giver ? openings_of_code(openings, handover->giver) : ran;
}

/* A computed goto has no outcomes, so its lines tell where it went. */
static bool follows(const Coverage *coverage, LLVMValueRef terminator, unsigned index) {
  uint32_t site = sites_find(coverage->sites, terminator);
  if (site != SITES_NONE)
    return coverage_hits(
        coverage,
        coverage->outcomes[coverage->sites->sites.items[site].first_outcome + index].side);
  if (LLVMIsAIndirectBrInst(terminator))
    each_instruction (instruction, LLVMGetSuccessor(terminator, index))
      if (points_line_of(&coverage->points, instruction) != POINTS_NONE)
        return !coverage_misses(coverage, instruction);
  return true;
}

static void open_what_ran(Openings *openings, LLVMValueRef function) {
  Vec(LLVMBasicBlockRef) pending = {0};
  vec_push(&pending, LLVMGetEntryBasicBlock(function));
  while (pending.count) {
    LLVMBasicBlockRef block = vec_pop(&pending);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (!openings_open_block(openings, block, ran))
      continue;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
      if (follows(openings->coverage, terminator, i))
        vec_push(&pending, LLVMGetSuccessor(terminator, i));
  }
  vec_free(&pending);
}

Openings openings_new(const Coverage *coverage) {
  uint32_t count = coverage->points.first_function;
  Openings openings = {coverage,
                       dataflow_new(program_module(coverage->options.program), coverage->sites),
                       .of_outcome = memory_new(count + 1, sizeof(Opening))};
  for (uint32_t outcome = 0; outcome < count; outcome++) {
    openings.of_outcome[outcome] = ran;
    if (!coverage_hits(coverage, coverage->outcomes[outcome].side))
      openings.of_outcome[outcome].order = ORDER_SHUT;
  }
  for (uint32_t i = 0; i < coverage->sites->functions.count; i++)
    if (coverage_hits(coverage, coverage->points.first_function + i))
      open_what_ran(&openings, coverage->sites->functions.items[i].value);
  return openings;
}

void openings_free(Openings *openings) {
  dataflow_free(openings->flow);
  free(openings->of_outcome);
  vec_free(&openings->of_blocks);
  map_free(&openings->number_of_block);
}
