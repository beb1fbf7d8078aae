#include "model/selectivity/domains.h"

#include "abi/node_apply.h"

enum {
  USUAL_COUNT_BITS = 12,  /* the top of a count's ladder: the inputs of fuzzers are shorter */
  WIDEST_COUNT_BITS = 16, /* a test for more guards against overflow */
};

typedef Vec(uint64_t) Numbers;

/* 0, 1, 2, 3, 4, 6, 8, 12, 16 and so on, below 2^bits. */
static void add_ladder(Numbers *numbers, unsigned bits) {
  vec_push(numbers, 0);
  for (unsigned power = 0; power < bits; power++) {
    vec_push(numbers, UINT64_C(1) << power);
    if (power)
      vec_push(numbers, UINT64_C(3) << (power - 1));
  }
}

static void add_float_ladder(Numbers *numbers, unsigned width) {
  vec_push(numbers, 0);
  vec_push(numbers, node_from_double(NAN, width));
  for (int power = -8; power < 2048; power += power < 16 ? 2 : power) { /* up to infinity */
    vec_push(numbers, node_from_double(ldexp(1, power), width));
    vec_push(numbers, node_from_double(-ldexp(1, power), width));
  }
}

static Domain domain_of_list(Domains *domains, Numbers numbers) {
  vec_push(&domains->lists, numbers.items);
  return (Domain){.values = numbers.items, .value_count = (uint32_t)numbers.count};
}

/* Constants beside a byte or a word, such as EOF, are left out. */
static Domain domain_of_integer(Domains *domains, const Holding *holding, unsigned width) {
  if (holding->kind == HOLDS_BYTE || holding->kind == HOLDS_WORD)
    return (Domain){.bits = MIN(holding->bits, domains->cap ?: width),
                    .is_signed = holding->is_signed};
  if (holding->kind != HOLDS_CONSTANTS && domains->cap)
    return (Domain){.bits = domains->cap};
  Numbers numbers = {0};
  vec_each (constant, &holding->constants) {
    if (holding->kind == HOLDS_CONSTANTS || node_signed(*constant, width) == -1)
      vec_push(&numbers, *constant);
  }
  if (holding->kind != HOLDS_CONSTANTS)
    add_ladder(&numbers, MIN(holding->kind == HOLDS_COUNT ? USUAL_COUNT_BITS : 32, width));
  return domain_of_list(domains, numbers);
}

static Domain domain_of_variable(Domains *domains, const Variable *variable, unsigned width) {
  Numbers numbers = {0};
  LLVMValueRef value = variable->origin;
  if (!value) {
    for (uint32_t i = 0; i < variable->limit; i++)
      vec_push(&numbers, i);
  } else if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind) {
    return domain_of_integer(domains, holding_of(&domains->holdings, value), width);
  } else if (!value_is_pointer(value)) {
    add_float_ladder(&numbers, width);
  }
  return domain_of_list(domains, numbers);
}

static void clear(Domains *domains) {
  vec_each (list, &domains->lists)
    free(*list);
  domains->lists.count = domains->domains.count = 0;
}

void domains_find(Domains *domains, const Terms *terms, const Indices *variables) {
  clear(domains);
  vec_each (node, variables) {
    Domain domain =
        domain_of_variable(domains, terms_variable(terms, *node), pool_width(&terms->pool, *node));
    domain.variable = *node;
    vec_push(&domains->domains, domain);
  }
}

bool domains_widen(Domains *domains, const Terms *terms, unsigned bits) {
  bits = MIN(bits, domains->cap ?: bits);
  vec_each (domain, &domains->domains) {
    LLVMValueRef value = terms_variable(terms, domain->variable)->origin;
    const Holding *holding = value ? holding_of(&domains->holdings, value) : NULL;
    if (holding && holding->kind == HOLDS_BYTE)
      return false;
    if (!holding || !domain->value_count)
      continue;
    if (holding->kind == HOLDS_COUNT)
      *domain = (Domain){domain->variable, .bits = WIDEST_COUNT_BITS};
    else if (holding->kind == HOLDS_NUMERAL || holding->is_open ||
             (holding->is_in_memory && bits > 8))
      *domain = (Domain){domain->variable, .bits = bits, .is_signed = bits == 8};
  }
  return true;
}

void domains_free(Domains *domains) {
  clear(domains);
  holdings_free(&domains->holdings);
  vec_free(&domains->lists);
  vec_free(&domains->domains);
}
