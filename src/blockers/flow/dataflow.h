/* How values and control move through a program, one step at a time: where a value comes from,
 * what a call may run, and which edges lead into a block. Nothing here depends on a corpus. */
#pragma once

#include "blockers/flow/cells.h"

typedef struct {
  LLVMValueRef value;
  LLVMValueRef giver; /* the instruction that hands it on; NULL for a variable's first value */
  uint32_t outcome;   /* of the giver, if it is a site and only that outcome hands it on */
} Handover;

typedef Vec(Handover) Handovers;

/* An edge of the control-flow graph. */
typedef struct {
  LLVMBasicBlockRef from;
  uint32_t outcome; /* SITES_NONE if it does not leave a site */
} Way;

typedef Vec(Way) Ways;

typedef struct {
  const Sites *sites;
  Cells cells;
  Vec(Values) lists;
  Map targets_of_call;     /* indirect ones; into `lists`, counted from 1 */
  Map callers_of_function; /* likewise */
} Dataflow;

Dataflow *dataflow_new(LLVMModuleRef module, const Sites *sites);
void dataflow_free(Dataflow *flow);

/* Adds what a load, a parameter, a call or a phi gets its value from. Returns whether that is all,
 * but for the zeros that memory begins with. */
bool dataflow_handovers(const Dataflow *flow, LLVMValueRef value, Handovers *handovers);

/* Adds all that is ever stored by name in the cell that the load reads. */
void dataflow_add_stored(const Cell *cell, LLVMValueRef load, Handovers *handovers);

/* The store in `list->items = malloc(size); if (!list->items)`, given the load; or NULL. */
LLVMValueRef dataflow_store_before(LLVMValueRef load);

/* The functions, external ones too, that a call may run, directly or as callbacks. */
void dataflow_targets(const Dataflow *flow, LLVMValueRef call, Values *targets);

/* The calls that have the function among their targets. */
Values dataflow_callers(const Dataflow *flow, LLVMValueRef function);

/* Whether only direct calls in the program lead to the function. */
bool dataflow_knows_callers(LLVMValueRef function);

/* Replaces `ways` with the edges into the block. */
void dataflow_ways_in(const Dataflow *flow, LLVMBasicBlockRef block, Ways *ways);

static inline LLVMValueRef dataflow_function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

static inline const Site *dataflow_site_of(const Dataflow *flow, uint32_t outcome) {
  return &flow->sites->sites.items[flow->sites->site_of_outcome.items[outcome]];
}
