#include "coverage/settings.h"

#include "abi/node.h"
#include "base/hash.h"

/* Whether a value may have any of some bits set. */
typedef struct {
  LLVMValueRef value;
  uint64_t bits;
} Question;

typedef struct {
  const Coverage *coverage;
  const OriginIndex *index;
  Settings settings;
  Vec(LLVMBasicBlockRef) pending_blocks;
  Indices shut; /* outcomes of open sites, so far */

  Vec(Question) questions; /* any yes answers the first */
  Map asked;
  Origins origins;
} Flood;

static uint64_t all_bits(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return node_mask(LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 64);
}

static bool read_constant(LLVMValueRef value, uint64_t *number) {
  bool is_number = LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
  *number = is_number ? LLVMConstIntGetZExtValue(value) : 0;
  return is_number || LLVMIsAConstantPointerNull(value) || LLVMIsUndef(value);
}

static void ask(Flood *flood, LLVMValueRef value, uint64_t bits) {
  bits &= all_bits(value);
  if (bits && map_add(&flood->asked, hash_mix(map_pointer_key(value), bits)))
    vec_push(&flood->questions, (Question){value, bits});
}

/* Asks what it takes for a comparison to come out as `holds`. False if that is no set bit. */
static bool ask_of_comparison(Flood *flood, LLVMValueRef comparison, bool holds) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  uint64_t constant;
  if (!read_constant(LLVMGetOperand(comparison, 1), &constant))
    return false;
  bool equal = predicate == (holds ? LLVMIntEQ : LLVMIntNE);
  bool above = predicate == (holds ? LLVMIntNE : LLVMIntEQ) ||
               (holds && (predicate == LLVMIntSGT || predicate == LLVMIntUGT));
  if (constant ? !equal : !above)
    return false;
  ask(flood, LLVMGetOperand(comparison, 0), constant ?: UINT64_MAX);
  return true;
}

static bool ask_of_origins(Flood *flood, Question question) {
  flood->origins.count = 0;
  if (!origins_find(flood->index, question.value, &flood->origins))
    return false;
  vec_each (origin, &flood->origins)
    if (!origin->giver || settings_allow(&flood->settings, origin->giver))
      ask(flood, origin->value, question.bits);
  return true;
}

/* Puts other questions in the place of this one. False if the answer may well be yes. */
static bool pass_on(Flood *flood, Question question) {
  LLVMValueRef value = question.value;
  uint64_t constant;
  if (read_constant(value, &constant))
    return !(constant & question.bits);
  switch (LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMPHI) {
  case LLVMAnd:
    ask(flood, LLVMGetOperand(value, 0),
        question.bits & (read_constant(LLVMGetOperand(value, 1), &constant) ? constant : ~0ULL));
    return true;
  case LLVMOr:
  case LLVMXor:
    ask(flood, LLVMGetOperand(value, 1), question.bits);
    __attribute__((fallthrough));
  case LLVMZExt:
  case LLVMTrunc:
    ask(flood, LLVMGetOperand(value, 0), question.bits);
    return true;
  case LLVMSub: /* `options -= FLAG` is an old way to clear a flag that is set */
    ask(flood, LLVMGetOperand(value, 0), question.bits);
    return read_constant(LLVMGetOperand(value, 1), &constant) && constant > 1 &&
           !(constant & (constant - 1));
  case LLVMSExt:
    ask(flood, LLVMGetOperand(value, 0), UINT64_MAX);
    return true;
  case LLVMLShr:
    if (!read_constant(LLVMGetOperand(value, 1), &constant) || constant >= 64)
      return false;
    ask(flood, LLVMGetOperand(value, 0), question.bits << constant);
    return true;
  case LLVMICmp:
    return ask_of_comparison(flood, value, true);
  default:
    return ask_of_origins(flood, question);
  }
}

static bool may_take(Flood *flood, uint32_t outcome) {
  const Coverage *coverage = flood->coverage;
  const Site *site = coverage_site_of(coverage, outcome);
  LLVMValueRef condition = LLVMGetOperand(site->terminator, 0);
  uint32_t side = outcome - site->first_outcome;
  if (coverage_hits(coverage, coverage->outcomes[outcome].side))
    return true;
  flood->questions.count = 0;
  map_clear(&flood->asked);
  if (site->is_switch && side && site->cases[side - 1])
    ask(flood, condition, site->cases[side - 1]);
  else if (!site->is_switch && LLVMIsAICmpInst(condition))
    ask_of_comparison(flood, condition, side == 0);
  else if (!site->is_switch && side == 0)
    ask(flood, condition, 1);
  bool may = !flood->questions.count;
  for (size_t i = 0; !may && i < flood->questions.count; i++)
    may = !pass_on(flood, flood->questions.items[i]);
  return may;
}

static void open_block(Flood *flood, LLVMBasicBlockRef block) {
  if (block && map_add(&flood->settings.open_blocks, map_pointer_key(block)))
    vec_push(&flood->pending_blocks, block);
}

/* Opens the functions that a block calls or takes the address of, and what follows it. */
static void visit_block(Flood *flood, LLVMBasicBlockRef block) {
  const Sites *sites = flood->coverage->sites;
  each_instruction (instruction, block) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
      if (LLVMIsAFunction(LLVMGetOperand(instruction, i)))
        open_block(flood, LLVMGetFirstBasicBlock(LLVMGetOperand(instruction, i)));
  }
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  uint32_t site = sites_find(sites, terminator);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    if (site == SITES_NONE)
      open_block(flood, LLVMGetSuccessor(terminator, i));
    else
      vec_push(&flood->shut, sites->sites.items[site].first_outcome + i);
  }
}

static void open_outcomes(Flood *flood) {
  for (size_t i = flood->shut.count; i--;) {
    uint32_t outcome = flood->shut.items[i];
    if (!may_take(flood, outcome))
      continue;
    const Site *site = coverage_site_of(flood->coverage, outcome);
    flood->settings.is_open[outcome] = true;
    flood->settings.is_open[flood->coverage->outcomes[outcome].side] = true;
    flood->shut.items[i] = vec_pop(&flood->shut);
    open_block(flood, LLVMGetSuccessor(site->terminator, outcome - site->first_outcome));
  }
}

static bool is_in_table(LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
    if (LLVMIsAConstant(LLVMGetUser(use)))
      return true;
  return false;
}

Settings settings_find(const Coverage *coverage, const OriginIndex *index) {
  Flood flood = {.coverage = coverage, .index = index};
  flood.settings.is_open = memory_new(coverage->points.first_function + 1, sizeof(bool));
  for (uint32_t i = 0; i < coverage->sites->functions.count; i++) {
    LLVMValueRef function = coverage->sites->functions.items[i].value;
    if (coverage_hits(coverage, coverage->points.first_function + i) || is_in_table(function))
      open_block(&flood, LLVMGetFirstBasicBlock(function));
  }
  while (flood.pending_blocks.count) {
    while (flood.pending_blocks.count)
      visit_block(&flood, vec_pop(&flood.pending_blocks));
    open_outcomes(&flood);
  }
  vec_free(&flood.pending_blocks);
  vec_free(&flood.shut);
  vec_free(&flood.questions);
  vec_free(&flood.origins);
  map_free(&flood.asked);
  return flood.settings;
}

void settings_free(Settings *settings) {
  map_free(&settings->open_blocks);
  free(settings->is_open);
}
