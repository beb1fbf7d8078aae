/* byway faults: how far each measure of coverage jumps when a corpus first fires a planted fault.
 */
#include "cli/cov_replay.h"

#include "report/faults.h"

typedef struct {
  ReplayArguments replay;
  Strings pairs;
  uint64_t count, seed;
  double threshold;
} FaultsArguments;

#define FIELD(name) .field = offsetof(FaultsArguments, name)

static const Option options[] = {
    {.kind = OPTION_GROUP, FIELD(replay), .group = replay_options},
    {.name = "pair",
     .kind = OPTION_LIST,
     FIELD(pairs),
     .value = "FILE:LINE,FILE:LINE",
     .help = "plant only this fault: the first block, and later the second"},
    {.name = "count",
     .kind = OPTION_NUMBER,
     FIELD(count),
     .value = "N",
     .fallback = "2000",
     .min = 1,
     .max = 1000000,
     .help = "if there are more pairs of blocks than this, draw so many"},
    {.name = "seed",
     .kind = OPTION_NUMBER,
     FIELD(seed),
     .value = "N",
     .fallback = "0",
     .max = (double)INT64_MAX,
     .help = "for that draw"},
    {.name = "threshold",
     .kind = OPTION_REAL,
     FIELD(threshold),
     .value = "P",
     .fallback = "1e-5",
     .min = 1e-300,
     .max = 1,
     .help = "a fault is rare if its path is at most this likely"},
    {0},
};

static bool plant(PlantedFaults *faults, const FaultsArguments *arguments, Error *error) {
  vec_each (pair, &arguments->pairs)
    if (!planted_add(faults, *pair, error))
      return false;
  if (!arguments->pairs.count)
    planted_draw(faults, arguments->count, arguments->seed);
  return true;
}

static Status experiment(Coverage *coverage, PlantedFaults *faults,
                         const FaultsArguments *arguments, bool json, Error *error) {
  if (!plant(faults, arguments, error))
    return STATUS_USAGE;
  if (!coverage_measure(coverage, error) || !planted_replay(faults, coverage, error))
    return STATUS_FAILED;
  json_t *document = report_faults(coverage, faults, arguments->threshold);
  if (json)
    json_print(json_incref(document));
  else
    report_print_faults(coverage, document, stdout);
  json_decref(document);
  return STATUS_DONE;
}

static Status run(const void *raw, const Invocation *invocation, Error *error) {
  const FaultsArguments *arguments = raw;
  Replay replay;
  Status status = replay_open(&replay, &arguments->replay, invocation, error);
  if (status == STATUS_DONE) {
    PlantedFaults faults = planted_new(replay.coverage);
    status = experiment(replay.coverage, &faults, arguments, invocation->json, error);
    planted_free(&faults);
  }
  replay_close(&replay);
  return status;
}

const CliCommand faults_command = {
    .name = "faults",
    .summary = "plant faults on pairs of blocks, and see how coverage jumps as they fire",
    .operands = "-i DIR... -- PROGRAM [ARG]...",
    .description =
        "A fault fires when a run enters one input-dependent block, and later another. The corpus\n"
        "is replayed in the order it was found. As each fault first fires, this gives line,\n"
        "branch, rarity and RP-Coverage and their jumps; then the mean jumps by the rarity of the\n"
        "path that fired. The program itself is not changed.",
    .options = options,
    .arguments_size = sizeof(FaultsArguments),
    .run = run,
};
