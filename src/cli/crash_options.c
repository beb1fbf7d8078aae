#include "cli/crash_options.h"

#include "base/file.h"
#include "cli/subject.h"
#include "crashes/export.h"
#include "crashes/known.h"

#include <unistd.h>

const Option sanitizer_options[] = {
    {.name = "sanitize",
     .kind = OPTION_TEXT,
     .field = offsetof(SanitizerArguments, sanitizers),
     .value = "LIST",
     .fallback = "address,undefined",
     .help = "replay inputs under these sanitizers, or 'none'"},
    {.name = "leaks",
     .field = offsetof(SanitizerArguments, seeks_leaks),
     .help = "also look for memory that a run leaks"},
    {0},
};

const Option verdict_options[] = {
    {.name = "known",
     .kind = OPTION_LIST,
     .field = offsetof(VerdictArguments, known),
     .value = "FILE|DIR",
     .help = "causes that fail nothing: an earlier output folder, or a list"},
    {.name = "sarif",
     .kind = OPTION_TEXT,
     .field = offsetof(VerdictArguments, sarif),
     .value = "FILE",
     .help = "write the crashes as SARIF, for code scanning"},
    {.name = "junit",
     .kind = OPTION_TEXT,
     .field = offsetof(VerdictArguments, junit),
     .value = "FILE",
     .help = "write the crashes as JUnit XML"},
    {0},
};

const char *crash_options_sanitizers(const SanitizerArguments *arguments) {
  const char *list = arguments->sanitizers;
  return list && strcmp(list, "none") != 0 ? list : NULL;
}

bool crash_options_check(const SanitizerArguments *arguments, Error *error) {
  const char *list = crash_options_sanitizers(arguments) ?: "";
  return !arguments->seeks_leaks || strstr(list, "address") || strstr(list, "leak") ||
         error_set(error, "--leaks needs AddressSanitizer\nAdd 'address' to --sanitize.");
}

/* Its folder is made if need be, as it is often the output folder of a run that is yet to start. */
static bool check_report(const char *path, Program *program, const Invocation *invocation,
                         Error *error) {
  if (!path)
    return true;
  if (file_is_directory(path))
    return error_set(error, "'%s' is a folder\nName the file to write.", path);
  char *folder = file_directory(path);
  bool ok = subject_check_output(program, invocation, path, error) &&
            (file_exists(path) ||
             (file_make_directories(folder, error) &&
              (access(folder, W_OK) == 0 || error_system(error, "cannot write '%s'", path))));
  free(folder);
  return ok;
}

bool crash_options_check_paths(const VerdictArguments *arguments, Program *program,
                               const Invocation *invocation, Error *error) {
  vec_each (path, &arguments->known)
    if (file_is_same(*path, arguments->sarif) || file_is_same(*path, arguments->junit))
      return error_set(error, "the report would overwrite '%s'\nName another file.", *path);
  return known_check_paths(&arguments->known, error) &&
         check_report(arguments->sarif, program, invocation, error) &&
         check_report(arguments->junit, program, invocation, error);
}

bool crash_options_export(const VerdictArguments *arguments, const Crashes *crashes,
                          Program *program, const Invocation *invocation, Error *error) {
  const char *name = file_name(invocation->operands.items[0]);
  return (!arguments->sarif || export_sarif(crashes, program, arguments->sarif, error)) &&
         (!arguments->junit || export_junit(crashes, name, arguments->junit, error));
}
