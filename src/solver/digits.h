/* Numbers that a program reads digit by digit, with no help from libc.
 *
 * A solver can change such digits but not add one, so it never gets from "7" to "38". Where a
 * goal's operand has the very value that its bytes spell, the wanted number is spelt in their
 * place. That goes for a decimal fraction in floating point too. */
#pragma once

#include "solver/candidate.h"

enum { DIGITS_BASE_COUNT = 3 };

/* If the goal is about such a number, makes the candidate the traced input with a number that meets
 * it. Some digits have one value in several bases; `turn` picks among those. */
bool digits_respell(Bytes *candidate, const Formula *formula, Goal goal, uint32_t turn,
                    Change *change);
