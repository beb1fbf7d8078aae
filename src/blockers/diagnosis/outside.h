/* Recognises values that come from outside the input: from the command line, the environment, the
 * system or an allocator. */
#pragma once

#include "blockers/flow/dataflow.h"
#include "blockers/flow/want.h"

/* What has to change for a side to be taken. Each is tried only where those before it cannot do. */
typedef enum {
  CONTROL_INPUT,
  CONTROL_OPTION,
  CONTROL_ENVIRONMENT,
  CONTROL_ALLOCATION,
  CONTROL_HARNESS,
} Control;

typedef struct {
  Control control;
  LLVMValueRef source; /* the call that delivers it, such as of getenv or malloc; may be NULL */
} Influence;

/* What controls a value that is computed, or that a library returns. In doubt, it is the input.
 * `reads_arguments`: the input is itself an argument. */
Influence outside_influence(const Dataflow *flow, Demand demand, bool reads_arguments);

/* Whether the value is a call of malloc or the like, and of nothing else. */
bool outside_allocates(const Dataflow *flow, LLVMValueRef value);

/* Of a call in an Influence. */
const char *outside_function(const Dataflow *flow, LLVMValueRef call);
