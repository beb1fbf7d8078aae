/* What the code says of each side that no input takes: what has to change for it to be taken.
 *
 * Starting from what the corpus ran, sides are opened for as long as open code can give them the
 * value that they want. When no more will open, the command line is allowed to change, then the
 * environment, then allocations may fail, and last the harness may change. A side belongs to the
 * first stage that opens it. This runs nothing. */
#pragma once

#include "blockers/diagnosis/inquiry.h"
#include "blockers/proof/proof.h"

typedef struct {
  bool is_refuted;
  Premises premises;

  Influence influence; /* at the far end of its value */
  Handover setter;     /* gives it the value, and has never run; no giver if it needs none */
  LLVMValueRef fixer;  /* gives it the constant that keeps it shut; may be NULL */
  bool has_other_fixers, is_from_harness;

  /* From diagnosis_seek_state. */
  ValueSources sources; /* that have run */
  bool needs_unset;     /* only what a variable or a field begins with would do */
} Grounds;

typedef struct Diagnosis {
  Openings openings;
  Grounds *grounds; /* by side */
  Inquiry *inquiry;
} Diagnosis;

Diagnosis *diagnosis_new(const Coverage *coverage);
void diagnosis_free(Diagnosis *diagnosis);

/* The blocker behind which lies the code that would give a side its value, or SITES_NONE. */
uint32_t diagnosis_waits_on(const Diagnosis *diagnosis, uint32_t side);

/* For a side that is left to the input, finds where the value that it wants is made. That may give
 * it a setter. It takes too long to do for all sides. */
void diagnosis_seek_state(Diagnosis *diagnosis, uint32_t side);
