/* How a search works beside others: what it takes in, and what it hands on. None of this may be
 * called while search_run is at work. */
#pragma once

#include "corpus/input_list.h"
#include "search/search.h"

const SearchOptions *search_options(const Search *search);

/* As search_import, from memory. It sorts `inputs`, and passes over those that are too large. */
bool search_offer(Search *search, InputList *inputs, Source source, Error *error);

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

/* Leads are all the inputs that showed anything new, if only a count or a context. One that the
 * search has since given up on is empty. */
size_t search_lead_count(const Search *search);
const Bytes *search_lead(const Search *search, size_t number);

/* With SearchOptions.withholds_crashes: an input for each cause found since the last call. */
InputList search_take_crashes(Search *search);

/* Adds to `hits`, which has a count for each outcome, how many of the inputs take it. */
bool search_count_hits(Search *search, const InputList *inputs, double *hits, Error *error);

/* Has the search soon trace `input` and solve for `outcome`, however often that was tried. */
void search_press(Search *search, const Bytes *input, uint32_t outcome);
