/* Counts models with binary decision diagrams. Threads take turns, as BuDDy's state is global. */
#pragma once

#include "solver/space.h"

/* Counts the assignments in `space` that make all `roots` of the cone true. Returns false if that
 * takes more than `budget` nodes of diagrams, or floating-point arithmetic. */
bool diagram_count(const Cone *cone, const Space *space, const NodeId *roots, size_t root_count,
                   int budget, mpz_t models);
