/* Which code is *open*: it has run, or there is thought to be a way to make it run. */
#pragma once

#include "blockers/diagnosis/outside.h"
#include "coverage/coverage.h"

enum { ORDER_SHUT, ORDER_RAN }; /* later numbers count what was opened after that */

/* How a block or an outcome came to be open. Outcomes are SITES_NONE where there is none. */
typedef struct {
  uint32_t order;
  Control control;
  uint32_t gate;  /* the blocker that it lies behind */
  uint32_t cause; /* the last outcome on the way to it that `control` decides directly */
} Opening;

typedef struct {
  const Coverage *coverage;
  Dataflow *flow;
  Opening *of_outcome;
  Vec(Opening) of_blocks;
  Map number_of_block; /* counted from 1 */
} Openings;

/* Opens what the corpus ran. */
Openings openings_new(const Coverage *coverage);
void openings_free(Openings *openings);

/* False if it is open already. */
bool openings_open_block(Openings *openings, LLVMBasicBlockRef block, Opening opening);

Opening openings_of_code(const Openings *openings, LLVMValueRef instruction);
Opening openings_of_handover(const Openings *openings, const Handover *handover);

/* Whether inputs come to the outcome's branch. */
static inline bool openings_comes_to(const Openings *openings, uint32_t outcome) {
  return openings->coverage->approaches[openings->coverage->outcomes[outcome].side].closest[0];
}
