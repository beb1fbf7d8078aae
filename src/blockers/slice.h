/* What a look back from a branch's condition shows, through the nearest values it is made of. */
#pragma once

#include "blockers/settings.h"

typedef struct {
  /* External functions whose result it uses, or that are handed memory which it reads. */
  Vec(const char *) externals;
  LLVMValueRef setter; /* the nearest open code that gives it a new value and has never run */
  /* It is made of constants alone, and all but a few inputs run the code that gives each. */
  bool is_settled;
  bool counts_rounds; /* it changes as a loop goes round, which the input may cut short */
} Slice;

Slice slice_site(const Coverage *coverage, const Settings *settings, const Site *site);
