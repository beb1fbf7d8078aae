#include "labels/point.h"

#include "abi/node.h"

#include <stdio.h>

static TermId add_term(Point *point, Term term) {
  vec_push(&point->terms, term);
  return (TermId)point->terms.count - 1;
}

Point point_new(const Syntax *node) {
  Point point = {.node = node, .subject = node};
  term_constant(&point, scalar_int, TERM_FALSE);
  term_constant(&point, scalar_int, TERM_TRUE);
  return point;
}

void point_free(Point *point) {
  vec_free(&point->catches);
  vec_free(&point->terms);
  vec_free(&point->objectives);
}

uint32_t point_catch(Point *point, const Syntax *node, CatchMode mode, Scalar type, bool is_truth) {
  vec_push(&point->catches, (Catch){node, mode, type, is_truth, TERM_TRUE});
  return (uint32_t)point->catches.count - 1;
}

void point_aim(Point *point, Criterion criterion, TermId predicate) {
  vec_push(&point->objectives, (Objective){.criterion = criterion, .predicate = predicate});
}

void point_aim_at_mutant(Point *point, Criterion criterion, TermId predicate, const char *original,
                         const char *mutant) {
  point_aim(point, criterion, predicate);
  Objective *objective = &vec_last(&point->objectives);
  snprintf(objective->mutation, sizeof objective->mutation, "%s to %s", original, mutant);
}

TermId term_constant(Point *point, Scalar type, uint64_t value) {
  return add_term(point, (Term){TERM_CONSTANT, type, .value = value & node_mask(type.width)});
}

TermId term_operand(Point *point, uint32_t number) {
  return add_term(point, (Term){TERM_OPERAND, point->catches.items[number].type, .a = number});
}

TermId term_atom(Point *point, uint32_t number, bool truth) {
  return add_term(point, (Term){TERM_ATOM, scalar_int, .a = number, .value = truth});
}

TermId term_not(Point *point, TermId a) {
  return a <= TERM_TRUE ? !a : add_term(point, (Term){TERM_NOT, scalar_int, .a = a});
}

TermId term_and(Point *point, TermId a, TermId b) {
  if (a == TERM_FALSE || b == TERM_TRUE)
    return a;
  if (b == TERM_FALSE || a == TERM_TRUE)
    return b;
  return add_term(point, (Term){TERM_AND, scalar_int, .a = a, .b = b});
}

TermId term_or(Point *point, TermId a, TermId b) {
  if (a == TERM_TRUE || b == TERM_FALSE)
    return a;
  if (b == TERM_TRUE || a == TERM_FALSE)
    return b;
  return add_term(point, (Term){TERM_OR, scalar_int, .a = a, .b = b});
}

TermId term_provided(Point *point, TermId guard, TermId a) {
  return guard == TERM_TRUE
             ? a
             : add_term(point, (Term){TERM_PROVIDED, scalar_int, .a = guard, .b = a});
}

bool term_is_known(const Point *point, TermId id, uint64_t *value) {
  const Term *term = &point->terms.items[id];
  const Syntax *node = term->op == TERM_OPERAND ? point->catches.items[term->a].node : NULL;
  *value = node ? node->value : term->value;
  return node ? node->is_constant : term->op == TERM_CONSTANT;
}

TermId term_compare(Point *point, unsigned relations, TermId a, TermId b) {
  Scalar type = point->terms.items[a].type;
  uint64_t left, right;
  if (relations == (RELATION_LESS | RELATION_EQUAL | RELATION_GREATER))
    return TERM_TRUE;
  if (term_is_known(point, a, &left) && term_is_known(point, b, &right)) {
    bool less = type.is_signed ? node_signed(left, type.width) < node_signed(right, type.width)
                               : left < right;
    unsigned relation = left == right ? RELATION_EQUAL : less ? RELATION_LESS : RELATION_GREATER;
    return relations & relation ? TERM_TRUE : TERM_FALSE;
  }
  return add_term(point, (Term){TERM_COMPARE, scalar_int, a, b, relations});
}

TermId term_negative(Point *point, TermId a) {
  return add_term(point, (Term){TERM_NEGATIVE, scalar_int, .a = a});
}

TermId term_arithmetic(Point *point, TermOp op, TermId a, TermId b, TermId divisible) {
  Scalar type = point->terms.items[a].type;
  return add_term(point, (Term){op, type, a, b, divisible});
}
