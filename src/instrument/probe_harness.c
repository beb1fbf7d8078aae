/* Has a harness ask the runtime for its input where it first needs it, instead of getting it as
 * arguments. What comes before that is the same for every input, and can be skipped (see
 * runtime/guest/snapshot.h).
 *
 * Many harnesses begin with a test such as `size < 4`. That does not count as needing the input:
 * the runtime is told of the test, and skips only for sizes that take it the same way.
 *
 * The harness also notes which of its calls it makes (see runtime/probe/calls.c). */
#include "instrument/probing.h"

typedef Vec(LLVMBasicBlockRef) Blocks;

/* An operand that is one of the harness's parameters. */
typedef struct {
  LLVMValueRef user;
  unsigned operand, parameter;
  LLVMValueRef place; /* the instruction before which its value must be there */
} Use;

typedef Vec(Use) Uses;

enum { PARAMETER_DATA, PARAMETER_SIZE, PARAMETER_COUNT };

/* If a use compares the size with a constant: the number that it tests the size to be below. */
static bool find_threshold(Use use, uint64_t *threshold) {
  LLVMValueRef other = LLVMIsAICmpInst(use.user) ? LLVMGetOperand(use.user, !use.operand) : NULL;
  if (use.parameter != PARAMETER_SIZE || !other || !LLVMIsAConstantInt(other))
    return false;
  uint64_t constant = LLVMConstIntGetZExtValue(other);
  switch (LLVMGetICmpPredicate(use.user)) {
  case LLVMIntULT:
  case LLVMIntUGE:
    *threshold = constant + use.operand;
    return true;
  case LLVMIntULE:
  case LLVMIntUGT:
    *threshold = constant + !use.operand;
    return true;
  case LLVMIntEQ:
  case LLVMIntNE:
    *threshold = 1;
    return !constant;
  default:
    return false;
  }
}

static bool tests_for_null(Use use) {
  return use.parameter == PARAMETER_DATA && LLVMIsAICmpInst(use.user) &&
         LLVMIsAConstantPointerNull(LLVMGetOperand(use.user, !use.operand));
}

static void add_uses(LLVMValueRef instruction, Uses *uses) {
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (!operand || !LLVMIsAArgument(operand))
      continue;
    LLVMValueRef place = LLVMIsAPHINode(instruction)
                             ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(instruction, i))
                             : instruction;
    vec_push(uses, (Use){instruction, i, value_parameter_index(operand), place});
  }
}

/* Lists what can be reached without passing `barrier`, breadth first. `parents` gets each block's
 * predecessor on a shortest way, as its place in the list. */
static void explore(LLVMValueRef function, LLVMBasicBlockRef barrier, Blocks *order, Map *parents) {
  order->count = 0;
  map_clear(parents);
  vec_push(order, LLVMGetEntryBasicBlock(function));
  map_add(parents, map_pointer_key(order->items[0]));
  for (uint32_t i = 0; i < order->count; i++) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(order->items[i]);
    for (unsigned side = 0; side < LLVMGetNumSuccessors(terminator); side++) {
      LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, side);
      if (next != barrier && map_add(parents, map_pointer_key(next))) {
        *map_at(parents, map_pointer_key(next)) = i;
        vec_push(order, next);
      }
    }
  }
}

static bool precedes_all(LLVMBasicBlockRef block, const Uses *uses) {
  Blocks order = {0};
  Map reached = {0};
  bool precedes = true;
  explore(LLVMGetBasicBlockParent(block), block, &order, &reached);
  vec_each (use, uses)
    precedes &= !map_find(&reached, map_pointer_key(LLVMGetInstructionParent(use->place)));
  vec_free(&order);
  map_free(&reached);
  return precedes;
}

/* The last block that every way to every use goes through. It lies on the way to any of them. */
static LLVMBasicBlockRef find_dominator(LLVMValueRef function, const Uses *uses) {
  Blocks order = {0};
  Map parents = {0};
  explore(function, NULL, &order, &parents);
  LLVMBasicBlockRef block = LLVMGetInstructionParent(uses->items[0].place);
  while (block != order.items[0] && !precedes_all(block, uses))
    block = order.items[map_get(&parents, map_pointer_key(block))];
  vec_free(&order);
  map_free(&parents);
  return block;
}

static LLVMValueRef find_first_place(LLVMBasicBlockRef block, const Uses *uses) {
  each_instruction (instruction, block)
    vec_each (use, uses)
      if (use->place == instruction)
        return instruction;
  return LLVMGetBasicBlockTerminator(block);
}

static void ask_for_input(Editor *editor, LLVMValueRef function, const Uses *uses) {
  editor_before(editor, find_first_place(find_dominator(function, uses), uses));
  LLVMValueRef values[PARAMETER_COUNT];
  values[PARAMETER_DATA] =
      editor_call_with(editor, "__byway_harness_data", editor->pointer, NULL, 0);
  values[PARAMETER_SIZE] =
      editor_call(editor, "__byway_harness_size", editor->i64, editor_i64(editor, 0));
  vec_each (use, uses)
    LLVMSetOperand(use->user, use->operand, values[use->parameter]);
}

/* One that the program calls itself gets other inputs than the run's. */
static bool is_plain_harness(const Editor *editor, LLVMValueRef function) {
  return function && !LLVMIsDeclaration(function) && !LLVMGetFirstUse(function) &&
         !LLVMGetNamedFunction(editor->module, "__byway_main") &&
         LLVMCountParams(function) == PARAMETER_COUNT &&
         LLVMTypeOf(LLVMGetParam(function, PARAMETER_DATA)) == editor->pointer &&
         LLVMTypeOf(LLVMGetParam(function, PARAMETER_SIZE)) == editor->i64;
}

static void delay_input(Editor *editor, LLVMValueRef function) {
  Uses all = {0}, needs = {0};
  each_block (block, function)
    each_instruction (instruction, block)
      add_uses(instruction, &all);
  vec_each (use, &all) {
    uint64_t threshold;
    if (find_threshold(*use, &threshold)) {
      editor_before(editor, use->user);
      LLVMSetOperand(
          use->user, use->operand,
          editor_call(editor, "__byway_harness_size", editor->i64, editor_i64(editor, threshold)));
    } else if (!tests_for_null(*use)) {
      vec_push(&needs, *use);
    }
  }
  if (needs.count)
    ask_for_input(editor, function, &needs);
  LLVMSetInitializer(LLVMAddGlobal(editor->module, editor->i8, "__byway_asks_for_input"),
                     LLVMConstNull(editor->i8));
  vec_free(&all);
  vec_free(&needs);
}

static bool calls_program(LLVMBasicBlockRef block) {
  each_instruction (instruction, block)
    if (value_is_call(instruction) && editor_callee(instruction) &&
        !LLVMIsDeclaration(editor_callee(instruction)))
      return true;
  return false;
}

/* One with more such blocks than there are bits is a parser itself, and notes none. */
static void note_calls(Editor *editor, LLVMValueRef function) {
  Blocks blocks = {0};
  each_block (block, function)
    if (calls_program(block))
      vec_push(&blocks, block);
  LLVMValueRef calls = LLVMAddGlobal(editor->module, editor->i64, "__byway_harness_calls");
  for (size_t i = 0; i < blocks.count && blocks.count <= 64; i++) {
    editor_at_start(editor, blocks.items[i]);
    LLVMValueRef before = LLVMBuildLoad2(editor->builder, editor->i64, calls, "");
    LLVMValueRef bit = editor_i64(editor, UINT64_C(1) << i);
    LLVMBuildStore(editor->builder, LLVMBuildOr(editor->builder, before, bit, ""), calls);
  }
  vec_free(&blocks);
}

void probing_visit_harness(Editor *editor) {
  LLVMValueRef function = LLVMGetNamedFunction(editor->module, "LLVMFuzzerTestOneInput");
  if (!is_plain_harness(editor, function))
    return;
  delay_input(editor, function);
  note_calls(editor, function);
}
