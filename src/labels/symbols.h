/* Turns the program's expressions, and predicates over them, into formulas for the prover.
 *
 * Integers and pointers are bit-vectors. Whatever else cannot be expressed is a variable, so a
 * formula allows everything that the program can do, and possibly more. Equal expressions share a
 * variable if nothing that they read may change between them. */
#pragma once

#include "expr/pool.h"
#include "labels/flow.h"
#include "labels/point.h"

/* A zeroed one is ready for symbols_begin. */
typedef struct {
  Pool pool;
  Facts facts;
  Places changed;
  Map variable_numbers; /* by shape, or by node for one that is not shared */
  Map assigned;         /* the value of a private variable, by its shape */
} Symbols;

void symbols_free(Symbols *symbols);

/* Starts afresh, for points in `anchor`. Replaces `conditions` with what holds on getting there. */
void symbols_begin(Symbols *symbols, const Syntax *anchor, Indices *conditions);

/* Adds the formula of each of the point's objectives. */
void symbols_add_objectives(Symbols *symbols, const Point *point, Indices *formulas);
