/* The coverage criteria, and lists of them as users write them. */
#pragma once

#include "base/error.h"

typedef enum {
  CRITERION_FC,
  CRITERION_SC,
  CRITERION_DC,
  CRITERION_CC,
  CRITERION_MCC,
  CRITERION_GACC,
  CRITERION_LIMIT,
  CRITERION_ABS,
  CRITERION_AOR,
  CRITERION_ROR,
  CRITERION_COR,
  CRITERION_COUNT
} Criterion;

/* A set, with bit N for criterion N. */
typedef uint32_t Criteria;

static inline bool criteria_has(Criteria criteria, Criterion criterion) {
  return criteria >> criterion & 1;
}

/* Reads a list such as "mcc,wm". */
bool criteria_parse(const char *list, Criteria *criteria, Error *error);

/* As in a list ("ror"), and as LTest tags it ("WM ROR"). */
const char *criteria_name(Criterion criterion);
const char *criteria_tag(Criterion criterion);
