#include "labels/operation.h"

#include "abi/node.h"
#include "labels/effects.h"

typedef struct {
  Point point;
  const Syntax *node;
  TermId left, right;
} Operation;

typedef struct {
  enum CXBinaryOperatorKind binary;
  const char *text;
  TermOp op;
} Operator;

/* Each family's members are one another's mutants. */
static const Operator arithmetic[] = {{CXBinaryOperator_Add, "+", TERM_ADD},
                                      {CXBinaryOperator_Sub, "-", TERM_SUBTRACT},
                                      {CXBinaryOperator_Mul, "*", TERM_MULTIPLY},
                                      {CXBinaryOperator_Div, "/", TERM_DIVIDE},
                                      {0}};
static const Operator shifts[] = {{CXBinaryOperator_Shl, "<<", TERM_SHIFT_LEFT},
                                  {CXBinaryOperator_Shr, ">>", TERM_SHIFT_RIGHT},
                                  {0}};
static const Operator orders[] = {{CXBinaryOperator_LT, "<", TERM_COMPARE},
                                  {CXBinaryOperator_LE, "<=", TERM_COMPARE},
                                  {CXBinaryOperator_GT, ">", TERM_COMPARE},
                                  {CXBinaryOperator_GE, ">=", TERM_COMPARE},
                                  {0}};

enum { RELATION_UNEQUAL = RELATION_LESS | RELATION_GREATER };

static const Operator *find_member(const Operator *family, const Syntax *node) {
  while (family->text && family->binary != node->binary)
    family++;
  return family->text ? family : NULL;
}

static TermId compare_operands(Operation *operation, unsigned relations) {
  Point *point = &operation->point;
  TermId left = operation->left, right = operation->right;
  /* A NaN is unequal to everything, yet neither less nor greater. */
  if (point->terms.items[left].type.kind == SCALAR_FLOAT && relations & RELATION_GREATER) {
    TermId rest = term_compare(point, relations & ~(unsigned)RELATION_GREATER, left, right);
    return term_or(point, rest, term_compare(point, RELATION_GREATER, left, right));
  }
  return term_compare(point, relations, left, right);
}

static void aim_at_other_orders(Operation *operation) {
  const Operator *original = find_member(orders, operation->node);
  for (const Operator *mutant = orders; original && mutant->text; mutant++) {
    unsigned differing = syntax_relations(original->binary) ^ syntax_relations(mutant->binary);
    if (differing)
      point_aim_at_mutant(&operation->point, CRITERION_ROR, compare_operands(operation, differing),
                          original->text, mutant->text);
  }
}

static void aim_one_away(Operation *operation, TermOp direction) {
  Point *point = &operation->point;
  TermId one = term_constant(point, point->terms.items[operation->right].type, 1);
  TermId next = term_arithmetic(point, direction, operation->right, one, TERM_TRUE);
  TermId no_wrap =
      compare_operands(operation, direction == TERM_ADD ? RELATION_GREATER : RELATION_LESS);
  TermId meets = term_compare(point, RELATION_EQUAL, operation->left, next);
  point_aim(point, CRITERION_LIMIT, term_provided(point, no_wrap, meets));
}

static void aim_at_boundary(Operation *operation) {
  unsigned relations = syntax_relations(operation->node->binary);
  bool at_equal = relations & RELATION_EQUAL;
  if (at_equal != !!(relations & RELATION_LESS))
    aim_one_away(operation, TERM_SUBTRACT);
  point_aim(&operation->point, CRITERION_LIMIT, compare_operands(operation, RELATION_EQUAL));
  if (at_equal != !!(relations & RELATION_GREATER))
    aim_one_away(operation, TERM_ADD);
}

/* The operand counts as signed even if the operator converts it: that is where the bugs are. */
static void aim_at_negative(Operation *operation, const Syntax *operand, TermId term) {
  while (operand->is_implicit)
    operand = operand->last;
  uint64_t value;
  if (operand->type.is_signed && !term_is_known(&operation->point, term, &value))
    point_aim(&operation->point, CRITERION_ABS, term_negative(&operation->point, term));
}

static TermId can_divide(Operation *operation) {
  Point *point = &operation->point;
  Scalar type = point->terms.items[operation->left].type;
  TermId zero = term_constant(point, type, 0), minus_one = term_constant(point, type, UINT64_MAX);
  TermId least = term_constant(point, type, UINT64_C(1) << (type.width - 1));
  TermId nonzero = term_compare(point, RELATION_UNEQUAL, operation->right, zero);
  if (!type.is_signed)
    return nonzero;
  TermId fits = term_compare(point, RELATION_UNEQUAL, operation->left, least);
  fits = term_or(point, fits, term_compare(point, RELATION_UNEQUAL, operation->right, minus_one));
  return term_and(point, nonzero, fits);
}

static void aim_at_other_arithmetic(Operation *operation, const Operator *family) {
  Point *point = &operation->point;
  const Operator *original = find_member(family, operation->node);
  if (!original)
    return;
  TermId divisible = family == arithmetic ? can_divide(operation) : TERM_TRUE;
  TermId left = operation->left, right = operation->right;
  TermId value = term_arithmetic(point, original->op, left, right, divisible);
  for (const Operator *mutant = family; mutant->text; mutant++) {
    if (mutant == original)
      continue;
    TermId other = term_arithmetic(point, mutant->op, left, right, divisible);
    TermId differ = term_compare(point, RELATION_UNEQUAL, value, other);
    if (original->op == TERM_DIVIDE || mutant->op == TERM_DIVIDE)
      differ = term_provided(point, divisible, differ);
    point_aim_at_mutant(point, CRITERION_AOR, differ, original->text, mutant->text);
  }
}

static void aim_at_integers(Operation *operation, Criteria criteria) {
  const Syntax *node = operation->node;
  if (criteria_has(criteria, CRITERION_LIMIT) && syntax_is_comparison(node))
    aim_at_boundary(operation);
  if (criteria_has(criteria, CRITERION_ABS)) {
    aim_at_negative(operation, node->first, operation->left);
    if (!syntax_is_shift(node)) /* a negative count is a fault already */
      aim_at_negative(operation, node->last, operation->right);
  }
  if (criteria_has(criteria, CRITERION_AOR))
    aim_at_other_arithmetic(operation, syntax_is_shift(node) ? shifts : arithmetic);
}

static bool is_promoted_integer(Scalar type) {
  return type.kind == SCALAR_INTEGER && (type.width == 32 || type.width == 64);
}

static bool catch_operands(Operation *operation) {
  Point *point = &operation->point;
  const Syntax *node = operation->node, *left = node->first, *right = node->last;
  bool is_integer = is_promoted_integer(left->type) && is_promoted_integer(right->type);
  bool is_order = find_member(orders, node) && left->type.kind != SCALAR_NONE &&
                  left->type.name == right->type.name;
  if (!(is_integer || is_order) || effects_depend_on_order(node))
    return false;
  operation->left =
      term_operand(point, point_catch(point, left, CATCH_IN_PLACE, left->type, false));
  operation->right =
      term_operand(point, point_catch(point, right, CATCH_IN_PLACE, right->type, false));
  return true;
}

/* The labels of `x += y` go around y, and read x once more. */
static bool catch_update(Operation *operation) {
  Point *point = &operation->point;
  const Syntax *node = operation->node, *target = node->first, *right = node->last;
  if (target->type.kind != SCALAR_INTEGER || !is_promoted_integer(right->type) ||
      !effects_are_absent(target) || node->flags & HAS_VOLATILE ||
      syntax_bare(target)->field_width || effects_depend_on_order(node))
    return false;
  Scalar type = right->type;
  if (syntax_is_shift(node))
    type = is_promoted_integer(target->type) ? target->type : scalar_int;
  point->node = right;
  operation->right =
      term_operand(point, point_catch(point, right, CATCH_RESULT, right->type, false));
  operation->left = term_operand(point, point_catch(point, target, CATCH_AGAIN, type, false));
  return true;
}

Point operation_make_point(const Syntax *node, Criteria criteria) {
  Operation operation = {.point = point_new(node), .node = node};
  Point *point = &operation.point;
  if (node->binary == CXBinaryOperator_Comma || node->type.kind != SCALAR_INTEGER)
    return operation.point;
  if (node->kind == SYNTAX_BINARY)
    point_catch(point, node, CATCH_RESULT, node->type, false);
  bool caught = node->kind == SYNTAX_UPDATE ? catch_update(&operation) : catch_operands(&operation);
  if (caught && node->last->type.kind == SCALAR_INTEGER)
    aim_at_integers(&operation, criteria);
  if (!criteria_has(criteria, CRITERION_ROR))
    return operation.point;
  if (caught)
    aim_at_other_orders(&operation);
  if (node->binary == CXBinaryOperator_EQ)
    point_aim_at_mutant(point, CRITERION_ROR, TERM_TRUE, "==", "!=");
  if (node->binary == CXBinaryOperator_NE)
    point_aim_at_mutant(point, CRITERION_ROR, TERM_TRUE, "!=", "==");
  return operation.point;
}
