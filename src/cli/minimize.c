/* byway minimize: shrinks a crash and keeps its cause, or a corpus and keeps its coverage. */
#include "base/file.h"
#include "cli/crash_inputs.h"
#include "cli/limits.h"
#include "cli/subject.h"
#include "crashes/shrink.h"
#include "options/commands.h"
#include "report/words.h"
#include "run/inputs.h"

typedef struct {
  Strings inputs;
  const char *output;
  double seconds;
  SanitizerArguments sanitizers;
  Limits limits;
} MinimizeArguments;

#define FIELD(name) .field = offsetof(MinimizeArguments, name)

static const Option options[] = {
    {.name = "input",
     .letter = 'i',
     .kind = OPTION_LIST,
     FIELD(inputs),
     .value = "DIR|FILE",
     .help = "an input, a corpus or a folder of crashes; may be repeated"},
    {.name = "output",
     .letter = 'o',
     .kind = OPTION_TEXT,
     FIELD(output),
     .value = "DIR|FILE",
     .help = "a file for one input, and otherwise a new folder"},
    {.name = "time",
     .letter = 'V',
     .kind = OPTION_SECONDS,
     FIELD(seconds),
     .value = "S",
     .fallback = "60",
     .min = 0.01,
     .max = 1e8,
     .help = "stop shortening an input after so many seconds"},
    {.kind = OPTION_GROUP, FIELD(sanitizers), .group = sanitizer_options},
    {.kind = OPTION_GROUP, FIELD(limits), .group = limits_options},
    {0},
};

typedef struct {
  const MinimizeArguments *arguments;
  CrashInputs subject;
  bool writes_file; /* and not a folder */
  InputFiles files;
  Shrunken results;
} Minimizing;

static bool check_output(Minimizing *job, const Invocation *invocation, Error *error) {
  const MinimizeArguments *arguments = job->arguments;
  const char *output = arguments->output, *first = arguments->inputs.items[0];
  job->writes_file = arguments->inputs.count == 1 && !file_is_directory(first) &&
                     !file_is_directory(output) && !text_ends_with(output, "/");
  if (job->writes_file && file_is_same(first, output))
    return error_set(error, "the output would overwrite '%s'\nName another file.", output);
  if (job->writes_file)
    return subject_check_output(job->subject.program, invocation, output, error);
  Strings names = {0};
  bool is_unused = !file_exists(output) || (file_list(output, &names, error) && !names.count);
  strings_free(&names);
  return is_unused ||
         error_set(error, "'%s' is not an empty folder\nName a new one with -o.", output);
}

static bool find_inputs(Minimizing *job, Error *error) {
  const MinimizeArguments *arguments = job->arguments;
  vec_each (path, &arguments->inputs)
    if (!inputs_find_for(job->subject.launch.has_options, *path, arguments->limits.max_size,
                         subject_notify, &job->files, error))
      return false;
  Strings paths = {0};
  vec_each (file, &job->files)
    strings_add(&paths, file->path);
  bool ok = crash_inputs_collect(&job->subject, &paths, error);
  strings_free(&paths);
  return ok && (job->subject.crashes.count ||
                error_set(error, "there are no inputs in '%s'\nName an input or a folder with -i.",
                          arguments->inputs.items[0]));
}

static char *output_path_of(const Minimizing *job, const Shrunk *result) {
  const char *output = job->arguments->output;
  return job->writes_file ? text_copy(output) : commands_input_path(output, &result->input);
}

static bool write_results(const Minimizing *job, Error *error) {
  const char *output = job->arguments->output;
  bool ok = job->writes_file || file_make_directories(output, error);
  vec_each (result, &job->results) {
    Bytes content = packed_content(&result->input);
    ok = ok && (job->writes_file ? file_write(output, content.items, content.count, error)
                                 : commands_save_input(output, &result->input, error));
  }
  return ok;
}

static json_t *describe(const Minimizing *job) {
  json_t *outputs = json_array();
  uint64_t before = 0, after = 0;
  vec_each (file, &job->files)
    before += file->size;
  vec_each (result, &job->results) {
    char *path = output_path_of(job, result);
    size_t size = packed_content(&result->input).count;
    json_array_append_new(outputs,
                          json_pack("{so so sI so?}", "file", json_text(path), "from",
                                    json_text(result->from), "size", (json_int_t)size, "cause",
                                    result->cause ? json_text(result->cause) : NULL));
    if (job->subject.launch.has_options)
      json_object_set_new(json_array_get(outputs, json_array_size(outputs) - 1), "options",
                          packed_describe(&result->input));
    after += size;
    free(path);
  }
  return json_pack("{si s{sI sI} s{sI sI} so}", "format", 1, "before", "inputs",
                   (json_int_t)job->files.count, "bytes", (json_int_t)before, "after", "inputs",
                   (json_int_t)job->results.count, "bytes", (json_int_t)after, "outputs", outputs);
}

static void print_size(const char *title, const json_t *size) {
  printf("%-9s %s, %s\n", title, word_counted(number_at(size, "inputs"), "input", "inputs").text,
         word_counted(number_at(size, "bytes"), "byte", "bytes").text);
}

static void print_summary(const Minimizing *job, const json_t *record) {
  print_size("Before", json_object_get(record, "before"));
  print_size("After", json_object_get(record, "after"));
  bool has_passing = false;
  each_item (output, json_object_get(record, "outputs")) {
    has_passing |= !*string_at(output, "cause");
    if (!*string_at(output, "cause"))
      continue;
    printf("%-9s ", "Kept");
    word_print(stdout, string_at(output, "cause"));
    printf("\n%-9s ", "");
    word_print(stdout, string_at(output, "file"));
    putchar('\n');
  }
  const Bytes *only = job->writes_file && job->results.count ? &job->results.items->input : NULL;
  char *words = only ? packed_as_command(only) : NULL;
  if (words && job->subject.launch.has_options)
    printf("%-9s %s\n", "Options", *words ? words : "none");
  free(words);
  if (has_passing) {
    printf("%-9s the same coverage, in ", "Kept");
    word_print(stdout, job->arguments->output);
    putchar('\n');
  }
}

static bool minimize(Minimizing *job, const Invocation *invocation, Error *error) {
  CrashInputs *subject = &job->subject;
  if (!check_output(job, invocation, error) || !find_inputs(job, error) ||
      !crash_inputs_start(subject, &job->arguments->sanitizers, error) ||
      !shrink_inputs(&subject->crashes, subject->replayer, job->arguments->seconds, &job->results,
                     error) ||
      !write_results(job, error))
    return false;
  json_t *record = describe(job);
  if (invocation->json)
    json_print(json_incref(record));
  else
    print_summary(job, record);
  json_decref(record);
  return true;
}

static Status run(const void *raw, const Invocation *invocation, Error *error) {
  const MinimizeArguments *arguments = raw;
  if (!arguments->output) {
    error_set(error, "no output was given\nName a file or a new folder with -o.");
    return STATUS_USAGE;
  }
  Minimizing job = {.arguments = arguments};
  Status status = crash_inputs_open(&job.subject, &arguments->inputs, &arguments->sanitizers,
                                    arguments->limits, invocation, error);
  if (status == STATUS_DONE && !minimize(&job, invocation, error))
    status = STATUS_FAILED;
  shrunken_free(&job.results);
  inputs_free(&job.files);
  crash_inputs_close(&job.subject);
  return status;
}

const CliCommand minimize_command = {
    .name = "minimize",
    .summary = "shrink a crash and keep its cause, or a corpus and keep its coverage",
    .operands = "-i DIR|FILE... -o DIR|FILE -- PROGRAM [ARG]...",
    .description =
        "One input is shortened for as long as it keeps its cause or, if it does not crash, all\n"
        "that it covers. Of a folder in which every input crashes, one input for each cause is\n"
        "kept and shortened. Of any other, few and short inputs are kept that together take every\n"
        "branch outcome and enter every function that the whole does. It is also spelt minimise.",
    .options = options,
    .arguments_size = sizeof(MinimizeArguments),
    .run = run,
};
