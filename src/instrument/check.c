/* Checks loads, stores, divisions, and pointers that are indexed and handed on. */
#include "instrument/checking.h"

#include <llvm-c/DebugInfo.h>

LLVMValueRef checking_operation(const Checking *checking, CheckKind kind) {
  return editor_i64(&checking->tracing->editor,
                    check_operation(checking->function, checking->line, checking->place, kind));
}

static bool is_indexing(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) ||
         (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

/* How an address is made. */
typedef struct {
  LLVMValueRef root;
  bool is_indexed; /* by a variable */
  bool is_field;   /* of a struct */
} Path;

static Path path_of(LLVMValueRef address) {
  Path path = {.root = address};
  for (; is_indexing(path.root); path.root = LLVMGetOperand(path.root, 0)) {
    path.is_field |= LLVMGetTypeKind(LLVMGetGEPSourceElementType(path.root)) == LLVMStructTypeKind;
    for (int i = 1; i < LLVMGetNumOperands(path.root); i++)
      path.is_indexed |= !LLVMIsAConstantInt(LLVMGetOperand(path.root, (unsigned)i));
  }
  return path;
}

static bool is_variable(LLVMValueRef root) {
  return LLVMIsAGlobalValue(root) ||
         (LLVMIsAAllocaInst(root) && LLVMIsAConstant(LLVMGetOperand(root, 0)));
}

void checking_access(Checking *checking, CheckKind kind, LLVMValueRef address, Operand size) {
  Tracing *tracing = checking->tracing;
  Editor *editor = &tracing->editor;
  Path path = path_of(address);
  bool is_fixed = !path.is_indexed && LLVMIsAConstant(size.value);
  if (LLVMTypeOf(path.root) != editor->pointer || (is_fixed && is_variable(path.root)))
    return;
  LLVMValueRef operation = checking_operation(checking, kind);
  LLVMValueRef bytes = tracing_bits(tracing, size.value);
  if (checking->traces)
    editor_call(editor, "__byway_check_traced", editor->nothing, operation, path.root, address,
                bytes, tracing_or_none(tracing, tracing_scalar(tracing, address)),
                tracing_or_none(tracing, size.shadow));
  else
    editor_call(editor, is_fixed && path.is_field ? "__byway_check_field" : "__byway_check_access",
                editor->nothing, operation, path.root, address, bytes);
}

static void check_value(Checking *checking, CheckKind kind, LLVMValueRef address,
                        LLVMTypeRef type) {
  const Editor *editor = &checking->tracing->editor;
  checking_access(checking, kind, address,
                  (Operand){NULL, editor_i64(editor, LLVMStoreSizeOfType(editor->layout, type))});
}

static void check_division(Checking *checking, LLVMValueRef division, bool is_signed) {
  Tracing *tracing = checking->tracing;
  Editor *editor = &tracing->editor;
  Operand dividend = tracing_operand(tracing, division, 0);
  Operand divisor = tracing_operand(tracing, division, 1);
  unsigned width = tracing_width(LLVMTypeOf(division));
  if (!width || LLVMIsAConstant(divisor.value))
    return;
  editor_call(editor, "__byway_check_division", editor->nothing,
              checking_operation(checking, is_signed ? CHECK_SIGNED_DIVISION : CHECK_DIVISION),
              LLVMBuildIntCast2(editor->builder, dividend.value, editor->i64, is_signed, ""),
              LLVMBuildIntCast2(editor->builder, divisor.value, editor->i64, is_signed, ""),
              editor_i32(editor, width), tracing_or_none(tracing, dividend.shadow),
              tracing_or_none(tracing, divisor.shadow));
}

/* A pointer loses its shadow when it is stored, returned, passed on or carried round a loop, so
 * this is the last chance to say where the input can put it. */
static void check_pointers(Checking *checking, LLVMValueRef user) {
  Tracing *tracing = checking->tracing;
  int count = LLVMIsAStoreInst(user) ? 1 : LLVMGetNumOperands(user);
  for (int i = 0; i < count; i++) {
    LLVMValueRef pointer = LLVMGetOperand(user, (unsigned)i);
    if (!LLVMIsAGetElementPtrInst(pointer) || !tracing_scalar(tracing, pointer))
      continue;
    editor_before(&tracing->editor,
                  LLVMIsAPHINode(user)
                      ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, (unsigned)i))
                      : user);
    check_value(checking, CHECK_POINTER, pointer, tracing->editor.i8);
  }
}

static void visit(Checking *checking, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  editor_before(&checking->tracing->editor, instruction);
  if (opcode == LLVMLoad)
    check_value(checking, CHECK_READ, LLVMGetOperand(instruction, 0), LLVMTypeOf(instruction));
  else if (opcode == LLVMStore)
    check_value(checking, CHECK_WRITE, LLVMGetOperand(instruction, 1),
                LLVMTypeOf(LLVMGetOperand(instruction, 0)));
  else if (opcode == LLVMUDiv || opcode == LLVMURem || opcode == LLVMSDiv || opcode == LLVMSRem)
    check_division(checking, instruction, opcode == LLVMSDiv || opcode == LLVMSRem);
  if (opcode == LLVMStore || opcode == LLVMPHI || opcode == LLVMRet ||
      (value_is_call(instruction) && !checking_visit_call(checking, instruction)))
    check_pointers(checking, instruction);
}

void checking_visit_function(Checking *checking, const Values *instructions) {
  for (checking->place = 0; checking->place < instructions->count; checking->place++) {
    LLVMValueRef instruction = instructions->items[checking->place];
    checking->line = LLVMGetDebugLocLine(instruction) ?: checking->line;
    visit(checking, instruction);
  }
  checking_list_locals(checking, instructions);
}
