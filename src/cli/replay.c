/* byway replay: runs old crashes on today's program. */
#include "base/file.h"
#include "base/notify.h"
#include "cli/crash_inputs.h"
#include "cli/limits.h"
#include "cli/subject.h"
#include "crashes/known.h"
#include "crashes/recheck.h"
#include "crashes/report.h"
#include "report/words.h"

typedef struct {
  Strings inputs;
  SanitizerArguments sanitizers;
  VerdictArguments verdict;
  Limits limits;
} ReplayCommandArguments;

#define FIELD(name) .field = offsetof(ReplayCommandArguments, name)

static const Option options[] = {
    {.name = "input",
     .letter = 'i',
     .kind = OPTION_LIST,
     FIELD(inputs),
     .value = "DIR",
     .help = "an output folder of byway or AFL++, a folder of inputs, or one input"},
    {.kind = OPTION_GROUP, FIELD(sanitizers), .group = sanitizer_options},
    {.kind = OPTION_GROUP, FIELD(verdict), .group = verdict_options},
    {.kind = OPTION_GROUP, FIELD(limits), .group = limits_options},
    {0},
};

/* Without the sanitizers that found a fault, nothing can be said of that one. But an input that
 * crashes all the same must not pass. */
static bool judge_unchecked(Crash *crash, Replayer *replayer, Error *error) {
  Crash bare = {.path = text_copy(crash->path)};
  bool ok = recheck_crashes(&(Crashes){&bare, 1, 1}, replayer, error);
  crash->was = text_copy(crash->report.cause);
  if (bare.symptom.is_fatal)
    crash->symptom = symptom_copy(&bare.symptom);
  else if (ok && crash->report.sanitizers)
    notify_format(subject_notify, "'%s' passes, but it took --sanitize %s to see its fault",
                  crash->path, crash->report.sanitizers);
  crash_free(&bare);
  return ok;
}

/* From here on a crash's report is today's, if it has one at all; `was` has the old cause. */
static bool renew_report(Crash *crash, Replayer *replayer, Error *error) {
  if (crash->verdict == VERDICT_UNCHECKED && crash->report.cause &&
      !judge_unchecked(crash, replayer, error))
    return false;
  Bytes input = {0};
  bool ok = !crash->symptom.kind ||
            launch_read_input(replayer_options(replayer)->launch, crash->path, &input, error);
  if (ok && crash->symptom.kind)
    crash_report_compose(crash, &input, replayer, NULL);
  else
    crash_report_free(&crash->report);
  vec_free(&input);
  return ok;
}

static bool judge(CrashInputs *inputs, const VerdictArguments *arguments, Error *error) {
  Known known = {0};
  bool ok = true;
  vec_each (path, &arguments->known)
    ok = ok && known_read(&known, *path, inputs->replayer, error);
  ok = ok && recheck_crashes(&inputs->crashes, inputs->replayer, error);
  vec_each (crash, &inputs->crashes)
    ok = ok && renew_report(crash, inputs->replayer, error);
  known_mark(&known, &inputs->crashes);
  known_free(&known);
  return ok;
}

static const char *status_name(const Crash *crash) {
  return !crash_is_open(crash) ? "passes" : crash_is_hang(crash) ? "hangs" : "crashes";
}

/* An input with no earlier report can be neither fixed nor still there. */
static const char *verdict_word(const Crash *crash) {
  return crash->was ? crash_verdict_name(crash->verdict) : status_name(crash);
}

static json_t *describe(const CrashInputs *inputs, const Indices *order) {
  json_t *list = json_array();
  vec_each (index, order) {
    const Crash *crash = &inputs->crashes.items[*index];
    json_t *record = json_pack("{so ss sn sn}", "file", json_text(crash->path), "status",
                               status_name(crash), "cause", "was");
    json_t *details = crash_describe(crash, inputs->program);
    if (json_object_get(details, "file")) /* here "file" is the input */
      json_object_set(details, "source", json_object_get(details, "file"));
    json_object_del(details, "file");
    json_object_update_new(record, details);
    if (!crash->was)
      json_object_set_new(record, "verdict", json_null());
    json_array_append_new(list, record);
  }
  return json_pack("{si so}", "format", 1, "inputs", list);
}

static void print_detail(const char *title, const char *cause, const char *remark) {
  printf("%11s  ", title);
  word_print(stdout, cause);
  puts(remark);
}

static void print_crash(const Crash *crash) {
  printf("%-11s  ", verdict_word(crash));
  word_print(stdout, crash->path);
  putchar('\n');
  if (crash_is_open(crash))
    print_detail(severity_name(crash_severity(crash)), crash_cause(crash),
                 crash->is_known ? " (known)" : "");
  if (crash->was && crash->verdict != VERDICT_STILL)
    print_detail("was", crash->was, "");
}

static void print_totals(const Crashes *crashes) {
  Strings words = {0};
  size_t known_count = 0;
  printf("%sReplayed %s", crashes->count ? "\n" : "",
         word_counted((double)crashes->count, "input", "inputs").text);
  vec_each (crash, crashes) {
    known_count += crash->is_known;
    if (strings_contain(&words, verdict_word(crash)))
      continue;
    size_t count = 0;
    vec_each (other, crashes)
      count += strcmp(verdict_word(other), verdict_word(crash)) == 0;
    printf("%s %s: %zu", words.count ? "," : ";", verdict_word(crash), count);
    strings_add(&words, verdict_word(crash));
  }
  if (known_count)
    printf("; known: %zu", known_count);
  putchar('\n');
  strings_free(&words);
}

static void print_result(const CrashInputs *inputs, bool as_json) {
  Indices order = crashes_in_order(&inputs->crashes);
  if (as_json) {
    json_print(describe(inputs, &order));
  } else {
    vec_each (index, &order)
      print_crash(&inputs->crashes.items[*index]);
    print_totals(&inputs->crashes);
  }
  vec_free(&order);
}

static bool check_destinations(const CrashInputs *inputs, const VerdictArguments *verdict,
                               const Invocation *invocation, Error *error) {
  vec_each (crash, &inputs->crashes)
    if (file_is_same(crash->path, verdict->sarif) || file_is_same(crash->path, verdict->junit))
      return error_set(error, "the report would overwrite '%s'\nName another file.", crash->path);
  return crash_options_check_paths(verdict, inputs->program, invocation, error);
}

static Status replay(CrashInputs *inputs, const ReplayCommandArguments *arguments,
                     const Invocation *invocation, Error *error) {
  const VerdictArguments *verdict = &arguments->verdict;
  if (!crash_inputs_collect(inputs, &arguments->inputs, error) ||
      !check_destinations(inputs, verdict, invocation, error) ||
      (inputs->crashes.count && !(crash_inputs_start(inputs, &arguments->sanitizers, error) &&
                                  judge(inputs, verdict, error))) ||
      !crash_options_export(verdict, &inputs->crashes, inputs->program, invocation, error))
    return STATUS_FAILED;
  print_result(inputs, invocation->json);
  vec_each (crash, &inputs->crashes)
    if (crash_fails(crash))
      return STATUS_CHECK_FAILED;
  return STATUS_DONE;
}

static Status run(const void *raw, const Invocation *invocation, Error *error) {
  const ReplayCommandArguments *arguments = raw;
  CrashInputs inputs;
  Status status = crash_inputs_open(&inputs, &arguments->inputs, &arguments->sanitizers,
                                    arguments->limits, invocation, error);
  if (status == STATUS_DONE)
    status = replay(&inputs, arguments, invocation, error);
  crash_inputs_close(&inputs);
  return status;
}

const CliCommand replay_command = {
    .name = "replay",
    .summary = "run old crashes on today's program: fixed, still there or changed",
    .operands = "-i DIR... -- PROGRAM [ARG]...",
    .description =
        "Runs each input in a fresh process, under sanitizers and without, and compares what\n"
        "happens with its report, if byway wrote one. Nothing in DIR is changed.\n"
        "The exit status is 3 if an input crashes, unless --known names its cause.",
    .options = options,
    .arguments_size = sizeof(ReplayCommandArguments),
    .run = run,
};
