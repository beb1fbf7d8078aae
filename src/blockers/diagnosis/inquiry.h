/* Asks whether open code can give a branch the value that one of its outcomes wants, by following
 * the value back through stores, calls and returns. The order of events is ignored, so a yes is
 * only a maybe. */
#pragma once

#include "blockers/diagnosis/openings.h"

typedef struct {
  bool may;

  /* With a yes: */
  Influence influence; /* at the far end */
  Handover setter;     /* the step on the way that was opened last; no giver if all have run */

  /* With a no: */
  LLVMValueRef fixer;   /* hands on a constant that will not do; may be NULL */
  bool is_from_harness; /* the harness passes that, through parameters alone */
  Handovers shut;       /* steps that might change the answer; valid until the next inquiry */
} Answer;

typedef struct Inquiry Inquiry;

/* Checks its own answers against the corpus, and loosens the cells that it is wrong about. */
Inquiry *inquiry_new(Openings *openings);
void inquiry_free(Inquiry *inquiry);

/* `control` is the last that may be used. With `opens_all`, no code counts as shut. */
Answer inquiry_ask(Inquiry *inquiry, uint32_t outcome, Control control, bool opens_all);
