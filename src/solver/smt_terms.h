/* The meaning of each operator in Z3's terms. Truth values are bit-vectors of one bit. */
#pragma once

#include "expr/formula.h"

#include <z3.h>

Z3_ast smt_constant(Z3_context z3, unsigned width, uint64_t value);

/* The term for node `id` of a cone, given `terms` for its operands. */
Z3_ast smt_term(Z3_context z3, const Node *nodes, const NodeTable *tables, NodeId id,
                const Z3_ast *terms);
