#include "blockers/flow/want.h"

#include "abi/node.h"
#include "base/hash.h"
#include "base/map.h"

#include <assert.h>

static const Want anything = {.mask = UINT64_MAX, .span = UINT64_MAX, .width = 64};

/* 0 for a type that is not followed. */
static unsigned width_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
    return LLVMGetIntTypeWidth(type) <= 64 ? LLVMGetIntTypeWidth(type) : 0;
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? 64 : 0;
}

bool want_read_constant(LLVMValueRef value, uint64_t *number) {
  if (!width_of(value))
    return false;
  if (LLVMIsAConstantInt(value)) {
    *number = (uint64_t)LLVMConstIntGetSExtValue(value);
    return true;
  }
  bool is_address = LLVMIsAAllocaInst(value) || (LLVMIsAGlobalObject(value) &&
                                                 LLVMGetLinkage(value) != LLVMExternalWeakLinkage);
  *number = is_address ? map_pointer_key(value) : 0;
  return is_address || LLVMIsAConstantPointerNull(value);
}

static Want want_range(uint64_t low, uint64_t high, unsigned width) {
  return (Want){.mask = UINT64_MAX, .low = low, .span = high - low, .width = width};
}

static Want complement(Want want) {
  return want.span == UINT64_MAX ? want
                                 : want_range(want.low + want.span + 1, want.low - 1, want.width);
}

Want want_some_bit(uint64_t bits, unsigned width) {
  return (Want){.mask = bits, .low = 1, .span = UINT64_MAX - 1, .width = width};
}

/* A comparison that always or never holds gives a want that accepts anything. */
static Want want_of_comparison(LLVMIntPredicate predicate, uint64_t number, unsigned width) {
  const uint64_t least = (uint64_t)INT64_MIN, greatest = INT64_MAX;
  switch (predicate) {
  case LLVMIntEQ:
    return want_range(number, number, width);
  case LLVMIntNE:
    return want_range(number + 1, number - 1, width);
  case LLVMIntUGT:
  case LLVMIntUGE:
    return want_range(number + (predicate == LLVMIntUGT), UINT64_MAX, width);
  case LLVMIntULT:
  case LLVMIntULE:
    return want_range(0, number - (predicate == LLVMIntULT), width);
  case LLVMIntSGT:
  case LLVMIntSGE:
    return want_range(number + (predicate == LLVMIntSGT), greatest, width);
  default:
    return want_range(least, number - (predicate == LLVMIntSLT), width);
  }
}

static LLVMIntPredicate mirrored(LLVMIntPredicate predicate) {
  static const LLVMIntPredicate mirrors[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntULT, LLVMIntULE,
                                             LLVMIntUGT, LLVMIntUGE, LLVMIntSLT, LLVMIntSLE,
                                             LLVMIntSGT, LLVMIntSGE};
  return mirrors[predicate - LLVMIntEQ];
}

Demand demand_of_operand(Demand comparison, unsigned operand, uint64_t other) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison.value);
  LLVMValueRef value = LLVMGetOperand(comparison.value, operand);
  bool holds = want_accepts(comparison.want, UINT64_MAX), fails = want_accepts(comparison.want, 0);
  if (holds == fails || !width_of(value))
    return (Demand){value, anything};
  Want want = want_of_comparison(operand ? mirrored(predicate) : predicate, other, width_of(value));
  return (Demand){value, holds ? want : complement(want)};
}

static bool peel_comparison(Demand *demand) {
  uint64_t number;
  unsigned operand = !want_read_constant(LLVMGetOperand(demand->value, 1), &number);
  LLVMValueRef constant = LLVMGetOperand(demand->value, !operand);
  if (!want_read_constant(constant, &number))
    return false;
  /* Addresses have no order here, and a local's differs from call to call. */
  if (number && !LLVMIsAConstantInt(constant) &&
      (LLVMGetICmpPredicate(demand->value) > LLVMIntNE || !LLVMIsConstant(constant)))
    return false;
  *demand = demand_of_operand(*demand, operand, number);
  return true;
}

static bool peel_once(Demand *demand) {
  LLVMValueRef value = demand->value;
  Want *want = &demand->want;
  if (LLVMIsAICmpInst(value))
    return peel_comparison(demand);
  if ((!LLVMIsACastInst(value) && !LLVMIsABinaryOperator(value)) || !width_of(value))
    return false;
  LLVMValueRef inner = LLVMGetOperand(value, 0);
  unsigned width = width_of(inner);
  uint64_t bits;
  switch (width ? LLVMGetInstructionOpcode(value) : 0) {
  case LLVMAnd:
    if (!want_read_constant(LLVMGetOperand(value, 1), &bits))
      return false;
    want->mask &= (uint64_t)node_signed(bits & node_mask(want->width), want->width);
    break;
  case LLVMZExt:
    want->mask &= want->width > width ? node_mask(width) : UINT64_MAX;
    break;
  case LLVMSExt:
  case LLVMTrunc:
    break;
  default:
    return false;
  }
  want->width = MIN(want->width, MIN(width, width_of(value)));
  demand->value = inner;
  return true;
}

Demand demand_peel(Demand demand) {
  while (peel_once(&demand))
    continue;
  return demand;
}

static uint64_t case_value(const Site *site, uint32_t index) {
  unsigned width = width_of(LLVMGetOperand(site->terminator, 0));
  assert(width);
  return (uint64_t)node_signed(site->cases[index - 1], width);
}

Demand demand_of_outcome(const Site *site, uint32_t index) {
  Demand demand = {LLVMGetOperand(site->terminator, 0), anything};
  unsigned width = width_of(demand.value);
  if (!width)
    return demand;
  if (!site->is_switch)
    demand.want = index ? want_range(0, 0, 1) : want_some_bit(1, 1);
  else if (index)
    demand.want = want_range(case_value(site, index), case_value(site, index), width);
  else
    demand.want = (Want){UINT64_MAX, 0, UINT64_MAX, width, .default_of = site};
  return demand_peel(demand);
}

static bool accepts_masked(Want want, uint64_t masked) {
  for (uint32_t i = 1; want.default_of && i < want.default_of->outcome_count; i++)
    if (case_value(want.default_of, i) == masked)
      return false;
  return masked - want.low <= want.span;
}

bool want_accepts(Want want, uint64_t number) {
  return accepts_masked(want, (uint64_t)node_signed(number & node_mask(want.width), want.width) &
                                  want.mask);
}

uint64_t want_needed_bits(Want want) {
  return want_accepts(want, 0) ? 0 : want.mask & (want.span ? UINT64_MAX : want.low);
}

static bool some_byte_satisfies(const Want *wants, size_t count) {
  for (uint64_t byte = 0; byte <= UINT8_MAX; byte++) {
    size_t accepted = 0;
    while (accepted < count && want_accepts(wants[accepted], byte))
      accepted++;
    if (accepted == count)
      return true;
  }
  return false;
}

static bool see_the_same_bits(Want a, Want b) {
  return a.mask == b.mask && a.width == b.width;
}

/* Ranges have a number in common only if the start of one of them is such a number. */
static bool ranges_meet(const Want *wants, size_t count, Want like) {
  for (const Want *start = wants; start < wants + count; start++) {
    bool is_common = see_the_same_bits(*start, like);
    for (const Want *other = wants; is_common && other < wants + count; other++)
      is_common = !see_the_same_bits(*other, like) || (other->default_of && start->span) ||
                  accepts_masked(*other, start->low);
    if (is_common)
      return true;
  }
  return false;
}

bool wants_conflict(const Want *wants, size_t count) {
  bool are_bytes = true;
  for (size_t i = 0; i < count; i++) {
    are_bytes &= wants[i].width <= 8;
    if (!ranges_meet(wants, count, wants[i]))
      return true;
  }
  return are_bytes && !some_byte_satisfies(wants, count);
}

uint64_t want_hash(Want want) {
  return hash_mix(hash_mix(hash_mix(hash_mix(want.mask, want.low), want.span), want.width),
                  map_pointer_key(want.default_of));
}
