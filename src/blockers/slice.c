#include "blockers/slice.h"

#include "instrument/editor.h"

/* Further back than this, nearly all of a large program has a part in any value. */
enum { VALUE_LIMIT = 48 };

typedef struct {
  const Coverage *coverage;
  const Settings *settings;
  Slice slice;
  Values values;
  Map seen;
} Slicer;

static void add_value(Slicer *slicer, LLVMValueRef value) {
  if ((LLVMIsAInstruction(value) || LLVMIsAArgument(value)) &&
      map_add(&slicer->seen, map_pointer_key(value)))
    vec_push(&slicer->values, value);
}

static bool add_external(Slicer *slicer, LLVMValueRef call) {
  LLVMValueRef callee = value_is_call(call) ? editor_callee(call) : NULL;
  if (!callee || !LLVMIsDeclaration(callee))
    return false;
  vec_push(&slicer->slice.externals, value_name(callee));
  return true;
}

/* External functions may have filled the memory at `address`. */
static void add_fillers(Slicer *slicer, LLVMValueRef address) {
  while (LLVMIsAGetElementPtrInst(address))
    address = LLVMGetOperand(address, 0);
  if (!LLVMIsAAllocaInst(address) && !LLVMIsAGlobalVariable(address) && !value_is_call(address))
    return;
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAGetElementPtrInst(user))
      add_external(slicer, user);
    else /* an array decays by way of the address of its first element */
      for (LLVMUseRef inner = LLVMGetFirstUse(user); inner; inner = LLVMGetNextUse(inner))
        add_external(slicer, LLVMGetUser(inner));
  }
  add_external(slicer, address);
}

static bool runs_for_all(const Coverage *coverage, LLVMValueRef instruction) {
  enum { LEAST_INPUTS = 50, PERCENT = 95 }; /* a few inputs are refused before anything is set up */
  uint32_t point = points_line_of(&coverage->points, instruction);
  return point != POINTS_NONE && coverage->input_count >= LEAST_INPUTS &&
         UINT64_C(100) * coverage_hits(coverage, point) >= PERCENT * coverage->input_count;
}

static void add_origin(Slicer *slicer, const Origin *origin) {
  if (origin->giver && !settings_open_code(slicer->settings, origin->giver))
    return;
  bool only_copies = LLVMIsALoadInst(origin->value) || LLVMIsAArgument(origin->value);
  if (origin->giver && !only_copies) {
    if (!slicer->slice.setter && coverage_misses(slicer->coverage, origin->giver))
      slicer->slice.setter = origin->giver;
    slicer->slice.is_settled &= runs_for_all(slicer->coverage, origin->giver);
  }
  add_value(slicer, origin->value);
}

static void add_operands(Slicer *slicer, LLVMValueRef instruction) {
  bool is_external = add_external(slicer, instruction);
  if (!is_external && (value_is_call(instruction) || LLVMIsAPHINode(instruction)))
    return;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMPointerTypeKind;
    if (is_pointer && (is_external || LLVMIsALoadInst(instruction)))
      add_fillers(slicer, operand);
    else
      add_value(slicer, operand);
  }
}

/* Adds the operands of an instruction that are instructions too, unless they were seen. */
static void add_local_operands(LLVMValueRef instruction, Values *pending, Map *seen) {
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (LLVMIsAInstruction(operand) && map_add(seen, map_pointer_key(operand)))
      vec_push(pending, operand);
  }
}

/* All that an instruction is computed from within its function. The caller frees both. */
static Values local_sources(LLVMValueRef instruction, Map *seen) {
  Values sources = {0};
  add_local_operands(instruction, &sources, seen);
  for (size_t i = 0; i < sources.count; i++)
    add_local_operands(sources.items[i], &sources, seen);
  return sources;
}

static bool feeds_itself(LLVMValueRef phi) {
  Map seen = {0};
  Values sources = local_sources(phi, &seen);
  bool is_among = map_find(&seen, map_pointer_key(phi));
  vec_free(&sources);
  map_free(&seen);
  return is_among;
}

static bool counts_rounds(const Site *site) {
  Map seen = {0};
  Values sources = local_sources(site->terminator, &seen);
  bool counts = false;
  vec_each (source, &sources)
    counts = counts || (LLVMIsAPHINode(*source) && feeds_itself(*source));
  vec_free(&sources);
  map_free(&seen);
  return counts;
}

Slice slice_site(const Coverage *coverage, const Settings *settings, const Site *site) {
  Slicer slicer = {.coverage = coverage, .settings = settings, .slice.is_settled = true};
  Origins origins = {0};
  add_value(&slicer, LLVMGetOperand(site->terminator, 0));
  for (size_t i = 0; i < slicer.values.count && i < VALUE_LIMIT; i++) {
    LLVMValueRef value = slicer.values.items[i];
    bool is_computed =
        LLVMIsABinaryOperator(value) || LLVMIsACmpInst(value) || LLVMIsACastInst(value);
    origins.count = 0;
    slicer.slice.is_settled &=
        origins_find(settings_origins(settings), value, &origins) || is_computed;
    vec_each (origin, &origins)
      add_origin(&slicer, origin);
    if (LLVMIsAInstruction(value))
      add_operands(&slicer, value);
  }
  slicer.slice.counts_rounds = counts_rounds(site);
  slicer.slice.is_settled &= slicer.values.count <= VALUE_LIMIT && !slicer.slice.counts_rounds;
  vec_free(&origins);
  vec_free(&slicer.values);
  map_free(&slicer.seen);
  return slicer.slice;
}
