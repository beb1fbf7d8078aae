#include "cli/strategy.h"

#include "cli/subject.h"

#define FIELD(name) .field = offsetof(StrategyArguments, name)

enum { DEFAULT_PATH_COUNT = 1000 };

const Option strategy_options[] = {
    {.name = "strategy",
     .kind = OPTION_CHOICE,
     FIELD(strategy),
     .value = "auto|ip|iip",
     .fallback = "auto",
     .help = "look for coverage, or follow the rarest paths in order or by overlap"},
    {.name = "model",
     FIELD(uses_model),
     .help = "with auto: favour rare branches with much code behind them"},
    {.name = "paths",
     .kind = OPTION_NUMBER,
     FIELD(path_count),
     .value = "N",
     .min = 1,
     .max = 1000000,
     .help = "with ip or iip: how many paths to follow (default: 1000)"},
    {.name = "kind",
     .kind = OPTION_TEXT,
     FIELD(kind),
     .value = "ii|inter|intra",
     .help = "with iip: which paths (default: ii); ip takes inter paths"},
    {.name = "depth",
     .kind = OPTION_NUMBER,
     FIELD(depth),
     .value = "N",
     .min = 1,
     .max = PATHS_DEPTH_LIMIT,
     .help = "with ip or iip: the most branches in a path"},
    {.name = "domain-bits",
     .kind = OPTION_NUMBER,
     FIELD(domain_bits),
     .value = "N",
     .min = 1,
     .max = 64,
     .help = "with ip, iip or --model: count at most 2^N values of each integer variable"},
    {.name = "keep-infeasible",
     FIELD(keep_infeasible),
     .help = "with ip or iip: rank infeasible paths too, and report them as such"},
    {0},
};

static const char *const strategy_names[] = {"auto", "ip", "iip"};

/* One past the last kind if the name is none. */
static PathKind kind_of(const StrategyArguments *arguments) {
  if (!arguments->kind)
    return arguments->strategy == STRATEGY_IP ? PATHS_INTER : PATHS_II;
  PathKind kind = PATHS_II;
  while (kind <= PATHS_INTRA && strcmp(path_kind_name(kind), arguments->kind) != 0)
    kind++;
  return kind;
}

bool strategy_check(const StrategyArguments *arguments, Error *error) {
  if (arguments->strategy == STRATEGY_AUTO &&
      (arguments->kind || arguments->path_count || arguments->depth || arguments->keep_infeasible))
    return error_set(error,
                     "--paths, --kind, --depth and --keep-infeasible choose paths to follow\n"
                     "Add --strategy ip or --strategy iip, or leave them out.");
  if (arguments->strategy == STRATEGY_AUTO && arguments->domain_bits && !arguments->uses_model)
    return error_set(error, "--domain-bits shapes the model, which this search does not use\n"
                            "Add --model, --strategy ip or --strategy iip, or leave it out.");
  if (kind_of(arguments) > PATHS_INTRA)
    return error_set(error, "--kind takes one of ii|inter|intra, not '%s'", arguments->kind);
  if (arguments->strategy == STRATEGY_IP && kind_of(arguments) != PATHS_INTER)
    return error_set(error,
                     "--strategy ip follows a run branch by branch, so it needs inter paths\n"
                     "For paths that step over calls, use --strategy iip.");
  return true;
}

Guided *strategy_guided(const StrategyArguments *arguments, const Model *model) {
  if (arguments->strategy == STRATEGY_AUTO)
    return NULL;
  subject_warn_of_no_input(model);
  PathOptions options = {kind_of(arguments), (uint32_t)arguments->depth,
                         arguments->keep_infeasible};
  return guided_new(model, arguments->strategy == STRATEGY_IP ? GUIDED_IP : GUIDED_IIP, options,
                    arguments->path_count ?: DEFAULT_PATH_COUNT);
}

void strategy_describe(const StrategyArguments *arguments, const Guided *guided, json_t *record) {
  json_object_set_new(record, "strategy", json_string(strategy_names[arguments->strategy]));
  if (guided)
    json_object_set_new(record, "paths", guided_describe(guided));
}

void strategy_print_fates(const json_t *record) {
  static const char *const fates[] = {"reached", "partial", "blocked", "infeasible", "untried"};
  const json_t *paths = json_object_get(record, "paths");
  if (!paths)
    return;
  printf("%-9s %zu ranked", "Paths", json_array_size(paths));
  for (size_t i = 0; i < COUNT_OF(fates); i++) {
    size_t count = 0;
    for (size_t j = 0; j < json_array_size(paths); j++)
      count += strcmp(json_string_value(json_object_get(json_array_get(paths, j), "fate")),
                      fates[i]) == 0;
    if (count || i == 0)
      printf("%s %zu %s", i ? "," : ":", count, fates[i]);
  }
  putchar('\n');
}
