/* Integers of 65 to 128 bits: products that must not overflow, and runs of bit-fields. Each is
 * traced as two halves of 64 bits, of which the upper is extended by zeros. */
#include "instrument/tracing.h"

#include "abi/node_functions.h"
#include "sites/operators.h"

typedef struct {
  Operand low, high;
} Wide;

bool tracing_is_wide(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 64 &&
         LLVMGetIntTypeWidth(type) <= 128;
}

static Operand number(Tracing *tracing, uint64_t value) {
  return (Operand){NULL, editor_i64(&tracing->editor, value)};
}

static Operand compute(Tracing *tracing, LLVMOpcode opcode, Operand a, Operand b) {
  return (Operand){tracing_binary(tracing, sites_operator(opcode), a, b),
                   LLVMBuildBinOp(tracing->editor.builder, opcode, a.value, b.value, "")};
}

static Operand shift(Tracing *tracing, LLVMOpcode opcode, Operand a, unsigned distance) {
  return distance ? compute(tracing, opcode, a, number(tracing, distance)) : a;
}

static Operand compare(Tracing *tracing, LLVMIntPredicate predicate, Operand a, Operand b) {
  LLVMValueRef value = LLVMBuildICmp(tracing->editor.builder, predicate, a.value, b.value, "");
  return (Operand){
      LLVMIsAICmpInst(value) ? tracing_operator(tracing, tracing_comparison(value), a, b) : NULL,
      value};
}

static Operand extend(Tracing *tracing, Operand a, bool is_signed) {
  Editor *editor = &tracing->editor;
  if (LLVMTypeOf(a.value) == editor->i64)
    return a;
  return (Operand){tracing_unary(tracing, is_signed ? NODE_SEXT : NODE_ZEXT, a, 64),
                   LLVMBuildIntCast2(editor->builder, a.value, editor->i64, is_signed, "")};
}

/* Any integer operand, extended to 128 bits. */
static Wide split(Tracing *tracing, LLVMValueRef instruction, unsigned index, bool is_signed) {
  LLVMValueRef value = LLVMGetOperand(instruction, index);
  Shadow shadow = tracing_shadow(tracing, value);
  if (!tracing_is_wide(LLVMTypeOf(value))) {
    Operand low = extend(tracing, (Operand){shadow.parts[0], value}, is_signed);
    return (Wide){low, is_signed ? shift(tracing, LLVMAShr, low, 63) : number(tracing, 0)};
  }
  Wide wide = {{shadow.parts[0], tracing_half(tracing, value, 0)},
               {shadow.parts[1], tracing_half(tracing, value, 1)}};
  unsigned spare = is_signed ? 128 - LLVMGetIntTypeWidth(LLVMTypeOf(value)) : 0;
  wide.high = shift(tracing, LLVMAShr, shift(tracing, LLVMShl, wide.high, spare), spare);
  return wide;
}

static Wide add(Tracing *tracing, LLVMOpcode opcode, Wide a, Wide b) {
  Operand low = compute(tracing, opcode, a.low, b.low);
  Operand carry = opcode == LLVMAdd ? compare(tracing, LLVMIntULT, low, a.low)
                                    : compare(tracing, LLVMIntULT, a.low, b.low);
  return (Wide){low, compute(tracing, opcode, compute(tracing, opcode, a.high, b.high),
                             extend(tracing, carry, false))};
}

static Wide multiply(Tracing *tracing, Wide a, Wide b) {
  LLVMBuilderRef builder = tracing->editor.builder;
  LLVMTypeRef both = LLVMInt128TypeInContext(tracing->editor.context);
  LLVMValueRef product = LLVMBuildMul(builder, LLVMBuildZExt(builder, a.low.value, both, ""),
                                      LLVMBuildZExt(builder, b.low.value, both, ""), "");
  Operand carry = {tracing_function(tracing, FUNCTION_HIGH_PRODUCT, a.low, b.low),
                   tracing_half(tracing, product, 1)};
  Operand across = compute(tracing, LLVMAdd, compute(tracing, LLVMMul, a.high, b.low),
                           compute(tracing, LLVMMul, a.low, b.high));
  return (Wide){compute(tracing, LLVMMul, a.low, b.low), compute(tracing, LLVMAdd, across, carry)};
}

static Wide shift_both(Tracing *tracing, LLVMOpcode opcode, Wide a, unsigned distance) {
  if (distance >= 64 && opcode == LLVMShl)
    return (Wide){number(tracing, 0), shift(tracing, opcode, a.low, distance - 64)};
  if (distance >= 64)
    return (Wide){shift(tracing, opcode, a.high, distance - 64),
                  opcode == LLVMAShr ? shift(tracing, opcode, a.high, 63) : number(tracing, 0)};
  if (!distance)
    return a;
  if (opcode == LLVMShl)
    return (Wide){shift(tracing, opcode, a.low, distance),
                  compute(tracing, LLVMOr, shift(tracing, opcode, a.high, distance),
                          shift(tracing, LLVMLShr, a.low, 64 - distance))};
  return (Wide){compute(tracing, LLVMOr, shift(tracing, LLVMLShr, a.low, distance),
                        shift(tracing, LLVMShl, a.high, 64 - distance)),
                shift(tracing, opcode, a.high, distance)};
}

static LLVMValueRef compare_both(Tracing *tracing, LLVMValueRef comparison) {
  static const LLVMIntPredicate unsigned_forms[] = {[LLVMIntSGT] = LLVMIntUGT,
                                                    [LLVMIntSGE] = LLVMIntUGE,
                                                    [LLVMIntSLT] = LLVMIntULT,
                                                    [LLVMIntSLE] = LLVMIntULE};
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  bool is_signed = predicate >= LLVMIntSGT;
  Wide a = split(tracing, comparison, 0, is_signed), b = split(tracing, comparison, 1, is_signed);
  Operand low = compare(tracing, is_signed ? unsigned_forms[predicate] : predicate, a.low, b.low);
  Operand high = compare(tracing, predicate, a.high, b.high);
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
    return compute(tracing, predicate == LLVMIntEQ ? LLVMAnd : LLVMOr, low, high).shadow;
  Operand is_tie = compare(tracing, LLVMIntEQ, a.high, b.high);
  Operand is_decided = compare(tracing, LLVMIntNE, a.high, b.high);
  return compute(tracing, LLVMOr, compute(tracing, LLVMAnd, is_tie, low),
                 compute(tracing, LLVMAnd, is_decided, high))
      .shadow;
}

/* Has no shadows for what is not followed: division, and shifts by a variable. */
static Wide compute_both(Tracing *tracing, LLVMValueRef instruction, LLVMOpcode opcode) {
  Wide a = split(tracing, instruction, 0, opcode == LLVMSExt || opcode == LLVMAShr);
  if (LLVMIsACastInst(instruction))
    return a;
  Wide b = split(tracing, instruction, 1, false);
  if (opcode == LLVMAdd || opcode == LLVMSub)
    return add(tracing, opcode, a, b);
  if (opcode == LLVMMul)
    return multiply(tracing, a, b);
  if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor)
    return (Wide){compute(tracing, opcode, a.low, b.low), compute(tracing, opcode, a.high, b.high)};
  if ((opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) &&
      LLVMIsAConstantInt(b.low.value))
    return shift_both(tracing, opcode, a, (unsigned)LLVMConstIntGetZExtValue(b.low.value) % 128);
  return (Wide){number(tracing, 0), number(tracing, 0)};
}

Shadow tracing_wide(Tracing *tracing, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  LLVMTypeRef type = LLVMTypeOf(instruction), from = LLVMTypeOf(LLVMGetOperand(instruction, 0));
  if (opcode == LLVMICmp)
    return (Shadow){{compare_both(tracing, instruction)}};
  if (!sites_operator(opcode) || LLVMGetTypeKind(type) != LLVMIntegerTypeKind ||
      !(tracing_is_wide(from) ||
        (LLVMGetTypeKind(from) == LLVMIntegerTypeKind && tracing_width(from))))
    return (Shadow){0};
  Wide result = compute_both(tracing, instruction, opcode);
  unsigned width = LLVMGetIntTypeWidth(type);
  if (!tracing_is_wide(type))
    return (Shadow){{tracing_unary(tracing, NODE_EXTRACT, result.low, tracing_width(type))}};
  if (width < 128)
    result.high = compute(tracing, LLVMAnd, result.high, number(tracing, node_mask(width - 64)));
  return (Shadow){{result.low.shadow, result.high.shadow}};
}
