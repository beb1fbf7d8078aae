/* What the search makes of a labelled program (see program/labelled.h). A label's branch decides
 * nothing: it constrains no later answer, its other side is no news, and once it is covered it is
 * not worth another try. */
#pragma once

#include "program/labelled.h"
#include "search/internal.h"

static inline bool labels_is_label(const Search *search, uint32_t point) {
  return point < search->outcome_count &&
         program_label_of_outcome(search->options.program, point) != LABEL_NONE;
}

/* Whether the point is the side on which a label does not hold. */
static inline bool labels_is_miss(const Search *search, uint32_t point) {
  return point > 0 && labels_is_label(search, point - 1);
}

static inline bool labels_is_branch(const Search *search, uint32_t point) {
  return point < search->outcome_count && !labels_is_label(search, point) &&
         !labels_is_miss(search, point);
}

static inline bool labels_own_site(const Search *search, uint32_t site) {
  return labels_is_label(search, search->sites->sites.items[site].first_outcome);
}

/* Whether the event is a label's, and there is nothing to solve for in it. */
bool labels_pass_over(const Search *search, const Trace *trace, const Event *event);

/* How many outcomes are the program's own. */
size_t labels_count_branches(const Search *search);

/* As FILE:LINE FUNCTION label NUMBER CRITERION PREDICATE. The caller frees it. */
char *labels_name(const Search *search, uint32_t point);
