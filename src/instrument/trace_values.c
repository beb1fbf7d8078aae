/* Shadows for arithmetic, casts, comparisons and small aggregates. */
#include "instrument/tracing.h"

#include "sites/operators.h"

static unsigned width_of(LLVMValueRef value) {
  return tracing_width(LLVMTypeOf(value));
}

LLVMValueRef tracing_unary(Tracing *tracing, NodeOp op, Operand a, unsigned width) {
  Editor *editor = &tracing->editor;
  if (!a.shadow || !width)
    return NULL;
  return editor_call(editor, "__byway_unary", editor->i32,
                     editor_i32(editor, trace_operator(op, width_of(a.value), width, 0)), a.shadow,
                     tracing_bits(tracing, a.value));
}

LLVMValueRef tracing_operator(Tracing *tracing, uint32_t code, Operand a, Operand b) {
  Editor *editor = &tracing->editor;
  if (!a.shadow && !b.shadow)
    return NULL;
  return editor_call(editor, "__byway_binary", editor->i32, editor_i32(editor, code),
                     tracing_or_none(tracing, a.shadow), tracing_or_none(tracing, b.shadow),
                     tracing_bits(tracing, a.value), tracing_bits(tracing, b.value));
}

LLVMValueRef tracing_binary(Tracing *tracing, NodeOp op, Operand a, Operand b) {
  return tracing_operator(tracing, trace_operator(op, width_of(a.value), width_of(a.value), 0), a,
                          b);
}

LLVMValueRef tracing_function(Tracing *tracing, unsigned function, Operand a, Operand b) {
  unsigned width = width_of(a.value);
  return tracing_operator(tracing, trace_operator(NODE_FUNCTION, width, width, function), a, b);
}

uint32_t tracing_comparison(LLVMValueRef comparison) {
  SitesComparison meaning = sites_comparison(comparison);
  return trace_operator(meaning.op, width_of(LLVMGetOperand(comparison, 0)), 1, meaning.relations);
}

static Shadow trace_aggregate(Tracing *tracing, LLVMValueRef instruction) {
  Shadow whole = tracing_shadow(tracing, LLVMGetOperand(instruction, 0));
  unsigned part = LLVMGetIndices(instruction)[0];
  if (LLVMGetNumIndices(instruction) != 1 ||
      LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, 0))) != LLVMStructTypeKind)
    return (Shadow){0};
  if (LLVMIsAExtractValueInst(instruction))
    return (Shadow){{part < PART_LIMIT && width_of(instruction) ? whole.parts[part] : NULL}};
  if (part < PART_LIMIT && width_of(LLVMGetOperand(instruction, 1)))
    whole.parts[part] = tracing_operand(tracing, instruction, 1).shadow;
  return whole;
}

static Shadow trace_select(Tracing *tracing, LLVMValueRef select) {
  Shadow result = {0}, yes = tracing_shadow(tracing, LLVMGetOperand(select, 1)),
         no = tracing_shadow(tracing, LLVMGetOperand(select, 2));
  for (unsigned part = 0; part < PART_LIMIT; part++)
    if (yes.parts[part] || no.parts[part])
      result.parts[part] = LLVMBuildSelect(tracing->editor.builder, LLVMGetOperand(select, 0),
                                           tracing_or_none(tracing, yes.parts[part]),
                                           tracing_or_none(tracing, no.parts[part]), "");
  return result;
}

static LLVMValueRef trace_scalar(Tracing *tracing, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  NodeOp op = sites_operator(opcode);
  Operand a = tracing_number(tracing, instruction, 0);
  switch (opcode) {
  case LLVMICmp:
  case LLVMFCmp:
    return tracing_is_fused(tracing, instruction)
               ? NULL
               : tracing_operator(tracing, tracing_comparison(instruction), a,
                                  tracing_number(tracing, instruction, 1));
  case LLVMFNeg:
    return tracing_binary(tracing, NODE_FMUL, a,
                          (Operand){NULL, LLVMConstReal(LLVMTypeOf(instruction), -1)});
  case LLVMBitCast:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMFreeze:
    return width_of(a.value) == width_of(instruction) ? a.shadow : NULL;
  default:
    if (op == NODE_FLOAT_RESIZE && width_of(a.value) == width_of(instruction))
      return a.shadow;
    if (node_arity(op) == 2)
      return tracing_binary(tracing, op, a, tracing_operand(tracing, instruction, 1));
    return node_arity(op) == 1 ? tracing_unary(tracing, op, a, width_of(instruction)) : NULL;
  }
}

void tracing_visit_value(Tracing *tracing, LLVMValueRef instruction) {
  if (LLVMGetNumOperands(instruction) == 0)
    return;
  LLVMValueRef first = LLVMGetOperand(instruction, 0);
  if (LLVMIsAExtractValueInst(instruction) || LLVMIsAInsertValueInst(instruction))
    tracing_set(tracing, instruction, trace_aggregate(tracing, instruction));
  else if (LLVMIsASelectInst(instruction))
    tracing_set(tracing, instruction, trace_select(tracing, instruction));
  else if (tracing_is_wide(LLVMTypeOf(instruction)) || tracing_is_wide(LLVMTypeOf(first)))
    tracing_set(tracing, instruction, tracing_wide(tracing, instruction));
  else if (width_of(instruction) && width_of(first))
    tracing_set_scalar(tracing, instruction, trace_scalar(tracing, instruction));
}
