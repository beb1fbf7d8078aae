/* A model's paths as a grammar, in which each path has exactly one derivation and no symbol derives
 * itself. Counting, summing and ranking are then one pass each over its rules.
 *
 * A symbol stands for a set of stretches of path, such as "from the entry of f to this step,
 * knowing these facts" or "all the way through f, returning 1". A stretch's length is its number of
 * outcomes. */
#pragma once

#include "model/paths/paths.h"

typedef uint32_t Symbol;
enum { SYMBOL_EMPTY = 0 }; /* only the stretch of length 0 */

/* `head` is `left` followed by `outcome`, or by `right` inside `call`, or by nothing. */
typedef struct {
  Symbol head, left, right;
  uint32_t outcome, call; /* MODEL_NONE if there is none */
  double bits;            /* -log2 of the outcome's probability */
} Rule;

typedef Vec(Rule) Rules;

typedef struct {
  uint32_t first_rule, rule_count;
  uint32_t shortest, longest; /* of those of its stretches that fit into a path */
  size_t first_item;          /* items number the pairs of a symbol and a length */
} SymbolInfo;

typedef struct {
  uint32_t depth;
  Rules rules;             /* by head */
  Vec(SymbolInfo) symbols; /* each after those that its rules use */
  size_t item_count;
  /* The paths are the stretches of `complete` below the depth, and those of `begun` at it. */
  Symbol complete, begun;
} Grammar;

struct Paths {
  const Model *model;
  Grammar grammar;
};

/* outline.c: an outline has no `symbols`, and every rule of a symbol comes before its first use.
 * Only intra paths can have another `entry` than the model's. */
Grammar grammar_outline(const Model *model, uint32_t entry, PathOptions options,
                        uint32_t *symbol_count);

/* grammar.c: drops what no path uses, and fills in the rest. */
void grammar_finish(Grammar *grammar, uint32_t symbol_count);
void grammar_free(Grammar *grammar);

static inline const SymbolInfo *grammar_symbol(const Grammar *grammar, Symbol symbol) {
  return &grammar->symbols.items[symbol];
}

static inline bool grammar_has(const Grammar *grammar, Symbol symbol, uint32_t length) {
  return length >= grammar_symbol(grammar, symbol)->shortest &&
         length <= grammar_symbol(grammar, symbol)->longest;
}

static inline size_t grammar_item(const Grammar *grammar, Symbol symbol, uint32_t length) {
  const SymbolInfo *info = grammar_symbol(grammar, symbol);
  return info->first_item + length - info->shortest;
}

/* The symbol whose stretches of a length are paths. */
static inline Symbol grammar_root(const Grammar *grammar, uint32_t length) {
  return length < grammar->depth ? grammar->complete : grammar->begun;
}

static inline uint32_t rule_own_length(const Rule *rule) {
  return rule->outcome != MODEL_NONE;
}

#define each_rule(rule, grammar, info)                                                             \
  for (const Rule *(rule) = (grammar)->rules.items + (info)->first_rule;                           \
       (rule) != (grammar)->rules.items + (info)->first_rule + (info)->rule_count; (rule)++)

/* A rule with its left side fixed at one length, and the run of items that this leaves for its
 * right side and its head. */
typedef struct {
  size_t left, first_right, first_head;
  uint32_t count;
} Row;

/* False if the head has no room for so long a left side, or the left side has none that long. */
static inline bool rule_row(const Grammar *grammar, const Rule *rule, uint32_t step, Row *row) {
  const SymbolInfo *head = grammar_symbol(grammar, rule->head);
  const SymbolInfo *left = grammar_symbol(grammar, rule->left);
  const SymbolInfo *right = grammar_symbol(grammar, rule->right);
  uint32_t length = left->shortest + step + rule_own_length(rule) + right->shortest;
  if (left->shortest + step > left->longest || length > head->longest)
    return false;
  *row =
      (Row){left->first_item + step, right->first_item, head->first_item + length - head->shortest,
            MIN(right->longest - right->shortest, head->longest - length) + 1};
  return true;
}

/* sums.c: for each item, the most bits that one of its stretches has; -INFINITY if it has none. */
double *grammar_most_bits(const Grammar *grammar);
