/* How a search works beside others: what it takes in, and what it hands on. None of this may be
 * called while search_run is at work. */
#pragma once

#include "abi/masked.h"
#include "corpus/input_list.h"
#include "search/search.h"

const SearchOptions *search_options(const Search *search);

/* Whether the program starts threads before its first input. */
bool search_finds_threads(const Search *search);

/* As search_import, from memory. It sorts `inputs`, and passes over those that are too large. */
bool search_offer(Search *search, InputList *inputs, Source source, Error *error);

/* Drops all that was scheduled, and goes on from `starts`, and from those of `guesses` that show
 * something new. It keeps its seeds, and what it has learnt of the format. */
bool search_start_over(Search *search, const InputList *starts, const InputList *guesses,
                       Error *error);

/* Of `files`, which were imported as SOURCE_GIVEN, writes those that reached something new. From
 * then on they count as the search's own seeds. */
bool search_adopt(Search *search, const InputFiles *files, Error *error);

typedef struct {
  Sha1 name;
  uint32_t size;
  const Indices *points; /* sorted, so the outcomes come first */
  bool is_written;       /* it is in the output folder */
} SeedView;

/* Seeds are numbered as they were found. The view holds until the search is next changed. */
size_t search_seed_count(const Search *search);
SeedView search_seed(const Search *search, size_t number);
bool search_read_seed(const Search *search, size_t number, Bytes *input, Error *error);

/* With SearchOptions.keeps_leads: the oldest of the *leads* that are not taken yet. Those are all
 * the inputs that showed anything new, if only a count or a context. */
InputList search_take_leads(Search *search, size_t limit);

/* The rarest input whose mask was measured and is not taken yet. False if there is none. */
bool search_take_masked(Search *search, MaskedInput *input);

/* Without SearchOptions.crashes: the inputs that crashed or ran long in a new way since the last
 * call. */
InputList search_take_crashes(Search *search);

/* Adds to `hits`, which has a count for each outcome, how many of the inputs take it. */
bool search_count_hits(Search *search, const InputList *inputs, double *hits, Error *error);

/* Whether the program ends on this input without a look at its content, as after --help. */
bool search_stops_early(Search *search, const Bytes *input);

/* Has the search soon trace `input` and solve for `outcome`, however often that was tried. */
void search_press(Search *search, const Bytes *input, uint32_t outcome);

/* A warm start: a search for labels that begins where one for branches alone has stopped.
 *
 * A program with thousands of labels runs several times slower with them, and most labels come with
 * their branch. So the plain program is searched first: on a large library, that alone covers more
 * labels than the labelled program does in the same time. */

/* Whether the search's program has so many labels. */
bool search_wants_warm_start(const Search *search);

/* Takes over the seeds, words and counts of `first`, which has been finished, and which
 * wrote to the same output folder. */
bool search_warm_start(Search *search, Search *first, Error *error);

/* Adds the words that `other` has solved to the search's own. */
void search_learn_words(Search *search, Search *other);
