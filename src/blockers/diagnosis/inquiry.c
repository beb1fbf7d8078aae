#include "blockers/diagnosis/inquiry.h"

#include "base/hash.h"

/* An inquiry that grows beyond this answers yes. */
enum { QUESTION_LIMIT = 6000 };

typedef struct {
  Demand demand;
  LLVMValueRef call; /* whose result is being followed, so that parameters lead back to it alone */
  Handover last;     /* the step that led here */
  Handover latest;   /* of all steps so far, the one that was opened last */
  bool is_direct;    /* no step was through memory */
} Question;

struct Inquiry {
  Openings *openings;
  const char *harness_file;
  View view;

  /* Of the inquiry at hand. */
  Control control;
  bool was_observed;
  bool seeks; /* for inquiry_seek */
  Answer answer;
  Vec(Question) questions; /* any yes answers the first */
  Map asked;
  Handovers handovers;
  Ways ways;
};

static uint32_t order_of(const Inquiry *inquiry, const Handover *handover) {
  return openings_of_handover(inquiry->openings, handover).order;
}

static void ask(Inquiry *inquiry, Question question, Demand demand) {
  question.demand = demand_peel(demand);
  uint64_t key = hash_mix(map_pointer_key(question.demand.value), want_hash(question.demand.want));
  if (LLVMIsConstant(question.demand.value) ||
      map_add(&inquiry->asked, hash_mix(key, map_pointer_key(question.call))))
    vec_push(&inquiry->questions, question);
}

/* Whether the tests just before a step rule the value out, as in `if (p) return p;`. */
static bool is_guarded(Inquiry *inquiry, const Handover *handover, Want want) {
  enum { LOOK_BACK = 6 };
  const Dataflow *flow = inquiry->openings->flow;
  Demand wanted = demand_peel((Demand){handover->value, want});
  if (!handover->giver || LLVMIsConstant(wanted.value))
    return false;
  Way way = {LLVMGetInstructionParent(handover->giver), handover->outcome};
  for (unsigned i = 0; i < LOOK_BACK; i++, way = inquiry->ways.items[0]) {
    if (way.outcome != SITES_NONE) {
      const Site *site = dataflow_site_of(flow, way.outcome);
      Demand known = demand_of_outcome(site, way.outcome - site->first_outcome);
      if (known.value == wanted.value && wants_conflict((Want[]){known.want, wanted.want}, 2))
        return true;
    }
    dataflow_ways_in(flow, way.from, &inquiry->ways);
    if (inquiry->ways.count != 1)
      break;
  }
  return false;
}

/* Each ask_of_ function puts other questions in the place of one, and returns false if it cannot.
 */

/* As for the first round of `for (i = 0; i < count; i++)`. */
static bool ask_of_comparison(Inquiry *inquiry, Question question) {
  for (unsigned fixed = 0; fixed < 2; fixed++) {
    uint64_t number = 0;
    if (view_only_number(&inquiry->view, LLVMGetOperand(question.demand.value, fixed), &number)) {
      ask(inquiry, question, demand_of_operand(question.demand, !fixed, number));
      return true;
    }
  }
  return false;
}

static bool ask_of_bits(Inquiry *inquiry, Question question) {
  LLVMValueRef value = question.demand.value, left = LLVMGetOperand(value, 0);
  Want want = question.demand.want;
  uint64_t bits = want_needed_bits(want), constant;
  bool has_constant = want_read_constant(LLVMGetOperand(value, 1), &constant);
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  /* `options -= FLAG` is an old way to clear a flag that is set. */
  bool clears_flag = opcode == LLVMSub && has_constant && constant > 1 &&
                     __builtin_popcountll(constant) == 1 && want.mask != UINT64_MAX;
  bool joins = opcode == LLVMOr || opcode == LLVMXor;
  if (has_constant && (joins || clears_flag) && !(constant & want.mask))
    ask(inquiry, question, (Demand){left, want});
  else if (opcode == LLVMOr && has_constant && !want.span && (constant & want.mask & ~want.low))
    return true; /* it sets a bit that must be clear */
  else if (bits && (joins || clears_flag || opcode == LLVMAnd))
    for (unsigned i = 0; i <= joins; i++)
      ask(inquiry, question, (Demand){LLVMGetOperand(value, i), want_some_bit(bits, want.width)});
  else if (bits && opcode == LLVMLShr && has_constant && constant < 64)
    ask(inquiry, question, (Demand){left, want_some_bit(bits << constant, 64)});
  else
    return false;
  return true;
}

/* Where ways join, the code is put down to whichever of them was opened first. That need not be the
 * one that brings the value, so a step on that way says more, as in `if (o == 'x') hex = 1;`. */
static bool says_more(const Inquiry *inquiry, const Handover *step, const Handover *latest) {
  Opening new = openings_of_handover(inquiry->openings, step);
  Opening old = openings_of_handover(inquiry->openings, latest);
  bool is_join = LLVMIsABranchInst(latest->giver) && latest->outcome == SITES_NONE;
  return new.order > ORDER_RAN &&
         (new.order >= old.order || (is_join && new.control == old.control));
}

static void note_step(const Inquiry *inquiry, Question *question, const Handover *step) {
  if (says_more(inquiry, step, &question->latest))
    question->latest = *step;
  question->last = *step;
}

static void ask_of_handover(Inquiry *inquiry, Question question, const Handover *handover) {
  LLVMValueRef value = question.demand.value;
  bool is_returning = LLVMIsAArgument(value) && question.call &&
                      LLVMGetCalledValue(question.call) == LLVMGetParamParent(value);
  if ((is_returning && handover->giver != question.call) ||
      !view_may_use(&inquiry->view, handover) ||
      is_guarded(inquiry, handover, question.demand.want))
    return;
  if (!LLVMIsAPHINode(value))
    question.call = value_is_call(value) ? value : NULL;
  note_step(inquiry, &question, handover);
  question.is_direct &= !LLVMIsALoadInst(value);
  ask(inquiry, question, (Demand){handover->value, question.demand.want});
}

/* Whether the cell may hold what no store put there. */
static bool may_hold_anything(Inquiry *inquiry, Question *question, const Cell *cell) {
  if (inquiry->seeks) {
    inquiry->answer.may_be_unset |= cell->holder && want_accepts(question->demand.want, 0);
    inquiry->answer.has_gaps |= !cell->stores.count || cell->escapes.count;
    return false;
  }
  if (want_accepts(question->demand.want, 0) && view_may_be_unset(&inquiry->view, cell))
    return true;
  Handover first = {.outcome = SITES_NONE};
  vec_each (escape, &cell->escapes) {
    Handover step = {question->demand.value, *escape, SITES_NONE};
    if (view_may_use(&inquiry->view, &step) &&
        (!first.giver || order_of(inquiry, &step) < order_of(inquiry, &first)))
      first = step;
  }
  if (first.giver)
    note_step(inquiry, question, &first);
  return first.giver;
}

/* Whether a store may be to one of the objects that a field is read from. */
static bool may_store_into(Inquiry *inquiry, Question *question, const Handover *store,
                           const Handovers *objects) {
  Handovers written = {0};
  const Handover *first = NULL;
  bool is_known = view_may_use(&inquiry->view, store) &&
                  view_objects(&inquiry->view, LLVMGetOperand(store->giver, 1), &written);
  vec_each (object, objects)
    vec_each (other, &written)
      if (object->value == other->value &&
          (!first || order_of(inquiry, object) < order_of(inquiry, first)))
        first = object;
  vec_free(&written);
  if (is_known && first)
    note_step(inquiry, question, first);
  return !is_known || first;
}

/* Structs that begin alike share a cell in case a tag is read through a cast. That one of them is
 * cleared is no lead for the other. */
static bool clears_other_struct(LLVMValueRef load, const Handover *store) {
  if (!LLVMIsALoadInst(load) || !LLVMIsAStoreInst(store->giver) || !LLVMIsNull(store->value))
    return false;
  LLVMValueRef read = LLVMGetOperand(load, 0), written = LLVMGetOperand(store->giver, 1);
  return address_is_field(read) && address_is_field(written) &&
         LLVMGetGEPSourceElementType(read) != LLVMGetGEPSourceElementType(written);
}

static bool ask_of_handovers(Inquiry *inquiry, Question *question) {
  const Dataflow *flow = inquiry->openings->flow;
  LLVMValueRef value = question->demand.value;
  Cell *cell = NULL;
  if (LLVMIsALoadInst(value) && !dataflow_store_before(value))
    cell = (inquiry->seeks ? cells_find_named : cells_find_escaping)(&flow->cells, value);
  inquiry->handovers.count = 0;
  if (cell) {
    vec_push(&inquiry->view.cells, cell);
    dataflow_add_stored(cell, value, &inquiry->handovers);
  }
  if (cell ? may_hold_anything(inquiry, question, cell)
           : !dataflow_handovers(flow, value, &inquiry->handovers))
    return false;
  Handovers objects = {0};
  bool knows_objects = cell && cell->holder && !cells_is_copied(&flow->cells, cell) &&
                       view_objects(&inquiry->view, LLVMGetOperand(value, 0), &objects);
  vec_each (handover, &inquiry->handovers) {
    Question next = *question;
    if (inquiry->seeks && clears_other_struct(value, handover))
      continue;
    if (!knows_objects || !handover->giver || may_store_into(inquiry, &next, handover, &objects))
      ask_of_handover(inquiry, next, handover);
  }
  vec_free(&objects);
  return true;
}

static void note_fixer(Inquiry *inquiry, const Question *question) {
  Answer *answer = &inquiry->answer;
  LLVMValueRef giver = question->last.giver;
  if (!giver || answer->is_from_harness)
    return;
  const char *file = coverage_place_of(inquiry->openings->coverage, giver).file;
  /* A null pointer or a zero that has been through memory is as likely some other object's. */
  bool is_telling = question->is_direct || !LLVMIsNull(question->demand.value);
  answer->is_from_harness =
      is_telling && value_is_call(giver) && file && !strcmp(file, inquiry->harness_file);
  answer->has_other_fixers |= answer->fixer && answer->fixer != giver;
  if (answer->is_from_harness || !answer->fixer)
    answer->fixer = giver;
}

/* Returns whether that is enough. A setter comes with the first; what has run is worth listing. */
static bool note_source(Inquiry *inquiry, const Question *question) {
  ValueSources *sources = &inquiry->answer.sources;
  LLVMValueRef giver = question->last.giver;
  if (!giver) {
    inquiry->answer.may_be_unset = true;
    return false;
  }
  for (unsigned i = 0; i < sources->count; i++)
    if (dataflow_function_of(sources->items[i]) == dataflow_function_of(giver))
      return false;
  sources->items[sources->count++] = giver;
  return sources->count == SOURCE_LIMIT || inquiry->view.scope != SCOPE_RAN;
}

/* Whether the answer to this very question is yes. */
static bool may_hold(Inquiry *inquiry, Question question) {
  const Openings *openings = inquiry->openings;
  LLVMValueRef value = question.demand.value;
  Want want = question.demand.want;
  uint64_t number;
  if (want_read_constant(value, &number)) {
    if (!want_accepts(want, number))
      note_fixer(inquiry, &question);
    inquiry->answer.setter = question.latest;
    return want_accepts(want, number) && (!inquiry->seeks || note_source(inquiry, &question));
  }
  if (LLVMIsUndef(value) || (address_is_computed(value) && !want.span && !want.low))
    return false; /* an element's address is not null */
  if (LLVMIsAICmpInst(value)         ? ask_of_comparison(inquiry, question)
      : LLVMIsABinaryOperator(value) ? ask_of_bits(inquiry, question)
                                     : ask_of_handovers(inquiry, &question))
    return false;
  Influence influence = outside_influence(
      openings->flow, question.demand, launch_varies_arguments(openings->coverage->options.launch));
  if (inquiry->seeks) {
    inquiry->answer.has_gaps |= influence.control == CONTROL_INPUT;
    return false;
  }
  /* Where no run has looked at it yet, what comes from outside may be right as it is. */
  bool is_untried =
      influence.control != CONTROL_ALLOCATION && (!inquiry->was_observed || question.latest.giver);
  if (influence.control > inquiry->control && !is_untried)
    return false;
  inquiry->answer.influence = influence;
  inquiry->answer.setter = question.latest;
  return true;
}

Answer inquiry_ask(Inquiry *inquiry, uint32_t outcome, Control control, Scope scope) {
  const Site *site = dataflow_site_of(inquiry->openings->flow, outcome);
  Answer *answer = &inquiry->answer;
  *answer = (Answer){.setter.outcome = SITES_NONE};
  inquiry->view.shut.count = inquiry->questions.count = inquiry->view.cells.count = 0;
  inquiry->control = control;
  inquiry->view.scope = scope;
  inquiry->was_observed = openings_comes_to(inquiry->openings, outcome);
  if (inquiry->asked.capacity > 256) /* clearing it for each small inquiry would take longest */
    map_free(&inquiry->asked);
  map_clear(&inquiry->asked);
  const Handover none = {.outcome = SITES_NONE};
  ask(inquiry, (Question){.last = none, .latest = none, .is_direct = true},
      demand_of_outcome(site, outcome - site->first_outcome));
  for (size_t i = 0; !answer->may && i < inquiry->questions.count; i++) {
    answer->may = i == QUESTION_LIMIT || may_hold(inquiry, inquiry->questions.items[i]);
    if (!answer->may || i == QUESTION_LIMIT)
      answer->setter = none;
  }
  answer->shut = inquiry->view.shut;
  return *answer;
}

Answer inquiry_seek(Inquiry *inquiry, uint32_t outcome, Scope scope) {
  inquiry->seeks = true;
  Answer answer = inquiry_ask(inquiry, outcome, CONTROL_INPUT, scope);
  inquiry->seeks = false;
  answer.has_gaps |= answer.may && !answer.sources.count; /* it met the limit */
  answer.may = answer.sources.count;
  return answer;
}

static bool may_take_side(Inquiry *inquiry, uint32_t side) {
  const Coverage *coverage = inquiry->openings->coverage;
  const Site *site = coverage_site_of(coverage, side);
  for (uint32_t outcome = side; outcome < site->first_outcome + site->outcome_count; outcome++)
    if (coverage->outcomes[outcome].side == side &&
        inquiry_ask(inquiry, outcome, CONTROL_HARNESS, SCOPE_OPEN).may)
      return true;
  return false;
}

/* A side that inputs take, and that the inquiry rules out, shows what it has misjudged. */
static void learn_from(Inquiry *inquiry, uint32_t side) {
  if (may_take_side(inquiry, side))
    return;
  vec_each (cell, &inquiry->view.cells)
    map_add(&inquiry->view.zeroed, map_pointer_key(*cell));
  if (!may_take_side(inquiry, side) && inquiry->view.cells.count)
    inquiry->view.cells.items[0]->is_loose = true;
}

Inquiry *inquiry_new(Openings *openings) {
  const Coverage *coverage = openings->coverage;
  Inquiry *inquiry = memory_new(1, sizeof *inquiry);
  inquiry->view.openings = inquiry->openings = openings;
  inquiry->harness_file =
      coverage->sites->functions.items[model_entry(coverage->options.model)].file;
  for (uint32_t side = 0; side < coverage->points.first_function; side++)
    if (coverage->outcomes[side].side == side && coverage_hits(coverage, side))
      learn_from(inquiry, side);
  return inquiry;
}

void inquiry_free(Inquiry *inquiry) {
  view_free(&inquiry->view);
  vec_free(&inquiry->questions);
  map_free(&inquiry->asked);
  vec_free(&inquiry->handovers);
  vec_free(&inquiry->ways);
  free(inquiry);
}
