/* Which atoms may be evaluated although && or || has skipped them.
 *
 * Having no side effects is far from enough: most such atoms read or compute something that the
 * atoms before them make safe, as in `p && p->next` or `n < INT_MAX && n + 1 > 2`. So an atom may
 * hold only constants, private variables that certainly have a value, expressions that the program
 * has just evaluated, and operators that are defined for all operands. */
#pragma once

#include "labels/flow.h"

/* `facts` are those of `decision`, which holds `atom`. The atom is evaluated after it. */
bool speculate_is_safe(const Tree *tree, const Facts *facts, const Syntax *decision,
                       const Syntax *atom);
