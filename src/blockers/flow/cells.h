/* The program's memory as cells: one for each scalar variable, and one for each field, whichever
 * struct of its type it is in.
 *
 * This assumes that a field is written by its name, or by a copy of its whole struct. Where the
 * code shows otherwise, the cell is *loose*, and anything may be in it: it is in a union, say, or
 * its struct is filled with bytes from elsewhere. So it may once its address has been passed on. */
#pragma once

#include "base/map.h"
#include "sites/sites.h"

#include <llvm-c/Target.h>

typedef struct {
  Values stores;
  Values first_values; /* from the initialisers of globals */
  Values escapes;      /* instructions that pass its address on */
  LLVMTypeRef holder;  /* the struct that is copied whole; NULL for a variable */
  bool is_loose;
} Cell;

typedef struct {
  LLVMTargetDataRef layout;
  Vec(Cell) all;
  Map cell_of_key;  /* counted from 1 */
  Map shared_parts; /* fields that are structs, and are also reached by a pointer of their own */
  Map inner_types;  /* the structs of those */
  Map filled_types; /* structs that are filled with bytes from elsewhere */
  Map local_counts; /* of the local variables of each struct */
  Map copied_sizes; /* of the copies of a fixed size */
  Map array_types;  /* structs that come in arrays */
} Cells;

Cells cells_index(LLVMModuleRef module);
void cells_free(Cells *cells);

/* The cell that a load or a store uses, or NULL. */
Cell *cells_find_named(const Cells *cells, LLVMValueRef access);

/* Likewise; and NULL if it is loose. */
Cell *cells_find_escaping(const Cells *cells, LLVMValueRef access);

/* Likewise; and NULL if its address is passed on anywhere. */
Cell *cells_find(const Cells *cells, LLVMValueRef access);

/* For two accesses to one cell: false if their structs begin alike only by chance. */
bool cells_may_meet(LLVMValueRef access, LLVMValueRef other);

/* Whether its struct may be copied whole, which takes its value from one object to another. */
bool cells_is_copied(const Cells *cells, const Cell *cell);

/* Whether each struct that is seen to be made gets a value for the field straight away. */
bool cells_is_initialised(const Cells *cells, const Cell *cell);

/* What an address is an element or a field of, through any number of steps. */
LLVMValueRef address_base(LLVMValueRef address);
bool address_is_computed(LLVMValueRef value);
bool address_is_field(LLVMValueRef value);
