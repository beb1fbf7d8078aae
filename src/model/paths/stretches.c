/* Writes the rules for the stretches of path within one function.
 *
 * After each outcome, and after each call that had one, a stretch is in a state: a step and what it
 * knows there. From a state, a walk along everything that leaves no mark on a path finds what can
 * come next. Ways that meet are merged, keeping the facts that they share, so that one sequence of
 * outcomes leads to one state. That is what makes each path count once. */
#include "model/paths/outline.h"

/* How many sets of facts a walk keeps apart at one step. They only come from branches that do not
 * depend on the input, such as tests for a failed allocation. */
enum { WAY_LIMIT = 4 };

typedef struct {
  Facts facts;
  bool may_have_halted; /* inside the call that it has just come out of */
  Symbol symbol;
} State;

typedef Vec(State) States;

typedef struct {
  States states;
  States entrances;      /* of a STEP_CALL: the stretches that go on into a callee */
  Facts ways[WAY_LIMIT]; /* that the current walk has got here by */
  uint32_t way_count;
} Place;

typedef struct {
  Outline *outline;
  const Model *model;
  const Indices *order;
  Summary *summary;
  Knowledge *knowledge;
  Place *places;    /* by rank */
  size_t unvisited; /* places that the current walk has ways to */
  Results results;
} Writer;

static State *find_state(const States *states, Facts facts, bool may_have_halted) {
  vec_each (state, states) {
    if (state->facts == facts && state->may_have_halted == may_have_halted)
      return state;
  }
  return NULL;
}

static Symbol state_symbol(Writer *writer, States *states, Facts facts, bool may_have_halted) {
  if (states->count >= writer->outline->state_limit && !find_state(states, facts, may_have_halted))
    facts = knowledge_essential(writer->knowledge, facts);
  const State *known = find_state(states, facts, may_have_halted);
  if (known)
    return known->symbol;
  vec_push(states, (State){facts, may_have_halted, outline_symbol(writer->outline)});
  return vec_last(states).symbol;
}

static Symbol crossing_symbol(Writer *writer, Endings endings) {
  vec_each (crossing, &writer->summary->crossings) {
    if (crossing->endings == endings)
      return crossing->symbol;
  }
  vec_push(&writer->summary->crossings, (Crossing){endings, outline_symbol(writer->outline)});
  return vec_last(&writer->summary->crossings).symbol;
}

static Place *place_of(const Writer *writer, uint32_t step) {
  return &writer->places[model_step(writer->model, step)->rank];
}

static void add_way(Writer *writer, Place *place, Facts facts) {
  writer->unvisited += place->way_count == 0;
  for (uint32_t i = 0; i < place->way_count; i++)
    if (place->ways[i] == facts)
      return;
  if (place->way_count < WAY_LIMIT)
    place->ways[place->way_count++] = facts;
  else
    place->ways[0] = knowledge_common(writer->knowledge, place->ways[0], facts);
}

static void walk_edges(Writer *writer, const Step *step) {
  const Place *place = &writer->places[step->rank];
  each_edge (edge, writer->model, step) {
    for (uint32_t i = 0; i < place->way_count; i++) {
      Facts facts = place->ways[i];
      if (knowledge_follow(writer->knowledge, &facts, step, edge))
        add_way(writer, place_of(writer, edge->to), facts);
    }
  }
}

/* `entered` is the call that the stretch has just come out of, or MODEL_NONE. */
static void add_outcomes(Writer *writer, const Step *step, Symbol from, uint32_t entered) {
  const Place *place = &writer->places[step->rank];
  each_edge (edge, writer->model, step) {
    Facts common = SET_EMPTY;
    bool is_feasible = false;
    for (uint32_t i = 0; i < place->way_count; i++) {
      Facts facts = place->ways[i];
      if (!knowledge_follow(writer->knowledge, &facts, step, edge))
        continue;
      common = is_feasible ? knowledge_common(writer->knowledge, common, facts) : facts;
      is_feasible = true;
    }
    if (!is_feasible)
      continue;
    Symbol to = state_symbol(writer, &place_of(writer, edge->to)->states, common, false);
    double bits = -model_log2_probability(writer->model, edge->outcome, entered);
    vec_push(&writer->outline->rules,
             (Rule){to, from, SYMBOL_EMPTY, edge->outcome, MODEL_NONE, bits});
  }
}

static const Summary *summary_of(const Writer *writer, const Step *step, const Callee *callee) {
  const Outline *outline = writer->outline;
  if (outline->options.kind == PATHS_INTRA || callee->is_recursive)
    return NULL;
  return &outline->summaries
              .items[map_get(&outline->summary_of_call, step->index) ?: callee->function];
}

static bool has_results(const Results *results) {
  return results->any_nonzero || results->constants.count;
}

/* Notes that the stretch may enter the call, and walks past it. The result is whether the program
 * may halt in there with no outcome. */
static bool walk_call(Writer *writer, const Step *step, Symbol from) {
  Outline *outline = writer->outline;
  const Call *call = &writer->model->calls.items[step->index];
  bool steps_over = outline->options.kind != PATHS_INTER || call->may_be_external, enters = false;
  Endings silent = SET_EMPTY;
  vec_each (callee, &call->callees) {
    const Summary *summary = summary_of(writer, step, callee);
    steps_over |= !summary;
    enters |= summary && summary->crossings.count;
    silent = sets_union(&outline->sets, silent, summary ? summary->silent : SET_EMPTY);
  }
  bool halts = outline_results(outline, silent, &writer->results);

  Place *place = &writer->places[step->rank];
  Facts common = place->ways[0];
  for (uint32_t i = 0; i < place->way_count; i++) {
    common = knowledge_common(writer->knowledge, common, place->ways[i]);
    if (!steps_over && has_results(&writer->results))
      add_way(writer, place_of(writer, call->step + 1),
              knowledge_after_call(writer->knowledge, place->ways[i], step, &writer->results));
  }
  if (steps_over)
    walk_edges(writer, step);
  if (enters)
    outline_include(outline, state_symbol(writer, &place->entrances, common, false), from);
  return halts;
}

static Endings walk_return(Writer *writer, const Step *step) {
  const Place *place = &writer->places[step->rank];
  Endings endings = SET_EMPTY;
  for (uint32_t i = 0; i < place->way_count; i++) {
    knowledge_results(writer->knowledge, place->ways[i], step, &writer->results);
    endings = sets_union(&writer->outline->sets, endings,
                         outline_endings(writer->outline, &writer->results));
  }
  return endings;
}

/* The call that a step comes straight after, or MODEL_NONE. */
static uint32_t call_before(const Step *step) {
  return step->rank > 0 && step[-1].kind == STEP_CALL ? step[-1].index : MODEL_NONE;
}

static Endings walk_from(Writer *writer, const Step *start, State state) {
  Outline *outline = writer->outline;
  Endings endings = SET_EMPTY;
  bool halts = state.may_have_halted;
  add_way(writer, &writer->places[start->rank], state.facts);
  for (uint32_t rank = start->rank; writer->unvisited; rank++) {
    if (!writer->places[rank].way_count)
      continue;
    const Step *step = model_step(writer->model, writer->order->items[rank]);
    if (step->kind == STEP_RETURN)
      endings = sets_union(&outline->sets, endings, walk_return(writer, step));
    else if (step_halts(writer->model, step))
      halts = true;
    else if (step->kind == STEP_CALL)
      halts |= walk_call(writer, step, state.symbol);
    else if (step_is_dependent(writer->model, step))
      add_outcomes(writer, step, state.symbol, step == start ? call_before(step) : MODEL_NONE);
    else
      walk_edges(writer, step);
    writer->places[rank].way_count = 0;
    writer->unvisited--;
  }
  return halts ? sets_union(&outline->sets, endings, outline_halt(outline)) : endings;
}

static Symbol symbol_after_call(Writer *writer, const Step *step, Facts facts, Endings endings) {
  bool halts = outline_results(writer->outline, endings, &writer->results);
  if (!has_results(&writer->results))
    return crossing_symbol(writer, endings);
  facts = knowledge_after_call(writer->knowledge, facts, step, &writer->results);
  return state_symbol(writer, &writer->places[step[1].rank].states, facts, halts);
}

/* The crossings through a call's callees that lead to one symbol. */
typedef struct {
  Symbol head;
  SetId crossings;
} Bundle;

typedef Vec(Bundle) Bundles;

static void add_to_bundle(Sets *sets, Bundles *bundles, Symbol head, Symbol crossing) {
  size_t i = 0;
  while (i < bundles->count && bundles->items[i].head != head)
    i++;
  if (i == bundles->count)
    vec_push(bundles, (Bundle){head, SET_EMPTY});
  bundles->items[i].crossings =
      sets_union(sets, bundles->items[i].crossings, sets_single(sets, crossing));
}

static void go_through_call(Writer *writer, const Step *step, State entrance) {
  Outline *outline = writer->outline;
  Bundles bundles = {0};
  vec_each (callee, &writer->model->calls.items[step->index].callees) {
    const Summary *summary = summary_of(writer, step, callee);
    if (!summary)
      continue;
    add_to_bundle(&outline->sets, &bundles, writer->summary->begun, summary->begun);
    vec_each (crossing, &summary->crossings)
      add_to_bundle(&outline->sets, &bundles,
                    symbol_after_call(writer, step, entrance.facts, crossing->endings),
                    crossing->symbol);
  }
  vec_each (bundle, &bundles)
    outline_nest(outline, bundle->head, entrance.symbol, step->index,
                 outline_union(outline, bundle->crossings));
  vec_free(&bundles);
}

static void write_step(Writer *writer, const Step *step) {
  Place *place = &writer->places[step->rank];
  vec_each (state, &place->states) {
    if (call_before(step) == MODEL_NONE)
      outline_include(writer->outline, writer->summary->begun, state->symbol);
    Endings endings = walk_from(writer, step, *state);
    if (endings)
      outline_include(writer->outline, crossing_symbol(writer, endings), state->symbol);
  }
  vec_each (entrance, &place->entrances)
    go_through_call(writer, step, *entrance);
  vec_free(&place->states);
  vec_free(&place->entrances);
}

void stretches_add(Outline *outline, uint32_t function, LLVMValueRef call, Summary *summary) {
  const Model *model = outline->model;
  const Function *own = &model->functions[function];
  Writer writer = {.outline = outline,
                   .model = model,
                   .order = &own->order,
                   .summary = summary,
                   .knowledge = knowledge_new(model, function, outline->prover),
                   .places = memory_new(own->order.count, sizeof(Place))};
  writer.summary->begun = outline_symbol(outline);
  const Step *entry = model_step(model, own->entry);
  Facts facts = call ? knowledge_on_entry(writer.knowledge, entry, call) : SET_EMPTY;
  summary->silent = walk_from(&writer, entry, (State){.facts = facts, .symbol = SYMBOL_EMPTY});
  vec_each (number, &own->order)
    write_step(&writer, model_step(model, *number));
  knowledge_free(writer.knowledge);
  free(writer.places);
  vec_free(&writer.results.constants);
}
