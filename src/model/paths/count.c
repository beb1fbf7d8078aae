/* Counts paths exactly.
 *
 * A symbol's counts by length are a polynomial, and a rule multiplies two. Each polynomial is kept
 * as its value at 2^width, one big number with a slot per length, so that GMP's fast product does
 * the convolution. Only the final counts need fit their slots. */
#include "base/log2.h"
#include "model/paths/grammar.h"

#include <gmp.h>
#include <math.h>

/* log2 of the sum of 2^(-decay * length) over the stretches of both roots. */
static double log2_damped_count(const Grammar *grammar, double decay, double *sums) {
  for (Symbol symbol = 1; symbol < grammar->symbols.count; symbol++)
    sums[symbol] = -INFINITY;
  vec_each (rule, &grammar->rules)
    sums[rule->head] = log2_sum(sums[rule->head], sums[rule->left] + sums[rule->right] -
                                                      decay * rule_own_length(rule));
  return log2_sum(sums[grammar->complete], sums[grammar->begun]);
}

/* Any damped count bounds those up to the depth, and the bound is convex in the decay. */
static mp_bitcnt_t slot_width(const Grammar *grammar) {
  enum { GREATEST_DECAY = 32 }; /* no site has 2^32 sides */
  double *sums = memory_new(grammar->symbols.count, sizeof *sums);
  double best = (double)GREATEST_DECAY * grammar->depth, last = INFINITY;
  for (int decay = 0; decay < GREATEST_DECAY; decay++) {
    double bound = log2_damped_count(grammar, decay, sums) + (double)decay * grammar->depth;
    if (bound > last)
      break;
    best = MIN(best, last = bound);
  }
  free(sums);
  return (mp_bitcnt_t)MAX(best, 0) + 2;
}

typedef struct {
  const Grammar *grammar;
  mp_bitcnt_t width;
  mpz_t *counts; /* by symbol; the lowest slot is that of its shortest length */
  mpz_t sum, term;
} Tally;

static int by_right_side(const void *a, const void *b) {
  const Rule *first = a, *second = b;
  return (first->right > second->right) - (first->right < second->right);
}

/* Adds rules that share their head and their right side, with one product for them all. */
static void add_rules(Tally *tally, const Rule *first, const Rule *end) {
  const Grammar *grammar = tally->grammar;
  const SymbolInfo *head = grammar_symbol(grammar, first->head);
  mp_bitcnt_t room = tally->width * (head->longest - head->shortest + 1);
  mpz_set_ui(tally->sum, 0);
  for (const Rule *rule = first; rule != end; rule++) {
    uint32_t shortest = grammar_symbol(grammar, rule->left)->shortest + rule_own_length(rule) +
                        grammar_symbol(grammar, rule->right)->shortest;
    mpz_mul_2exp(tally->term, tally->counts[rule->left],
                 tally->width * (shortest - head->shortest));
    mpz_add(tally->sum, tally->sum, tally->term);
  }
  mpz_tdiv_r_2exp(tally->sum, tally->sum, room);
  mpz_tdiv_r_2exp(tally->term, tally->counts[first->right], room);
  mpz_mul(tally->sum, tally->sum, tally->term);
  mpz_tdiv_r_2exp(tally->sum, tally->sum, room);
  mpz_add(tally->counts[first->head], tally->counts[first->head], tally->sum);
}

static void count_symbols(Tally *tally) {
  const Grammar *grammar = tally->grammar;
  uint32_t *uses = memory_new(grammar->symbols.count, sizeof *uses);
  vec_each (rule, &grammar->rules) {
    uses[rule->left]++;
    uses[rule->right]++;
  }
  Rules rules = {0};
  vec_each (symbol, &grammar->symbols) {
    rules.count = 0;
    each_rule (rule, grammar, symbol)
      vec_push(&rules, *rule);
    vec_sort(&rules, by_right_side);
    for (size_t first = 0, end = 0; first < rules.count; first = end) {
      while (end < rules.count && rules.items[end].right == rules.items[first].right)
        end++;
      add_rules(tally, rules.items + first, rules.items + end);
    }
    vec_each (rule, &rules) {
      if (--uses[rule->left] == 0)
        mpz_realloc2(tally->counts[rule->left], 1);
      if (--uses[rule->right] == 0)
        mpz_realloc2(tally->counts[rule->right], 1);
    }
  }
  vec_free(&rules);
  free(uses);
}

static char *add_up_roots(Tally *tally) {
  const Grammar *grammar = tally->grammar;
  mpz_set_ui(tally->sum, 0);
  for (uint32_t length = 0; length <= grammar->depth; length++) {
    Symbol root = grammar_root(grammar, length);
    if (!grammar_has(grammar, root, length))
      continue;
    mpz_tdiv_q_2exp(tally->term, tally->counts[root],
                    tally->width * (length - grammar_symbol(grammar, root)->shortest));
    mpz_tdiv_r_2exp(tally->term, tally->term, tally->width);
    mpz_add(tally->sum, tally->sum, tally->term);
  }
  return mpz_get_str(memory_new(mpz_sizeinbase(tally->sum, 10) + 2, 1), 10, tally->sum);
}

char *paths_count(const Paths *paths) {
  const Grammar *grammar = &paths->grammar;
  Tally tally = {.grammar = grammar,
                 .width = slot_width(grammar),
                 .counts = memory_new(grammar->symbols.count, sizeof(mpz_t))};
  mpz_inits(tally.sum, tally.term, NULL);
  for (Symbol symbol = 0; symbol < grammar->symbols.count; symbol++)
    mpz_init(tally.counts[symbol]);
  mpz_set_ui(tally.counts[SYMBOL_EMPTY], 1);
  count_symbols(&tally);
  char *count = add_up_roots(&tally);
  for (Symbol symbol = 0; symbol < grammar->symbols.count; symbol++)
    mpz_clear(tally.counts[symbol]);
  free(tally.counts);
  mpz_clears(tally.sum, tally.term, NULL);
  return count;
}
