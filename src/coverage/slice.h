/* What a look back from a branch's condition shows, through the nearest values it is made of. */
#pragma once

#include "coverage/blockers.h"
#include "coverage/settings.h"

typedef struct {
  /* External functions whose result it uses, or that are handed memory which it reads. */
  Vec(const char *) externals;
  Place setter; /* the nearest open code that gives it a value and has never run */
} Slice;

Slice slice_site(const Coverage *coverage, const OriginIndex *index, const Settings *settings,
                 const Site *site);
