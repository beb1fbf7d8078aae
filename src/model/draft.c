/* Writes the grammar function by function, and keeps what they share. */
#include "model/draft.h"

enum { ENDING_HALT, ENDING_NONZERO, ENDING_FIRST_CONSTANT };

/* The states that all steps together may have, and the bounds on one step's share. A small program
 * keeps all its facts; a large library keeps the fewest. */
enum { STATE_BUDGET = 1 << 17, FEWEST_STATES = 4, MOST_STATES = 256 };

void draft_nest(Draft *draft, Symbol head, Symbol left, uint32_t call, Symbol right) {
  vec_push(&draft->rules, (Rule){head, left, right, MODEL_NONE, call, 0});
}

void draft_include(Draft *draft, Symbol head, Symbol left) {
  draft_nest(draft, head, left, MODEL_NONE, SYMBOL_EMPTY);
}

Symbol draft_union(Draft *draft, SetId symbols) {
  if (sets_size(&draft->sets, symbols) == 1)
    return sets_member(&draft->sets, symbols, 0);
  Symbol *known = map_at(&draft->union_of_symbols, symbols);
  if (!*known) {
    *known = draft_symbol(draft);
    for (uint32_t i = 0; i < sets_size(&draft->sets, symbols); i++)
      draft_include(draft, *known, sets_member(&draft->sets, symbols, i));
  }
  return *known;
}

Endings draft_halt(Draft *draft) {
  return sets_single(&draft->sets, ENDING_HALT);
}

Endings draft_endings(Draft *draft, const Results *results) {
  Sets *sets = &draft->sets;
  Endings endings = results->any_nonzero ? sets_single(sets, ENDING_NONZERO) : SET_EMPTY;
  vec_each (constant, &results->constants) {
    uint32_t *number = map_at(&draft->number_of_constant, *constant);
    if (!*number) {
      *number = ENDING_FIRST_CONSTANT + (uint32_t)draft->constants.count;
      vec_push(&draft->constants, *constant);
    }
    endings = sets_union(sets, endings, sets_single(sets, *number));
  }
  return endings;
}

bool draft_results(const Draft *draft, Endings endings, Results *results) {
  bool halts = false;
  results->constants.count = 0;
  results->any_nonzero = false;
  for (uint32_t i = 0; i < sets_size(&draft->sets, endings); i++) {
    uint32_t ending = sets_member(&draft->sets, endings, i);
    halts |= ending == ENDING_HALT;
    results->any_nonzero |= ending == ENDING_NONZERO;
    if (ending >= ENDING_FIRST_CONSTANT)
      vec_push(&results->constants, draft->constants.items[ending - ENDING_FIRST_CONSTANT]);
  }
  return halts;
}

static uint32_t choose_state_limit(const Model *model) {
  size_t steps = 1;
  vec_each (function, &model->callees_first)
    steps += model->functions[*function].order.count;
  return (uint32_t)MAX(FEWEST_STATES, MIN(MOST_STATES, STATE_BUDGET / steps));
}

static void draft_free(Draft *draft) {
  for (size_t i = 0; i < draft->model->sites->functions.count; i++)
    vec_free(&draft->summaries[i].crossings);
  free(draft->summaries);
  prover_free(draft->prover);
  sets_free(&draft->sets);
  map_free(&draft->union_of_symbols);
  vec_free(&draft->constants);
  map_free(&draft->number_of_constant);
}

Grammar grammar_draft(const Model *model, PathOptions options, uint32_t *symbol_count) {
  Draft draft = {.model = model,
                 .options = options,
                 .prover = options.keep_infeasible ? NULL : prover_new(),
                 .state_limit = choose_state_limit(model),
                 .summaries = memory_new(model->sites->functions.count, sizeof(Summary)),
                 .symbol_count = SYMBOL_EMPTY + 1};
  if (draft.prover)
    prover_limit(draft.prover, 0); /* on a large library, Z3 took two thirds of all the time */
  vec_each (function, &model->callees_first) {
    if (options.kind != PATHS_INTRA || *function == model->entry)
      stretches_add(&draft, *function);
  }
  const Summary *entry = &draft.summaries[model->entry];
  Symbol complete = draft_symbol(&draft);
  vec_each (crossing, &entry->crossings)
    draft_include(&draft, complete, crossing->symbol);
  if (entry->silent)
    draft_include(&draft, complete, SYMBOL_EMPTY);
  Grammar grammar = {options.depth, draft.rules, .complete = complete, .begun = entry->begun};
  *symbol_count = draft.symbol_count;
  draft_free(&draft);
  return grammar;
}
