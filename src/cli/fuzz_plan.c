/* Turns the options of `byway fuzz` into those of a search and a campaign. */
#include "cli/fuzz.h"

#include "base/file.h"
#include "base/notify.h"
#include "base/process.h"
#include "campaign/slurm.h"
#include "cli/limits.h"
#include "cli/options.h"

#include <ctype.h>

/* Boundaries and combinations, which branches cannot tell apart. Mutants are far more labels. */
static const char default_labels[] = "limit,mcc";

static bool read_seed_time(const char *text, double *seconds, Error *error) {
  char *end;
  *seconds = options_read_seconds(text, &end);
  if (strcmp(text, "auto") == 0)
    *seconds = -1;
  else if (!isdigit((unsigned char)*text) || *end)
    return error_set(error, "--seed-time takes 'auto' or a time such as 0, 90 or 5m, not '%s'",
                     text);
  return true;
}

/* Tasks of an array share the work only if they trade inputs. */
static bool read_portion(const FuzzArguments *arguments, Portion *portion, Error *error) {
  *portion = (Portion){0, 1};
  if (arguments->task) {
    char *slash, *end = NULL;
    unsigned long index = strtoul(arguments->task, &slash, 10);
    unsigned long count = *slash == '/' ? strtoul(slash + 1, &end, 10) : 0;
    if (!index || index > count || count > UINT32_MAX || *end)
      return error_set(error, "--task takes I/N, from 1/N to N/N, not '%s'", arguments->task);
    *portion = (Portion){(uint32_t)index - 1, (uint32_t)count};
  } else if (arguments->attach && slurm_task_count()) {
    *portion = (Portion){slurm_task_index(arguments->attach), slurm_task_count()};
  }
  return true;
}

/* A limit that the user changed holds. */
static void apply_limit(uint64_t *limit, const char *name, uint64_t value) {
  for (const Option *option = limits_options; option->name; option++)
    if (strcmp(option->name, name) == 0 && *limit == strtoull(option->fallback, NULL, 10))
      *limit = value;
}

static void apply_conventions(FuzzPlan *plan) {
  const Conventions *found = &plan->conventions;
  Limits *limits = &plan->search.limits;
  if (found->max_size)
    apply_limit(&limits->max_size, "max-size", found->max_size);
  if (found->timeout_ms)
    apply_limit(&limits->timeout_ms, "timeout", found->timeout_ms);
  if (found->memory_mb || found->lifts_memory_limit)
    apply_limit(&limits->memory_mb, "memory", found->memory_mb);
  if (found->dictionary)
    strings_add(&plan->search.dictionaries, found->dictionary);
  plan->search.archive = found->archive;
  if (plan->campaign.engine == ENGINE_LIBFUZZER)
    strings_add_all(&plan->engine_arguments, &found->libfuzzer_flags);
  vec_each (setting, &found->environment) {
    char *name = memory_copy(*setting, strcspn(*setting, "="));
    setenv(name, *setting + strlen(name) + 1, true);
    free(name);
  }
  vec_each (name, &found->used)
    notify_format(subject_notify, "using %s, which is beside the program", *name);
  vec_each (warning, &found->warnings)
    notify_format(subject_notify, "warning: %s", *warning);
}

static bool read_conventions(FuzzPlan *plan, const Invocation *invocation, Error *error) {
  if (!invocation->operands.count)
    return true;
  const char *name = invocation->operands.items[0];
  char *found = file_exists(name) ? NULL : process_find(name);
  bool ok = conventions_read(&plan->conventions, found ?: name, error);
  free(found);
  if (ok)
    apply_conventions(plan);
  return ok;
}

/* The session's program is the plain one. Labels are for the second phase. */
static Status read_labels(FuzzPlan *plan, const SearchArguments *given, Error *error) {
  plan->search.labels = NULL;
  plan->search.choice = (LabelChoiceArguments){0};
  plan->search.patch = &plan->patch;
  bool has_labels = !given->labels || strcmp(given->labels, "none") != 0;
  plan->campaign.labels = has_labels ? &plan->request : NULL;
  plan->campaign.insists_on_labels = given->labels;
  plan->campaign.judges_patch = given->choice.diff;
  LabelChoiceArguments choice =
      has_labels ? given->choice : (LabelChoiceArguments){.diff = given->choice.diff};
  return patch_verdict_read(&plan->patch, has_labels ? given->labels ?: default_labels : NULL,
                            &choice, &plan->request, &plan->choice, error);
}

static bool read_options(FuzzPlan *plan, const FuzzArguments *arguments, Error *error) {
  CampaignOptions *campaign = &plan->campaign;
  *campaign = (CampaignOptions){.engine = arguments->engine,
                                .engine_arguments = &plan->engine_arguments,
                                .uses_cmplog = !arguments->no_cmplog,
                                .sanitizers = crash_options_sanitizers(&arguments->sanitizers),
                                .sanitizes_fuzzer = arguments->sanitizes_fuzzer,
                                .solves_alongside = !arguments->no_solving,
                                .odds = arguments->odds};
  if (arguments->sanitizes_fuzzer && !campaign->sanitizers)
    return error_set(error, "--sanitize-fuzzer and --sanitize none exclude each other\nKeep one.");
  return crash_options_check(&arguments->sanitizers, error) &&
         read_seed_time(arguments->seed_time, &campaign->seed_seconds, error) &&
         read_portion(arguments, &campaign->portion, error);
}

Status fuzz_plan(FuzzPlan *plan, const FuzzArguments *arguments, const Invocation *invocation,
                 Error *error) {
  *plan = (FuzzPlan){.search = arguments->search};
  plan->search.dictionaries = (Strings){0};
  strings_add_all(&plan->search.dictionaries, &arguments->search.dictionaries);
  plan->search.is_in_campaign = true;
  plan->search.sanitizers = arguments->sanitizers;
  plan->search.verdict = &arguments->verdict;
  plan->search.reports_rarity = true;
  if (!read_options(plan, arguments, error))
    return STATUS_USAGE;
  plan->search.seed += (uint64_t)plan->campaign.portion.index << 32;
  Status status = read_labels(plan, &arguments->search, error);
  if (status != STATUS_DONE)
    return status;
  if (!read_conventions(plan, invocation, error))
    return STATUS_FAILED;
  strings_add_all(&plan->engine_arguments, &arguments->engine_arguments);
  return STATUS_DONE;
}

void fuzz_plan_free(FuzzPlan *plan) {
  strings_free(&plan->search.dictionaries);
  conventions_free(&plan->conventions);
  strings_free(&plan->engine_arguments);
  choice_free(&plan->choice);
  patch_verdict_close(&plan->patch);
}
