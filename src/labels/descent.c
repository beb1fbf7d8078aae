#include "labels/descent.h"

#include "labels/decision.h"
#include "labels/effects.h"
#include "labels/operation.h"

/* A point adds up to four parentheses around what it holds, and clang allows 256 in all. */
enum { NESTING_LIMIT = 32 };

typedef struct {
  const Tree *tree;
  Criteria criteria;
  Points *points;
} Descent;

typedef struct {
  unsigned nesting; /* points around the node */
  bool in_decision; /* the node is a connective or an atom of a decision that has its point */
  /* An operator around the node depends on the order of its operands, which a compiler may change
   * if anything in them that touches memory is rewritten. */
  bool order_matters;
} Setting;

static void visit(const Descent *descent, const Syntax *node, Setting setting);

static bool may_rewrite(const Syntax *node, Setting setting) {
  bool is_quiet = effects_are_absent(node) && !(node->reads & PLACE_MEMORY);
  return !node->is_constant && !(node->flags & HAS_FRAGILE) && setting.nesting < NESTING_LIMIT &&
         (is_quiet || !setting.order_matters);
}

static void add_point(const Descent *descent, Point point, Setting *setting) {
  if (point.objectives.count) {
    vec_push(descent->points, point);
    setting->nesting++;
  } else {
    point_free(&point);
  }
}

static void add_arrival(const Descent *descent, const Syntax *node, Criterion criterion) {
  if (!criteria_has(descent->criteria, criterion))
    return;
  Point point = point_new(node);
  point_aim(&point, criterion, TERM_TRUE);
  vec_push(descent->points, point);
}

static bool does_work(const Syntax *node) {
  return syntax_is_expression(node) || node->cursor.kind == CXCursor_GCCAsmStmt ||
         (node->kind >= SYNTAX_IF && node->kind <= SYNTAX_JUMP);
}

/* Whether `node` stands where the grammar wants a statement. */
static bool stands_alone(const Syntax *node) {
  const Syntax *parent = node->parent;
  switch (parent ? parent->kind : SYNTAX_OPAQUE) {
  case SYNTAX_BLOCK:
    return true;
  case SYNTAX_IF:
  case SYNTAX_DO:
    return node != parent->condition;
  case SYNTAX_LABEL:
  case SYNTAX_CASE:
  case SYNTAX_SWITCH:
  case SYNTAX_WHILE:
  case SYNTAX_FOR:
    return node == parent->last;
  default:
    return false;
  }
}

static bool is_decision(const Syntax *node) {
  if (node->type.name == CXType_Vector || node->type.name == CXType_ExtVector)
    return false;
  return (node->parent && node->parent->condition == node) || node->kind == SYNTAX_LOGICAL ||
         syntax_is_negation(node) || syntax_is_comparison(node);
}

static void add_points(const Descent *descent, const Syntax *node, Setting *setting) {
  if (stands_alone(node) && does_work(node) &&
      !unit_follows_pragma(descent->tree->unit, node->extent.start))
    add_arrival(descent, node, CRITERION_SC);
  if (!setting->in_decision && is_decision(node) && may_rewrite(node, *setting)) {
    add_point(descent, decision_make_point(descent->tree, node, descent->criteria), setting);
    setting->in_decision = true;
  }
  if ((node->kind == SYNTAX_BINARY || node->kind == SYNTAX_UPDATE) && may_rewrite(node, *setting))
    add_point(descent, operation_make_point(node, descent->criteria), setting);
}

static void visit_children(const Descent *descent, const Syntax *node, Setting setting) {
  each_child (child, node)
    visit(descent, child, setting);
}

static void visit(const Descent *descent, const Syntax *node, Setting setting) {
  add_points(descent, node, &setting);
  if (node->is_constant && effects_are_absent(node))
    return;
  setting.in_decision &= decision_is_connective(node);
  switch (node->kind) {
  case SYNTAX_OPAQUE:
    break;
  case SYNTAX_VARIABLE:
    if (node->has_initialiser)
      visit(descent, node->last, setting);
    break;
  case SYNTAX_CASE:
  case SYNTAX_CAST:
  case SYNTAX_DESIGNATED:
  case SYNTAX_COMPOUND_LITERAL:
  case SYNTAX_ATTRIBUTED:
    if (node->last)
      visit(descent, node->last, setting);
    break;
  case SYNTAX_CALL:
    /* A call is evaluated as a whole, whatever its arguments look like. */
    setting.order_matters &= effects_are_absent(node);
    if (!effects_calls_builtin(node))
      visit_children(descent, node, setting);
    break;
  case SYNTAX_BINARY:
  case SYNTAX_ASSIGN:
  case SYNTAX_UPDATE:
  case SYNTAX_SUBSCRIPT:
    setting.order_matters |= effects_depend_on_order(node);
    visit_children(descent, node, setting);
    break;
  default:
    visit_children(descent, node, setting);
  }
}

void descent_find_points(const Tree *tree, Criteria criteria, Points *points) {
  Descent descent = {tree, criteria, points};
  add_arrival(&descent, tree->body, CRITERION_FC);
  visit(&descent, tree->body, (Setting){0});
}
