/* Ties branches to the source: which of them stand for nothing in it, and which atom each of the
 * others tests. */
#include "sites/rewrite.h"

#include <llvm-c/DebugInfo.h>

/* Whether `value` is computed from a field of a va_list. */
static bool reads_va_list(LLVMValueRef value) {
  while (LLVMIsAICmpInst(value) || LLVMIsABinaryOperator(value))
    value = LLVMGetOperand(value, 0);
  if (!LLVMIsALoadInst(value) || !LLVMIsAGetElementPtrInst(LLVMGetOperand(value, 0)))
    return false;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(LLVMGetOperand(value, 0));
  const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
  return name && strstr(name, "__va_list");
}

/* After a scope's cleanup clang switches on where to go next, keeps in an i1 variable whether a
 * cleanup is due, and lets va_arg choose between registers and the stack. */
static bool is_synthetic(LLVMValueRef terminator, bool has_lines) {
  if (LLVMIsASwitchInst(terminator))
    return has_lines && !LLVMInstructionGetDebugLoc(terminator);
  if (!rewrite_is_conditional(terminator))
    return false;
  LLVMValueRef condition = LLVMGetCondition(terminator);
  return LLVMIsALoadInst(condition) || reads_va_list(condition);
}

void rewrite_mark_synthetic(LLVMValueRef function) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  unsigned kind = LLVMGetMDKindIDInContext(context, SYNTHETIC_METADATA, strlen(SYNTHETIC_METADATA));
  LLVMValueRef mark = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0));
  each_block (block, function) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (is_synthetic(terminator, LLVMGetSubprogram(function) != NULL))
      LLVMSetMetadata(terminator, kind, mark);
  }
}

/* The truth value that `condition` merely repeats or negates, as in `!a` or `likely(a)`; or NULL.
 */
static LLVMValueRef unwrap(LLVMValueRef condition, bool *negated) {
  bool is_xor = LLVMIsAInstruction(condition) && LLVMGetInstructionOpcode(condition) == LLVMXor;
  bool is_unequal = LLVMIsAICmpInst(condition) && LLVMGetICmpPredicate(condition) == LLVMIntNE;
  if ((!is_xor && !is_unequal) || !LLVMIsAConstantInt(LLVMGetOperand(condition, 1)))
    return NULL;
  LLVMValueRef inner = LLVMGetOperand(condition, 0);
  while (LLVMIsAZExtInst(inner) || LLVMIsASExtInst(inner))
    inner = LLVMGetOperand(inner, 0);
  *negated = !LLVMIsNull(LLVMGetOperand(condition, 1));
  return rewrite_is_boolean(inner) && (is_xor || !*negated) ? inner : NULL;
}

static void test_atom_itself(LLVMValueRef branch) {
  bool negated = false;
  for (LLVMValueRef inner; (inner = unwrap(LLVMGetCondition(branch), &negated));) {
    LLVMSetCondition(branch, inner);
    if (negated) {
      LLVMBasicBlockRef first = LLVMGetSuccessor(branch, 0);
      LLVMSetSuccessor(branch, 0, LLVMGetSuccessor(branch, 1));
      LLVMSetSuccessor(branch, 1, first);
    }
  }
}

static uint64_t position_of(LLVMValueRef instruction) {
  return (uint64_t)LLVMGetDebugLocLine(instruction) << 32 | LLVMGetDebugLocColumn(instruction);
}

/* An operand that the source wrote leftmost, or NULL. A call is placed at its start already. */
static LLVMValueRef left_operand(LLVMValueRef instruction) {
  if (LLVMIsAPHINode(instruction) || LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction))
    return NULL;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
    if (LLVMIsAInstruction(operand) && !LLVMIsAAllocaInst(operand))
      return operand;
  }
  return NULL;
}

/* Clang places a branch, and the conversion of an atom to a truth value, at the statement or the
 * operator around the atom. The atom's own operands say where it is. */
static void place_at_atom(LLVMValueRef terminator) {
  LLVMValueRef condition = LLVMGetOperand(terminator, 0), start = NULL;
  if (!LLVMIsAInstruction(condition))
    return;
  for (LLVMValueRef part = condition; part; part = left_operand(part)) {
    bool may_be_conversion = start && (LLVMIsACmpInst(start) || LLVMIsACastInst(start));
    if (LLVMGetDebugLocLine(part) &&
        (!start || may_be_conversion || position_of(part) < position_of(start)))
      start = part;
  }
  if (start)
    LLVMInstructionSetDebugLoc(terminator, LLVMInstructionGetDebugLoc(start));
}

void rewrite_name_atoms(LLVMValueRef function) {
  each_block (block, function) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (rewrite_is_conditional(terminator))
      test_atom_itself(terminator);
    if (rewrite_is_conditional(terminator) || LLVMIsASwitchInst(terminator))
      place_at_atom(terminator);
  }
}

void rewrite_place_jumps(LLVMValueRef function) {
  each_block (block, function) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block), last = LLVMGetPreviousInstruction(jump);
    if (LLVMIsABranchInst(jump) && !LLVMIsConditional(jump) && !LLVMGetDebugLocLine(jump) && last &&
        LLVMIsAStoreInst(last))
      LLVMInstructionSetDebugLoc(jump, LLVMInstructionGetDebugLoc(last));
  }
}
