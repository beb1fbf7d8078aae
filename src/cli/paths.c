/* byway paths: counts a program's paths, and lists the rarest. */
#include "cli/subject.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/map.h"
#include "model/paths/paths.h"
#include "report/words.h"

typedef struct {
  uint64_t count, depth;
  PathKind kind;
  bool exact, keep_infeasible;
  ModelArguments model;
} PathsArguments;

#define FIELD(name) .field = offsetof(PathsArguments, name)

static const Option options[] = {
    {.name = "count",
     .letter = 'k',
     .kind = OPTION_NUMBER,
     FIELD(count),
     .value = "N",
     .fallback = "10",
     .max = 1000000,
     .help = "list this many paths; 0 only counts them"},
    {.name = "kind",
     .kind = OPTION_CHOICE,
     FIELD(kind),
     .value = "ii|inter|intra",
     .fallback = "ii",
     .help = "enter calls or step over them, enter them all, or enter none"},
    {.name = "depth",
     .kind = OPTION_NUMBER,
     FIELD(depth),
     .value = "N",
     .fallback = "60",
     .min = 1,
     .max = PATHS_DEPTH_LIMIT,
     .help = "cut a path after this many input-dependent branches"},
    {.name = "exact", FIELD(exact), .help = "list the rarest paths, however alike they are"},
    {.name = "keep-infeasible",
     FIELD(keep_infeasible),
     .help = "keep paths that provably no input takes"},
    {.kind = OPTION_GROUP, FIELD(model), .group = subject_model_options},
    {0},
};

typedef struct {
  const PathsArguments *arguments;
  const Model *model;
  const Sites *sites;
  Wording *wording;
  char *total;
  PathList paths;
} Listing;

static const char *function_name(const Listing *listing, uint32_t function) {
  return listing->sites->functions.items[function].name;
}

static uint32_t site_of(const Listing *listing, const PathBranch *branch) {
  return listing->sites->site_of_outcome.items[branch->outcome];
}

static bool is_estimate(const Listing *listing, const Path *path) {
  vec_each (branch, &path->branches) {
    if (model_outcomes(listing->model)[branch->outcome].is_estimate)
      return true;
  }
  return false;
}

/* What many branches share is described once, which keeps a long list within memory. */
typedef struct {
  const Listing *listing;
  json_t *described; /* an array */
  Map positions;     /* in it, counted from 1 */
} Describer;

static json_t *describe_calls(const Listing *listing, const Path *path, const PathBranch *branch) {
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

static json_t *describe_branch(const Listing *listing, const Path *path, const PathBranch *branch) {
  const Site *site = &listing->sites->sites.items[site_of(listing, branch)];
  char *condition = wording_condition(listing->wording, site_of(listing, branch));
  char *side = wording_side(listing->model, branch->outcome);
  json_t *object = json_pack(
      "{so si si so sb ss ss sf so}", "file", json_text(site->file), "line", site->line, "column",
      site->column, "function", json_text(function_name(listing, site->function)), "taken",
      (branch->outcome == site->first_outcome) != site->is_switch, "condition", condition, "side",
      side, "log2_probability", branch->log2_probability, "calls",
      describe_calls(listing, path, branch));
  free(condition);
  free(side);
  return object;
}

static json_t *describe_path(Describer *describer, const Path *path) {
  json_t *branches = json_array();
  vec_each (branch, &path->branches) {
    uint64_t key = hash_mix(hash_bytes(&branch->log2_probability, sizeof(double)), branch->outcome);
    for (uint32_t i = 0; i < branch->call_count; i++)
      key = hash_mix(key, path->calls.items[branch->first_call + i]);
    uint32_t *position = map_at(&describer->positions, key);
    if (!*position) {
      json_array_append_new(describer->described,
                            describe_branch(describer->listing, path, branch));
      *position = (uint32_t)json_array_size(describer->described);
    }
    json_array_append(branches, json_array_get(describer->described, *position - 1));
  }
  return json_pack("{sf sb so}", "log2_probability", path->log2_probability, "estimate",
                   is_estimate(describer->listing, path), "branches", branches);
}

static void print_json(const Listing *listing) {
  Describer describer = {listing, .described = json_array()};
  json_t *paths = json_array();
  vec_each (path, &listing->paths)
    json_array_append_new(paths, describe_path(&describer, path));
  json_print(json_pack("{si so ss sI ss so}", "format", 1, "entry",
                       json_text(function_name(listing, model_entry(listing->model))), "kind",
                       path_kind_name(listing->arguments->kind), "depth",
                       (json_int_t)listing->arguments->depth, "total", listing->total, "paths",
                       paths));
  json_decref(describer.described);
  map_free(&describer.positions);
}

static char *place_of(const Listing *listing, const PathBranch *branch) {
  const Site *site = &listing->sites->sites.items[site_of(listing, branch)];
  char *place = text_format("%s:%u:%u %s", site->file, site->line, site->column,
                            function_name(listing, site->function));
  char *plain = text_printable(place);
  free(place);
  return plain;
}

static void print_branch(const Listing *listing, const PathBranch *branch, int width, bool is_new) {
  char *place = place_of(listing, branch), *odds = wording_odds(branch->log2_probability);
  char *condition = wording_condition(listing->wording, site_of(listing, branch));
  char *side = wording_side(listing->model, branch->outcome);
  printf(" %c %-*s %c%-12s %s%s%s\n", is_new ? '+' : ' ', width, place,
         model_outcomes(listing->model)[branch->outcome].is_estimate ? '~' : ' ', odds, condition,
         *condition ? " is " : "", side);
  free(place);
  free(odds);
  free(condition);
  free(side);
}

static void print_path(const Listing *listing, const Path *path, Map *shown) {
  char *odds = wording_odds(path->log2_probability);
  size_t number = (size_t)(path - listing->paths.items) + 1, count = path->branches.count,
         width = 0;
  printf("\npath %zu: %s%s (2^%.1f), %zu branch%s%s\n", number,
         is_estimate(listing, path) ? "about " : "", odds, path->log2_probability, count,
         count == 1 ? "" : "es", count == listing->arguments->depth ? ", at the depth limit" : "");
  free(odds);
  vec_each (branch, &path->branches) {
    char *place = place_of(listing, branch);
    width = MAX(width, strlen(place));
    free(place);
  }
  vec_each (branch, &path->branches)
    print_branch(listing, branch, (int)width, map_add(shown, branch->outcome) && number > 1);
}

static void print_text(const Listing *listing) {
  const PathsArguments *arguments = listing->arguments;
  const char *total = listing->total;
  char *entry = text_printable(function_name(listing, model_entry(listing->model)));
  printf("%s %s path%s from %s to depth %llu, %s\n", word_huge(total).text,
         path_kind_name(arguments->kind), strcmp(total, "1") == 0 ? "" : "s", entry,
         (unsigned long long)arguments->depth,
         arguments->keep_infeasible ? "infeasible ones included"
                                    : "without those proved infeasible");
  free(entry);
  Map shown = {0};
  vec_each (path, &listing->paths)
    print_path(listing, path, &shown);
  map_free(&shown);
}

static void list_paths(Listing *listing, bool as_json) {
  const PathsArguments *arguments = listing->arguments;
  Paths *paths =
      paths_new(listing->model, (PathOptions){arguments->kind, (uint32_t)arguments->depth,
                                              arguments->keep_infeasible});
  listing->total = paths_count(paths);
  if (arguments->count)
    listing->paths = (arguments->exact ? paths_rarest : paths_varied)(paths, arguments->count);
  paths_free(paths);
  (as_json ? print_json : print_text)(listing);
  path_list_free(&listing->paths);
  free(listing->total);
}

static Status run(const void *untyped, const Invocation *invocation, Error *error) {
  const PathsArguments *arguments = untyped;
  Program *program;
  Status status = subject_open(invocation, &arguments->model, 0, &program, error);
  if (status != STATUS_DONE)
    return status;
  Model *model = subject_model(program, invocation, &arguments->model, error);
  if (model) {
    subject_warn_of_no_input(model);
    Listing listing = {arguments, model, model_sites(model),
                       .wording = subject_wording(program, model)};
    list_paths(&listing, invocation->json);
    wording_free(listing.wording);
  }
  status = model ? STATUS_DONE : STATUS_FAILED;
  model_free(model);
  program_close(program);
  return status;
}

const CliCommand paths_command = {
    .name = "paths",
    .summary = "count a program's paths, and list the rarest",
    .operands = "-- PROGRAM [ARG]...",
    .description =
        "A path is a sequence of branches that depend on the input. Its probability is the\n"
        "product of the shares of values that take them. The rarest paths are near copies of\n"
        "each other, so each one listed is the rarest that shows something new, marked with +.\n"
        "PROGRAM is not run. Its arguments count as input only if one of them is @arg.",
    .options = options,
    .arguments_size = sizeof(PathsArguments),
    .run = run,
};
