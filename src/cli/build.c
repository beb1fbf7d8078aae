/* byway build: makes a fuzzer's executable from a program's records. */
#include "cli/label_options.h"
#include "cli/limits.h"
#include "cli/subject.h"

#include "base/file.h"
#include "campaign/label_plan.h"
#include "program/fuzzer.h"
#include "program/labelled.h"

typedef struct {
  const char *fuzzer, *output, *sanitizers, *list;
  uint64_t jobs;
  LabelChoiceArguments choice;
  Strings inputs;
  Limits limits;
  bool only_dependent, quiet;
} BuildArguments;

#define FIELD(name) .field = offsetof(BuildArguments, name)

static const Option options[] = {
    {.name = "for",
     .kind = OPTION_TEXT,
     FIELD(fuzzer),
     .value = "afl|cmplog|libfuzzer",
     .help = "AFL++, the second executable for its -c, or libFuzzer"},
    {.name = "output",
     .letter = 'o',
     .kind = OPTION_TEXT,
     FIELD(output),
     .value = "FILE",
     .help = "write the executable here"},
    {.name = "sanitize",
     .kind = OPTION_TEXT,
     FIELD(sanitizers),
     .value = "LIST",
     .help = "add clang's sanitizers, such as address,undefined"},
    {.name = "labels",
     .kind = OPTION_TEXT,
     FIELD(list),
     .value = "LIST",
     .help = "add labels, such as mcc,wm; 'byway label --help' lists the criteria"},
    {.kind = OPTION_GROUP, FIELD(choice), .group = label_choice_options},
    {.name = "input-dependent",
     FIELD(only_dependent),
     .help = "leave out labels that the input has no say in"},
    {.name = "input",
     .letter = 'i',
     .kind = OPTION_LIST,
     FIELD(inputs),
     .value = "DIR",
     .help = "leave out labels that this corpus covers; ARG is for running it"},
    {.kind = OPTION_GROUP, FIELD(limits), .group = limits_options},
    {.name = "jobs",
     .letter = 'j',
     .kind = OPTION_NUMBER,
     FIELD(jobs),
     .value = "N",
     .min = 1,
     .max = 1024,
     .help = "compile this many units at once (default: one for each core)"},
    {.name = "quiet", .letter = 'q', FIELD(quiet), .help = "print no counts"},
    {0},
};

static const char *const fuzzer_names[] = {
    [FUZZER_AFL] = "afl", [FUZZER_CMPLOG] = "cmplog", [FUZZER_LIBFUZZER] = "libfuzzer"};

static bool check_usage(const BuildArguments *arguments, FuzzerKind *kind, Error *error) {
  if (!arguments->fuzzer || !arguments->output)
    return error_set(error, "say what to build with --for afl|cmplog|libfuzzer, and where with -o");
  if (!arguments->list && (arguments->only_dependent || arguments->inputs.count))
    return error_set(error,
                     "there are no labels to choose from\nAdd --labels LIST, such as mcc,wm.");
  for (*kind = 0; *kind < COUNT_OF(fuzzer_names); ++*kind)
    if (strcmp(fuzzer_names[*kind], arguments->fuzzer) == 0)
      return true;
  return error_set(error, "--for takes one of afl|cmplog|libfuzzer, not '%s'", arguments->fuzzer);
}

static bool drop_covered(Program *program, const BuildArguments *arguments,
                         const Invocation *invocation, bool *wanted, Error *error) {
  InputFiles files = {0};
  Launch launch = {0};
  bool ok = launch_init(&launch, program, &invocation->operands, arguments->limits, error);
  vec_each (path, &arguments->inputs)
    ok = ok && inputs_find_for(launch.has_options, *path, arguments->limits.max_size,
                               subject_notify, &files, error);
  ok = ok && label_plan_drop_covered(program, &launch, &files, wanted, error);
  launch_free(&launch);
  inputs_free(&files);
  return ok;
}

static bool *choose_labels(Program *program, const BuildArguments *arguments,
                           const Invocation *invocation, Error *error) {
  Model *model = NULL;
  if (arguments->only_dependent && !(model = subject_model(program, invocation, NULL, error)))
    return NULL;
  bool *wanted = label_plan_choose(program, model, NULL);
  model_free(model);
  if (!arguments->inputs.count || drop_covered(program, arguments, invocation, wanted, error))
    return wanted;
  free(wanted);
  return NULL;
}

static void report(const Program *program, const BuildArguments *arguments, const bool *wanted,
                   bool json) {
  LabelTable table = wanted ? label_table_narrow(program_labels(program), wanted) : (LabelTable){0};
  if (json) {
    json_t *value = json_pack("{si ss so}", "format", 1, "for", arguments->fuzzer, "output",
                              json_text(arguments->output));
    if (wanted)
      json_object_update_new(value, label_table_summary(&table));
    json_print(value);
  } else if (wanted && !arguments->quiet) {
    label_options_print_counts(&table, stdout);
  }
  vec_free(&table.labels);
}

static bool build_program(Program *program, const BuildArguments *arguments,
                          const Invocation *invocation, FuzzerBuild build, Error *error) {
  bool *wanted = NULL;
  if (arguments->list && !(wanted = choose_labels(program, arguments, invocation, error)))
    return false;
  build.labels = wanted;
  const char *path = fuzzer_build(program, &build, error);
  bool ok = path && file_copy_executable(path, arguments->output, error);
  if (ok)
    report(program, arguments, wanted, invocation->json);
  free(wanted);
  return ok;
}

static Status run(const void *raw, const Invocation *invocation, Error *error) {
  const BuildArguments *arguments = raw;
  FuzzerBuild build = {.sanitizers = arguments->sanitizers, .is_for_user = true};
  if (!check_usage(arguments, &build.kind, error))
    return STATUS_USAGE;
  LabelRequest request;
  LabelChoice choice;
  Program *program = NULL;
  Status status = label_options_read(arguments->list, &arguments->choice, &request, &choice, error);
  if (status == STATUS_DONE && !fuzzer_check_tools(&build, error))
    status = STATUS_FAILED;
  if (status == STATUS_DONE)
    status = subject_open_labelled(invocation, NULL, (unsigned)arguments->jobs, &request, &program,
                                   error);
  if (status == STATUS_DONE && !subject_check_output(program, invocation, arguments->output, error))
    status = STATUS_USAGE;
  if (status == STATUS_DONE && !build_program(program, arguments, invocation, build, error))
    status = STATUS_FAILED;
  program_close(program);
  choice_free(&choice);
  return status;
}

const CliCommand build_command = {
    .name = "build",
    .summary = "build the program for AFL++ or libFuzzer, with labels and sanitizers if wanted",
    .operands = "--for FUZZER -o FILE -- PROGRAM [ARG]...",
    .description =
        "Compiles PROGRAM again from its records, without its sources or its build system.\n"
        "A harness gets AFL++'s persistent driver. libFuzzer takes only a harness.",
    .options = options,
    .arguments_size = sizeof(BuildArguments),
    .run = run,
};
