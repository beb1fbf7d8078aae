/* What the search makes of a label that has a site of its own (see program/labelled.h). Its branch
 * decides nothing: it constrains no later answer, and once it is covered it is no news in any
 * context, nor worth another try. The probe does not count its other side. */
#pragma once

#include "search/internal.h"

static inline bool labels_is_label(const Search *search, uint32_t point) {
  const Sites *sites = search->sites;
  return point < search->outcome_count &&
         sites->sites.items[sites->site_of_outcome.items[point]].is_label;
}

static inline bool labels_is_branch(const Search *search, uint32_t point) {
  return point < search->outcome_count && !labels_is_label(search, point);
}

/* Whether the model holds a label too unlikely for mutation to find soon. */
bool labels_is_rare(const Search *search, uint32_t outcome);

/* Chooses the labels that the worker's next trace is to show. */
void labels_wake(Worker *worker);

/* Whether all that an entry was first to show is labels. */
bool labels_are_all_news(const Search *search, const Entry *entry);

/* Removes the events of labels in which there is nothing to solve for. */
void labels_sift(const Search *search, Trace *trace);

/* How many outcomes are the program's own. */
size_t labels_count_branches(const Search *search);

/* As FILE:LINE FUNCTION label NUMBER CRITERION PREDICATE. The caller frees it. */
char *labels_name(const Search *search, uint32_t point);
