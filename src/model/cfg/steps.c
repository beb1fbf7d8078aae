/* Splits each function's blocks into steps, and joins them with edges. */
#include "model/structure.h"

static void add_step(Model *model, uint32_t function, Step step) {
  step.function = function;
  step.loop = step.rank = MODEL_NONE;
  vec_push(&model->steps, step);
}

static StepKind kind_of_terminator(LLVMValueRef terminator) {
  if (LLVMIsAReturnInst(terminator))
    return STEP_RETURN;
  return LLVMGetNumSuccessors(terminator) ? STEP_JUMP : STEP_HALT;
}

static void split_block(Model *model, uint32_t function, LLVMBasicBlockRef block) {
  *map_at(&model->step_of_block, map_pointer_key(block)) = (uint32_t)model->steps.count;
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  each_instruction (instruction, block) {
    if (!value_is_call(instruction) || !calls_add(model, instruction, function))
      continue;
    vec_last(&model->calls).step = (uint32_t)model->steps.count;
    uint32_t call = (uint32_t)model->calls.count - 1;
    add_step(model, function,
             (Step){.kind = STEP_CALL, .index = call, .first = first, .last = instruction});
    first = instruction == terminator ? terminator : LLVMGetNextInstruction(instruction);
  }
  uint32_t site = sites_find(model->sites, terminator);
  if (site != SITES_NONE)
    model->step_of_site[site] = (uint32_t)model->steps.count;
  StepKind kind = site != SITES_NONE ? STEP_SITE : kind_of_terminator(terminator);
  add_step(model, function,
           (Step){.kind = kind, .index = site, .first = first, .last = terminator});
}

/* The one successor that a branch on a constant takes; MODEL_NONE for other terminators. */
static uint32_t fixed_successor(LLVMValueRef terminator) {
  bool is_switch = LLVMIsASwitchInst(terminator);
  if (!is_switch && !(LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator)))
    return MODEL_NONE;
  LLVMValueRef condition = LLVMGetOperand(terminator, 0);
  if (!LLVMIsAConstantInt(condition))
    return MODEL_NONE;
  if (!is_switch)
    return LLVMIsNull(condition) ? 1 : 0;
  for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
    if (value_of_case(terminator, i) == condition)
      return i;
  return 0;
}

/* The step's edge to a block. It is added, as the side `outcome`, if the step has none yet. */
static uint32_t edge_to(Model *model, const Step *step, LLVMBasicBlockRef block, uint32_t outcome) {
  uint32_t target = map_get(&model->step_of_block, map_pointer_key(block));
  for (uint32_t edge = step->first_edge; edge < model->edges.count; edge++)
    if (model->edges.items[edge].target == target)
      return edge;
  vec_push(&model->edges, (Edge){target, target, outcome, LLVMGetInstructionParent(step->last)});
  return (uint32_t)model->edges.count - 1;
}

static void join_successors(Model *model, const Step *step) {
  uint32_t fixed = fixed_successor(step->last);
  for (uint32_t i = 0; i < LLVMGetNumSuccessors(step->last); i++) {
    LLVMBasicBlockRef block = LLVMGetSuccessor(step->last, i);
    if (step->kind == STEP_SITE) {
      uint32_t outcome = model->sites->sites.items[step->index].first_outcome + i;
      uint32_t edge = edge_to(model, step, block, outcome);
      model->edge_of_outcome[outcome] = edge;
      model->outcomes[outcome].side = model->edges.items[edge].outcome;
    } else if (fixed == MODEL_NONE || fixed == i) {
      edge_to(model, step, block, MODEL_NONE);
    }
  }
}

static void build_function(Model *model, uint32_t function) {
  uint32_t entry = model->functions[function].entry = (uint32_t)model->steps.count;
  each_block (block, model->sites->functions.items[function].value)
    split_block(model, function, block);
  for (uint32_t number = entry; number < model->steps.count; number++) {
    Step *step = model_step(model, number);
    step->first_edge = (uint32_t)model->edges.count;
    if (step->kind == STEP_CALL)
      vec_push(&model->edges, (Edge){number + 1, number + 1, MODEL_NONE, NULL});
    else
      join_successors(model, step);
    step->edge_count = (uint32_t)model->edges.count - step->first_edge;
  }
  loops_cut(model, function);
}

void steps_build(Model *model) {
  vec_reserve(&model->edges, 1); /* each_edge needs an array even where there is no edge */
  for (uint32_t function = 0; function < model->sites->functions.count; function++)
    build_function(model, function);
}
