/* Finds a function's points. It descends only into code that is known to run and to bear
 * rewriting: nothing in the syntax tree marks an array size, a case label or a builtin's argument
 * as having to stay constant. */
#pragma once

#include "labels/point.h"

/* Adds the points, each before those inside it. */
void descent_find_points(const Tree *tree, Criteria criteria, Points *points);
