/* Sums over the paths of a grammar, length by length, in logarithms. */
#include "base/log2.h"
#include "model/paths/grammar.h"

#include <math.h>

/* A term this many bits below the largest is lost in a double's rounding. */
enum { NEGLIGIBLE_BITS = 70 };

static void raise_to_largest(const Grammar *grammar, const Rule *rule, double *table) {
  Row row;
  for (uint32_t step = 0; rule_row(grammar, rule, step, &row); step++) {
    double before = table[row.left] + rule->bits;
    const double *restrict right = table + row.first_right;
    double *restrict head = table + row.first_head;
    for (uint32_t i = 0; i < row.count; i++)
      head[i] = MAX(before + right[i], head[i]);
  }
}

static double *new_table(const Grammar *grammar) {
  double *table = memory_new(grammar->item_count, sizeof *table);
  for (size_t item = 1; item < grammar->item_count; item++)
    table[item] = -INFINITY;
  return table;
}

double *grammar_most_bits(const Grammar *grammar) {
  double *table = new_table(grammar);
  vec_each (rule, &grammar->rules)
    raise_to_largest(grammar, rule, table);
  return table;
}

/* `ratios` has the head's sum for each length, as a multiple of its largest term. */
static void add_terms(const Grammar *grammar, const Rule *rule, const double *table,
                      double *ratios) {
  size_t first = grammar_symbol(grammar, rule->head)->first_item;
  Row row;
  for (uint32_t step = 0; rule_row(grammar, rule, step, &row); step++) {
    double before = table[row.left] + rule->bits;
    for (uint32_t i = 0; i < row.count; i++) {
      double gap = before + table[row.first_right + i] - table[row.first_head + i];
      if (gap > -NEGLIGIBLE_BITS)
        ratios[row.first_head - first + i] += exp2(gap);
    }
  }
}

double paths_log2_weight(const Paths *paths) {
  const Grammar *grammar = &paths->grammar;
  double *table = new_table(grammar), *ratios = memory_new(grammar->depth + 1, sizeof *ratios);
  vec_each (symbol, &grammar->symbols) {
    each_rule (rule, grammar, symbol)
      raise_to_largest(grammar, rule, table);
    each_rule (rule, grammar, symbol)
      add_terms(grammar, rule, table, ratios);
    for (uint32_t i = 0; symbol->rule_count && i <= symbol->longest - symbol->shortest; i++) {
      table[symbol->first_item + i] += log2(ratios[i]);
      ratios[i] = 0;
    }
  }
  double weight = -INFINITY;
  for (uint32_t length = 0; length <= grammar->depth; length++)
    if (grammar_has(grammar, grammar_root(grammar, length), length))
      weight =
          log2_sum(weight, table[grammar_item(grammar, grammar_root(grammar, length), length)]);
  free(table);
  free(ratios);
  return weight;
}
