/* Proves that no run takes a side, by walking every way back from its branch, through callers too,
 * until each meets a test or an assignment of the same value that contradicts the side.
 *
 * It follows one value at a time, and gives up wherever that may have been changed unseen. A number
 * that a caller passes is no fact, since another harness could pass another. */
#pragma once

#include "blockers/flow/dataflow.h"

/* An earlier outcome, or else an instruction that gives the value. */
typedef struct {
  LLVMValueRef instruction;
  uint32_t outcome; /* SITES_NONE for the latter */
} Premise;

typedef Vec(Premise) Premises;

typedef struct Refuter Refuter;

Refuter *refuter_new(const Dataflow *flow);
void refuter_free(Refuter *refuter);

/* True if no run takes the outcome; then the facts that rule it out are added to `premises`. Later
 * proofs build on it. */
bool refuter_rules_out(Refuter *refuter, uint32_t outcome, Premises *premises);
