#include "cli/session.h"

#include "base/confine.h"
#include "base/file.h"
#include "base/notify.h"
#include "campaign/conventions.h"
#include "cli/chosen_options.h"
#include "cli/interrupts.h"
#include "cli/limits.h"
#include "labels/score.h"
#include "program/labelled.h"

#include <unistd.h>

#define FIELD(name) .field = offsetof(SearchArguments, name)

enum { DEFAULT_SECONDS = 60 };

const Option session_options[] = {
    {.name = "input",
     .letter = 'i',
     .kind = OPTION_LIST,
     FIELD(inputs),
     .value = "DIR",
     .help = "start from this corpus, and look for what it misses"},
    {.name = "output",
     .letter = 'o',
     .kind = OPTION_TEXT,
     FIELD(output),
     .value = "OUT",
     .fallback = "byway-out",
     .help = "the folder for results; a second run resumes"},
    {.name = "time",
     .letter = 'V',
     .kind = OPTION_SECONDS,
     FIELD(seconds),
     .value = "S",
     .min = 0.01,
     .max = 1e8,
     .help = "search for so many seconds, or 5m, or 2h"},
    {.name = "runs",
     .kind = OPTION_NUMBER,
     FIELD(runs),
     .value = "N",
     .min = 1,
     .max = 1e15,
     .help = "stop after so many runs; with -j 1 that is repeatable"},
    {.name = "jobs",
     .letter = 'j',
     .kind = OPTION_NUMBER,
     FIELD(jobs),
     .value = "N",
     .fallback = "1",
     .min = 1,
     .max = 1024,
     .help = "how many cores share the search"},
    {.name = "seed",
     .kind = OPTION_NUMBER,
     FIELD(seed),
     .value = "N",
     .fallback = "0",
     .max = (double)INT64_MAX,
     .help = "for the random choices"},
    {.name = "dictionary",
     .letter = 'x',
     .kind = OPTION_LIST,
     FIELD(dictionaries),
     .value = "DICT",
     .help = "also try the words of this AFL++ or libFuzzer dictionary"},
    {.name = "target",
     .kind = OPTION_LIST,
     FIELD(targets),
     .value = "PLACE",
     .help = "steer to FUNCTION, FILE:LINE or FILE:LINE:COLUMN:SIDE; stop once all are reached"},
    {.name = "labels",
     .kind = OPTION_TEXT,
     FIELD(labels),
     .value = "LIST",
     .help = "solve for labels too, such as mcc,wm"},
    {.name = "disable",
     .kind = OPTION_LIST,
     FIELD(disabled),
     .value = "PART",
     .help = "switch off a part of the search, such as havoc; run.json lists them"},
    {.kind = OPTION_GROUP, FIELD(choice), .group = label_choice_options},
    {.kind = OPTION_GROUP, FIELD(strategy), .group = strategy_options},
    {.kind = OPTION_GROUP, FIELD(limits), .group = limits_options},
    {0},
};

static bool read_given(Session *session, Error *error) {
  const SearchArguments *arguments = session->arguments;
  vec_each (path, &arguments->dictionaries)
    if (!dictionary_read(&session->words, *path, error))
      return false;
  vec_each (warning, &session->words.warnings)
    notify_format(subject_notify, "warning: %s", *warning);
  vec_each (path, &arguments->inputs) {
    size_t before = session->inputs.count;
    if (!inputs_find_for(launch_wants_options(&session->invocation->operands), *path,
                         arguments->limits.max_size, subject_notify, &session->inputs, error))
      return false;
    if (session->inputs.count == before)
      notify_format(subject_notify, "there are no inputs in '%s'", *path);
  }
  return true;
}

/* In the output folder, so that what a killed run leaves goes with the next. */
static const char unpacked_name[] = ".unpacked";

void session_forget_archive(const Session *session) {
  char *folder = output_path(session->output, unpacked_name);
  file_remove_tree(folder);
  free(folder);
}

static bool read_archive(Session *session, Error *error) {
  const SearchArguments *arguments = session->arguments;
  session_forget_archive(session);
  if (!arguments->archive)
    return true;
  char *folder = output_path(session->output, unpacked_name);
  bool ok =
      conventions_unpack(arguments->archive, folder, error) &&
      inputs_find(folder, arguments->limits.max_size, subject_notify, &session->inputs, error);
  free(folder);
  return ok;
}

static bool find_targets(Session *session, Error *error) {
  vec_each (place, &session->arguments->targets) {
    Target target = {0};
    if (!target_find(session->model, *place, &target, error))
      return false;
    vec_push(&session->targets, target);
  }
  return true;
}

static bool judges_patch(const SearchArguments *arguments) {
  return arguments->patch && arguments->patch->name;
}

static void add_patch_targets(Session *session) {
  if (!judges_patch(session->arguments))
    return;
  PatchTargets targets = patch_verdict_targets(session->arguments->patch, session->model);
  vec_append(&session->targets, targets.items, targets.count);
  vec_free(&targets);
}

/* Labels are taken rarest first. */
static bool weighs_by_model(const SearchArguments *arguments) {
  return arguments->strategy.uses_model || arguments->labels;
}

static bool open_output(Session *session, Error *error) {
  session->output = output_open(session->arguments->output, error);
  if (session->output && session->launch.has_options)
    output_keep_commands(session->output);
  return session->output;
}

static bool open_crashes(Session *session, Error *error) {
  const SearchArguments *arguments = session->arguments;
  const VerdictArguments *verdict = arguments->verdict;
  CrashStoreOptions options = {
      .replay = {.program = session->program,
                 .launch = &session->launch,
                 .sanitizers = crash_options_sanitizers(&arguments->sanitizers),
                 .seeks_leaks = arguments->sanitizers.seeks_leaks,
                 .interrupted = session->interrupted},
      .output = session->output,
      .known = verdict ? &verdict->known : NULL,
      .notify = subject_notify,
      .is_in_campaign = arguments->is_in_campaign};
  return (!verdict ||
          crash_options_check_paths(verdict, session->program, session->invocation, error)) &&
         (session->crashes = crashes_open(options, error));
}

static bool start_search(Session *session, Error *error) {
  const SearchArguments *arguments = session->arguments;
  session->guided = strategy_guided(&arguments->strategy, session->model);
  SearchOptions options = {.program = session->program,
                           .executables = &session->executables,
                           .launch = &session->launch,
                           .output = session->output,
                           .words = &session->words,
                           .model = weighs_by_model(arguments) ? session->model : NULL,
                           .fault_model = session->model,
                           .targets = session->targets.items,
                           .target_count = session->targets.count,
                           .guided = session->guided,
                           .notify = subject_notify,
                           .interrupted = session->interrupted,
                           .jobs = (unsigned)arguments->jobs,
                           .seed = arguments->seed,
                           .disabled = session->disabled,
                           .keeps_to_targets = judges_patch(arguments),
                           .keeps_pieces = arguments->is_in_campaign,
                           .keeps_leads = arguments->is_in_campaign,
                           .solves_faults = arguments->is_in_campaign,
                           .crashes = session->crashes,
                           .repeatable = arguments->runs > 0};
  return (session->search = search_new(&options, error)) &&
         search_import(session->search, &session->inputs, SOURCE_GIVEN, error);
}

static void advise_root(const Launch *launch) {
  if (geteuid() == 0 && !launch->limits.is_confined && confine_check(&(Error){0}))
    error_print_message("byway",
                        "the program will run as root; --confine keeps it from doing harm");
}

Status session_open(Session *session, const SearchArguments *arguments,
                    const Invocation *invocation, Error *error) {
  *session = (Session){.arguments = arguments, .invocation = invocation};
  if (!strategy_check(&arguments->strategy, error))
    return STATUS_USAGE;
  vec_each (list, &arguments->disabled)
    if (!parts_parse(*list, &session->disabled, error))
      return STATUS_USAGE;
  if (!read_given(session, error))
    return STATUS_FAILED;
  Status status = label_options_read(arguments->labels, &arguments->choice, &session->request,
                                     &session->choice, error);
  if (status == STATUS_DONE)
    status =
        subject_open_labelled(invocation, NULL, 0, &session->request, &session->program, error);
  if (status != STATUS_DONE)
    return status;
  if (!changes_check_choice(session->program, &session->choice, error) ||
      (arguments->patch && !patch_verdict_match(arguments->patch, session->program, error)))
    return STATUS_FAILED;
  if (!launch_init(&session->launch, session->program, &invocation->operands, arguments->limits,
                   error))
    return STATUS_USAGE;
  advise_root(&session->launch);
  ModelArguments modelling = {.domain_bits = arguments->strategy.domain_bits,
                              .is_rough = arguments->strategy.strategy == STRATEGY_AUTO &&
                                          !arguments->reports_rarity};
  if ((arguments->targets.count || weighs_by_model(arguments) || arguments->is_in_campaign ||
       arguments->strategy.strategy != STRATEGY_AUTO) &&
      !(session->model = subject_model(session->program, invocation, &modelling, error)))
    return STATUS_FAILED;
  if (!find_targets(session, error))
    return STATUS_USAGE;
  add_patch_targets(session);
  session->interrupted = interrupts_flag();
  if (!open_output(session, error) ||
      !search_build(session->program, &session->executables, error) ||
      !open_crashes(session, error) || !read_archive(session, error))
    return STATUS_FAILED;
  interrupts_catch();
  return start_search(session, error) ? STATUS_DONE : STATUS_FAILED;
}

void session_close(Session *session) {
  search_free(session->search);
  crashes_close(session->crashes);
  if (session->output)
    session_forget_archive(session);
  output_close(session->output);
  inputs_free(&session->inputs);
  dictionary_free(&session->words);
  vec_each (target, &session->targets)
    target_free(target);
  vec_free(&session->targets);
  guided_free(session->guided);
  model_free(session->model);
  strings_free(&session->executables);
  launch_free(&session->launch);
  program_close(session->program);
  choice_free(&session->choice);
}

Budget session_budget(const Session *session) {
  const SearchArguments *arguments = session->arguments;
  return (Budget){.seconds =
                      arguments->seconds || arguments->runs ? arguments->seconds : DEFAULT_SECONDS,
                  .runs = arguments->runs,
                  .ends_when_idle = !arguments->seconds && !arguments->runs};
}

static json_t *describe_targets(const Session *session) {
  json_t *targets = json_array();
  for (size_t i = 0; i < session->arguments->targets.count; i++) {
    const char *seed = search_target_seed(session->search, i);
    json_array_append_new(targets, json_pack("{so sb ss?}", "target",
                                             json_text(session->arguments->targets.items[i]),
                                             "reached", seed != NULL, "seed", seed));
  }
  return targets;
}

json_t *session_describe(const Session *session) {
  json_t *record =
      json_pack("{si so s{ss ss} sI sI so}", "format", OUTPUT_FORMAT, "command",
                json_texts(&session->invocation->words), "versions", "byway", BYWAY_VERSION, "llvm",
                BYWAY_LLVM_VERSION, "seed", (json_int_t)MIN(session->arguments->seed, INT64_MAX),
                "jobs", (json_int_t)session->arguments->jobs, "targets", describe_targets(session));
  json_object_update_new(record, search_describe(session->search));
  crashes_add_to_record(session->crashes, record);
  chosen_options_describe(session, record);
  strategy_describe(&session->arguments->strategy, session->guided, record);
  if (program_labels(session->program)) {
    bool *covered = program_covered_labels(session->program, search_covered(session->search));
    json_object_set_new(record, "labels",
                        label_score_describe(program_labels(session->program), covered));
    free(covered);
  }
  return record;
}

bool session_has_reached_targets(const Session *session) {
  for (size_t i = 0; i < session->arguments->targets.count; i++)
    if (!search_target_seed(session->search, i))
      return false;
  return true;
}

void session_print_targets(const Session *session) {
  for (size_t i = 0; i < session->arguments->targets.count; i++) {
    const char *seed = search_target_seed(session->search, i);
    printf("%-9s %s: %s%s\n", "Target", session->arguments->targets.items[i],
           seed ? "reached by " : "not reached", seed ?: "");
  }
}
