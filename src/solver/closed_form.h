/* Counts comparisons by formula, where a side is spread evenly over its values. */
#pragma once

#include "solver/space.h"

/* Sets `models` for the cone's last node, if there is a formula for it. */
bool closed_form_count(const Cone *cone, const Space *space, mpz_t models);
