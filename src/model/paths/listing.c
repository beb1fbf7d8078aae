/* Chooses the ways to list. A near copy is an outcome that lies on a listed way, or one more from a
 * site or a function that has had its turn. */
#include "model/paths/ways.h"

#include "model/structure.h"

typedef struct {
  uint32_t outcome;
  double bits;
  bool is_listed;
} Candidate;

typedef Vec(Candidate) Candidates;

typedef struct {
  const Ways *ways;
  const Model *model;
  PathOptions options;
  Candidates candidates; /* rarest first */
  PathList listed;
  Map shown;     /* the outcomes on listed ways */
  Map functions; /* how many of each one's outcomes are listed */
} Listing;

/* Who may be listed in one pass over the candidates. */
typedef struct {
  uint32_t per_function;
  bool shown_too, doubtful_too;
} Pass;

static int rarest_first(const void *first, const void *second) {
  const Candidate *a = first, *b = second;
  return a->bits != b->bits ? (a->bits < b->bits) - (a->bits > b->bits)
                            : (a->outcome > b->outcome) - (a->outcome < b->outcome);
}

static int least_likely_first(const void *first, const void *second) {
  const Path *a = first, *b = second;
  if (a->log2_probability != b->log2_probability)
    return a->log2_probability < b->log2_probability ? -1 : 1;
  return (a->key > b->key) - (a->key < b->key);
}

static void find_candidates(Listing *listing) {
  const Model *model = listing->model;
  for (uint32_t i = 0; i < model->sites->site_of_outcome.count; i++)
    if (model->outcomes[i].side == i && model->outcomes[i].is_dependent &&
        !isinf(ways_bits(listing->ways, i)) &&
        (listing->options.kind != PATHS_INTRA || model_site_of(model, i)->function == model->entry))
      vec_push(&listing->candidates, (Candidate){i, ways_bits(listing->ways, i), false});
  vec_sort(&listing->candidates, rarest_first);
}

static void consider(Listing *listing, Candidate *candidate, Pass pass) {
  uint32_t function = model_site_of(listing->model, candidate->outcome)->function;
  if (candidate->is_listed || map_get(&listing->functions, function) >= pass.per_function ||
      (!pass.shown_too && map_find(&listing->shown, candidate->outcome)) ||
      (!pass.doubtful_too && !listing->options.keep_infeasible &&
       ways_is_doubtful(listing->ways, candidate->outcome)))
    return;
  candidate->is_listed = true;
  Path path = ways_path(listing->ways, candidate->outcome);
  if (listing->options.depth && path.branches.count > listing->options.depth) {
    path_free(&path);
    return;
  }
  ++*map_at(&listing->functions, function);
  vec_each (branch, &path.branches)
    map_add(&listing->shown, branch->outcome);
  vec_push(&listing->listed, path);
}

PathList ways_rarest(const Ways *ways, PathOptions options, size_t count) {
  /* A tenth of the list from any one function, at first. */
  const Pass passes[] = {{(uint32_t)MIN(1 + count / 10, UINT32_MAX), false, false},
                         {UINT32_MAX, false, false},
                         {UINT32_MAX, true, false},
                         {UINT32_MAX, true, true}};
  Listing listing = {.ways = ways, .model = ways_model(ways), .options = options};
  find_candidates(&listing);
  for (size_t pass = 0; pass < COUNT_OF(passes); pass++)
    for (size_t i = 0; i < listing.candidates.count && listing.listed.count < count; i++)
      consider(&listing, &listing.candidates.items[i], passes[pass]);
  vec_sort(&listing.listed, least_likely_first);
  vec_free(&listing.candidates);
  map_free(&listing.shown);
  map_free(&listing.functions);
  return listing.listed;
}
