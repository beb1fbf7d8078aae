#include "blockers/diagnosis/diagnosis.h"

#include <math.h>

/* An outcome of an open site, with the steps whose opening might open it. */
typedef struct {
  uint32_t outcome;
  Handovers awaited;
} Shut;

typedef struct {
  Diagnosis *diagnosis;
  Openings *openings;
  const Coverage *coverage;
  Inquiry *inquiry;
  Control control;
  uint32_t order;
  Vec(LLVMBasicBlockRef) blocks; /* open ones, of which those from `visited` on are still to see */
  size_t visited;
  Vec(Shut) shut;
  Values targets;
} Flood;

static Grounds *grounds_of(const Flood *flood, uint32_t outcome) {
  return &flood->diagnosis->grounds[flood->coverage->outcomes[outcome].side];
}

static void open_block(Flood *flood, LLVMBasicBlockRef block, Opening like) {
  like.order = ++flood->order;
  like.control = flood->control;
  if (block && openings_open_block(flood->openings, block, like))
    vec_push(&flood->blocks, block);
}

/* `is_decided`: the stage's control decides it directly. */
static void open_outcome(Flood *flood, uint32_t outcome, const Answer *answer, bool is_decided) {
  const Site *site = coverage_site_of(flood->coverage, outcome);
  uint32_t side = flood->coverage->outcomes[outcome].side;
  Opening before = openings_of_code(flood->openings, site->terminator);
  Opening setter = openings_of_handover(flood->openings, &answer->setter);
  Opening opening = {++flood->order, flood->control, before.order == ORDER_RAN ? side : before.gate,
                     is_decided && !answer->setter.giver ? outcome
                     : setter.order > before.order       ? setter.cause
                                                         : before.cause};
  if (!flood->openings->of_outcome[side].order) {
    Grounds *grounds = grounds_of(flood, outcome);
    grounds->influence = answer->influence;
    grounds->setter = answer->setter;
    grounds->fixer = answer->fixer;
    grounds->has_other_fixers = answer->has_other_fixers;
    grounds->is_from_harness = answer->is_from_harness;
    flood->openings->of_outcome[side] = opening;
  }
  if (outcome != side)
    flood->openings->of_outcome[outcome] = opening;
  open_block(flood, LLVMGetSuccessor(site->terminator, outcome - site->first_outcome), opening);
}

static void try_outcome(Flood *flood, uint32_t outcome) {
  if (grounds_of(flood, outcome)->is_refuted ||
      isinf(flood->coverage->outcomes[outcome].log2_probability))
    return;
  Answer answer = inquiry_ask(flood->inquiry, outcome, flood->control, SCOPE_OPEN);
  if (answer.may) {
    open_outcome(flood, outcome, &answer,
                 flood->control != CONTROL_INPUT && answer.influence.control == flood->control);
    return;
  }
  Shut shut = {.outcome = outcome};
  vec_append(&shut.awaited, answer.shut.items, answer.shut.count);
  vec_push(&flood->shut, shut);
}

static void open_callees(Flood *flood, LLVMBasicBlockRef block) {
  each_instruction (instruction, block) {
    if (!value_is_call(instruction))
      continue;
    dataflow_targets(flood->openings->flow, instruction, &flood->targets);
    vec_each (target, &flood->targets)
      open_block(flood, LLVMGetFirstBasicBlock(*target),
                 openings_of_code(flood->openings, instruction));
  }
}

static void open_successors(Flood *flood, LLVMBasicBlockRef block) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  const Sites *sites = flood->coverage->sites;
  Opening opening = openings_of_code(flood->openings, terminator);
  uint32_t site = sites_find(sites, terminator);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    if (site == SITES_NONE)
      open_block(flood, LLVMGetSuccessor(terminator, i), opening);
    else if (opening.order != ORDER_RAN)
      try_outcome(flood, sites->sites.items[site].first_outcome + i);
  }
}

static bool has_news(const Flood *flood, const Shut *shut) {
  vec_each (handover, &shut->awaited)
    if (openings_of_handover(flood->openings, handover).order)
      return true;
  return false;
}

static void retry_shut(Flood *flood, bool retries_all) {
  __typeof__(flood->shut) earlier = flood->shut;
  flood->shut = (__typeof__(earlier)){0};
  vec_each (shut, &earlier) {
    if (retries_all || has_news(flood, shut)) {
      try_outcome(flood, shut->outcome);
      vec_free(&shut->awaited);
    } else {
      vec_push(&flood->shut, *shut);
    }
  }
  vec_free(&earlier);
}

/* Breadth first, so that code is put down to the nearest blocker. */
static void spread(Flood *flood) {
  for (uint32_t order = 0; order != flood->order;) {
    while (flood->visited < flood->blocks.count) {
      LLVMBasicBlockRef block = flood->blocks.items[flood->visited++];
      open_callees(flood, block);
      open_successors(flood, block);
    }
    order = flood->order;
    retry_shut(flood, false);
  }
}

static bool is_blocked(const Flood *flood, uint32_t outcome) {
  const Site *site = coverage_site_of(flood->coverage, outcome);
  return !flood->openings->of_outcome[outcome].order &&
         openings_of_code(flood->openings, site->terminator).order == ORDER_RAN;
}

/* A side is refuted if each of its outcomes is. */
static void refute_sides(Flood *flood) {
  const Coverage *coverage = flood->coverage;
  Refuter *refuter = refuter_new(flood->openings->flow);
  for (uint32_t outcome = 0; outcome < coverage->points.first_function; outcome++) {
    Grounds *grounds = grounds_of(flood, outcome);
    if (is_blocked(flood, outcome) &&
        (coverage->outcomes[outcome].side == outcome || grounds->is_refuted))
      grounds->is_refuted = refuter_rules_out(refuter, outcome, &grounds->premises);
  }
  refuter_free(refuter);
}

/* These wait for nothing, so all are asked before any is opened. */
static void open_first_sides(Flood *flood) {
  Indices ready = {0};
  for (uint32_t outcome = 0; outcome < flood->coverage->points.first_function; outcome++) {
    if (!is_blocked(flood, outcome))
      continue;
    if (inquiry_ask(flood->inquiry, outcome, CONTROL_INPUT, SCOPE_OPEN).may)
      vec_push(&ready, outcome);
    else
      vec_push(&flood->shut, (Shut){.outcome = outcome});
  }
  vec_each (outcome, &ready)
    if (!grounds_of(flood, *outcome)->is_refuted &&
        !isinf(flood->coverage->outcomes[*outcome].log2_probability))
      open_outcome(flood, *outcome, &(Answer){.setter.outcome = SITES_NONE}, false);
  vec_free(&ready);
  retry_shut(flood, true);
}

/* What code that ran may call or jump to through a pointer, and what only a library can call. */
static void open_pointees(Flood *flood) {
  vec_each (function, &flood->coverage->sites->functions) {
    if (!dataflow_callers(flood->openings->flow, function->value).count)
      open_block(flood, LLVMGetFirstBasicBlock(function->value),
                 (Opening){.gate = SITES_NONE, .cause = SITES_NONE});
    each_block (block, function->value)
      if (openings_of_code(flood->openings, LLVMGetBasicBlockTerminator(block)).order == ORDER_RAN)
        vec_push(&flood->blocks, block);
  }
}

/* Of the sides that only another harness opens, the likeliest to be the root of the others. */
typedef enum { ROOT_PASSED_BY_HARNESS, ROOT_SET_BY_NOTHING, ROOT_ANY, ROOT_KIND_COUNT } RootKind;

static bool force_roots(Flood *flood, RootKind kind) {
  size_t kept = 0, count = flood->shut.count;
  Vec(Answer) answers = {0};
  vec_each (shut, &flood->shut) {
    bool is_root = kind != ROOT_SET_BY_NOTHING ||
                   !inquiry_ask(flood->inquiry, shut->outcome, CONTROL_HARNESS, SCOPE_ALL).may;
    Answer answer = inquiry_ask(flood->inquiry, shut->outcome, CONTROL_HARNESS, SCOPE_OPEN);
    answer.may = is_root && (kind != ROOT_PASSED_BY_HARNESS || answer.is_from_harness);
    vec_push(&answers, answer);
  }
  for (size_t i = 0; i < answers.count; i++) {
    Shut shut = flood->shut.items[i];
    if (answers.items[i].may) {
      open_outcome(flood, shut.outcome, &answers.items[i], true);
      vec_free(&shut.awaited);
    } else {
      flood->shut.items[kept++] = shut;
    }
  }
  vec_free(&answers);
  return (flood->shut.count = kept) < count;
}

static bool has_shut_blocker(const Flood *flood) {
  vec_each (shut, &flood->shut)
    if (is_blocked(flood, shut->outcome))
      return true;
  return false;
}

Diagnosis *diagnosis_new(const Coverage *coverage) {
  Diagnosis *diagnosis = memory_new(1, sizeof *diagnosis);
  diagnosis->openings = openings_new(coverage);
  diagnosis->grounds = memory_new(coverage->points.first_function + 1, sizeof(Grounds));
  diagnosis->inquiry = inquiry_new(&diagnosis->openings);
  Flood flood = {diagnosis, &diagnosis->openings, coverage, diagnosis->inquiry, .order = ORDER_RAN};
  refute_sides(&flood);
  open_first_sides(&flood);
  spread(&flood);
  open_pointees(&flood);
  spread(&flood);
  for (flood.control = CONTROL_OPTION; flood.control < CONTROL_HARNESS; flood.control++) {
    retry_shut(&flood, true);
    spread(&flood);
  }
  for (RootKind kind = 0; kind < ROOT_KIND_COUNT && has_shut_blocker(&flood); kind++)
    if (force_roots(&flood, kind))
      spread(&flood);
  vec_each (shut, &flood.shut)
    vec_free(&shut->awaited);
  vec_free(&flood.shut);
  vec_free(&flood.blocks);
  vec_free(&flood.targets);
  return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis) {
  if (!diagnosis)
    return;
  for (uint32_t side = 0; side < diagnosis->openings.coverage->points.first_function; side++)
    vec_free(&diagnosis->grounds[side].premises);
  free(diagnosis->grounds);
  inquiry_free(diagnosis->inquiry);
  openings_free(&diagnosis->openings);
  free(diagnosis);
}

uint32_t diagnosis_waits_on(const Diagnosis *diagnosis, uint32_t side) {
  const Handover *setter = &diagnosis->grounds[side].setter;
  return setter->giver ? openings_of_handover(&diagnosis->openings, setter).gate : SITES_NONE;
}

static bool tests_pointer(const Diagnosis *diagnosis, uint32_t side) {
  const Site *site = coverage_site_of(diagnosis->openings.coverage, side);
  LLVMValueRef value = demand_of_outcome(site, side - site->first_outcome).value;
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

void diagnosis_seek_state(Diagnosis *diagnosis, uint32_t side) {
  Grounds *grounds = &diagnosis->grounds[side];
  if (diagnosis->openings.of_outcome[side].control != CONTROL_INPUT || grounds->setter.giver)
    return;
  Answer answer = inquiry_seek(diagnosis->inquiry, side, SCOPE_RAN);
  grounds->sources = answer.sources;
  grounds->fixer = answer.fixer;
  if (answer.may || answer.has_gaps)
    return;
  grounds->needs_unset = answer.may_be_unset;
  /* Code that never ran is the better lead, but for a pointer that is mostly clean-up code. */
  if (grounds->needs_unset && tests_pointer(diagnosis, side))
    return;
  Handover setter = inquiry_seek(diagnosis->inquiry, side, SCOPE_OPEN).setter;
  if (openings_of_handover(&diagnosis->openings, &setter).control == CONTROL_INPUT ||
      !grounds->needs_unset)
    grounds->setter = setter;
}
