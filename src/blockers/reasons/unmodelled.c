/* The input was seen to go into a function out of byway's sight, and the test draws on that
 * function's result, or on memory that it was handed. */
#include "blockers/reasons/shared.h"

#include "instrument/editor.h"

/* Further back than this, nearly all of a large program has a part in any value. */
enum { VALUE_LIMIT = 48 };

typedef struct {
  const Dossier *dossier;
  Values values;
  const char *found;
} Slice;

static bool check_external(Slice *slice, LLVMValueRef call) {
  LLVMValueRef callee = value_is_call(call) ? editor_callee(call) : NULL;
  if (!callee || !LLVMIsDeclaration(callee))
    return false;
  if (!slice->found && strings_contain(&slice->dossier->attack->unmodelled, value_name(callee)))
    slice->found = value_name(callee);
  return true;
}

/* External functions may have filled the memory at `address`. */
static void check_fillers(Slice *slice, LLVMValueRef address) {
  address = address_base(address);
  if (!LLVMIsAAllocaInst(address) && !LLVMIsAGlobalVariable(address) && !value_is_call(address))
    return;
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAGetElementPtrInst(user))
      check_external(slice, user);
    else /* an array decays by way of the address of its first element */
      for (LLVMUseRef inner = LLVMGetFirstUse(user); inner; inner = LLVMGetNextUse(inner))
        check_external(slice, LLVMGetUser(inner));
  }
  check_external(slice, address);
}

static void add_value(Slice *slice, LLVMValueRef value) {
  if ((LLVMIsAInstruction(value) || LLVMIsAArgument(value)) && slice->values.count < VALUE_LIMIT)
    value_add_once(&slice->values, value);
}

static void add_operands(Slice *slice, LLVMValueRef instruction) {
  bool is_external = check_external(slice, instruction);
  if (!is_external && (value_is_call(instruction) || LLVMIsAPHINode(instruction)))
    return;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMPointerTypeKind;
    if (is_pointer && (is_external || LLVMIsALoadInst(instruction)))
      check_fillers(slice, operand);
    else
      add_value(slice, operand);
  }
}

const char *unmodelled_function(const Dossier *dossier) {
  const Openings *openings = &dossier->diagnosis->openings;
  Slice slice = {.dossier = dossier};
  Handovers handovers = {0};
  if (dossier->attack->unmodelled.count)
    add_value(&slice,
              LLVMGetOperand(coverage_site_of(dossier->coverage, dossier->side)->terminator, 0));
  for (size_t i = 0; i < slice.values.count; i++) {
    handovers.count = 0;
    dataflow_handovers(openings->flow, slice.values.items[i], &handovers);
    vec_each (handover, &handovers)
      if (openings_of_handover(openings, handover).order == ORDER_RAN)
        add_value(&slice, handover->value);
    if (LLVMIsAInstruction(slice.values.items[i]))
      add_operands(&slice, slice.values.items[i]);
  }
  vec_free(&handovers);
  vec_free(&slice.values);
  return slice.found;
}

static bool holds(const Dossier *dossier) {
  return unmodelled_function(dossier);
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  judgement->external = unmodelled_function(dossier);
  text_add(&judgement->explanation,
           "It tests what %s() makes of the input, and byway has no model of that.",
           judgement->external);
  text_add(&judgement->remedy, "Build its library with byway-cc, or add a sample that passes.");
}

const Reason reason_unmodelled = {"unmodelled", "function with no model", .holds = holds,
                                  .explain = explain};
