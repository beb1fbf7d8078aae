/* Why a blocker holds. Each reason is one file here, and one row of the table in reason.c. */
#pragma once

#include "blockers/attack/attack.h"
#include "model/export/wording.h"

typedef struct Diagnosis Diagnosis;

/* All that is known of a blocker. */
typedef struct {
  const Coverage *coverage;
  const Diagnosis *diagnosis;
  uint32_t side;
  const Attack *attack; /* zeroed if there was none */
  Wording *wording;     /* only for `explain` */
} Dossier;

/* Something at a place in the source that a judgement rests on. */
typedef struct {
  Place place;
  char *text;
} Fact;

typedef struct {
  const struct Reason *reason;
  Text explanation;
  Text remedy; /* the change that would lift it; empty if there is none to name */
  Vec(Fact) facts;
  bool is_futile;       /* a search for an input cannot succeed */
  const char *external; /* the function out of sight that decides it; may be NULL */
  char *needs;          /* the option, the variable, the file or the flag; may be NULL */
  Place setter;         /* code that never ran, and that sets what is tested */
} Judgement;

typedef struct Reason {
  const char *name;  /* as in JSON */
  const char *title; /* for a label */
  bool is_set_aside;
  bool is_beyond_input; /* it claims that no input gets through */
  bool (*holds)(const Dossier *dossier);
  void (*explain)(const Dossier *dossier, Judgement *judgement);
} Reason;

/* In the order in which they are tried; ends with NULL. The last always holds. */
extern const Reason *const reasons[];

/* The reason that the code alone gives, or NULL. */
const Reason *reason_suspect(const Diagnosis *diagnosis, uint32_t side);

Judgement reason_judge(const Dossier *dossier);
void judgement_free(Judgement *judgement);
