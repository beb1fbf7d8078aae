/* byway cov: what corpora cover, and what blocks the rest. */
#include "cli/cov_labels.h"
#include "cli/cov_operations.h"
#include "cli/cov_rarity.h"
#include "cli/cov_replay.h"
#include "cli/warnings.h"

#include "base/file.h"
#include "report/options.h"
#include "report/report.h"

#include <unistd.h>

typedef struct {
  ReplayArguments replay;
  CovLabelArguments labels;
  CovRarityArguments rarity;
  const char *html, *lcov, *solutions;
  Strings floors;
  uint64_t blockers, paths;
  bool gains, operations;
} CovArguments;

#define FIELD(name) .field = offsetof(CovArguments, name)

static const Option options[] = {
    {.kind = OPTION_GROUP, FIELD(replay), .group = replay_options},
    {.kind = OPTION_GROUP, FIELD(labels), .group = cov_label_options},
    {.kind = OPTION_GROUP, FIELD(rarity), .group = cov_rarity_options},
    {.name = "html",
     .kind = OPTION_TEXT,
     FIELD(html),
     .value = "FILE",
     .help = "write a report with curves, source, blockers and paths"},
    {.name = "lcov",
     .kind = OPTION_TEXT,
     FIELD(lcov),
     .value = "FILE",
     .help = "write lines, functions and branches for genhtml"},
    {.name = "blockers",
     .kind = OPTION_NUMBER,
     FIELD(blockers),
     .value = "N",
     .fallback = "20",
     .max = 1000000,
     .help = "explain this many blockers"},
    {.name = "solutions",
     .kind = OPTION_TEXT,
     FIELD(solutions),
     .value = "DIR",
     .help = "save the inputs that get past blockers here"},
    {.name = "paths",
     .kind = OPTION_NUMBER,
     FIELD(paths),
     .value = "N",
     .fallback = "10",
     .max = 10000,
     .help = "list this many of the rarest paths in JSON and HTML"},
    {.name = "gains", FIELD(gains), .help = "print what each input was the first to cover"},
    {.name = "operations",
     FIELD(operations),
     .help = "list the accesses and divisions that input controls"},
    {.name = "fail-under",
     .kind = OPTION_LIST,
     FIELD(floors),
     .value = "[MEASURE=]PERCENT",
     .help = "exit with 3 if rarity coverage, or that measure, is lower"},
    {0},
};

typedef struct {
  const Measure *measure;
  double percent;
} Floor;

typedef Vec(Floor) Floors;

/* As in JSON, or with a dash for the underscore. */
static bool is_named(const Measure *measure, const char *name, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (measure->name[i] != (name[i] == '-' ? '_' : name[i]))
      return false;
  return !measure->name[length];
}

static bool read_floor(const Coverage *coverage, const char *text, Floor *floor, Error *error) {
  const char *equals = strchr(text, '='), *number = equals ? equals + 1 : text;
  char *end;
  *floor = (Floor){equals ? NULL : &coverage->measures.items[MEASURE_RARITY], strtod(number, &end)};
  if (end == number || end[*end == '%'] || !(floor->percent >= 0 && floor->percent <= 100))
    return error_set(error, "--fail-under takes a percentage from 0 to 100, not '%s'", number);
  Text names = {0};
  vec_each (measure, &coverage->measures) {
    text_add(&names, "%s%s", names.count ? ", " : "", measure->name);
    if (equals && is_named(measure, text, (size_t)(equals - text)))
      floor->measure = measure;
  }
  if (!floor->measure)
    error_set(error, "--fail-under knows no measure '%.*s'\nThere are: %s.", (int)(equals - text),
              text, names.items);
  vec_free(&names);
  return floor->measure;
}

static Status check_floors(const Floors *floors) {
  Status status = STATUS_DONE;
  vec_each (floor, floors) {
    double percent = measure_percent(floor->measure, measure_covered(floor->measure, CORPUS_ALL));
    if (percent < floor->percent) {
      fprintf(stderr, "byway: %s coverage is %.6g%%, which is under %g%%\n", floor->measure->name,
              percent, floor->percent);
      status = STATUS_CHECK_FAILED;
    }
  }
  return status;
}

/* Before the long work: a report must have a folder, and not take the place of what it is about. */
static bool check_destination(const char *path, const Replay *replay, const Invocation *invocation,
                              Error *error) {
  if (!path)
    return true;
  if (file_is_directory(path))
    return error_set(error, "'%s' is a folder\nName the file to write.", path);
  if (!subject_check_output(replay->program, invocation, path, error))
    return false;
  bool is_used = false;
  vec_each (source, &replay->coverage->sources)
    is_used = is_used || file_is_same(path, source->path);
  for (size_t i = 0; file_exists(path) && i < replay->corpora.inputs.count; i++)
    is_used = is_used || file_is_same(path, replay->corpora.inputs.items[i].path);
  if (is_used)
    return error_set(error, "the report would overwrite '%s'\nName another file.", path);
  char *folder = file_directory(path);
  bool ok = file_exists(path) || access(folder, W_OK) == 0 ||
            error_system(error, "cannot write '%s'", path);
  free(folder);
  return ok;
}

static bool report(Replay *replay, const CovLabels *labels, const CovRarity *rarity,
                   const Blockers *blockers, const CovArguments *arguments,
                   const Invocation *invocation, Error *error) {
  const Coverage *coverage = replay->coverage;
  Strings flags = replay_limit_flags(&arguments->replay.limits);
  ReportOptions wanted = {.command = &invocation->operands,
                          .run_flags = &flags,
                          .blockers = blockers,
                          .blocker_count = arguments->blockers,
                          .solutions = arguments->solutions,
                          .path_count = arguments->paths,
                          .omits_uncovered = !invocation->json && !arguments->html};
  json_t *document = report_document(coverage, &wanted, error);
  if (document)
    cov_rarity_report(rarity, coverage, document);
  bool ok = document && cov_labels_report(labels, document, error) &&
            patch_verdict_describe(&labels->patch, coverage, &wanted, document, error) &&
            (!arguments->operations || cov_operations_report(replay, document, error)) &&
            (!arguments->html || report_write_html(coverage, document, arguments->html, error)) &&
            (!arguments->lcov || report_write_lcov(coverage, arguments->lcov, error));
  if (ok && arguments->floors.count)
    warnings_say_if_blind("--fail-under");
  if (ok)
    json_object_set_new(document, "warnings", warnings_describe());
  if (ok && invocation->json)
    json_print(json_incref(document));
  else if (ok)
    report_print(coverage, document, arguments->gains, stdout);
  if (ok && !invocation->json)
    cov_operations_print(document, stdout);
  if (ok && !invocation->json)
    patch_verdict_print(document);
  if (ok && !invocation->json && !launch_varies_arguments(&replay->launch))
    report_suggest_options(report_count_option_blockers(blockers), &invocation->operands, stdout);
  json_decref(document);
  strings_free(&flags);
  return ok;
}

static bool measure_and_report(Replay *replay, CovLabels *labels, CovRarity *rarity,
                               const CovArguments *arguments, const Invocation *invocation,
                               Error *error) {
  if (!check_destination(arguments->html, replay, invocation, error) ||
      !check_destination(arguments->lcov, replay, invocation, error) ||
      !check_destination(arguments->labels.output, replay, invocation, error) ||
      !coverage_measure(replay->coverage, error) || !cov_labels_measure(labels, error) ||
      !cov_rarity_measure(rarity, replay,
                          invocation->json || arguments->html ? arguments->paths : 0, error))
    return false;
  Blockers blockers = (arguments->blockers ? blockers_find : blockers_list)(replay->coverage);
  bool ok = blockers_explain(replay->coverage, &blockers, arguments->blockers, error) &&
            report(replay, labels, rarity, &blockers, arguments, invocation, error);
  blockers_free(&blockers);
  return ok;
}

static Status run(const void *raw, const Invocation *invocation, Error *error) {
  const CovArguments *arguments = raw;
  Replay replay = {0};
  CovLabels labels;
  CovRarity rarity = {0};
  Floors floors = {0};
  Status status = cov_labels_read(&labels, &arguments->labels, error);
  if (status == STATUS_DONE)
    status = replay_open(&replay, &arguments->replay, invocation, error);
  if (status == STATUS_DONE)
    status = cov_labels_open(&labels, &replay, &arguments->replay, invocation, error);
  if (status == STATUS_DONE && !cov_rarity_open(&rarity, &arguments->rarity, &replay, error))
    status = STATUS_FAILED;
  vec_resize(&floors, arguments->floors.count);
  for (size_t i = 0; status == STATUS_DONE && i < floors.count; i++)
    if (!read_floor(replay.coverage, arguments->floors.items[i], &floors.items[i], error))
      status = STATUS_USAGE;
  if (status == STATUS_DONE)
    status = measure_and_report(&replay, &labels, &rarity, arguments, invocation, error)
                 ? check_floors(&floors)
                 : STATUS_FAILED;
  vec_free(&floors);
  cov_rarity_close(&rarity);
  cov_labels_close(&labels);
  replay_close(&replay);
  return status;
}

const CliCommand cov_command = {
    .name = "cov",
    .summary = "measure a corpus's rare coverage, and explain what blocks it",
    .operands = "-i DIR... -- PROGRAM [ARG]...",
    .description =
        "Runs each input in a fresh process, and gives its corpus's coverage by these measures:\n"
        "  lines, branches, functions\n"
        "  rarity     each input-dependent branch side, weighed by how unlikely it is\n"
        "  rare_path  RP-Coverage: each path from the entry, weighed by 1/P\n"
        "  rare_path_by_function   the mean of that over each function's own paths\n"
        "  witnessed  with --reference: its outcomes, weighed by their measured bits\n"
        "  labels     with --labels: finer objectives, of those that are feasible\n"
        "Blockers are the uncovered sides of branches that inputs come to. Each is listed with\n"
        "its reason, and with an input that gets past it if a short search finds one.\n"
        "Corpora with names, as in -i old=DIR -i new=DIR, are also shown side by side.",
    .options = options,
    .arguments_size = sizeof(CovArguments),
    .run = run,
};
