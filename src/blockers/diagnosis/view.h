/* The program as far as its open code goes: what a value can be a copy of there. A view notes what
 * it has relied on, so that a question can be asked again when more code opens. */
#pragma once

#include "blockers/diagnosis/openings.h"

/* Which code counts. */
typedef enum { SCOPE_OPEN, SCOPE_ALL, SCOPE_RAN } Scope;

typedef struct {
  const Openings *openings;
  Scope scope;
  Map zeroed; /* cells that a run was seen to read before anything was stored */

  Handovers shut;    /* the steps that it has left out */
  Vec(Cell *) cells; /* those that it has taken to hold only what is stored by their name */
} View;

void view_free(View *view);

/* Whether a step is within the scope. */
bool view_may_use(View *view, const Handover *handover);

/* Whether a load may find the zeros that memory begins with. */
bool view_may_be_unset(const View *view, const Cell *cell);

/* Finds the one number that a value can be, if there is only one. */
bool view_only_number(View *view, LLVMValueRef value, uint64_t *number);

/* Adds the variables and allocations that an address can be in, each with the step on the way to it
 * that was opened last. False if it may be in others. */
bool view_objects(View *view, LLVMValueRef address, Handovers *objects);
