/* Recognises the test of whether a buffer is full, as in
 *
 *   if (stack->count == stack->room)
 *     stack->items = realloc(stack->items, stack->room *= 2);
 *
 * One side comes to realloc within a few blocks and calls, and changes what the test compared. */
#pragma once

#include "blockers/flow/dataflow.h"

/* The call that comes to realloc if the outcome is that side, and otherwise NULL. */
LLVMValueRef growth_find(const Dataflow *flow, uint32_t outcome);
