/* Instruments the tracer, the checker and the checking tracer: visits each function's instructions,
 * definitions before their uses. */
#include "abi/models.h"
#include "instrument/checking.h"
#include "instrument/instrument.h"

#include <llvm-c/DebugInfo.h>

typedef Vec(LLVMBasicBlockRef) Blocks;

/* The reachable blocks, each after one of its predecessors, and so after all that dominate it. */
static Blocks order_blocks(LLVMValueRef function) {
  Blocks order = {0};
  Map seen = {0};
  vec_push(&order, LLVMGetEntryBasicBlock(function));
  for (size_t i = 0; i < order.count; i++) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(order.items[i]);
    for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++)
      if (map_add(&seen, map_pointer_key(LLVMGetSuccessor(terminator, s))))
        vec_push(&order, LLVMGetSuccessor(terminator, s));
  }
  map_free(&seen);
  return order;
}

static void open_phi(Tracing *tracing, LLVMValueRef phi) {
  Editor *editor = &tracing->editor;
  Shadow shadow = {0};
  if (tracing_is_vector(LLVMTypeOf(phi))) {
    tracing_open_vector_phi(tracing, phi);
    return;
  }
  editor_before(editor, phi);
  for (unsigned part = 0; part < PART_LIMIT; part++)
    if (tracing_part_type(tracing, LLVMTypeOf(phi), part))
      shadow.parts[part] = LLVMBuildPhi(editor->builder, editor->i32, "");
  tracing_set(tracing, phi, shadow);
}

static void close_phi(Tracing *tracing, LLVMValueRef phi) {
  if (tracing_is_vector(LLVMTypeOf(phi))) {
    tracing_close_vector_phi(tracing, phi);
    return;
  }
  Shadow shadow = tracing_shadow(tracing, phi);
  for (unsigned part = 0; part < PART_LIMIT; part++) {
    for (unsigned i = 0; shadow.parts[part] && i < LLVMCountIncoming(phi); i++) {
      LLVMValueRef incoming = tracing_or_none(
          tracing, tracing_shadow(tracing, LLVMGetIncomingValue(phi, i)).parts[part]);
      LLVMAddIncoming(shadow.parts[part], &incoming,
                      &(LLVMBasicBlockRef){LLVMGetIncomingBlock(phi, i)}, 1);
    }
  }
}

static void visit(Tracing *tracing, LLVMValueRef instruction) {
  if (LLVMIsAPHINode(instruction)) {
    open_phi(tracing, instruction);
  } else if (value_is_call(instruction)) {
    tracing_visit_call(tracing, instruction);
  } else if (LLVMIsAReturnInst(instruction)) {
    tracing_visit_return(tracing, instruction);
  } else if (LLVMIsATerminatorInst(instruction)) {
    uint32_t site = sites_find(tracing->editor.sites, instruction);
    if (site != SITES_NONE)
      tracing_visit_site(tracing, site);
  } else {
    editor_before(&tracing->editor, LLVMGetNextInstruction(instruction));
    if (tracing_visit_vector(tracing, instruction))
      return;
    if (LLVMIsALoadInst(instruction))
      tracing_visit_load(tracing, instruction);
    else if (LLVMIsAStoreInst(instruction))
      tracing_visit_store(tracing, instruction);
    else if (LLVMIsAGetElementPtrInst(instruction))
      tracing_visit_index(tracing, instruction);
    else
      tracing_visit_value(tracing, instruction);
    if (LLVMIsAICmpInst(instruction))
      tracing_spot_texts(tracing, instruction);
  }
}

static Values list_instructions(LLVMValueRef function) {
  Blocks blocks = order_blocks(function);
  Values instructions = {0};
  vec_each (block, &blocks)
    each_instruction (instruction, *block)
      vec_push(&instructions, instruction);
  vec_free(&blocks);
  return instructions;
}

static void trace_function(Tracing *tracing, const SiteFunction *function,
                           const Values *instructions) {
  map_clear(&tracing->numbers);
  tracing->shadows.count = 0;
  tracing_guard_labels(tracing, function);
  tracing_visit_entry(tracing, function->value);
  vec_each (instruction, instructions)
    visit(tracing, *instruction);
  vec_each (instruction, instructions)
    if (LLVMIsAPHINode(*instruction))
      close_phi(tracing, *instruction);
}

static bool instrument(LLVMModuleRef module, const Sites *sites, bool traces, bool checks,
                       Error *error) {
  Tracing tracing = {0};
  Editor *editor = &tracing.editor;
  if (!checks) /* crashes are reported from the probe */
    LLVMStripModuleDebugInfo(module);
  if (!editor_open(editor, module, sites, error))
    return false;
  editor_mark_messages(editor);
#define REDIRECT(name) editor_redirect(editor, #name);
  if (traces) {
    MODELLED_FUNCTIONS(REDIRECT)
  }
  for (uint32_t i = 0; i < sites->functions.count; i++) {
    const SiteFunction *function = &sites->functions.items[i];
    if (editor_is_naked(function->value))
      continue;
    Values instructions = list_instructions(function->value);
    if (traces)
      trace_function(&tracing, function, &instructions);
    if (checks)
      checking_visit_function(&(Checking){&tracing, traces, .function = i}, &instructions);
    vec_free(&instructions);
  }
  if (checks) {
    LLVMStripModuleDebugInfo(module);
    checking_list_globals(editor);
  }
  map_free(&tracing.numbers);
  vec_free(&tracing.shadows);
  editor_close(editor);
  return true;
}

bool instrument_trace(LLVMModuleRef module, const Sites *sites, Error *error) {
  return instrument(module, sites, true, false, error);
}

bool instrument_checks(LLVMModuleRef module, const Sites *sites, Error *error) {
  return instrument(module, sites, false, true, error);
}

bool instrument_trace_and_checks(LLVMModuleRef module, const Sites *sites, Error *error) {
  return instrument(module, sites, true, true, error);
}
