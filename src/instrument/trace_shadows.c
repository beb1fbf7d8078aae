/* Which values have shadows, and of what shape. */
#include "instrument/tracing.h"

Shadow tracing_shadow(const Tracing *tracing, LLVMValueRef value) {
  uint32_t number = map_get(&tracing->numbers, map_pointer_key(value));
  return number ? tracing->shadows.items[number - 1] : (Shadow){0};
}

void tracing_set(Tracing *tracing, LLVMValueRef value, Shadow shadow) {
  if (!shadow.parts[0] && !shadow.parts[1])
    return;
  vec_push(&tracing->shadows, shadow);
  *map_at(&tracing->numbers, map_pointer_key(value)) = (uint32_t)tracing->shadows.count;
}

unsigned tracing_width(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) <= 64 ? LLVMGetIntTypeWidth(type) : 0;
  case LLVMFloatTypeKind:
    return 32;
  case LLVMPointerTypeKind:
  case LLVMDoubleTypeKind:
  case LLVMX86_FP80TypeKind:
  case LLVMFP128TypeKind:
    return 64;
  default:
    return 0;
  }
}

LLVMTypeRef tracing_part_type(const Tracing *tracing, LLVMTypeRef type, unsigned part) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (tracing_is_wide(type))
    return tracing->editor.i64;
  if (kind == LLVMPointerTypeKind)
    return part == PART_BOUND && type == tracing->editor.pointer ? type : NULL;
  if (kind == LLVMStructTypeKind)
    type = part < LLVMCountStructElementTypes(type) ? LLVMStructGetTypeAtIndex(type, part) : NULL;
  else if (part > 0)
    return NULL;
  return type && tracing_width(type) && LLVMGetTypeKind(type) != LLVMPointerTypeKind ? type : NULL;
}

LLVMValueRef tracing_bits(Tracing *tracing, LLVMValueRef value) {
  Editor *editor = &tracing->editor;
  LLVMTypeRef type = LLVMTypeOf(value);
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    break;
  case LLVMPointerTypeKind:
    return LLVMBuildPtrToInt(editor->builder, value, editor->i64, "");
  case LLVMFloatTypeKind:
    value = LLVMBuildBitCast(editor->builder, value, editor->i32, "");
    break;
  default:
    value = LLVMBuildFPCast(editor->builder, value, LLVMDoubleTypeInContext(editor->context), "");
    return LLVMBuildBitCast(editor->builder, value, editor->i64, "");
  }
  return LLVMBuildZExtOrBitCast(editor->builder, value, editor->i64, "");
}

LLVMValueRef tracing_half(Tracing *tracing, LLVMValueRef value, unsigned part) {
  Editor *editor = &tracing->editor;
  if (part)
    value = LLVMBuildLShr(editor->builder, value, LLVMConstInt(LLVMTypeOf(value), 64, false), "");
  return LLVMBuildTrunc(editor->builder, value, editor->i64, "");
}
