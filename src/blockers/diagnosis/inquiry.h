/* Asks whether open code can give a branch the value that one of its outcomes wants, by following
 * the value back through stores, calls and returns. The order of events is ignored, so a yes is
 * only a maybe. */
#pragma once

#include "blockers/diagnosis/view.h"

enum { SOURCE_LIMIT = 3 };

/* The first few instructions that hand on a constant that would do, each in another function. */
typedef struct {
  LLVMValueRef items[SOURCE_LIMIT];
  unsigned count;
} ValueSources;

typedef struct {
  bool may;

  /* With a yes: */
  Influence influence;  /* at the far end */
  Handover setter;      /* the step on the way that was opened last; no giver if all have run */
  ValueSources sources; /* from inquiry_seek */

  /* With a no: */
  LLVMValueRef fixer; /* hands on a constant that will not do; may be NULL */
  bool has_other_fixers;
  bool is_from_harness; /* the harness passes that */
  bool has_gaps;        /* from inquiry_seek: some value could not be followed back */
  bool may_be_unset;    /* likewise: what a variable or a field begins with would do */
  Handovers shut;       /* steps that might change the answer; valid until the next inquiry */
} Answer;

typedef struct Inquiry Inquiry;

/* Checks its own answers against the corpus, and loosens the cells that it is wrong about. */
Inquiry *inquiry_new(Openings *openings);
void inquiry_free(Inquiry *inquiry);

/* `control` is the last that may be used. */
Answer inquiry_ask(Inquiry *inquiry, uint32_t outcome, Control control, Scope scope);

/* Looks for a constant that would do, and says yes only for that. It takes every field to hold just
 * what is stored by its name, so it is a guess where inquiry_ask would have to give up. */
Answer inquiry_seek(Inquiry *inquiry, uint32_t outcome, Scope scope);
