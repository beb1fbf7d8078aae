/* Shadows for loads, stores, indexing and the intrinsics. */
#include "abi/node_functions.h"
#include "base/hash.h"
#include "instrument/tracing.h"

/* Where a part of a value lies in memory. */
typedef struct {
  LLVMValueRef address;
  unsigned size; /* 0 if the part is not followed through memory */
} Piece;

static Piece locate_part(Tracing *tracing, LLVMValueRef address, LLVMTypeRef type, unsigned part) {
  Editor *editor = &tracing->editor;
  LLVMTypeRef part_type = tracing_part_type(tracing, type, part);
  unsigned size = part_type ? (unsigned)LLVMStoreSizeOfType(editor->layout, part_type) : 0;
  if (tracing_is_wide(type) && part > 0)
    size = (unsigned)LLVMStoreSizeOfType(editor->layout, type) - 8;
  if (LLVMGetTypeKind(type) == LLVMX86_FP80TypeKind)
    size = MIN(size, 8);
  if (!size || size > 8 || LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != 0)
    return (Piece){0};
  if (part > 0 && type != editor->pointer) {
    LLVMValueRef offset = editor_i64(editor, LLVMGetTypeKind(type) == LLVMStructTypeKind
                                                 ? LLVMOffsetOfElement(editor->layout, type, part)
                                                 : 8);
    address = LLVMBuildGEP2(editor->builder, editor->i8, address, &offset, 1, "");
  }
  return (Piece){address, size};
}

/* A node for an integer that does not fill its bytes must be cut to size, and that for the upper
 * half of a wide one extended. */
static LLVMValueRef fit(Tracing *tracing, LLVMValueRef shadow, Piece piece, LLVMTypeRef type) {
  Editor *editor = &tracing->editor;
  unsigned width = tracing_width(type);
  return width == 8 * piece.size
             ? shadow
             : editor_call(editor, "__byway_resize", editor->i32, shadow, editor_i32(editor, width),
                           editor_i32(editor, false));
}

void tracing_visit_load(Tracing *tracing, LLVMValueRef load) {
  Editor *editor = &tracing->editor;
  Operand address = tracing_operand(tracing, load, 0);
  Shadow shadow = {0};
  if (LLVMIsAGlobalVariable(address.value) && LLVMIsGlobalConstant(address.value))
    return;
  for (unsigned part = 0; part < PART_LIMIT; part++) {
    Piece piece = locate_part(tracing, address.value, LLVMTypeOf(load), part);
    if (!piece.size)
      continue;
    LLVMValueRef size = editor_i32(editor, piece.size), *shadow_part = &shadow.parts[part];
    if (LLVMTypeOf(load) == editor->pointer)
      *shadow_part = tracing_may_limit(load)
                         ? editor_call(editor, "__byway_load_bound", editor->i32, piece.address)
                         : NULL;
    else if (LLVMGetTypeKind(LLVMTypeOf(load)) == LLVMX86_FP80TypeKind)
      *shadow_part = editor_call(editor, "__byway_load_long_double", editor->i32, piece.address,
                                 tracing_bits(tracing, load));
    else if (address.shadow && part == 0)
      *shadow_part =
          editor_call(editor, "__byway_load_at", editor->i32, piece.address, size, address.shadow);
    else
      *shadow_part = editor_call(editor, "__byway_load", editor->i32, piece.address, size);
    if (*shadow_part)
      *shadow_part =
          fit(tracing, *shadow_part, piece, tracing_part_type(tracing, LLVMTypeOf(load), part));
  }
  tracing_set(tracing, load, shadow);
}

void tracing_visit_store(Tracing *tracing, LLVMValueRef store) {
  Editor *editor = &tracing->editor;
  LLVMValueRef value = LLVMGetOperand(store, 0);
  Shadow shadow = tracing_shadow(tracing, value);
  for (unsigned part = 0; part < PART_LIMIT; part++) {
    Piece piece = locate_part(tracing, LLVMGetOperand(store, 1), LLVMTypeOf(value), part);
    if (piece.size && LLVMTypeOf(value) != editor->pointer)
      editor_call(editor, "__byway_store", editor->nothing, piece.address,
                  editor_i32(editor, piece.size), tracing_or_none(tracing, shadow.parts[part]));
    else if (piece.size && shadow.parts[part])
      editor_call(editor, "__byway_store_bound", editor->nothing, piece.address,
                  shadow.parts[part]);
  }
}

/* Whether all that is done with an address is to compare it, or load numbers from it. Such a
 * look-up is modelled, so the index need not be tried out. */
static bool is_only_read(const Tracing *tracing, LLVMValueRef address) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!(LLVMIsALoadInst(user) && tracing_part_type(tracing, LLVMTypeOf(user), 0)) &&
        !(LLVMIsAGetElementPtrInst(user) && is_only_read(tracing, user)) && !LLVMIsAICmpInst(user))
      return false;
  }
  return true;
}

void tracing_visit_index(Tracing *tracing, LLVMValueRef instruction) {
  Editor *editor = &tracing->editor;
  if (LLVMTypeOf(instruction) != editor->pointer)
    return;
  LLVMValueRef base = tracing_operand(tracing, instruction, 0).shadow, shadow = base;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(instruction);
  bool only_read = is_only_read(tracing, instruction), may_limit = tracing_may_limit(instruction);
  for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
    Operand index = tracing_operand(tracing, instruction, i);
    if (i > 1)
      type = LLVMGetTypeKind(type) == LLVMStructTypeKind
                 ? LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index.value))
                 : LLVMGetElementType(type);
    if (!index.shadow || !tracing_width(LLVMTypeOf(index.value)))
      continue;
    uint32_t where = (uint32_t)hash_mix(1, tracing->position_count++);
    LLVMValueRef place = editor_i64(
        editor, trace_indexing(where, LLVMABISizeOfType(editor->layout, type), only_read));
    shadow = editor_call(editor, "__byway_index", editor->i32, place,
                         tracing_or_none(tracing, shadow), index.shadow,
                         tracing_bits(tracing, index.value), instruction, tracing->context.own);
  }
  if (base && shadow == base)
    shadow = editor_call(editor, "__byway_displace", editor->i32, base, instruction);
  LLVMValueRef bound = may_limit ? tracing_make_bound(tracing, instruction, shadow) : NULL;
  tracing_set(tracing, instruction, (Shadow){{shadow, [PART_BOUND] = bound}});
}

static void trace_transfer(Tracing *tracing, LLVMValueRef call, bool is_copy) {
  Editor *editor = &tracing->editor;
  LLVMValueRef to = LLVMGetOperand(call, 0);
  Operand size = tracing_operand(tracing, call, 2);
  if (!is_copy) {
    editor_call(editor, "__byway_filled", editor->nothing, to, tracing_bits(tracing, size.value),
                tracing_or_none(tracing, tracing_operand(tracing, call, 1).shadow),
                tracing_or_none(tracing, size.shadow), tracing->context.own);
    return;
  }
  editor_call(editor, "__byway_shadow_copy", editor->nothing, to, LLVMGetOperand(call, 1),
              tracing_bits(tracing, size.value));
  if (size.shadow)
    editor_call(editor, "__byway_amount_copied", editor->nothing, size.shadow,
                LLVMGetOperand(call, 1), tracing->context.own);
}

/* A shift of two words side by side, by a distance that is taken to stay as it is. */
static LLVMValueRef trace_rotation(Tracing *tracing, LLVMValueRef call, bool is_left) {
  LLVMBuilderRef builder = tracing->editor.builder;
  Operand high = tracing_operand(tracing, call, 0), low = tracing_operand(tracing, call, 1);
  LLVMValueRef width = LLVMConstInt(LLVMTypeOf(call), tracing_width(LLVMTypeOf(call)), false);
  LLVMValueRef distance = LLVMBuildURem(builder, LLVMGetOperand(call, 2), width, "");
  LLVMValueRef rest = LLVMBuildSub(builder, width, distance, "");
  Operand up = {NULL, is_left ? distance : rest}, down = {NULL, is_left ? rest : distance};
  return tracing_binary(tracing, NODE_OR,
                        (Operand){tracing_binary(tracing, NODE_SHL, high, up),
                                  LLVMBuildShl(builder, high.value, up.value, "")},
                        (Operand){tracing_binary(tracing, NODE_LSHR, low, down),
                                  LLVMBuildLShr(builder, low.value, down.value, "")});
}

static LLVMValueRef trace_arithmetic(Tracing *tracing, LLVMValueRef call, const char *name) {
  LLVMBuilderRef builder = tracing->editor.builder;
  Operand a = tracing_operand(tracing, call, 0);
  unsigned width = tracing_width(LLVMTypeOf(a.value));
  if (!width)
    return NULL;
  if (text_starts_with(name, "expect."))
    return a.shadow;
  if (text_starts_with(name, "bswap."))
    return tracing_unary(tracing, NODE_BSWAP, a, width);
  static const char *const counts[] = {[FUNCTION_LEADING_ZEROS] = "ctlz.",
                                       [FUNCTION_TRAILING_ZEROS] = "cttz.",
                                       [FUNCTION_SET_BITS] = "ctpop."};
  for (unsigned function = FUNCTION_LEADING_ZEROS; function < COUNT_OF(counts); function++)
    if (text_starts_with(name, counts[function]))
      return tracing_function(tracing, function, a,
                              (Operand){NULL, LLVMConstNull(LLVMTypeOf(a.value))});
  if (text_starts_with(name, "fshl.") || text_starts_with(name, "fshr."))
    return trace_rotation(tracing, call, name[3] == 'l');
  if (text_starts_with(name, "fabs.")) {
    LLVMTypeRef bits = LLVMIntTypeInContext(tracing->editor.context, width);
    return tracing_binary(tracing, NODE_AND, a,
                          (Operand){NULL, LLVMConstInt(bits, node_mask(width - 1), false)});
  }
  Operand b = tracing_operand(tracing, call, 1);
  if (text_starts_with(name, "fmuladd.")) {
    Operand product = {tracing_binary(tracing, NODE_FMUL, a, b),
                       LLVMBuildFMul(builder, a.value, b.value, "")};
    return tracing_binary(tracing, NODE_FADD, product, tracing_operand(tracing, call, 2));
  }
  if (strstr(name, ".with.overflow."))
    return tracing_binary(tracing,
                          strstr(name, "add.")   ? NODE_ADD
                          : strstr(name, "sub.") ? NODE_SUB
                                                 : NODE_MUL,
                          a, b);
  return NULL;
}

void tracing_visit_intrinsic(Tracing *tracing, LLVMValueRef call, const char *name) {
  Editor *editor = &tracing->editor;
  if (text_starts_with(name, "memcpy.") || text_starts_with(name, "memmove.")) {
    trace_transfer(tracing, call, true);
  } else if (text_starts_with(name, "memset.")) {
    trace_transfer(tracing, call, false);
  } else if (text_starts_with(name, "va_start")) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    editor_call(editor, "__byway_variadic", editor->nothing, LLVMGetOperand(call, 0),
                editor_i32(editor, LLVMCountParams(function)));
  } else if (LLVMGetNumArgOperands(call) > 0 &&
             !tracing_visit_vector_intrinsic(tracing, call, name) &&
             !tracing_visit_real_function(tracing, call, name)) {
    tracing_set_scalar(tracing, call, trace_arithmetic(tracing, call, name));
  }
}
