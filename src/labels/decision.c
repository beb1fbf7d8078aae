#include "labels/decision.h"

#include "labels/speculate.h"

enum {
  ALL_COMBINATIONS_LIMIT = 6, /* atoms; above it mcc takes every pair */
  ALL_PAIRS_LIMIT = 64,       /* 8,064 labels; above it only neighbours are paired */
};

/* An atom, a constant, or a && or || of two other parts, seen through any number of `!`. */
typedef struct {
  const Syntax *node;
  uint32_t left, right; /* indices of parts; only of && and || */
  uint32_t catch;       /* of an atom */
  bool negated;
  TermId is[2];   /* it is known to be false, and to be true, after any negation */
  TermId reached; /* the program evaluates it */
} Part;

typedef struct {
  const Tree *tree;
  Facts facts;
  Point point;
  Vec(Part) parts; /* children before parents */
  Indices atoms;   /* their catches, from left to right */
} Decision;

bool decision_is_connective(const Syntax *node) {
  return !node->is_constant && (node->kind == SYNTAX_PARENTHESES || node->kind == SYNTAX_LOGICAL ||
                                syntax_is_negation(node));
}

static bool is_junction(const Part *part) {
  return part->node->kind == SYNTAX_LOGICAL && !part->node->is_constant;
}

/* The value of the left side on which the right side is evaluated. */
static bool goes_on_when(const Part *junction) {
  return junction->node->binary == CXBinaryOperator_LAnd;
}

static uint32_t catch_atom(Decision *decision, const Syntax *atom, TermId reached) {
  Point *point = &decision->point;
  if (atom == syntax_bare(point->node))
    return 0;
  bool again = reached != TERM_TRUE &&
               speculate_is_safe(decision->tree, &decision->facts, point->node, atom);
  uint32_t number =
      point_catch(point, atom, again ? CATCH_AGAIN : CATCH_IN_PLACE, scalar_int, true);
  point->catches.items[number].reached = again ? TERM_TRUE : reached;
  return number;
}

static uint32_t add_part(Decision *decision, const Syntax *node, TermId reached) {
  Point *point = &decision->point;
  Part part = {.reached = reached};
  for (; decision_is_connective(node) && node->kind != SYNTAX_LOGICAL; node = node->last)
    part.negated ^= syntax_is_negation(node);
  part.node = node;
  if (node->is_constant) {
    part.is[(node->value != 0) ^ part.negated] = TERM_TRUE;
  } else if (is_junction(&part)) {
    bool on = goes_on_when(&part);
    part.left = add_part(decision, node->first, reached);
    Part left = decision->parts.items[part.left];
    part.right = add_part(decision, node->last, term_and(point, reached, left.is[on]));
    Part right = decision->parts.items[part.right];
    part.is[on ^ part.negated] = term_and(point, left.is[on], right.is[on]);
    part.is[!on ^ part.negated] = term_or(point, left.is[!on], right.is[!on]);
  } else {
    part.catch = catch_atom(decision, node, reached);
    vec_push(&decision->atoms, part.catch);
    part.is[!part.negated] = term_atom(point, part.catch, true);
    part.is[part.negated] = term_atom(point, part.catch, false);
  }
  vec_push(&decision->parts, part);
  return (uint32_t)decision->parts.count - 1;
}

static void aim_at_both(Point *point, Criterion criterion, uint32_t catch, TermId context) {
  point_aim(point, criterion, term_and(point, term_atom(point, catch, true), context));
  point_aim(point, criterion, term_and(point, term_atom(point, catch, false), context));
}

/* Evaluates a part as the program would if bit N of `values` were the value of catch N, and sets
 * the bits in `evaluated` of the atoms that it looks at. */
static bool follow(const Decision *decision, uint32_t index, unsigned values, unsigned *evaluated) {
  const Part *part = &decision->parts.items[index];
  bool value = part->node->value != 0;
  if (is_junction(part)) {
    value = follow(decision, part->left, values, evaluated);
    if (value == goes_on_when(part))
      value = follow(decision, part->right, values, evaluated);
  } else if (!part->node->is_constant) {
    *evaluated |= 1U << part->catch;
    value = values >> part->catch & 1;
  }
  return value ^ part->negated;
}

static void aim_at_combinations(Decision *decision) {
  Point *point = &decision->point;
  size_t count = decision->atoms.count;
  for (unsigned row = 1U << count; row--;) {
    unsigned values = 0, evaluated = 0;
    for (size_t i = 0; i < count; i++)
      values |= (row >> (count - 1 - i) & 1) << decision->atoms.items[i];
    follow(decision, (uint32_t)decision->parts.count - 1, values, &evaluated);
    TermId all = TERM_TRUE;
    vec_each (atom, &decision->atoms)
      if (evaluated >> *atom & 1 || point->catches.items[*atom].mode == CATCH_AGAIN)
        all = term_and(point, all, term_atom(point, *atom, values >> *atom & 1));
    point_aim(point, CRITERION_MCC, all);
  }
}

static void aim_at_pairs(Decision *decision) {
  Point *point = &decision->point;
  const uint32_t *atoms = decision->atoms.items;
  size_t count = decision->atoms.count, reach = count <= ALL_PAIRS_LIMIT ? count : 1;
  for (size_t i = 0; i < count; i++)
    for (size_t j = i + 1; j < count && j <= i + reach; j++)
      for (unsigned values = 4; values--;)
        point_aim(point, CRITERION_MCC,
                  term_and(point, term_atom(point, atoms[i], values >> 1),
                           term_atom(point, atoms[j], values & 1)));
}

/* An atom decides alone when no sibling on the way up settles their junction. `open` says so of
 * the siblings above this part. */
static void aim_at_deciding(Decision *decision, uint32_t index, TermId open) {
  Point *point = &decision->point;
  const Part *part = &decision->parts.items[index];
  if (is_junction(part)) {
    const Part *left = &decision->parts.items[part->left];
    const Part *right = &decision->parts.items[part->right];
    bool on = goes_on_when(part);
    aim_at_deciding(decision, part->left, term_and(point, term_not(point, right->is[!on]), open));
    aim_at_deciding(decision, part->right, term_and(point, open, left->is[on]));
  } else if (!part->node->is_constant) {
    aim_at_both(point, CRITERION_GACC, part->catch, open);
  }
}

/* && and || differ exactly when their sides do. */
static void aim_at_other_junction(Decision *decision, const Part *part) {
  Point *point = &decision->point;
  const Part *left = &decision->parts.items[part->left];
  const Part *right = &decision->parts.items[part->right];
  bool on = goes_on_when(part);
  TermId differ = term_and(point, left->is[on], right->is[!on]);
  differ = term_or(point, differ, term_and(point, left->is[!on], right->is[on]));
  point_aim_at_mutant(point, CRITERION_COR, term_and(point, part->reached, differ),
                      on ? "&&" : "||", on ? "||" : "&&");
}

Point decision_make_point(const Tree *tree, const Syntax *node, Criteria criteria) {
  Decision decision = {.tree = tree, .point = point_new(node)};
  Point *point = &decision.point;
  flow_find_facts(node, &decision.facts);
  point_catch(point, node, CATCH_RESULT, scalar_int, true);
  uint32_t root = add_part(&decision, node, TERM_TRUE);

  if (criteria_has(criteria, CRITERION_DC))
    aim_at_both(point, CRITERION_DC, 0, TERM_TRUE);
  if (criteria_has(criteria, CRITERION_CC))
    vec_each (atom, &decision.atoms)
      aim_at_both(point, CRITERION_CC, *atom, TERM_TRUE);
  if (criteria_has(criteria, CRITERION_MCC))
    (decision.atoms.count <= ALL_COMBINATIONS_LIMIT ? aim_at_combinations
                                                    : aim_at_pairs)(&decision);
  if (criteria_has(criteria, CRITERION_GACC))
    aim_at_deciding(&decision, root, TERM_TRUE);
  vec_each (part, &decision.parts)
    if (criteria_has(criteria, CRITERION_COR) && is_junction(part))
      aim_at_other_junction(&decision, part);

  vec_free(&decision.facts);
  vec_free(&decision.parts);
  vec_free(&decision.atoms);
  return decision.point;
}
