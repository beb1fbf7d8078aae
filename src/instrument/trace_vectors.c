/* Vectors. Each one that may depend on the input is stored in a stack slot of its own, so that
 * shadow memory holds its lanes, however they are later cut. A lane of one bit takes a byte. */
#include "instrument/tracing.h"

#include "sites/operators.h"

bool tracing_is_vector(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
    return false;
  LLVMTypeRef lane = LLVMGetElementType(type);
  unsigned width = tracing_width(lane);
  return (width == 1 || (width && width % 8 == 0)) &&
         LLVMGetTypeKind(lane) != LLVMPointerTypeKind && LLVMGetVectorSize(type) <= 64;
}

static unsigned lane_width(LLVMValueRef vector) {
  return tracing_width(LLVMGetElementType(LLVMTypeOf(vector)));
}

static unsigned lane_size(LLVMValueRef vector) {
  return (lane_width(vector) + 7) / 8;
}

static unsigned lane_count(LLVMValueRef vector) {
  return LLVMGetVectorSize(LLVMTypeOf(vector));
}

static LLVMValueRef size_of(const Tracing *tracing, LLVMValueRef vector) {
  return editor_i64(&tracing->editor, (uint64_t)lane_size(vector) * lane_count(vector));
}

/* NULL if the vector does not depend on the input. */
static LLVMValueRef slot_of(const Tracing *tracing, LLVMValueRef vector) {
  return tracing_is_vector(LLVMTypeOf(vector)) ? tracing_scalar(tracing, vector) : NULL;
}

/* Stores a vector in a new slot, whose shadows are left as they are. */
static LLVMValueRef spill(Tracing *tracing, LLVMValueRef vector) {
  Editor *editor = &tracing->editor;
  if (lane_width(vector) == 1)
    vector =
        LLVMBuildZExt(editor->builder, vector, LLVMVectorType(editor->i8, lane_count(vector)), "");
  LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(editor->context);
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(editor->builder));
  LLVMPositionBuilderBefore(at_entry, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  LLVMValueRef slot = LLVMBuildAlloca(at_entry, LLVMTypeOf(vector), "");
  LLVMDisposeBuilder(at_entry);
  LLVMBuildStore(editor->builder, vector, slot);
  return slot;
}

static LLVMValueRef give_slot(Tracing *tracing, LLVMValueRef vector) {
  LLVMValueRef slot = spill(tracing, vector);
  tracing_set_scalar(tracing, vector, slot);
  return slot;
}

/* `from` may be NULL, for no shadows. */
static void copy(Tracing *tracing, LLVMValueRef to, LLVMValueRef from, LLVMValueRef size) {
  Editor *editor = &tracing->editor;
  if (from)
    editor_call(editor, "__byway_shadow_copy", editor->nothing, to, from, size);
  else
    editor_call(editor, "__byway_shadow_clear", editor->nothing, to, size);
}

static LLVMValueRef slot_or_spill(Tracing *tracing, LLVMValueRef vector) {
  LLVMValueRef slot = slot_of(tracing, vector);
  if (!slot)
    copy(tracing, slot = spill(tracing, vector), NULL, size_of(tracing, vector));
  return slot;
}

static LLVMValueRef lane_at(Tracing *tracing, LLVMValueRef vector, LLVMValueRef slot,
                            LLVMValueRef index) {
  Editor *editor = &tracing->editor;
  return LLVMBuildGEP2(editor->builder, LLVMArrayType2(editor->i8, lane_size(vector)), slot, &index,
                       1, "");
}

static void trace_lanes(Tracing *tracing, LLVMValueRef instruction, NodeOp op, unsigned detail) {
  Editor *editor = &tracing->editor;
  LLVMValueRef a = LLVMGetOperand(instruction, 0);
  LLVMValueRef b = node_arity(op) == 2 ? LLVMGetOperand(instruction, 1) : a;
  if (!node_arity(op) || (!slot_of(tracing, a) && !slot_of(tracing, b)))
    return;
  editor_call(
      editor, "__byway_lanes", editor->nothing,
      editor_i32(editor, trace_operator(op, lane_width(a), lane_width(instruction), detail)),
      editor_i32(editor, lane_count(a)), give_slot(tracing, instruction), slot_or_spill(tracing, a),
      slot_or_spill(tracing, b));
}

static void trace_shuffle(Tracing *tracing, LLVMValueRef shuffle) {
  Editor *editor = &tracing->editor;
  LLVMValueRef a = LLVMGetOperand(shuffle, 0);
  LLVMValueRef sources[] = {slot_of(tracing, a), slot_of(tracing, LLVMGetOperand(shuffle, 1))};
  LLVMValueRef slot = sources[0] || sources[1] ? give_slot(tracing, shuffle) : NULL;
  for (unsigned i = 0; slot && i < lane_count(shuffle); i++) {
    unsigned lane = (unsigned)LLVMGetMaskValue(shuffle, i);
    LLVMValueRef source = lane < 2 * lane_count(a) ? sources[lane / lane_count(a)] : NULL;
    copy(tracing, lane_at(tracing, shuffle, slot, editor_i32(editor, i)),
         source ? lane_at(tracing, a, source, editor_i32(editor, lane % lane_count(a))) : NULL,
         editor_i64(editor, lane_size(a)));
  }
}

static void trace_insertion(Tracing *tracing, LLVMValueRef insertion) {
  Editor *editor = &tracing->editor;
  LLVMValueRef old = slot_of(tracing, LLVMGetOperand(insertion, 0));
  LLVMValueRef lane = tracing_operand(tracing, insertion, 1).shadow;
  if (!old && !lane)
    return;
  LLVMValueRef slot = give_slot(tracing, insertion);
  copy(tracing, slot, old, size_of(tracing, insertion));
  editor_call(editor, "__byway_store", editor->nothing,
              lane_at(tracing, insertion, slot, LLVMGetOperand(insertion, 2)),
              editor_i32(editor, lane_size(insertion)), tracing_or_none(tracing, lane));
}

/* The number that has the highest bit of each lane, as a comparison's mask does. */
static void gather_signs(Tracing *tracing, LLVMValueRef result, LLVMValueRef vector) {
  Editor *editor = &tracing->editor;
  tracing_set_scalar(tracing, result,
                     editor_call(editor, "__byway_lane_signs", editor->i32,
                                 slot_of(tracing, vector), editor_i32(editor, lane_count(vector)),
                                 editor_i32(editor, lane_width(vector)),
                                 editor_i32(editor, tracing_width(LLVMTypeOf(result)))));
}

static void load_scalar(Tracing *tracing, LLVMValueRef result, LLVMValueRef address) {
  Editor *editor = &tracing->editor;
  unsigned width = tracing_width(LLVMTypeOf(result));
  if (width && width % 8 == 0)
    tracing_set_scalar(
        tracing, result,
        editor_call(editor, "__byway_load", editor->i32, address, editor_i32(editor, width / 8)));
}

static void trace_bit_cast(Tracing *tracing, LLVMValueRef cast) {
  Editor *editor = &tracing->editor;
  Operand from = tracing_operand(tracing, cast, 0);
  bool is_from_vector = tracing_is_vector(LLVMTypeOf(from.value));
  bool is_from_bits = is_from_vector && lane_width(from.value) == 1;
  if (!from.shadow)
    return;
  if (!tracing_is_vector(LLVMTypeOf(cast))) {
    if (is_from_bits && tracing_width(LLVMTypeOf(cast)))
      gather_signs(tracing, cast, from.value);
    else if (is_from_vector && !is_from_bits)
      load_scalar(tracing, cast, from.shadow);
  } else if (lane_width(cast) > 1 && is_from_vector && !is_from_bits) {
    tracing_set_scalar(tracing, cast, from.shadow);
  } else if (lane_width(cast) > 1 && tracing_width(LLVMTypeOf(from.value))) {
    editor_call(editor, "__byway_store", editor->nothing, give_slot(tracing, cast),
                editor_i32(editor, tracing_width(LLVMTypeOf(from.value)) / 8), from.shadow);
  }
}

static void trace_transfer(Tracing *tracing, LLVMValueRef instruction) {
  bool is_load = LLVMIsALoadInst(instruction);
  LLVMValueRef vector = is_load ? instruction : LLVMGetOperand(instruction, 0);
  LLVMValueRef address = LLVMGetOperand(instruction, !is_load);
  if (lane_width(vector) == 1 || LLVMTypeOf(address) != tracing->editor.pointer)
    return;
  if (is_load)
    copy(tracing, give_slot(tracing, vector), address, size_of(tracing, vector));
  else
    copy(tracing, address, slot_of(tracing, vector), size_of(tracing, vector));
}

bool tracing_visit_vector(Tracing *tracing, LLVMValueRef instruction) {
  LLVMValueRef first =
      LLVMGetNumOperands(instruction) ? LLVMGetOperand(instruction, 0) : instruction;
  bool makes = tracing_is_vector(LLVMTypeOf(instruction)),
       takes = tracing_is_vector(LLVMTypeOf(first));
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (!makes && !takes)
    return false;
  if (opcode == LLVMLoad || opcode == LLVMStore)
    trace_transfer(tracing, instruction);
  else if (opcode == LLVMBitCast)
    trace_bit_cast(tracing, instruction);
  else if (opcode == LLVMExtractElement && slot_of(tracing, first))
    load_scalar(tracing, instruction,
                lane_at(tracing, first, slot_of(tracing, first), LLVMGetOperand(instruction, 1)));
  else if (!makes || !takes)
    return true;
  else if (opcode == LLVMInsertElement)
    trace_insertion(tracing, instruction);
  else if (opcode == LLVMShuffleVector)
    trace_shuffle(tracing, instruction);
  else if (opcode == LLVMICmp || opcode == LLVMFCmp)
    trace_lanes(tracing, instruction, sites_comparison(instruction).op,
                sites_comparison(instruction).relations);
  else
    trace_lanes(tracing, instruction, sites_operator(opcode), 0);
  return true;
}

bool tracing_visit_vector_intrinsic(Tracing *tracing, LLVMValueRef call, const char *name) {
  Editor *editor = &tracing->editor;
  bool has_vectors = false;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef vector = LLVMGetOperand(call, i), slot = slot_of(tracing, vector);
    has_vectors |= LLVMGetTypeKind(LLVMTypeOf(vector)) == LLVMVectorTypeKind;
    if (slot && (strstr(name, ".pmovmskb") || strstr(name, ".movmsk.")))
      gather_signs(tracing, call, vector);
    else if (slot)
      editor_call(editor, "__byway_unmodelled", editor->nothing,
                  LLVMBuildGlobalStringPtr(editor->builder, name, ""),
                  editor_i32(editor, NODE_NONE), slot);
  }
  return has_vectors;
}

void tracing_open_vector_phi(Tracing *tracing, LLVMValueRef phi) {
  editor_at_start(&tracing->editor, LLVMGetInstructionParent(phi));
  give_slot(tracing, phi);
}

void tracing_close_vector_phi(Tracing *tracing, LLVMValueRef phi) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    editor_before(&tracing->editor, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
    copy(tracing, slot_of(tracing, phi), slot_of(tracing, LLVMGetIncomingValue(phi, i)),
         size_of(tracing, phi));
  }
}
