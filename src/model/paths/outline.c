/* Writes the grammar function by function, and keeps what they share. */
#include "model/paths/outline.h"

enum { ENDING_HALT, ENDING_NONZERO, ENDING_FIRST_CONSTANT };

/* The states that all steps together may have, and the bounds on one step's share. A small program
 * keeps all its facts; a large library keeps the fewest. */
enum { STATE_BUDGET = 1 << 17, FEWEST_STATES = 4, MOST_STATES = 256 };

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

static void outline_free(Outline *outline) {
  for (size_t i = 0; i < outline->model->sites->functions.count; i++)
    vec_free(&outline->summaries[i].crossings);
  free(outline->summaries);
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
                     .summaries = memory_new(model->sites->functions.count, sizeof(Summary)),
                     .symbol_count = SYMBOL_EMPTY + 1};
  if (outline.prover)
    prover_limit(outline.prover, 0); /* on a large library, Z3 took two thirds of all the time */
  if (options.kind == PATHS_INTRA)
    stretches_add(&outline, entry);
  else
    vec_each (function, &model->callees_first)
      stretches_add(&outline, *function);
  const Summary *whole = &outline.summaries[entry];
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
