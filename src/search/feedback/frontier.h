/* One worker's view of the frontier: the outcomes that are not covered yet, and how much each is
 * wanted. */
#pragma once

#include "search/feedback/feedback.h"

/* How soon trying one thing again and again should tail off. */
typedef enum { URGENCY_LOW, URGENCY_USUAL, URGENCY_HIGH } Urgency;

/* A zeroed one, given its four pointers, is ready. */
typedef struct {
  const Setting *setting;
  const Seeds *seeds;
  const Feedback *feedback;
  const Reaching *reaching;

  Reachable *reachable;
  Bytes covered;        /* a copy that holds still while the model walks it */
  size_t covered_count; /* when that was made */
  Indices behind;       /* for each outcome, the reachable uncovered ones; 0 until asked for */
  size_t refreshed_at;  /* the count of covered points when those were last forgotten */
} Frontier;

void frontier_free(Frontier *frontier);

static inline bool frontier_is_covered(const Frontier *frontier, uint32_t point) {
  return seeds_covered(frontier->seeds)[point];
}

/* Of turning a branch from `taken` to `outcome`. `is_clean`: no message of failure came before. */
Urgency frontier_urgency(const Frontier *frontier, uint32_t outcome, uint32_t taken, bool is_clean);

/* In bits: of the uncovered code behind the outcome, and a little for its rarity. It is 0 for one
 * that is covered, and without a model. */
double frontier_score(Frontier *frontier, uint32_t outcome);

/* The best score among the outcomes at the sites of these findings. */
double frontier_score_beside(Frontier *frontier, const Findings *findings);

/* Adds the uncovered sides of the sites that the findings are at. */
void frontier_list_beside(const Frontier *frontier, const Findings *findings, Indices *beside);
uint32_t frontier_count_uncovered(const Frontier *frontier, const Indices *outcomes);
