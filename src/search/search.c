/* Sets a search up, runs its workers, and decides when it is over. */
#include "search/internal.h"

#include "base/clock.h"
#include "base/file.h"
#include "instrument/instrument.h"
#include "run/limit_trials.h"
#include "run/variants.h"
#include "search/exec/crashes.h"
#include "search/guided/guided.h"
#include "search/tuning.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

bool search_build(Program *program, Strings *executables, Error *error) {
  const Variant *const variants[] = {
      [VARIANT_PROBE] = &variant_probe, [VARIANT_TRACER] = &variant_tracer};
  return program_build(program, variants, COUNT_OF(variants), executables, error);
}

static bool open_shared(Shared *shared, const SearchOptions *options, Error *error) {
  const Setting *setting = &shared->setting;
  Claim claims[PART_COUNT];
  shared->setting = setting_new(options, program_sites(options->program));
  shared->seeds = seeds_new(options->output, setting->point_count, setting->is_branch);
  shared->schedule = schedule_new(claims, stage_list_claims(setting, claims), options->keeps_leads);
  shared->checksums = checksums_new(setting->sites, instrument_can_bypass);
  shared->suspects = suspects_new(setting);
  shared->words = words_new(options->words, program_module(options->program));
  shared->shelf = shelf_new();
  shared->tried = sieve_new();
  return (shared->reaching = reaching_new(setting, error)) &&
         (shared->feedback = feedback_new(setting, shared->seeds, shared->reaching, error));
}

static void close_shared(Shared *shared) {
  feedback_free(shared->feedback);
  reaching_free(shared->reaching);
  sieve_free(&shared->tried);
  shelf_free(shared->shelf);
  words_free(shared->words);
  suspects_free(shared->suspects);
  checksums_free(shared->checksums);
  schedule_free(shared->schedule);
  seeds_free(shared->seeds);
  setting_free(&shared->setting);
}

static bool start_workers(Search *search, Error *error) {
  for (unsigned number = 0; number < MAX(search->shared.setting.options.jobs, 1); number++) {
    Worker *worker = worker_new(&search->shared, &search->knowledge, number, error);
    if (!worker)
      return false;
    vec_push(&search->workers, worker);
  }
  uint32_t routine_messages = worker_calibrate(search->workers.items[0]);
  vec_each (worker, &search->workers)
    worker_set_routine_messages(*worker, routine_messages);
  return true;
}

/* Takes up what an earlier run left in the output folder. */
static bool resume(Search *search, Error *error) {
  Shared *shared = &search->shared;
  const SearchOptions *options = &shared->setting.options;
  char *seeds = output_path(options->output, options->launch->has_options ? "" : OUTPUT_SEEDS);
  char *words = output_path(options->output, OUTPUT_DICTIONARY);
  InputFiles files = {0};
  bool ok = (!file_exists(words) || dictionary_read(words_solved(shared->words), words, error)) &&
            inputs_find_for(options->launch->has_options, seeds, setting_max_size(&shared->setting),
                            options->notify, &files, error);
  seeds_set_files(shared->seeds, files.count, files.count);
  ok = ok && search_import(search, &files, SOURCE_OUTPUT, error);
  inputs_free(&files);
  free(words);
  free(seeds);
  return ok;
}

Search *search_new(const SearchOptions *options, Error *error) {
  Search *search = memory_new(1, sizeof *search);
  search->knowledge.tries = tally_new();
  search->knowledge.fragments = fragments_new();
  if (open_shared(&search->shared, options, error) && start_workers(search, error) &&
      (!options->output || resume(search, error)))
    return search;
  search_free(search);
  return NULL;
}

void search_free(Search *search) {
  if (!search)
    return;
  vec_each (worker, &search->workers)
    worker_free(*worker);
  vec_free(&search->workers);
  close_shared(&search->shared);
  tally_free(&search->knowledge.tries);
  fragments_free(search->knowledge.fragments);
  strings_free(&search->unmodelled);
  free(search);
}

void search_forget(Search *search) {
  feedback_restart(search->shared.feedback);
  checksums_restart(search->shared.checksums);
  sieve_clear(&search->shared.tried);
  tally_clear(&search->knowledge.tries);
  fragments_restart(search->knowledge.fragments);
}

static bool explain_unread_input(const Launch *launch, const Strings *unmodelled, Error *error) {
  Delivery delivery = launch->delivery;
  vec_each (name, unmodelled)
    if (text_starts_with(*name, "recv"))
      return error_set(
          error,
          "'%s' asks for its input with %s, which fails as that is a file and no socket\n"
          "Have it use read, or write a harness that sends the input down a socketpair.",
          launch->arguments.items[0], *name);
  error_set(error, "'%s' never reads its input, which it gets %s", launch->arguments.items[0],
            delivery == DELIVERY_STDIN      ? "on standard input"
            : delivery == DELIVERY_FILE     ? "as the file in place of @@"
            : delivery == DELIVERY_ARGUMENT ? "as the text in place of @arg"
                                            : "through LLVMFuzzerTestOneInput");
  if (launch->denials)
    denials_add_hint(launch->denials, error);
  return error_hint(error,
                    "Among its arguments, @@ stands for a file that holds the input, and @arg "
                    "for the input itself.\nWith neither, the input is standard input. A "
                    "harness defines LLVMFuzzerTestOneInput, and no main.");
}

/* Once all that the first inputs led to has been tried: whether there is any point in going on. */
static bool check_health(const Runner *runner, ScheduleState state, Error *error) {
  Shared *shared = runner->shared;
  const Launch *launch = shared->setting.options.launch;
  SeedCounts counts = seeds_count(shared->seeds);
  if (!counts.seeds && suspects_explain(shared->suspects, error))
    return false;
  if (!counts.seeds && !state.has_visited)
    return error_set(error, "no run of '%s' came to an end in time\nIf it is slow, raise -t.",
                     launch->arguments.items[0]);
  if (!shared->input_was_read && counts.distinct <= 1)
    return explain_unread_input(launch, &runner->unmodelled, error);
  return true;
}

/* Between visits: restarts the search, or ends it if it has done its job or cannot. */
static void review(Search *search, Worker *worker) {
  Shared *shared = &search->shared;
  Control *control = &shared->control;
  if (reaching_is_done(shared->reaching) && !shared->setting.options.keeps_to_targets)
    control->halt = true;
  if (setting_uses(&shared->setting, PART_RESTART) && schedule_restart_if_due(shared->schedule)) {
    worker->runner.counts[PART_RESTART].uses++;
    search_forget(search);
  }
  ScheduleState state = schedule_state(shared->schedule);
  control->is_drained = state.is_drained;
  if (control->halt || !state.is_drained)
    return;
  Error error;
  const SearchOptions *options = &shared->setting.options;
  if (options->output && !check_health(&worker->runner, state, &error)) {
    limit_trials_blame_memory(options->launch, options->executables->items[VARIANT_PROBE], &error);
    control_fail(control, &error);
  } else if (!state.has_work || (search->ends_when_idle && state.is_hopeless) ||
             (control->run_limit && worker->barren_visits > BARREN_VISIT_LIMIT)) {
    control->halt = control->is_exhausted = true;
  }
}

typedef struct {
  Search *search;
  Worker *worker;
  bool begins; /* it runs the first inputs */
  pthread_t thread;
} Thread;

static void *work(void *argument) {
  enum { NAP_MICROSECONDS = 1000 };
  const Thread *thread = argument;
  Shared *shared = &thread->search->shared;
  if (thread->begins) {
    if (!shared->setting.options.guided)
      worker_start_from_nothing(thread->worker);
    schedule_stop_expecting(shared->schedule);
  }
  if (shared->setting.options.guided)
    guided_work(shared->setting.options.guided, &thread->worker->stage);
  while (!shared->control.halt && !shared->setting.options.guided) {
    if (!worker_visit(thread->worker))
      usleep(NAP_MICROSECONDS);
    review(thread->search, thread->worker);
  }
  return NULL;
}

/* What confirming the last finds, minimising and writing will take. */
static double seconds_to_finish(Shared *shared, double budget) {
  double seeds = (double)seeds_count(shared->seeds).files;
  return MIN(FINISH_SECONDS + FINISH_SECONDS_PER_SEED * seeds, budget / 4);
}

static void supervise(Shared *shared, Budget budget) {
  enum { NAP_MICROSECONDS = 10000, NAPS_PER_TICK = 20 };
  Control *control = &shared->control;
  for (unsigned naps = 1; !control->halt; naps++) {
    usleep(NAP_MICROSECONDS);
    double left = budget.seconds - (clock_seconds() - control->started);
    if ((budget.seconds && left < seconds_to_finish(shared, budget.seconds)) ||
        setting_is_interrupted(&shared->setting) ||
        (budget.tick && naps % NAPS_PER_TICK == 0 && !budget.tick(budget.context)))
      control->halt = true;
  }
}

bool search_run(Search *search, Budget budget, Error *error) {
  Control *control = &search->shared.control;
  control_resume(control, budget.runs);
  search->ends_when_idle = budget.ends_when_idle;
  if (!search->has_begun)
    schedule_expect(search->shared.schedule);
  control->started = clock_seconds();

  Thread *threads = memory_new(search->workers.count, sizeof *threads);
  size_t count = 0;
  for (; count < search->workers.count; count++) {
    Thread *thread = &threads[count];
    *thread =
        (Thread){search, search->workers.items[count], .begins = !count && !search->has_begun};
    if ((errno = pthread_create(&thread->thread, NULL, work, thread)) != 0) {
      error_system(error, "cannot start a thread");
      control_fail(control, error);
      break;
    }
  }
  supervise(&search->shared, budget);
  while (count)
    pthread_join(threads[--count].thread, NULL);
  free(threads);

  search->has_begun = true;
  control->seconds = control_seconds(control);
  control->started = 0;
  return control_check(control, error);
}

/* Where every run takes the whole time limit, the budget can end before check_health is due. A
 * guided search has no queue to drain, so there it is due only now. */
static bool check_harvest(Search *search, Error *error) {
  const Setting *setting = &search->shared.setting;
  SearchStatus status = search_status(search);
  if (setting->options.guided && search->shared.control.is_exhausted && status.runs &&
      !check_health(&search->workers.items[0]->runner, (ScheduleState){.has_visited = true}, error))
    return false;
  return seeds_count(search->shared.seeds).seeds || status.crashes || !status.seconds ||
         setting_is_interrupted(setting) ||
         !limit_trials_blame_time(setting->options.launch,
                                  setting->options.executables->items[VARIANT_PROBE], error);
}

bool search_finish(Search *search, Error *error) {
  Shared *shared = &search->shared;
  uint32_t *sides = setting_find_sides(&shared->setting);
  seeds_minimise(shared->seeds, feedback_first_ignored(shared->feedback), sides);
  free(sides);
  char *words = dictionary_format(words_solved(shared->words));
  bool ok =
      output_write(shared->setting.options.output, OUTPUT_DICTIONARY, words, strlen(words), error);
  free(words);
  return ok && check_harvest(search, error);
}
