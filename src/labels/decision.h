/* The labels of a decision: dc, cc, mcc, gacc and cor.
 *
 * An atom is true, false or unknown: skipped by && or ||, and not safe to evaluate. A label that
 * needs an atom's value is not covered while that is unknown, except where the label's own values
 * make the program skip the atom. There it does not matter, so mcc on `p && p->next` comes down to
 * the three ways through it. */
#pragma once

#include "labels/point.h"

/* Whether `node` joins or negates atoms, rather than being one. */
bool decision_is_connective(const Syntax *node);

Point decision_make_point(const Tree *tree, const Syntax *node, Criteria criteria);
