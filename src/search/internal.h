/* The inside of a Search, for the files that make up its interface. */
#pragma once

#include "search/search.h"
#include "search/worker.h"

struct Search {
  Shared shared;
  Knowledge knowledge;
  Vec(Worker *) workers; /* the first also runs what comes from outside */
  bool has_begun;        /* the first inputs have run */
  bool ends_when_idle;   /* of the current budget */
  size_t outcomes_given; /* where that is more than the given seeds were first to cover */
  Strings unmodelled;
};

/* Lets all but what is covered count as new again. */
void search_forget(Search *search);

/* A part's counters, over all workers. Not while the search is at work. */
PartCounts search_part_counts(const Search *search, PartId part);
