/* What a path knows of one function's values: the sides that it took, what its phis got, and what
 * its callees returned. Each fact is a term of one bit that is true in every run along the path.
 * Facts may be dropped at any time, which only keeps more paths. */
#pragma once

#include "model/sets.h"
#include "model/structure.h"
#include "solver/prove.h"

/* A set of facts. Equal sets have equal ids, and SET_EMPTY knows nothing. */
typedef SetId Facts;

/* What a function may return: any of `constants`, and perhaps any number but 0. */
typedef struct {
  Vec(uint64_t) constants;
  bool any_nonzero;
} Results;

typedef struct Knowledge Knowledge;

/* Without a prover it learns nothing, and so contradicts nothing. */
Knowledge *knowledge_new(const Model *model, uint32_t function, Prover *prover);
void knowledge_free(Knowledge *knowledge);

/* The facts on entering the function by a call instruction: which parameters are constants. */
Facts knowledge_on_entry(Knowledge *knowledge, const Step *entry, LLVMValueRef call);

/* Takes an edge of a step. False if that is impossible, or contradicts the facts. */
bool knowledge_follow(Knowledge *knowledge, Facts *facts, const Step *step, const Edge *edge);

/* The facts after a STEP_CALL whose callee gave one of `results`. */
Facts knowledge_after_call(Knowledge *knowledge, Facts facts, const Step *step,
                           const Results *results);

/* Replaces `results` with what a STEP_RETURN may return. */
void knowledge_results(Knowledge *knowledge, Facts facts, const Step *step, Results *results);

Facts knowledge_common(Knowledge *knowledge, Facts a, Facts b);

/* Drops all but what the latest callee returned. */
Facts knowledge_essential(Knowledge *knowledge, Facts facts);
