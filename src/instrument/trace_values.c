/* Shadows for arithmetic, casts, comparisons and small aggregates. */
#include "instrument/tracing.h"

#include "sites/operators.h"

static unsigned width_of(LLVMValueRef value) {
  return tracing_width(LLVMTypeOf(value));
}

static bool is_wide(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 128;
}

LLVMValueRef tracing_unary(Tracing *tracing, NodeOp op, Operand a, unsigned width) {
  Editor *editor = &tracing->editor;
  if (!a.shadow || !width)
    return NULL;
  return editor_call(editor, "__byway_unary", editor->i32,
                     editor_i32(editor, trace_operator(op, width_of(a.value), width, 0)), a.shadow,
                     tracing_bits(tracing, a.value));
}

static LLVMValueRef call_binary(Tracing *tracing, uint32_t code, Operand a, Operand b) {
  Editor *editor = &tracing->editor;
  if (!a.shadow && !b.shadow)
    return NULL;
  return editor_call(editor, "__byway_binary", editor->i32, editor_i32(editor, code),
                     tracing_or_none(tracing, a.shadow), tracing_or_none(tracing, b.shadow),
                     tracing_bits(tracing, a.value), tracing_bits(tracing, b.value));
}

LLVMValueRef tracing_binary(Tracing *tracing, NodeOp op, Operand a, Operand b) {
  return call_binary(tracing, trace_operator(op, width_of(a.value), width_of(a.value), 0), a, b);
}

uint32_t tracing_comparison(LLVMValueRef comparison) {
  SitesComparison meaning = sites_comparison(comparison);
  return trace_operator(meaning.op, width_of(LLVMGetOperand(comparison, 0)), 1, meaning.relations);
}

static Operand half_of(Tracing *tracing, LLVMValueRef instruction, unsigned index, unsigned part) {
  LLVMValueRef value = LLVMGetOperand(instruction, index);
  return (Operand){tracing_shadow(tracing, value).parts[part], tracing_half(tracing, value, part)};
}

static LLVMValueRef compare_wide(Tracing *tracing, LLVMValueRef comparison) {
  LLVMBuilderRef builder = tracing->editor.builder;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  Operand halves[2];
  if (predicate != LLVMIntEQ && predicate != LLVMIntNE)
    return NULL;
  unsigned relation = sites_comparison(comparison).relations;
  for (unsigned part = 0; part < 2; part++) {
    Operand a = half_of(tracing, comparison, 0, part), b = half_of(tracing, comparison, 1, part);
    halves[part].shadow = call_binary(tracing, trace_operator(NODE_UCMP, 64, 1, relation), a, b);
    halves[part].value = LLVMBuildICmp(builder, predicate, a.value, b.value, "");
  }
  return tracing_binary(tracing, predicate == LLVMIntEQ ? NODE_AND : NODE_OR, halves[0], halves[1]);
}

/* A 128-bit integer is followed as far as its halves stay apart; a carry is not. */
static Shadow trace_wide(Tracing *tracing, LLVMValueRef instruction, NodeOp op) {
  Shadow result = {0}, a = tracing_shadow(tracing, LLVMGetOperand(instruction, 0));
  if (op == NODE_EXTRACT) {
    result.parts[0] =
        tracing_unary(tracing, op, half_of(tracing, instruction, 0, 0), width_of(instruction));
  } else if ((op == NODE_ZEXT || op == NODE_SEXT) && is_wide(instruction)) {
    Operand narrow = tracing_operand(tracing, instruction, 0);
    result.parts[0] =
        width_of(narrow.value) == 64 ? narrow.shadow : tracing_unary(tracing, op, narrow, 64);
  } else if (op == NODE_SHL || op == NODE_LSHR || op == NODE_ASHR) {
    LLVMValueRef distance = LLVMGetOperand(instruction, 1);
    if (distance == LLVMConstInt(LLVMTypeOf(distance), 64, false))
      result.parts[op == NODE_SHL] = a.parts[op != NODE_SHL];
  } else if ((op >= NODE_ADD && op <= NODE_MUL) || (op >= NODE_AND && op <= NODE_XOR)) {
    for (unsigned part = 0; part < (op >= NODE_AND ? 2 : 1); part++)
      result.parts[part] = tracing_binary(tracing, op, half_of(tracing, instruction, 0, part),
                                          half_of(tracing, instruction, 1, part));
  }
  return result;
}

static Shadow trace_aggregate(Tracing *tracing, LLVMValueRef instruction) {
  Shadow whole = tracing_shadow(tracing, LLVMGetOperand(instruction, 0));
  unsigned part = LLVMGetIndices(instruction)[0];
  if (LLVMGetNumIndices(instruction) != 1 ||
      LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, 0))) != LLVMStructTypeKind)
    return (Shadow){0};
  if (LLVMIsAExtractValueInst(instruction))
    return (Shadow){{part < PART_LIMIT && width_of(instruction) ? whole.parts[part] : NULL}};
  if (part < PART_LIMIT)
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
               : call_binary(tracing, tracing_comparison(instruction), a,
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
  else if (LLVMIsAICmpInst(instruction) && is_wide(first))
    tracing_set_scalar(tracing, instruction, compare_wide(tracing, instruction));
  else if (is_wide(instruction) || is_wide(first))
    tracing_set(
        tracing, instruction,
        trace_wide(tracing, instruction, sites_operator(LLVMGetInstructionOpcode(instruction))));
  else if (width_of(instruction) && width_of(first))
    tracing_set_scalar(tracing, instruction, trace_scalar(tracing, instruction));
}
