/* byway paths: counts a program's paths, and lists the rarest. */
#include "cli/paths.h"

#include "cli/limits.h"
#include "model/paths/ways.h"

#define FIELD(name) .field = offsetof(PathsArguments, name)

static const Option options[] = {
    {.name = "input",
     .letter = 'i',
     .kind = OPTION_LIST,
     FIELD(inputs),
     .value = "DIR",
     .help = "list the rarest paths that these inputs take, each with a witness"},
    {.name = "save",
     .kind = OPTION_TEXT,
     FIELD(save),
     .value = "DIR",
     .help = "with -i, write the witnesses here"},
    {.name = "time",
     .kind = OPTION_SECONDS,
     FIELD(seconds),
     .value = "SECONDS",
     .fallback = "12",
     .min = 0.01,
     .max = 1e7,
     .help = "with -i, work on witnesses for at most this long"},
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
     .min = 1,
     .max = PATHS_DEPTH_LIMIT,
     .help = "allow a path this many input-dependent branches (default: 60 in the count and with "
             "--exact)"},
    {.name = "exact", FIELD(exact), .help = "list the rarest whole paths, as the papers do"},
    {.name = "keep-infeasible",
     FIELD(keep_infeasible),
     .help = "keep paths that provably no input takes"},
    {.kind = OPTION_GROUP, FIELD(model), .group = subject_model_options},
    {.kind = OPTION_GROUP, FIELD(limits), .group = limits_options},
    {0},
};

static PathList rank_paths(const PathListing *listing) {
  const PathsArguments *arguments = listing->arguments;
  PathOptions wanted = paths_options(arguments);
  if (arguments->exact) {
    Paths *paths = paths_new(listing->model, wanted);
    PathList list = paths_rarest(paths, arguments->count);
    paths_free(paths);
    return list;
  }
  Ways *ways = ways_new(listing->model);
  wanted.depth = (uint32_t)arguments->depth;
  PathList list = ways_rarest(ways, wanted, arguments->count);
  ways_free(ways);
  return list;
}

static Status list_modelled(PathListing *listing, bool as_json) {
  PathList paths = listing->arguments->count ? rank_paths(listing) : (PathList){0};
  if (as_json) {
    json_t *described = json_array();
    vec_each (path, &paths)
      json_array_append_new(described, paths_describe(listing, path));
    paths_print_json(listing, described);
  } else {
    paths_print_text(listing, &paths);
  }
  path_list_free(&paths);
  return STATUS_DONE;
}

static bool check_arguments(const PathsArguments *arguments, Error *error) {
  if (arguments->save && !arguments->inputs.count)
    return error_set(error, "--save writes witnesses, which come from a corpus\nName one with -i.");
  if (arguments->exact && arguments->inputs.count)
    return error_set(error, "--exact ranks the model's paths, and -i those that inputs take\n"
                            "Give one of the two.");
  return true;
}

static Status run(const void *untyped, const Invocation *invocation, Error *error) {
  const PathsArguments *arguments = untyped;
  Program *program;
  if (!check_arguments(arguments, error))
    return STATUS_USAGE;
  Status status = subject_open(invocation, &arguments->model, 0, &program, error);
  if (status != STATUS_DONE)
    return status;
  Model *model = subject_model(program, invocation, &arguments->model, error);
  status = STATUS_FAILED;
  if (model) {
    subject_warn_of_no_input(model);
    PathListing listing = {arguments,
                           program,
                           model,
                           model_sites(model),
                           subject_wording(program, model),
                           .described = json_array()};
    status = arguments->inputs.count ? paths_list_witnesses(&listing, invocation, error)
                                     : list_modelled(&listing, invocation->json);
    json_decref(listing.described);
    map_free(&listing.positions);
    wording_free(listing.wording);
  }
  model_free(model);
  program_close(program);
  return status;
}

const CliCommand paths_command = {
    .name = "paths",
    .summary = "list the rarest paths of a program, or those that a corpus takes",
    .operands = "-- PROGRAM [ARG]...",
    .description =
        "Lists the rarest branch outcomes, each by the likeliest path to it. Near copies are held\n"
        "back. An outcome of N bits is taken by one random input in 2^N.\n"
        "With -i, the outcomes are those that the inputs take. Each comes with a witness, a\n"
        "minimal input whose bytes are varied to measure the bits.\n"
        "Without -i, PROGRAM is not run, and the bits are a static estimate: each branch that\n"
        "depends on the input costs the share of values that take it. Branches that no earlier\n"
        "path showed are marked with +. Arguments count as input only if one of them is @arg.",
    .options = options,
    .arguments_size = sizeof(PathsArguments),
    .run = run,
};
