/* Decides whether a path is in a grammar, by looking for its derivation from the last outcome back.
 */
#include "base/hash.h"
#include "base/map.h"
#include "model/paths/grammar.h"

typedef struct {
  const Grammar *grammar;
  const Path *path;
  Map verdicts;
} Parser;

/* The branches in [first, end), which are all inside `level` calls or more. */
typedef struct {
  uint32_t first, end, level;
} Stretch;

/* The call that a branch is inside at a level, or MODEL_NONE. */
static uint32_t call_at(const Path *path, uint32_t index, uint32_t level) {
  const PathBranch *branch = &path->branches.items[index];
  return level < branch->call_count ? path->calls.items[branch->first_call + level] : MODEL_NONE;
}

static bool derives(Parser *parser, Symbol symbol, Stretch stretch);

static bool applies(Parser *parser, const Rule *rule, Stretch stretch) {
  const Path *path = parser->path;
  Stretch left = stretch;
  if (rule->outcome != MODEL_NONE &&
      (left.end-- == left.first || path->branches.items[left.end].outcome != rule->outcome ||
       path->branches.items[left.end].call_count != left.level))
    return false;
  while (rule->call != MODEL_NONE && left.end > left.first &&
         call_at(path, left.end - 1, left.level) == rule->call)
    left.end--;
  return (rule->call == MODEL_NONE ||
          derives(parser, rule->right, (Stretch){left.end, stretch.end, stretch.level + 1})) &&
         derives(parser, rule->left, left);
}

static bool derives(Parser *parser, Symbol symbol, Stretch stretch) {
  const Grammar *grammar = parser->grammar;
  if (!grammar_has(grammar, symbol, stretch.end - stretch.first))
    return false;
  uint64_t key =
      hash_mix(hash_mix(symbol, stretch.level), (uint64_t)stretch.first << 32 | stretch.end);
  const uint32_t *known = map_find(&parser->verdicts, key);
  if (known)
    return *known;
  bool verdict = symbol == SYMBOL_EMPTY;
  each_rule (rule, grammar, grammar_symbol(grammar, symbol))
    verdict = verdict || applies(parser, rule, stretch);
  *map_at(&parser->verdicts, key) = verdict;
  return verdict;
}

bool paths_contain(const Paths *paths, const Path *path) {
  Parser parser = {&paths->grammar, .path = path};
  uint32_t length = (uint32_t)path->branches.count;
  bool verdict = derives(&parser, grammar_root(parser.grammar, length), (Stretch){0, length, 0});
  map_free(&parser.verdicts);
  return verdict;
}
