/* Which functions and variables refer to which, across units that are not linked together. */
#pragma once

#include "base/map.h"
#include "sites/sites.h"

typedef struct {
  char *name, *file; /* of a function with a body; otherwise NULL */
  uint32_t line, outcomes;
  bool is_public;
  Indices uses;
} GraphSymbol;

/* Zeroed at first. */
typedef struct {
  Vec(GraphSymbol) symbols;
  Map number_of; /* counted from 1 */
  uint32_t unit_count;
} SymbolGraph;

/* Adds a normalised unit. The first definition of a name counts. */
void symbol_graph_add(SymbolGraph *graph, LLVMModuleRef unit);
void symbol_graph_free(SymbolGraph *graph);
