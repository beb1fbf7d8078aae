/* Writes the grammar function by function, and keeps what they share. */
#include "model/paths/outline.h"

#include "base/hash.h"

enum { ENDING_HALT, ENDING_NONZERO, ENDING_FIRST_CONSTANT };

/* The states that all steps together may have, and the bounds on one step's share. A small program
 * keeps all its facts; a large library keeps the fewest. */
enum { STATE_BUDGET = 1 << 17, FEWEST_STATES = 4, MOST_STATES = 256 };

/* A function up to this many steps is written anew for each choice of constant arguments. */
enum { SPECIALISED_STEP_LIMIT = 48 };

void outline_nest(Outline *outline, Symbol head, Symbol left, uint32_t call, Symbol right) {
  vec_push(&outline->rules, (Rule){head, left, right, MODEL_NONE, call, 0});
}

void outline_include(Outline *outline, Symbol head, Symbol left) {
  outline_nest(outline, head, left, MODEL_NONE, SYMBOL_EMPTY);
}

Symbol outline_union(Outline *outline, SetId symbols) {
  if (sets_size(&outline->sets, symbols) == 1)
    return sets_member(&outline->sets, symbols, 0);
  Symbol *known = map_at(&outline->union_of_symbols, symbols);
  if (!*known) {
    *known = outline_symbol(outline);
    for (uint32_t i = 0; i < sets_size(&outline->sets, symbols); i++)
      outline_include(outline, *known, sets_member(&outline->sets, symbols, i));
  }
  return *known;
}

Endings outline_halt(Outline *outline) {
  return sets_single(&outline->sets, ENDING_HALT);
}

Endings outline_endings(Outline *outline, const Results *results) {
  Sets *sets = &outline->sets;
  Endings endings = results->any_nonzero ? sets_single(sets, ENDING_NONZERO) : SET_EMPTY;
  vec_each (constant, &results->constants) {
    uint32_t *number = map_at(&outline->number_of_constant, *constant);
    if (!*number) {
      *number = ENDING_FIRST_CONSTANT + (uint32_t)outline->constants.count;
      vec_push(&outline->constants, *constant);
    }
    endings = sets_union(sets, endings, sets_single(sets, *number));
  }
  return endings;
}

bool outline_results(const Outline *outline, Endings endings, Results *results) {
  bool halts = false;
  results->constants.count = 0;
  results->any_nonzero = false;
  for (uint32_t i = 0; i < sets_size(&outline->sets, endings); i++) {
    uint32_t ending = sets_member(&outline->sets, endings, i);
    halts |= ending == ENDING_HALT;
    results->any_nonzero |= ending == ENDING_NONZERO;
    if (ending >= ENDING_FIRST_CONSTANT)
      vec_push(&results->constants, outline->constants.items[ending - ENDING_FIRST_CONSTANT]);
  }
  return halts;
}

static uint32_t choose_state_limit(const Model *model) {
  size_t steps = 1;
  vec_each (function, &model->callees_first)
    steps += model->functions[*function].order.count;
  return (uint32_t)MAX(FEWEST_STATES, MIN(MOST_STATES, STATE_BUDGET / steps));
}

static bool is_tested(LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAICmpInst(user) || LLVMIsASwitchInst(user) || LLVMIsABranchInst(user) ||
        ((LLVMIsACastInst(user) || value_opcode(user) == LLVMAnd) && is_tested(user)))
      return true;
  }
  return false;
}

/* A hash of the constants that a call passes; 0 unless its one, small callee tests any of them. */
static uint64_t key_of_arguments(const Model *model, const Call *call) {
  if (call->is_indirect || call->may_be_external || !call->is_well_typed ||
      call->callees.items[0].is_recursive)
    return 0;
  uint32_t callee = call->callees.items[0].function;
  LLVMValueRef function = model->sites->functions.items[callee].value;
  uint64_t key = callee;
  bool matters = false;
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    LLVMValueRef argument = LLVMGetOperand(call->site.instruction, i);
    bool is_constant = LLVMIsAConstant(argument) && !LLVMIsAGlobalValue(argument);
    key = hash_mix(key, is_constant ? map_pointer_key(argument) : 0);
    matters |= is_constant && is_tested(LLVMGetParam(function, i));
  }
  return matters && model->functions[callee].order.count <= SPECIALISED_STEP_LIMIT ? key : 0;
}

/* Writes the summaries that a function's calls with constant arguments use. */
static void specialise_callees(Outline *outline, uint32_t function) {
  const Model *model = outline->model;
  vec_each (number, &model->functions[function].order) {
    const Step *step = model_step(model, *number);
    const Call *call = step->kind == STEP_CALL ? &model->calls.items[step->index] : NULL;
    uint64_t key = call ? key_of_arguments(model, call) : 0;
    if (!key)
      continue;
    if (map_add(&outline->summary_of_arguments, key)) {
      *map_at(&outline->summary_of_arguments, key) = (uint32_t)outline->summaries.count;
      vec_push(&outline->summaries, (Summary){0});
      stretches_add(outline, call->callees.items[0].function, call->site.instruction,
                    &vec_last(&outline->summaries));
    }
    *map_at(&outline->summary_of_call, step->index) = map_get(&outline->summary_of_arguments, key);
  }
}

static void add_function(Outline *outline, uint32_t function) {
  if (outline->prover && outline->options.kind != PATHS_INTRA)
    specialise_callees(outline, function);
  stretches_add(outline, function, NULL, &outline->summaries.items[function]);
}

static void outline_free(Outline *outline) {
  vec_each (summary, &outline->summaries)
    vec_free(&summary->crossings);
  vec_free(&outline->summaries);
  map_free(&outline->summary_of_arguments);
  map_free(&outline->summary_of_call);
  prover_free(outline->prover);
  sets_free(&outline->sets);
  map_free(&outline->union_of_symbols);
  vec_free(&outline->constants);
  map_free(&outline->number_of_constant);
}

Grammar grammar_outline(const Model *model, uint32_t entry, PathOptions options,
                        uint32_t *symbol_count) {
  Outline outline = {.model = model,
                     .options = options,
                     .prover = options.keep_infeasible ? NULL : prover_new(),
                     .state_limit = choose_state_limit(model),
                     .symbol_count = SYMBOL_EMPTY + 1};
  vec_resize(&outline.summaries, model->sites->functions.count);
  if (outline.prover)
    prover_limit(outline.prover, 0); /* on a large library, Z3 took two thirds of all the time */
  if (options.kind == PATHS_INTRA)
    add_function(&outline, entry);
  else
    vec_each (function, &model->callees_first)
      add_function(&outline, *function);
  const Summary *whole = &outline.summaries.items[entry];
  Symbol complete = outline_symbol(&outline);
  vec_each (crossing, &whole->crossings)
    outline_include(&outline, complete, crossing->symbol);
  if (whole->silent)
    outline_include(&outline, complete, SYMBOL_EMPTY);
  Grammar grammar = {options.depth, outline.rules, .complete = complete, .begun = whole->begun};
  *symbol_count = outline.symbol_count;
  outline_free(&outline);
  return grammar;
}
