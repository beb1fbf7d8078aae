/* A program's probabilistic control-flow graph: which branches depend on the input, and how likely
 * each of their sides is. docs/definitions.md has the definitions.
 *
 * Outcomes, sites and functions are numbered as in Sites. A Model does not change once it is made,
 * so threads may share it. On top of it are paths.h (count and rank paths), reduce.h (the path of a
 * run), guide.h (what lies behind a branch, and how far a target is) and graph.h (export). */
#pragma once

#include "program/program.h"

#define MODEL_NONE UINT32_MAX

/* A zeroed one gives the defaults. */
typedef struct {
  const char *entry;      /* where paths start; NULL for main, or else the harness */
  const Strings *sources; /* further functions that deliver input; may be NULL */
  unsigned domain_bits;   /* counts at most 2^this values of a variable; 0 for no cap */
  bool is_rough;          /* estimates the counts that would take long */
  bool fixed_arguments;   /* argv is no input */
  const Program *program; /* the module's, to keep the counts in its cache; may be NULL */
} ModelOptions;

typedef struct {
  /* Of its side: 0 if the site does not depend on the input, -INFINITY if no value takes it. */
  double log2_probability;
  /* Its weight in rarity coverage: -log2 P of the likeliest way to and through it from its
   * function's entry. 0 unless it is dependent, possible, reachable and its own `side`. */
  double rarity;
  /* Cases of a switch that share a target are one side, which goes by the first of its outcomes. */
  uint32_t side;
  bool is_dependent;
  bool is_estimate;      /* the count ran out of budget, or the condition is beyond the counter */
  bool is_derived;       /* its site tests counts, states or pointers, and no bytes of the input */
  bool is_unusual;       /* no value of the domain takes it, as with `c == EOF` */
  bool is_doubtful;      /* nor does any other that the program seems able to give */
  bool tests_allocation; /* its site only asks whether an allocation failed */
} ModelOutcome;

/* A place where the program calls one of its own functions. */
typedef struct {
  LLVMValueRef instruction;
  uint32_t caller;
  const char *file;
  uint32_t line, column;
} CallSite;

typedef struct Model Model;

/* The module and its sites must outlive the model. Fails if an option names an unknown function. */
Model *model_new(LLVMModuleRef module, const Sites *sites, const ModelOptions *options,
                 Error *error);
void model_free(Model *model);

const Sites *model_sites(const Model *model);
uint32_t model_entry(const Model *model);

/* One for each outcome. */
const ModelOutcome *model_outcomes(const Model *model);

const CallSite *model_call_site(const Model *model, uint32_t call);

/* Whether some chain of calls leads from the entry to the function. */
bool model_reaches(const Model *model, uint32_t function);
