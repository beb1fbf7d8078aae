/* The values of one function as expressions.
 *
 * Arithmetic is spelt out down to variables: parameters, phis, results of calls, and loads. Loads
 * from one address with no possible store in between are one variable. An expression is exact:
 * in any run it has its value's value, if each variable has that of its latest evaluation. */
#pragma once

#include "model/selectivity/operators.h"

typedef struct {
  LLVMValueRef origin; /* NULL if it only helps to describe a look-up in a table */
  /* With no origin: it holds a number below this, unless the program reads outside the table or
   * changes its locale. Counting may rely on that; a proof may not. */
  uint32_t limit;
  bool is_rough; /* it stands for something that is too large to spell out */
} Variable;

typedef enum {
  TERMS_TO_PROVE,
  TERMS_TO_COUNT, /* a pointer test is a variable of one bit, and so true half the time */
} TermsPurpose;

typedef struct {
  const Model *model;
  TermsPurpose purpose;
  Pool pool;
  Vec(Variable) variables; /* by a NODE_FREE's number, which rises along the function's order */
  Map term_of_value, term_of_key;
} Terms;

Terms terms_of_function(const Model *model, uint32_t function, TermsPurpose purpose);
void terms_free(Terms *terms);

/* NODE_NONE if the value's type has no expressions, or if it is undefined. */
NodeId terms_value(Terms *terms, LLVMValueRef value);

/* One bit: whether a site takes the side `outcome`. NODE_NONE if that has no expression. */
NodeId terms_side(Terms *terms, uint32_t outcome);

/* Adds those of a term's variables, as nodes, that are not in the list yet. */
void terms_variables(const Terms *terms, NodeId term, Indices *variables);

static inline Variable *terms_variable(const Terms *terms, NodeId variable) {
  return &terms->variables.items[pool_node(&terms->pool, variable).a];
}

/* For lookups.c. The variable that `key` names, which is made on first use. */
NodeId terms_keyed(Terms *terms, uint64_t key, unsigned width, Variable variable);

/* lookups.c: the term of a load from a constant table or a call of <ctype.h>, or NODE_NONE. */
NodeId lookups_term(Terms *terms, LLVMValueRef instruction);
