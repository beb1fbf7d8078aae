/* Lists the paths of a grammar, rarest first, and only as far as it is asked to.
 *
 * An item's next rarest stretch is one of its rules on its sides' rarest stretches, or differs from
 * a stretch already listed by one rank on one side. So each further path costs a walk down one
 * derivation. */
#include "base/map.h"
#include "model/paths/grammar.h"
#include "model/paths/heap.h"

#include <math.h>

/* One stretch of an item: a rule, the length of its left side, and the rank of each side. */
typedef struct {
  double bits;
  uint32_t rule, left_length, left_rank, right_rank;
} Choice;

typedef struct {
  const Grammar *grammar;
  double *most_bits; /* by item */
  Vec(struct Agenda *) agendas;
  Map agenda_of_item;   /* counted from 1 */
  uint32_t *next_ranks; /* by length: how many of the paths ranking_next has given */
  Indices calls;        /* that the stretch being spelt out is inside */
} Ranking;

typedef Vec(Choice) Choices;

typedef struct Agenda {
  Choices listed;
  Choices waiting; /* filled once a second stretch is asked for */
  Heap heap;       /* of those that are not listed yet */
  size_t followed; /* of the listed ones, those whose successors are in the heap */
} Agenda;

static Ranking ranking_new(const Grammar *grammar) {
  return (Ranking){grammar, grammar_most_bits(grammar),
                   .next_ranks = memory_new(grammar->depth + 1, sizeof(uint32_t))};
}

static void ranking_free(Ranking *ranking) {
  vec_each (agenda, &ranking->agendas) {
    vec_free(&(*agenda)->listed);
    vec_free(&(*agenda)->waiting);
    vec_free(&(*agenda)->heap);
    free(*agenda);
  }
  vec_free(&ranking->agendas);
  map_free(&ranking->agenda_of_item);
  free(ranking->most_bits);
  free(ranking->next_ranks);
  vec_free(&ranking->calls);
}

static void add_waiting(Agenda *agenda, Choice choice) {
  heap_push(&agenda->heap, (HeapItem){-choice.bits, (uint32_t)agenda->waiting.count});
  vec_push(&agenda->waiting, choice);
}

static const Choice *choice_at(Ranking *ranking, Symbol symbol, uint32_t length, uint32_t rank);

/* -INFINITY if the item has no stretch of that rank. */
static double bits_at(Ranking *ranking, Symbol symbol, uint32_t length, uint32_t rank) {
  if (!grammar_has(ranking->grammar, symbol, length))
    return -INFINITY;
  if (rank == 0)
    return ranking->most_bits[grammar_item(ranking->grammar, symbol, length)];
  const Choice *choice = symbol == SYMBOL_EMPTY ? NULL : choice_at(ranking, symbol, length, rank);
  return choice ? choice->bits : -INFINITY;
}

static Choice weighed(Ranking *ranking, uint32_t length, Choice choice) {
  const Rule *rule = &ranking->grammar->rules.items[choice.rule];
  uint32_t right_length = length - choice.left_length - rule_own_length(rule);
  choice.bits = bits_at(ranking, rule->left, choice.left_length, choice.left_rank) + rule->bits +
                bits_at(ranking, rule->right, right_length, choice.right_rank);
  return choice;
}

/* Returns the rarest of the item's first choices, and puts the others on `agenda`, if given. */
static Choice first_choices(Ranking *ranking, Symbol symbol, uint32_t length, Agenda *agenda) {
  const Grammar *grammar = ranking->grammar;
  Choice best = {.bits = -INFINITY};
  each_rule (rule, grammar, grammar_symbol(grammar, symbol)) {
    const SymbolInfo *right = grammar_symbol(grammar, rule->right);
    uint32_t own = rule_own_length(rule), number = (uint32_t)(rule - grammar->rules.items);
    for (uint32_t rest = right->shortest; rest <= right->longest && own + rest <= length; rest++) {
      Choice choice =
          weighed(ranking, length, (Choice){.rule = number, .left_length = length - own - rest});
      Choice other = choice.bits > best.bits ? best : choice;
      best = choice.bits > best.bits ? choice : best;
      if (agenda && !isinf(other.bits))
        add_waiting(agenda, other);
    }
  }
  return best;
}

static void offer(Ranking *ranking, Agenda *agenda, uint32_t length, Choice choice) {
  choice = weighed(ranking, length, choice);
  if (!isinf(choice.bits))
    add_waiting(agenda, choice);
}

/* The left rank only rises while the right one is 0, so that each pair comes up once. */
static void offer_successors(Ranking *ranking, Agenda *agenda, uint32_t length, Choice choice) {
  Choice next = choice;
  next.right_rank++;
  offer(ranking, agenda, length, next);
  choice.left_rank++;
  if (choice.right_rank == 0)
    offer(ranking, agenda, length, choice);
}

static const Choice *choice_at(Ranking *ranking, Symbol symbol, uint32_t length, uint32_t rank) {
  uint32_t *position =
      map_at(&ranking->agenda_of_item, grammar_item(ranking->grammar, symbol, length));
  if (!*position) {
    vec_push(&ranking->agendas, memory_new(1, sizeof(Agenda)));
    *position = (uint32_t)ranking->agendas.count;
  }
  Agenda *agenda = ranking->agendas.items[*position - 1];
  if (!agenda->listed.count)
    vec_push(&agenda->listed, first_choices(ranking, symbol, length, NULL));
  while (rank >= agenda->listed.count) {
    if (agenda->followed == 0)
      first_choices(ranking, symbol, length, agenda);
    if (agenda->followed < agenda->listed.count)
      offer_successors(ranking, agenda, length, agenda->listed.items[agenda->followed++]);
    if (!agenda->heap.count)
      return NULL;
    vec_push(&agenda->listed, agenda->waiting.items[heap_pop(&agenda->heap).item]);
  }
  return &agenda->listed.items[rank];
}

/* Adds the outcomes of an item's stretch to `path`, inside the ranking's `calls`. */
static void ranking_spell(Ranking *ranking, Symbol symbol, uint32_t length, uint32_t rank,
                          Path *path) {
  if (length == 0)
    return;
  Choice choice = *choice_at(ranking, symbol, length, rank);
  const Rule *rule = &ranking->grammar->rules.items[choice.rule];
  ranking_spell(ranking, rule->left, choice.left_length, choice.left_rank, path);
  if (rule->outcome != MODEL_NONE)
    path_extend(path, rule->outcome, -rule->bits, ranking->calls.items, ranking->calls.count);
  if (rule->call != MODEL_NONE) {
    vec_push(&ranking->calls, rule->call);
    ranking_spell(ranking, rule->right, length - choice.left_length, choice.right_rank, path);
    ranking->calls.count--;
  }
}

/* Gives the next rarest path; false once there is none. */
static bool ranking_next(Ranking *ranking, Path *path) {
  const Grammar *grammar = ranking->grammar;
  uint32_t best = 0;
  double most = -INFINITY;
  for (uint32_t length = 0; length <= grammar->depth; length++) {
    double bits =
        bits_at(ranking, grammar_root(grammar, length), length, ranking->next_ranks[length]);
    best = bits > most ? length : best;
    most = MAX(most, bits);
  }
  *path = (Path){0};
  if (!isinf(most))
    ranking_spell(ranking, grammar_root(grammar, best), best, ranking->next_ranks[best]++, path);
  return !isinf(most);
}

PathList paths_rarest(const Paths *paths, size_t count) {
  Ranking ranking = ranking_new(&paths->grammar);
  PathList list = {0};
  for (Path path; list.count < count && ranking_next(&ranking, &path);) {
    /* A path's own sum may round differently from the one that it was ranked by. */
    if (list.count)
      path.log2_probability = MAX(path.log2_probability, vec_last(&list).log2_probability);
    vec_push(&list, path);
  }
  ranking_free(&ranking);
  return list;
}
