/* Where LLVM leaves a result undefined, the expression is what the processor computes, or there is
 * none: a proof must hold of real runs. */
#include "model/selectivity/operators.h"

#include "abi/node_apply.h"
#include "sites/operators.h"

unsigned operator_width(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) <= 64 ? LLVMGetIntTypeWidth(type) : 0;
  case LLVMFloatTypeKind:
    return 32;
  case LLVMDoubleTypeKind:
  case LLVMPointerTypeKind:
    return 64;
  default:
    return 0;
  }
}

NodeId operator_constant(Pool *pool, LLVMValueRef value) {
  unsigned width = operator_width(LLVMTypeOf(value));
  LLVMBool is_rounded;
  if (!width)
    return NODE_NONE;
  if (LLVMIsAConstantInt(value))
    return pool_constant(pool, width, LLVMConstIntGetZExtValue(value));
  if (LLVMIsAConstantFP(value))
    return pool_constant(pool, width,
                         node_from_double(LLVMConstRealGetDouble(value, &is_rounded), width));
  return LLVMIsAConstantPointerNull(value) ? pool_constant(pool, width, 0) : NODE_NONE;
}

static NodeId address_of_element(Pool *pool, LLVMTargetDataRef layout, LLVMValueRef gep,
                                 OperandReader *read, void *context) {
  NodeId address = read(context, LLVMGetOperand(gep, 0));
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  uint64_t fixed = 0;
  for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(gep); i++) {
    NodeId index = read(context, LLVMGetOperand(gep, i));
    if (!address || !index)
      return NODE_NONE;
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      unsigned field = (unsigned)pool_node(pool, index).value;
      fixed += LLVMOffsetOfElement(layout, type, field);
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    NodeId stride = pool_constant(pool, 64, LLVMABISizeOfType(layout, type));
    NodeId offset = pool_binary(pool, NODE_MUL, pool_resize(pool, index, 64, true), stride);
    if (pool_is_constant(pool, offset))
      fixed += pool_node(pool, offset).value;
    else
      address = pool_binary(pool, NODE_ADD, address, offset);
  }
  if (!address)
    return NODE_NONE;
  /* So that (p + 1)[1] is p[2]. */
  Node sum = pool_node(pool, address);
  if (sum.op == NODE_ADD && pool_is_constant(pool, sum.b)) {
    fixed += pool_node(pool, sum.b).value;
    address = sum.a;
  }
  return pool_binary(pool, NODE_ADD, address, pool_constant(pool, 64, fixed));
}

static NodeId apply_binary(Pool *pool, LLVMValueRef value, NodeOp op, NodeId a, NodeId b) {
  if (!a || !b)
    return NODE_NONE;
  if (node_is_comparison(op))
    return pool_compare(pool, op, sites_comparison(value).relations, a, b);
  unsigned width = pool_width(pool, a);
  if (op >= NODE_SHL && op <= NODE_ASHR && (width == 32 || width == 64))
    b = pool_binary(pool, NODE_AND, b, pool_constant(pool, width, width - 1));
  return pool_binary(pool, op, a, b);
}

static NodeId apply_unary(Pool *pool, NodeOp op, unsigned width, NodeId a) {
  if (!a)
    return NODE_NONE;
  if (op == NODE_ZEXT || op == NODE_SEXT)
    return pool_resize(pool, a, width, op == NODE_SEXT);
  return pool_convert(pool, op, width, a);
}

static bool swaps_bytes(LLVMValueRef call) {
  const char *name = value_name(LLVMGetCalledValue(call));
  bool is_conversion = strlen(name) == 5 && strstr("ntohs ntohl htons htonl", name);
  return LLVMGetNumArgOperands(call) == 1 &&
         LLVMTypeOf(LLVMGetOperand(call, 0)) == LLVMTypeOf(call) &&
         (text_starts_with(name, "llvm.bswap.") || is_conversion);
}

/* NODE_ZEXT stands for every conversion that keeps the low bits. */
static NodeOp operator_of(LLVMValueRef value) {
  switch (value_opcode(value)) {
  case LLVMICmp:
  case LLVMFCmp:
    return sites_comparison(value).op;
  case LLVMTrunc:
  case LLVMBitCast:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMFreeze:
    return NODE_ZEXT;
  case LLVMFPToSI: /* out of range, the processor's result is not the node's */
  case LLVMFPToUI:
    return NODE_CONSTANT;
  case LLVMCall:
    return swaps_bytes(value) ? NODE_BSWAP : NODE_CONSTANT;
  default:
    return sites_operator(value_opcode(value));
  }
}

NodeId operator_apply(Pool *pool, LLVMTargetDataRef layout, LLVMValueRef value, OperandReader *read,
                      void *context) {
  unsigned width = operator_width(LLVMTypeOf(value));
  if (!width)
    return NODE_NONE;
  if (value_opcode(value) == LLVMGetElementPtr)
    return address_of_element(pool, layout, value, read, context);
  NodeOp op = operator_of(value);
  if (op == NODE_CONSTANT)
    return NODE_NONE;
  NodeId a = read(context, LLVMGetOperand(value, 0));
  if (node_arity(op) == 1)
    return apply_unary(pool, op, width, a);
  return apply_binary(pool, value, op, a, read(context, LLVMGetOperand(value, 1)));
}
