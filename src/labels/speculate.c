#include "labels/speculate.h"

#include "abi/node.h"
#include "labels/effects.h"

typedef struct {
  const Tree *tree;
  const Facts *facts;
  const Syntax *decision;
} Setting;

/* Whether evaluating `whole` always evaluates an expression like `part`. */
static bool always_evaluates(const Syntax *whole, const Syntax *part) {
  if (whole->is_constant)
    return false;
  if (whole->shape == part->shape && whole->kind == part->kind)
    return true;
  each_child (child, whole)
    if (effects_always_reach(child) && always_evaluates(child, part))
      return true;
  return false;
}

static bool was_just_evaluated(const Setting *setting, const Syntax *node) {
  if (node->flags & HAS_CALL || node->kind == SYNTAX_PARENTHESES)
    return false;
  vec_each (fact, setting->facts)
    if (!(fact->changed & node->reads) && always_evaluates(fact->expression, node))
      return true;
  return always_evaluates(setting->decision, node);
}

static bool initialiser_has_run(const Setting *setting, const Syntax *declaration) {
  if (!declaration->has_initialiser || declaration->extent.end > setting->decision->extent.start)
    return false;
  const Syntax *scope = declaration->parent->parent;
  bool precedes_jumps = declaration->extent.end <= setting->tree->first_jump;
  return precedes_jumps ||
         (scope->kind == SYNTAX_BLOCK && !(scope->flags & (HAS_LABEL | HAS_CASE)));
}

static bool has_value(const Setting *setting, const Syntax *load) {
  const Variable *variable = syntax_bare(load->last)->variable;
  if (!variable || !variable->is_private)
    return false;
  vec_each (fact, setting->facts)
    if ((fact->target && fact->target->variable == variable) ||
        always_evaluates(fact->expression, load))
      return true;
  return !variable->declaration || initialiser_has_run(setting, variable->declaration);
}

static bool operator_is_total(const Syntax *node) {
  const Syntax *right = node->last;
  bool wraps = !node->type.is_signed;
  if (node->first->type.kind != SCALAR_INTEGER || right->type.kind != SCALAR_INTEGER)
    return node->binary == CXBinaryOperator_EQ || node->binary == CXBinaryOperator_NE;
  switch (node->binary) {
  case CXBinaryOperator_Add:
  case CXBinaryOperator_Sub:
  case CXBinaryOperator_Mul:
    return wraps;
  case CXBinaryOperator_Div:
  case CXBinaryOperator_Rem:
    return right->is_constant && right->value && right->value != node_mask(right->type.width);
  case CXBinaryOperator_Shl:
    return wraps && right->is_constant && right->value < node->type.width;
  case CXBinaryOperator_Shr:
    return right->is_constant && right->value < node->type.width;
  default:
    return true;
  }
}

static bool is_safe(const Setting *setting, const Syntax *node) {
  /* Floating point is left out, as even comparing may raise an exception flag. */
  if (node->type.kind != SCALAR_INTEGER && node->type.kind != SCALAR_POINTER)
    return false;
  if (node->is_constant || was_just_evaluated(setting, node))
    return true;
  switch (node->kind) {
  case SYNTAX_LOAD:
    return has_value(setting, node);
  case SYNTAX_PARENTHESES:
  case SYNTAX_CAST:
    return node->first == node->last && is_safe(setting, node->last);
  case SYNTAX_UNARY:
    return node->unary != CXUnaryOperator_AddrOf &&
           (node->unary != CXUnaryOperator_Minus || !node->type.is_signed) &&
           is_safe(setting, node->last);
  case SYNTAX_BINARY:
    return operator_is_total(node) && is_safe(setting, node->first) && is_safe(setting, node->last);
  default:
    return false;
  }
}

bool speculate_is_safe(const Tree *tree, const Facts *facts, const Syntax *decision,
                       const Syntax *atom) {
  return effects_are_absent(atom) && !(atom->reads & decision->writes) &&
         is_safe(&(Setting){tree, facts, decision}, atom);
}
