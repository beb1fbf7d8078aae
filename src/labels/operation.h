/* The labels of a binary operator, or of an update such as +=: limit, abs, aor and ror.
 *
 * A mutant that would overflow wraps around. One that would divide by zero has no value, and so
 * does not differ. Floating-point arithmetic gets no labels: catching a product would keep the
 * compiler from fusing it with a sum, and change the result. */
#pragma once

#include "labels/point.h"

/* The point has no objectives if the operation cannot be labelled safely. */
Point operation_make_point(const Syntax *node, Criteria criteria);
