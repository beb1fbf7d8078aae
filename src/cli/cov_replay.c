#include "cli/cov_replay.h"

#include "base/notify.h"
#include "cli/limits.h"

#include <inttypes.h>

#define FIELD(name) .field = offsetof(ReplayArguments, name)

const Option replay_options[] = {
    {.name = "input",
     .letter = 'i',
     .kind = OPTION_LIST,
     FIELD(inputs),
     .value = "[NAME=]DIR",
     .help = "a folder of inputs, a fuzzer's output folder, or one input"},
    {.kind = OPTION_GROUP, FIELD(model), .group = subject_model_options},
    {.name = "depth",
     .kind = OPTION_NUMBER,
     FIELD(depth),
     .value = "N",
     .fallback = "60",
     .min = 1,
     .max = 1000,
     .help = "cut a path after this many input-dependent branches"},
    {.name = "keep-infeasible",
     FIELD(keep_infeasible),
     .help = "also count paths that contradict themselves, as the papers do"},
    {.name = "jobs",
     .letter = 'j',
     .kind = OPTION_NUMBER,
     FIELD(jobs),
     .value = "N",
     .min = 1,
     .max = 1024,
     .help = "run this many inputs at once (default: one for each core)"},
    {.kind = OPTION_GROUP, FIELD(limits), .group = limits_options},
    {0},
};

static bool find_inputs(Corpora *corpora, const ReplayArguments *arguments,
                        const Invocation *invocation, Error *error) {
  if (!corpora_find(&arguments->inputs, launch_wants_options(&invocation->operands),
                    arguments->limits.max_size, subject_notify, corpora, error))
    return false;
  for (uint32_t corpus = 0; corpus < corpora->names.count; corpus++) {
    bool is_empty = true;
    vec_each (input, &corpora->inputs)
      is_empty &= input->corpus != corpus;
    if (is_empty)
      notify_format(subject_notify, "there are no inputs in '%s'", corpora->names.items[corpus]);
  }
  return true;
}

Status replay_open(Replay *replay, const ReplayArguments *arguments, const Invocation *invocation,
                   Error *error) {
  *replay = (Replay){0};
  if (!arguments->inputs.count) {
    error_set(error, "no corpus was given\nName a folder of inputs with -i.");
    return STATUS_USAGE;
  }
  if (invocation->operands.count && !find_inputs(&replay->corpora, arguments, invocation, error))
    return STATUS_FAILED;
  Status status = subject_open(invocation, &arguments->model, (unsigned)arguments->jobs,
                               &replay->program, error);
  if (status != STATUS_DONE)
    return status;
  if (!launch_init(&replay->launch, replay->program, &invocation->operands, arguments->limits,
                   error))
    return STATUS_USAGE;
  if (!(replay->model = subject_model(replay->program, invocation, &arguments->model, error)))
    return STATUS_FAILED;
  replay->coverage = coverage_new((CoverageOptions){.program = replay->program,
                                                    .model = replay->model,
                                                    .launch = &replay->launch,
                                                    .corpora = &replay->corpora,
                                                    .depth = (uint32_t)arguments->depth,
                                                    .keep_infeasible = arguments->keep_infeasible,
                                                    .only_reachable = arguments->model.entry,
                                                    .jobs = (unsigned)arguments->jobs,
                                                    .notify = subject_notify},
                                  error);
  return replay->coverage ? STATUS_DONE : STATUS_FAILED;
}

void replay_close(Replay *replay) {
  coverage_free(replay->coverage);
  model_free(replay->model);
  launch_free(&replay->launch);
  program_close(replay->program);
  corpora_free(&replay->corpora);
}

Strings replay_limit_flags(const Limits *limits) {
  Strings flags = {0};
  for (const Option *option = limits_options; option->name; option++) {
    const void *field = (const char *)limits + option->field;
    if (option->kind != OPTION_NUMBER && option->kind != OPTION_TEXT)
      continue;
    char *value = option->kind == OPTION_NUMBER ? text_format("%" PRIu64, *(const uint64_t *)field)
                                                : text_copy(*(const char *const *)field ?: "");
    if (strcmp(value, option->fallback ?: "") != 0) {
      strings_add_format(&flags, "--%s", option->name);
      strings_add(&flags, value);
    }
    free(value);
  }
  if (limits->is_confined)
    strings_add(&flags, "--confine");
  vec_each (path, &limits->writable) {
    strings_add(&flags, "--allow-write");
    strings_add(&flags, *path);
  }
  return flags;
}
