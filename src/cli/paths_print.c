/* Paths, branch by branch, as text and as JSON. */
#include "cli/paths.h"

#include "base/hash.h"
#include "coverage/census.h"
#include "report/sides.h"
#include "report/words.h"

PathOptions paths_options(const PathsArguments *arguments) {
  return (PathOptions){arguments->kind, (uint32_t)arguments->depth ?: PATHS_DEFAULT_DEPTH,
                       arguments->keep_infeasible};
}

static const char *function_name(const PathListing *listing, uint32_t function) {
  return listing->sites->functions.items[function].name;
}

static uint32_t site_of(const PathListing *listing, uint32_t outcome) {
  return listing->sites->site_of_outcome.items[outcome];
}

static bool is_estimate(const PathListing *listing, const Path *path) {
  vec_each (branch, &path->branches) {
    if (model_outcomes(listing->model)[branch->outcome].is_estimate)
      return true;
  }
  return false;
}

static json_t *describe_calls(const PathListing *listing, const Path *path,
                              const PathBranch *branch) {
  json_t *calls = json_array();
  for (uint32_t i = 0; i < branch->call_count; i++) {
    const CallSite *call =
        model_call_site(listing->model, path->calls.items[branch->first_call + i]);
    json_array_append_new(calls, json_pack("{so si si so}", "file", json_text(call->file), "line",
                                           call->line, "column", call->column, "function",
                                           json_text(function_name(listing, call->caller))));
  }
  return calls;
}

static json_t *describe_branch(const PathListing *listing, const Path *path,
                               const PathBranch *branch) {
  const Site *site = &listing->sites->sites.items[site_of(listing, branch->outcome)];
  char *condition = wording_condition(listing->wording, site_of(listing, branch->outcome));
  char *side = wording_side(listing->model, branch->outcome);
  json_t *object = json_pack(
      "{so si si so sb ss ss so? so}", "file", json_text(site->file), "line", site->line, "column",
      site->column, "function", json_text(function_name(listing, site->function)), "taken",
      (branch->outcome == site->first_outcome) != site->is_switch, "condition", condition, "side",
      side, "log2_probability", json_real(branch->log2_probability), "calls",
      describe_calls(listing, path, branch));
  free(condition);
  free(side);
  return object;
}

json_t *paths_describe(PathListing *listing, const Path *path) {
  json_t *branches = json_array();
  vec_each (branch, &path->branches) {
    uint64_t key = hash_mix(hash_bytes(&branch->log2_probability, sizeof(double)), branch->outcome);
    for (uint32_t i = 0; i < branch->call_count; i++)
      key = hash_mix(key, path->calls.items[branch->first_call + i]);
    uint32_t *position = map_at(&listing->positions, key);
    if (!*position) {
      json_array_append_new(listing->described, describe_branch(listing, path, branch));
      *position = (uint32_t)json_array_size(listing->described);
    }
    json_array_append(branches, json_array_get(listing->described, *position - 1));
  }
  json_t *outcome = listing->arguments->exact
                        ? NULL
                        : side_json(listing->model, vec_last(&path->branches).outcome);
  return json_pack("{so? sb so* so}", "log2_probability", json_real(path->log2_probability),
                   "estimate", is_estimate(listing, path), "outcome", outcome, "branches",
                   branches);
}

void paths_print_json(const PathListing *listing, json_t *paths) {
  PathOptions options = paths_options(listing->arguments);
  Census *census = census_new(listing->program, listing->model, options);
  json_print(json_pack("{si so ss si ss so}", "format", 1, "entry",
                       json_text(function_name(listing, model_entry(listing->model))), "kind",
                       path_kind_name(options.kind), "depth", options.depth, "total",
                       census_count(census), "paths", paths));
  census_free(census);
}

char *paths_place(const PathListing *listing, uint32_t outcome) {
  const Site *site = &listing->sites->sites.items[site_of(listing, outcome)];
  char *place = text_format("%s:%u:%u %s", site->file, site->line, site->column,
                            function_name(listing, site->function));
  char *plain = text_printable(place);
  free(place);
  return plain;
}

static void print_branch(const PathListing *listing, const PathBranch *branch, int width,
                         bool is_new) {
  char *place = paths_place(listing, branch->outcome);
  char *odds = wording_odds(branch->log2_probability);
  char *condition = wording_condition(listing->wording, site_of(listing, branch->outcome));
  char *side = wording_side(listing->model, branch->outcome);
  printf(" %c %-*s %c%-12s %s%s%s\n", is_new ? '+' : ' ', width, place,
         model_outcomes(listing->model)[branch->outcome].is_estimate ? '~' : ' ', odds, condition,
         *condition ? " is " : "", side);
  free(place);
  free(odds);
  free(condition);
  free(side);
}

static bool is_shown(const Path *path, const PathBranch *branch, double least_bits) {
  return branch == &vec_last(&path->branches) || -branch->log2_probability >= least_bits;
}

/* Of a long path, only the branches that cost most are worth reading. */
static double least_bits_shown(const Path *path) {
  enum { BRANCHES_SHOWN = 16, BITS_ALWAYS_SHOWN = 7 };
  for (int bits = 0;; bits++) {
    size_t count = 0;
    vec_each (branch, &path->branches)
      count += is_shown(path, branch, bits);
    if (count <= BRANCHES_SHOWN || bits == BITS_ALWAYS_SHOWN)
      return bits;
  }
}

static void print_path(const PathListing *listing, const Path *path, size_t number, Map *shown) {
  char *odds = wording_odds(path->log2_probability);
  size_t count = path->branches.count, width = 0;
  bool is_cut = listing->arguments->exact && count == paths_options(listing->arguments).depth;
  printf("\npath %zu: %s%s (%.1f bits), %zu branch%s%s\n", number,
         is_estimate(listing, path) ? "about " : "", odds, fabs(path->log2_probability), count,
         count == 1 ? "" : "es", is_cut ? ", at the depth limit" : "");
  free(odds);
  double least_bits = listing->arguments->exact ? 0 : least_bits_shown(path);
  vec_each (branch, &path->branches) {
    if (!is_shown(path, branch, least_bits))
      continue;
    char *place = paths_place(listing, branch->outcome);
    width = MAX(width, strlen(place));
    free(place);
  }
  size_t hidden = 0;
  vec_each (branch, &path->branches) {
    if (is_shown(path, branch, least_bits))
      print_branch(listing, branch, (int)width, map_add(shown, branch->outcome) && number > 1);
    else
      hidden++;
  }
  if (hidden)
    printf("   and %s on the way, which --json lists\n",
           word_counted((double)hidden, "likelier branch", "likelier branches").text);
}

void paths_print_text(const PathListing *listing, const PathList *paths) {
  PathOptions options = paths_options(listing->arguments);
  Census *census = census_new(listing->program, listing->model, options);
  const char *total = census_count(census);
  char *entry = text_printable(function_name(listing, model_entry(listing->model)));
  printf("%s %s path%s from %s to depth %u, %s\n", word_huge(total).text,
         path_kind_name(options.kind), strcmp(total, "1") == 0 ? "" : "s", entry, options.depth,
         options.keep_infeasible ? "infeasible ones included" : "without those proved infeasible");
  free(entry);
  census_free(census);
  Map shown = {0};
  for (size_t i = 0; i < paths->count; i++)
    print_path(listing, &paths->items[i], i + 1, &shown);
  map_free(&shown);
}
