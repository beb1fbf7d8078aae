/* Chooses few and cheap sets that together hold every element: the greedy cover, without the sets
 * that later choices made redundant. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>

typedef struct {
  const Indices *elements; /* may repeat one */
  double cost;             /* above 0 */
  bool is_chosen;          /* those that start so stay so */
} CoverSet;

/* Elements are below `element_count`. */
void cover_choose(CoverSet *sets, size_t count, size_t element_count);
