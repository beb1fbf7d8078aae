/* One kind of feedback: a reason for keeping an input. core/parts.h lists them. */
#pragma once

#include "search/core/entry.h"
#include "search/feedback/reaching.h"

typedef enum {
  FEATURE_POINT, /* a branch outcome, the entry of a function, or an exit status */
  FEATURE_LABEL, /* one that no seed covers */
  FEATURE_TABLE, /* an entry of a constant table */
} FeatureKind;

/* Something that a probe had not seen on one of its coverage maps. */
typedef struct {
  FeatureKind kind;
  CoverageMap map;
  bool is_new_point;   /* on that map, in any context */
  bool is_new_context; /* rather than only a higher count */
  bool is_covered;     /* its point is a seed's */
} Feature;

/* Each function may be NULL. */
typedef struct {
  /* How telling the feature is, or RANK_NONE. The best answer of all kinds counts. */
  Rank (*rank)(const Feature *feature);
  /* May change what the features made of an entry. */
  void (*amend)(Entry *entry, const Findings *findings, const Reaching *reaching);
  /* Whether any run, new or not, beats a record, which it then raises. The record starts as 0. */
  bool (*breaks_record)(const Job *job, _Atomic int64_t *record);
} FeedbackKind;

#define DECLARE(id, name, ...) extern const FeedbackKind feedback_##name;
FEEDBACKS(DECLARE)
#undef DECLARE

/* Whether the map counts only what comes before any message of failure. */
static inline bool feature_is_clean(const Feature *feature) {
  return feature->map == SEEN_CLEAN || feature->map == SEEN_VALID;
}
