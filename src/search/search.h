/* The search for inputs that cover a program, by concolic execution and mutation.
 *
 * Workers take an input from a shared schedule, trace it, and solve for candidates that go another
 * way. The probe runs those in batches, and the few that show something new are scheduled in turn.
 * One that reaches a new outcome is shortened, confirmed in a fresh process, and written out as a
 * seed at once. docs/design.md has the reasons, and core/setting.h the options. */
#pragma once

#include "corpus/seeds.h"
#include "run/inputs.h"
#include "search/core/setting.h"

typedef struct Search Search;

/* Builds the variants of the program that a search runs, and adds their paths. */
bool search_build(Program *program, Strings *executables, Error *error);

/* Starts the variants, and takes up what the output folder holds. */
Search *search_new(const SearchOptions *options, Error *error);
void search_free(Search *search);

/* Runs files, and goes on from those that show something new. Not while search_run is at work. */
bool search_import(Search *search, InputFiles *files, Source source, Error *error);

typedef struct {
  double seconds;      /* 0 for no limit; leaves time for search_finish */
  uint64_t runs;       /* 0 for no limit */
  bool ends_when_idle; /* or when it has long found nothing */
  /* Called a few times a second, on the calling thread. Returning false ends the search. */
  bool (*tick)(void *context);
  void *context;
} Budget;

/* Searches until the budget is spent or every target is reached. It may be called again. */
bool search_run(Search *search, Budget budget, Error *error);

/* Removes the seeds that others make redundant, and writes the dictionary. */
bool search_finish(Search *search, Error *error);

typedef struct {
  uint64_t runs; /* of distinct inputs */
  uint64_t traces;
  size_t seeds, seeds_resumed; /* in the output folder; from earlier runs */
  size_t outcomes_covered, outcomes_given, outcome_count;
  size_t crashes, hangs; /* distinct causes */
  size_t targets_reached;
  double seconds, last_find; /* spent in search_run */
  bool is_exhausted;         /* it ended because nothing was left to try */
} SearchStatus;

/* From any thread. */
SearchStatus search_status(Search *search);

/* The rest is not for while search_run is at work. */

/* A byte for each outcome, set if a seed or a given input takes it. */
const uint8_t *search_covered(const Search *search);

/* The name of a seed or given input that reaches target number `index`, or NULL. */
const char *search_target_seed(const Search *search, size_t index);

/* The functions without a model that the input went into. */
const Strings *search_unmodelled(Search *search);

/* Under @options: the options that the program takes and goes on from. The caller frees them. */
Strings search_option_names(Search *search);

/* The search's part of run.json: counts, and what each seed was the first to reach. */
json_t *search_describe(Search *search);
