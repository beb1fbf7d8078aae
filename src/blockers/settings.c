#include "blockers/settings.h"

#include "abi/node.h"
#include "base/hash.h"
#include "blockers/copies.h"

/* Whether a value may have any of some bits set. */
typedef struct {
  LLVMValueRef value;
  uint64_t bits;
  LLVMValueRef unrun; /* the first code on the way back to it that has never run */
} Question;

struct Settings {
  const Coverage *coverage;
  OriginIndex index;
  Copies copies;
  Map open_blocks;
  bool *is_open; /* by outcome */
  Vec(LLVMBasicBlockRef) pending_blocks;
  Indices shut; /* outcomes of open sites, so far */

  Vec(Question) questions; /* any yes answers the first */
  Map asked;
  LLVMValueRef unrun; /* for the questions being added */
  bool sees_shut_code;
  Origins origins;
};

const OriginIndex *settings_origins(const Settings *settings) {
  return &settings->copies.index;
}

bool settings_open_side(const Settings *settings, uint32_t side) {
  return settings->is_open[side];
}

bool settings_open_code(const Settings *settings, LLVMValueRef instruction) {
  return map_find(&settings->open_blocks, map_pointer_key(LLVMGetInstructionParent(instruction)));
}

static uint64_t all_bits(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return node_mask(LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 64);
}

static bool read_constant(LLVMValueRef value, uint64_t *number) {
  bool is_number = LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
  *number = is_number ? LLVMConstIntGetZExtValue(value) : 0;
  return is_number || LLVMIsAConstantPointerNull(value) || LLVMIsUndef(value);
}

static void ask(Settings *settings, LLVMValueRef value, uint64_t bits) {
  bits &= all_bits(value);
  if (bits && map_add(&settings->asked, hash_mix(map_pointer_key(value), bits)))
    vec_push(&settings->questions, (Question){value, bits, settings->unrun});
}

/* Asks what it takes for a comparison to come out as `holds`. False if that is no set bit. */
static bool ask_of_comparison(Settings *settings, LLVMValueRef comparison, bool holds) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  uint64_t constant;
  if (!read_constant(LLVMGetOperand(comparison, 1), &constant))
    return false;
  bool equal = predicate == (holds ? LLVMIntEQ : LLVMIntNE);
  bool above = predicate == (holds ? LLVMIntNE : LLVMIntEQ) ||
               (holds && (predicate == LLVMIntSGT || predicate == LLVMIntUGT));
  if (constant ? !equal : !above)
    return false;
  ask(settings, LLVMGetOperand(comparison, 0), constant ?: UINT64_MAX);
  return true;
}

static bool ask_of_origins(Settings *settings, Question question) {
  settings->origins.count = 0;
  if (!origins_find(&settings->index, question.value, &settings->origins))
    return false;
  vec_each (origin, &settings->origins) {
    if (origin->giver && !settings->sees_shut_code && !settings_open_code(settings, origin->giver))
      continue;
    bool has_run = !origin->giver || !coverage_misses(settings->coverage, origin->giver);
    settings->unrun = question.unrun ?: has_run ? NULL : origin->giver;
    ask(settings, origin->value, question.bits);
  }
  return true;
}

/* Puts other questions in the place of this one. False if the answer may well be yes. */
static bool pass_on(Settings *settings, Question question) {
  LLVMValueRef value = question.value;
  uint64_t constant;
  settings->unrun = question.unrun;
  if (read_constant(value, &constant))
    return !(constant & question.bits);
  switch (LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMPHI) {
  case LLVMAnd:
    ask(settings, LLVMGetOperand(value, 0),
        question.bits & (read_constant(LLVMGetOperand(value, 1), &constant) ? constant : ~0ULL));
    return true;
  case LLVMOr:
  case LLVMXor:
    ask(settings, LLVMGetOperand(value, 1), question.bits);
    __attribute__((fallthrough));
  case LLVMZExt:
  case LLVMTrunc:
    ask(settings, LLVMGetOperand(value, 0), question.bits);
    return true;
  case LLVMSub: /* `options -= FLAG` is an old way to clear a flag that is set */
    ask(settings, LLVMGetOperand(value, 0), question.bits);
    return read_constant(LLVMGetOperand(value, 1), &constant) && constant > 1 &&
           !(constant & (constant - 1));
  case LLVMSExt:
    ask(settings, LLVMGetOperand(value, 0), UINT64_MAX);
    return true;
  case LLVMLShr:
    if (!read_constant(LLVMGetOperand(value, 1), &constant) || constant >= 64)
      return false;
    ask(settings, LLVMGetOperand(value, 0), question.bits << constant);
    return true;
  case LLVMICmp:
    return ask_of_comparison(settings, value, true);
  default:
    return ask_of_origins(settings, question);
  }
}

/* Asks nothing if the outcome wants no bit set. */
static void ask_of_outcome(Settings *settings, uint32_t outcome) {
  const Site *site = coverage_site_of(settings->coverage, outcome);
  LLVMValueRef condition = LLVMGetOperand(site->terminator, 0);
  uint32_t side = outcome - site->first_outcome;
  settings->unrun = NULL;
  settings->questions.count = 0;
  map_clear(&settings->asked);
  if (site->is_switch && side && site->cases[side - 1])
    ask(settings, condition, site->cases[side - 1]);
  else if (!site->is_switch && LLVMIsAICmpInst(condition))
    ask_of_comparison(settings, condition, side == 0);
  else if (!site->is_switch && side == 0)
    ask(settings, condition, 1);
}

/* False if the outcome wants a number that open code never hands on. */
static bool may_have_number(Settings *settings, uint32_t outcome) {
  const Site *site = coverage_site_of(settings->coverage, outcome);
  LLVMValueRef condition = LLVMGetOperand(site->terminator, 0);
  uint32_t side = outcome - site->first_outcome;
  uint64_t number;
  if (site->is_switch)
    return !side || copies_may_equal(&settings->copies, condition, site->cases[side - 1]);
  return !LLVMIsAICmpInst(condition) ||
         LLVMGetICmpPredicate(condition) != (side ? LLVMIntNE : LLVMIntEQ) ||
         !read_constant(LLVMGetOperand(condition, 1), &number) ||
         copies_may_equal(&settings->copies, LLVMGetOperand(condition, 0), number);
}

static bool may_take(Settings *settings, uint32_t outcome) {
  if (coverage_hits(settings->coverage, settings->coverage->outcomes[outcome].side))
    return true;
  ask_of_outcome(settings, outcome);
  bool may = !settings->questions.count;
  for (size_t i = 0; !may && i < settings->questions.count; i++)
    may = !pass_on(settings, settings->questions.items[i]);
  return may && may_have_number(settings, outcome);
}

LLVMValueRef settings_find_setter(Settings *settings, uint32_t side) {
  LLVMValueRef setter = NULL;
  settings->sees_shut_code = !settings->is_open[side];
  ask_of_outcome(settings, side);
  for (size_t i = 0; !setter && i < settings->questions.count; i++) {
    Question question = settings->questions.items[i];
    uint64_t constant;
    bool wants_any = question.bits == all_bits(question.value);
    if (!pass_on(settings, question) && read_constant(question.value, &constant) &&
        (wants_any || constant == question.bits))
      setter = question.unrun;
  }
  settings->sees_shut_code = false;
  return setter;
}

static void open_block(Settings *settings, LLVMBasicBlockRef block) {
  if (block && map_add(&settings->open_blocks, map_pointer_key(block)))
    vec_push(&settings->pending_blocks, block);
}

/* Opens the functions that a block calls or takes the address of, and what follows it. */
static void visit_block(Settings *settings, LLVMBasicBlockRef block) {
  const Sites *sites = settings->coverage->sites;
  each_instruction (instruction, block) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
      if (LLVMIsAFunction(LLVMGetOperand(instruction, i)))
        open_block(settings, LLVMGetFirstBasicBlock(LLVMGetOperand(instruction, i)));
  }
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  uint32_t site = sites_find(sites, terminator);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    if (site == SITES_NONE)
      open_block(settings, LLVMGetSuccessor(terminator, i));
    else
      vec_push(&settings->shut, sites->sites.items[site].first_outcome + i);
  }
}

static void open_outcomes(Settings *settings) {
  for (size_t i = settings->shut.count; i--;) {
    uint32_t outcome = settings->shut.items[i];
    if (!may_take(settings, outcome))
      continue;
    const Site *site = coverage_site_of(settings->coverage, outcome);
    settings->is_open[outcome] = true;
    settings->is_open[settings->coverage->outcomes[outcome].side] = true;
    settings->shut.items[i] = vec_pop(&settings->shut);
    open_block(settings, LLVMGetSuccessor(site->terminator, outcome - site->first_outcome));
  }
}

static bool is_in_table(LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
    if (LLVMIsAConstant(LLVMGetUser(use)))
      return true;
  return false;
}

Settings *settings_new(const Coverage *coverage) {
  Settings *settings = memory_new(1, sizeof *settings);
  LLVMModuleRef module = program_module(coverage->options.program);
  settings->coverage = coverage;
  settings->index = origins_index(module, FIELDS_BY_TYPE);
  settings->copies = copies_new(module, &settings->open_blocks);
  settings->is_open = memory_new(coverage->points.first_function + 1, sizeof(bool));
  for (uint32_t i = 0; i < coverage->sites->functions.count; i++) {
    LLVMValueRef function = coverage->sites->functions.items[i].value;
    if (coverage_hits(coverage, coverage->points.first_function + i) || is_in_table(function))
      open_block(settings, LLVMGetFirstBasicBlock(function));
  }
  while (settings->pending_blocks.count) {
    while (settings->pending_blocks.count)
      visit_block(settings, vec_pop(&settings->pending_blocks));
    open_outcomes(settings);
  }
  return settings;
}

void settings_free(Settings *settings) {
  origins_free(&settings->index);
  copies_free(&settings->copies);
  map_free(&settings->open_blocks);
  free(settings->is_open);
  vec_free(&settings->pending_blocks);
  vec_free(&settings->shut);
  vec_free(&settings->questions);
  map_free(&settings->asked);
  vec_free(&settings->origins);
  free(settings);
}
