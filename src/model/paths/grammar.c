/* Finds the lengths that each symbol can have in a path, and puts the useful rules in order. */
#include "model/paths/grammar.h"

enum { NEVER = UINT32_MAX / 4 };

typedef struct {
  uint32_t shortest, longest;
  uint32_t around; /* the fewest outcomes that a path has besides one of its stretches */
  uint32_t rule_count;
  Symbol renamed;
} Extent;

static uint32_t shortest_by(const Extent *extents, const Rule *rule) {
  return extents[rule->left].shortest + rule_own_length(rule) + extents[rule->right].shortest;
}

static void measure_inside(const Grammar *grammar, Extent *extents) {
  vec_each (rule, &grammar->rules) {
    Extent *head = &extents[rule->head];
    uint32_t longest =
        extents[rule->left].longest + rule_own_length(rule) + extents[rule->right].longest;
    head->shortest = MIN(head->shortest, shortest_by(extents, rule));
    head->longest = MAX(head->longest, MIN(longest, grammar->depth));
  }
}

static bool fits(const Grammar *grammar, const Extent *extents, const Rule *rule) {
  return extents[rule->head].around + shortest_by(extents, rule) <= grammar->depth;
}

static void measure_outside(const Grammar *grammar, Extent *extents) {
  extents[grammar->complete].around = 0;
  if (extents[grammar->begun].longest == grammar->depth)
    extents[grammar->begun].around = 0;
  for (size_t i = grammar->rules.count; i--;) {
    const Rule *rule = &grammar->rules.items[i];
    if (!fits(grammar, extents, rule))
      continue;
    Extent *left = &extents[rule->left], *right = &extents[rule->right];
    uint32_t whole = extents[rule->head].around + shortest_by(extents, rule);
    left->around = MIN(left->around, whole - left->shortest);
    right->around = MIN(right->around, whole - right->shortest);
    extents[rule->head].rule_count++;
  }
}

static Symbol add_symbol(Grammar *grammar, uint32_t shortest, uint32_t longest, uint32_t rules) {
  uint32_t first_rule = (uint32_t)grammar->rules.count;
  vec_push(&grammar->symbols, (SymbolInfo){first_rule, 0, shortest, longest, grammar->item_count});
  vec_resize(&grammar->rules, first_rule + rules);
  grammar->item_count += longest + 1 - shortest;
  return (Symbol)grammar->symbols.count - 1;
}

/* A symbol is named on its first use, when all that its own rules use has been. */
static Symbol new_name(Grammar *finished, Extent *extents, Symbol symbol) {
  Extent *extent = &extents[symbol];
  if (symbol == SYMBOL_EMPTY || extent->renamed)
    return extent->renamed;
  uint32_t longest = MIN(extent->longest, finished->depth - extent->around);
  return extent->renamed = extent->rule_count
                               ? add_symbol(finished, extent->shortest, longest, extent->rule_count)
                               : add_symbol(finished, 1, 0, 0);
}

void grammar_finish(Grammar *grammar, uint32_t symbol_count) {
  Extent *extents = memory_new(symbol_count, sizeof *extents);
  for (Symbol symbol = 1; symbol < symbol_count; symbol++)
    extents[symbol] = (Extent){.shortest = NEVER, .around = NEVER};
  measure_inside(grammar, extents);
  measure_outside(grammar, extents);

  Grammar finished = {.depth = grammar->depth};
  add_symbol(&finished, 0, 0, 0); /* SYMBOL_EMPTY */
  vec_each (rule, &grammar->rules) {
    if (fits(grammar, extents, rule)) {
      new_name(&finished, extents, rule->left);
      new_name(&finished, extents, rule->right);
    }
  }
  finished.complete = new_name(&finished, extents, grammar->complete);
  finished.begun = new_name(&finished, extents, grammar->begun);
  vec_each (old, &grammar->rules) {
    if (!fits(grammar, extents, old))
      continue;
    Rule rule = *old;
    rule.head = extents[old->head].renamed;
    rule.left = extents[old->left].renamed;
    rule.right = extents[old->right].renamed;
    SymbolInfo *head = &finished.symbols.items[rule.head];
    finished.rules.items[head->first_rule + head->rule_count++] = rule;
  }
  free(extents);
  grammar_free(grammar);
  *grammar = finished;
}

void grammar_free(Grammar *grammar) {
  vec_free(&grammar->rules);
  vec_free(&grammar->symbols);
}
