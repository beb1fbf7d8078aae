#include "blockers/flow/growth.h"

#include "blockers/flow/want.h"
#include "model/library.h"

enum {
  OPERAND_DEPTH = 3, /* as in `text->next + 5 < text->end` */
  BLOCK_LIMIT = 12,  /* room for checks of an overflow, and of the result */
  CALL_DEPTH = 3,    /* a helper, a wrapper, and an allocator that is passed in */
};

typedef struct {
  const Dataflow *flow;
  Values compared; /* the loads and phis that the test is made of */
} Growth;

/* What was seen in the code of one function. It takes both to grow a buffer. */
typedef struct {
  LLVMValueRef reallocation;
  bool changes_compared;
} Signs;

static void add_compared(Growth *growth, LLVMValueRef value, unsigned depth) {
  bool is_computed =
      LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value);
  if (LLVMIsALoadInst(value) || LLVMIsAPHINode(value))
    vec_push(&growth->compared, value);
  for (int i = 0; is_computed && depth < OPERAND_DEPTH && i < LLVMGetNumOperands(value); i++)
    add_compared(growth, LLVMGetOperand(value, (unsigned)i), depth + 1);
}

static bool are_one_field(LLVMValueRef a, LLVMValueRef b) {
  return a == b || (address_is_field(a) && address_is_field(b) &&
                    LLVMGetGEPSourceElementType(a) == LLVMGetGEPSourceElementType(b) &&
                    LLVMGetOperand(a, 2) == LLVMGetOperand(b, 2));
}

/* Whether a value becomes the next one of the variable that the phi stands for. */
static bool flows_into(LLVMValueRef value, LLVMValueRef phi, unsigned depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMIsAPHINode(LLVMGetUser(use));
    if (user && (user == phi || (depth < OPERAND_DEPTH && flows_into(user, phi, depth + 1))))
      return true;
  }
  return false;
}

/* As a loop does with its counter, where a limit would be multiplied or set anew. */
static bool is_step(LLVMValueRef value) {
  uint64_t step;
  return LLVMIsAGetElementPtrInst(value) ||
         (LLVMIsABinaryOperator(value) && want_read_constant(LLVMGetOperand(value, 1), &step) &&
          step + 1 <= 2);
}

/* A call counts if it is handed the address. */
static bool changes(LLVMValueRef instruction, LLVMValueRef compared) {
  if (LLVMIsAPHINode(compared))
    return !is_step(instruction) && flows_into(instruction, compared, 0);
  LLVMValueRef address = LLVMGetOperand(compared, 0);
  if (LLVMIsAStoreInst(instruction))
    return are_one_field(LLVMGetOperand(instruction, 1), address) &&
           !(LLVMIsABinaryOperator(LLVMGetOperand(instruction, 0)) &&
             is_step(LLVMGetOperand(instruction, 0)));
  for (unsigned i = 0; value_is_call(instruction) && i < LLVMGetNumArgOperands(instruction); i++)
    if (are_one_field(LLVMGetOperand(instruction, i), address))
      return true;
  return false;
}

static void scan_block(const Growth *growth, LLVMBasicBlockRef block, unsigned depth, Signs *signs);

/* A function that reallocates counts if it returns the block, or takes care of the limit too. */
static void scan_call(const Growth *growth, LLVMValueRef call, bool is_handed_limit, unsigned depth,
                      Signs *signs) {
  Values targets = {0};
  Signs inner = {0};
  dataflow_targets(growth->flow, call, &targets);
  vec_each (target, &targets) {
    if (LLVMIsDeclaration(*target) && library_effect(*target).kind == EFFECT_REALLOCATE)
      inner.reallocation = call;
    if (depth < CALL_DEPTH && targets.count == 1)
      each_block (block, *target)
        scan_block(growth, block, depth + 1, &inner);
  }
  vec_free(&targets);
  bool returns_block = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMPointerTypeKind;
  if (inner.reallocation && (returns_block || is_handed_limit || inner.changes_compared)) {
    signs->reallocation = signs->reallocation ?: call;
    signs->changes_compared |= inner.changes_compared;
  }
}

static void scan_block(const Growth *growth, LLVMBasicBlockRef block, unsigned depth,
                       Signs *signs) {
  each_instruction (instruction, block) {
    bool changes_compared = false;
    vec_each (compared, &growth->compared)
      changes_compared |= changes(instruction, *compared);
    signs->changes_compared |= changes_compared;
    if (value_is_call(instruction))
      scan_call(growth, instruction, changes_compared, depth, signs);
  }
}

/* The blocks that only the side leads to: those whose ways in all come from among them. */
static Signs scan_side(const Growth *growth, const Site *site, uint32_t outcome) {
  Signs signs = {0};
  Values blocks = {0};
  Map inside = {0};
  Ways ways = {0};
  vec_push(&blocks, LLVMBasicBlockAsValue(
                        LLVMGetSuccessor(site->terminator, outcome - site->first_outcome)));
  for (size_t i = 0; i < blocks.count && inside.count < BLOCK_LIMIT; i++) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(blocks.items[i]);
    bool is_inside = true;
    dataflow_ways_in(growth->flow, block, &ways);
    vec_each (way, &ways)
      is_inside &= way->outcome == outcome || map_find(&inside, map_pointer_key(way->from));
    if (!is_inside || !map_add(&inside, map_pointer_key(block)))
      continue;
    scan_block(growth, block, 0, &signs);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned next = 0; next < LLVMGetNumSuccessors(terminator); next++)
      vec_push(&blocks, LLVMBasicBlockAsValue(LLVMGetSuccessor(terminator, next)));
  }
  vec_free(&ways);
  map_free(&inside);
  vec_free(&blocks);
  return signs;
}

LLVMValueRef growth_find(const Dataflow *flow, uint32_t outcome) {
  const Site *site = dataflow_site_of(flow, outcome);
  /* A comparison with a constant is peeled off, and so is no test of this kind. */
  LLVMValueRef test = LLVMIsAICmpInst(demand_of_outcome(site, outcome - site->first_outcome).value);
  if (!test || site->is_switch)
    return NULL;
  Growth growth = {.flow = flow};
  add_compared(&growth, LLVMGetOperand(test, 0), 0);
  add_compared(&growth, LLVMGetOperand(test, 1), 0);
  Signs signs = scan_side(&growth, site, outcome);
  vec_free(&growth.compared);
  return signs.changes_compared ? signs.reallocation : NULL;
}
