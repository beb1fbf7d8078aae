/* Finds the rarest path through each outcome. That takes, for each item, the most bits inside one
 * of its stretches and the most that a path can have around it. */
#include "model/paths/ranking.h"
#include "model/structure.h"

#include <assert.h>

/* An item's place in a larger stretch: a rule, with the lengths of its head and its left side. */
typedef struct {
  double bits; /* of the whole path, or of all of it but the item */
  const Rule *rule;
  uint32_t length, left_length;
  bool is_right; /* the item is the rule's right side */
} Setting;

typedef struct {
  const Grammar *grammar;
  Ranking ranking;
  double *around; /* by item */
  Indices *uses;  /* by symbol: the rules that have it on a side */
  Setting *best;  /* by outcome: the rule that takes it on the rarest path */
  Vec(Setting) spine;
} Variety;

static void spread_around(Variety *variety, const Rule *rule) {
  const double *inside = variety->ranking.most_bits;
  const SymbolInfo *left = grammar_symbol(variety->grammar, rule->left);
  Row row;
  for (uint32_t step = 0; rule_row(variety->grammar, rule, step, &row); step++) {
    const double *restrict head = variety->around + row.first_head;
    double *restrict right = variety->around + row.first_right;
    double before = inside[row.left] + rule->bits, after = -INFINITY;
    for (uint32_t i = 0; i < row.count; i++)
      right[i] = MAX(head[i] + before, right[i]);
    for (uint32_t i = 0; i < row.count; i++)
      after = MAX(head[i] + inside[row.first_right + i], after);
    variety->around[row.left] = MAX(variety->around[row.left], after + rule->bits);
    uint32_t length = left->shortest + step;
    if (rule->outcome != MODEL_NONE && before + after > variety->best[rule->outcome].bits)
      variety->best[rule->outcome] = (Setting){before + after, rule, length + 1, length, false};
  }
}

static Variety variety_new(const Grammar *grammar, size_t outcome_count) {
  Variety variety = {grammar, ranking_new(grammar), memory_new(grammar->item_count, sizeof(double)),
                     memory_new(grammar->symbols.count, sizeof(Indices)),
                     .best = memory_new(outcome_count, sizeof(Setting))};
  for (size_t i = 0; i < outcome_count; i++)
    variety.best[i].bits = -INFINITY;
  for (size_t item = 0; item < grammar->item_count; item++)
    variety.around[item] = -INFINITY;
  for (uint32_t length = 0; length <= grammar->depth; length++)
    if (grammar_has(grammar, grammar_root(grammar, length), length))
      variety.around[grammar_item(grammar, grammar_root(grammar, length), length)] = 0;
  for (uint32_t number = (uint32_t)grammar->rules.count; number--;) {
    const Rule *rule = &grammar->rules.items[number];
    spread_around(&variety, rule);
    vec_push(&variety.uses[rule->left], number);
    if (rule->right != SYMBOL_EMPTY)
      vec_push(&variety.uses[rule->right], number);
  }
  return variety;
}

static void variety_free(Variety *variety) {
  for (size_t i = 0; i < variety->grammar->symbols.count; i++)
    vec_free(&variety->uses[i]);
  free(variety->uses);
  free(variety->around);
  free(variety->best);
  vec_free(&variety->spine);
  ranking_free(&variety->ranking);
}

static Setting rarest_setting(const Variety *variety, Symbol symbol, uint32_t length) {
  const Grammar *grammar = variety->grammar;
  Setting best = {.bits = -INFINITY};
  vec_each (number, &variety->uses[symbol]) {
    const Rule *rule = &grammar->rules.items[*number];
    bool is_right = rule->right == symbol;
    const SymbolInfo *other = grammar_symbol(grammar, is_right ? rule->left : rule->right);
    for (uint32_t beside = other->shortest; beside <= other->longest; beside++) {
      uint32_t whole = length + beside + rule_own_length(rule);
      if (!grammar_has(grammar, rule->head, whole))
        break;
      double bits = variety->around[grammar_item(grammar, rule->head, whole)] + rule->bits +
                    variety->ranking.most_bits[other->first_item + beside - other->shortest];
      if (bits > best.bits)
        best = (Setting){bits, rule, whole, is_right ? beside : length, is_right};
    }
  }
  assert(best.rule);
  return best;
}

/* Spells out the stretch at a level of the spine, whose level 0 takes the wanted outcome. */
static void spell_spine(Variety *variety, size_t level, Path *path) {
  Ranking *ranking = &variety->ranking;
  Setting setting = variety->spine.items[level];
  const Rule *rule = setting.rule;
  if (level == 0 || setting.is_right)
    ranking_spell(ranking, rule->left, setting.left_length, 0, path);
  else
    spell_spine(variety, level - 1, path);
  if (rule->outcome != MODEL_NONE)
    path_extend(path, rule->outcome, -rule->bits, ranking->calls.items, ranking->calls.count);
  if (rule->call == MODEL_NONE)
    return;
  vec_push(&ranking->calls, rule->call);
  if (setting.is_right)
    spell_spine(variety, level - 1, path);
  else
    ranking_spell(ranking, rule->right, setting.length - setting.left_length, 0, path);
  ranking->calls.count--;
}

static Path path_through(Variety *variety, Setting setting) {
  variety->spine.count = 0;
  vec_push(&variety->spine, setting);
  while (setting.rule->head != grammar_root(variety->grammar, setting.length)) {
    setting = rarest_setting(variety, setting.rule->head, setting.length);
    vec_push(&variety->spine, setting);
  }
  Path path = {0};
  spell_spine(variety, variety->spine.count - 1, &path);
  return path;
}

static int rarest_first(const void *a, const void *b) {
  const Setting *first = a, *second = b;
  if (first->bits != second->bits)
    return first->bits < second->bits ? 1 : -1;
  return (first->rule > second->rule) - (first->rule < second->rule);
}

PathList paths_varied(const Paths *paths, size_t count) {
  size_t outcome_count = paths->model->sites->site_of_outcome.count;
  Variety variety = variety_new(&paths->grammar, outcome_count);
  qsort(variety.best, outcome_count, sizeof *variety.best, rarest_first);
  PathList list = {0};
  Map shown = {0}, listed = {0};
  for (size_t i = 0; i < outcome_count && variety.best[i].rule && list.count < count; i++) {
    if (map_find(&shown, variety.best[i].rule->outcome))
      continue;
    vec_push(&list, path_through(&variety, variety.best[i]));
    map_add(&listed, vec_last(&list).key);
    vec_each (branch, &vec_last(&list).branches)
      map_add(&shown, branch->outcome);
  }
  for (Path path; list.count < count && ranking_next(&variety.ranking, &path);) {
    if (map_find(&listed, path.key))
      path_free(&path);
    else
      vec_push(&list, path);
  }
  map_free(&shown);
  map_free(&listed);
  variety_free(&variety);
  return list;
}
