/* What evaluating each node may read and write. Errs towards more. */
#pragma once

#include "labels/syntax.h"

/* Fills in `reads`, `writes`, `flags` and `shape` of every node, and each variable's place. */
void effects_find(Tree *tree);

/* Where the object that an lvalue names is kept. */
Places effects_place(const Syntax *lvalue);

/* Whether evaluating it once more, or not at all, would go unnoticed. */
static inline bool effects_are_absent(const Syntax *node) {
  return !node->writes && !(node->flags & HAS_VOLATILE);
}

/* Whether the outcome may depend on which of an operator's two operands is evaluated first. C
 * leaves that open, and a compiler's pick changes with the form of the expression. */
bool effects_depend_on_order(const Syntax *operation);

/* Whether its parent evaluates `child` every time. The parent is an expression. */
bool effects_always_reach(const Syntax *child);

/* Of a call: whether it is to a __builtin, whose arguments a compiler may look at as written.
 * __builtin_expect does not count. */
bool effects_calls_builtin(const Syntax *call);
