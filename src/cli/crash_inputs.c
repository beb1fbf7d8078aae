#include "cli/crash_inputs.h"

#include "cli/subject.h"
#include "crashes/collect.h"
#include "crashes/recheck.h"

#include <sys/stat.h>
#include <unistd.h>

Status crash_inputs_open(CrashInputs *inputs, const Strings *paths,
                         const SanitizerArguments *sanitizers, Limits limits,
                         const Invocation *invocation, Error *error) {
  *inputs = (CrashInputs){0};
  if (!paths->count) {
    error_set(error, "no input was given\nName an input or a folder with -i.");
    return STATUS_USAGE;
  }
  if (!crash_options_check(sanitizers, error))
    return STATUS_USAGE;
  vec_each (path, paths)
    if (invocation->operands.count && access(*path, R_OK) != 0) {
      error_system(error, "cannot read '%s'", *path);
      return STATUS_FAILED;
    }
  Status status = subject_open(invocation, NULL, 0, &inputs->program, error);
  if (status == STATUS_DONE &&
      !launch_init(&inputs->launch, inputs->program, &invocation->operands, limits, error))
    return STATUS_USAGE;
  return status;
}

void crash_inputs_close(CrashInputs *inputs) {
  replayer_free(inputs->replayer);
  crashes_free(&inputs->crashes);
  launch_free(&inputs->launch);
  program_close(inputs->program);
}

bool crash_inputs_collect(CrashInputs *inputs, const Strings *paths, Error *error) {
  vec_each (path, paths)
    if (!collect_crashes(*path, &inputs->crashes, error))
      return false;
  vec_each (crash, &inputs->crashes) {
    Bytes input = {0};
    bool is_readable = recheck_read_input(&inputs->launch, crash->path, &input, error);
    vec_free(&input);
    if (!is_readable)
      return false;
    struct stat status;
    if (stat(crash->path, &status) == 0 &&
        (uint64_t)status.st_size > inputs->launch.limits.max_size)
      return error_set(error, "'%s' is larger than --max-size\nRaise that to at least %lld.",
                       crash->path, (long long)status.st_size);
  }
  return true;
}

bool crash_inputs_start(CrashInputs *inputs, const SanitizerArguments *sanitizers, Error *error) {
  ReplayerOptions options = {.program = inputs->program,
                             .launch = &inputs->launch,
                             .sanitizers = crash_options_sanitizers(sanitizers),
                             .seeks_leaks = sanitizers->seeks_leaks};
  vec_each (crash, &inputs->crashes)
    options.seeks_leaks |= options.sanitizers && strstr(options.sanitizers, "address") &&
                           strstr(crash->report.sanitizers ?: "", "leak");
  return (inputs->replayer = replayer_new(options, error));
}
