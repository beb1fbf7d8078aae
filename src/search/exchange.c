#include "search/exchange.h"
#include "search/exec/crashes.h"

#include "base/clock.h"
#include "base/file.h"
#include "search/exec/confirm.h"
#include "search/internal.h"
#include "search/tuning.h"

#include <assert.h>

const SearchOptions *search_options(const Search *search) {
  return &search->shared.setting.options;
}

bool search_finds_threads(const Search *search) {
  return executor_channel(search->workers.items[0]->runner.probe)->needs_early_server;
}

/* Inputs from outside run on the first worker, and are not counted among the search's runs. */
typedef struct {
  Worker *worker;
  Control *control;
  uint64_t runs; /* before */
} Intake;

static Intake begin_intake(Search *search) {
  Control *control = &search->shared.control;
  assert(!control->started);
  control_resume(control, 0);
  return (Intake){search->workers.items[0], control, control->runs};
}

static bool end_intake(Intake intake, Error *error) {
  worker_settle(intake.worker);
  intake.control->runs = intake.runs;
  return control_check(intake.control, error);
}

/* What an earlier run's seeds cover is not new in a given input, so that needs a count of its own.
 */
static bool count_given(Search *search, const InputFiles *files, Error *error) {
  const Setting *setting = &search->shared.setting;
  double *hits = memory_new(setting->outcome_count + 1, sizeof *hits);
  Bytes input = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < files->count && !setting_is_interrupted(setting); i++)
    ok = launch_read_input(search_options(search)->launch, files->items[i].path, &input, error) &&
         search_count_hits(search, &(InputList){&input, 1, 1}, hits, error);
  search->outcomes_given = 0;
  for (uint32_t outcome = 0; outcome < setting->outcome_count; outcome++)
    search->outcomes_given +=
        hits[outcome] && search_covered(search)[outcome] && setting->is_branch[outcome];
  vec_free(&input);
  free(hits);
  return ok;
}

bool search_import(Search *search, InputFiles *files, Source source, Error *error) {
  Intake intake = begin_intake(search);
  Runner *runner = &intake.worker->runner;
  Bytes input = {0};
  bool ok = true;
  runner->pace.is_importing = true;
  inputs_sort_by_size(files); /* so that the shortest to show something is the one that is traced */
  for (size_t i = 0; i < files->count && !intake.control->halt; i++) {
    if (!(ok = launch_read_input(search_options(search)->launch, files->items[i].path, &input,
                                 error)))
      break;
    if (source == SOURCE_OUTPUT) /* these all count, whether or not another covers the same */
      confirm_input(runner, &input, source, files->items[i].path);
    worker_offer(intake.worker, &input, source);
    if (setting_is_interrupted(runner->setting))
      intake.control->halt = true;
  }
  ok = end_intake(intake, error) && ok;
  if (ok && source == SOURCE_GIVEN && files->count && seeds_count(search->shared.seeds).resumed)
    ok = count_given(search, files, error);
  runner->pace.is_importing = false;
  vec_free(&input);
  return ok;
}

static int compare_sizes(const void *first, const void *second) {
  const Bytes *a = first, *b = second;
  return (a->count > b->count) - (a->count < b->count);
}

bool search_offer(Search *search, InputList *inputs, Source source, Error *error) {
  Intake intake = begin_intake(search);
  vec_sort(inputs, compare_sizes);
  for (size_t i = 0; i < inputs->count && !intake.control->halt; i++)
    worker_offer(intake.worker, &inputs->items[i], source);
  return end_intake(intake, error);
}

bool search_start_over(Search *search, const InputList *starts, const InputList *guesses,
                       Error *error) {
  schedule_clear(search->shared.schedule);
  search_forget(search);
  search->shared.control.is_exhausted = false;
  Intake intake = begin_intake(search);
  vec_each (start, starts) /* as a step, so that it is kept though it shows nothing new */
    batch_offer(&intake.worker->runner, start, (Origin){.source = SOURCE_GIVEN, .is_step = true});
  worker_settle(intake.worker);
  vec_each (guess, guesses)
    worker_offer(intake.worker, guess, SOURCE_SEARCH);
  return end_intake(intake, error);
}

bool search_adopt(Search *search, const InputFiles *files, Error *error) {
  Bytes input = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < files->count; i++)
    ok = launch_read_input(search_options(search)->launch, files->items[i].path, &input, error) &&
         seeds_adopt(search->shared.seeds, &input, error);
  vec_free(&input);
  return ok;
}

size_t search_seed_count(const Search *search) {
  return seeds_count(search->shared.seeds).seeds;
}

SeedView search_seed(const Search *search, size_t number) {
  const Seed *seed = seeds_at(search->shared.seeds, number);
  return (SeedView){seed->name, seed->size, &seed->points,
                    !seed->is_dropped && seed->source != SOURCE_GIVEN};
}

bool search_read_seed(const Search *search, size_t number, Bytes *input, Error *error) {
  return seeds_read(search->shared.seeds, number, input, error);
}

bool search_take_masked(Search *search, MaskedInput *input) {
  return shelf_take(search->shared.shelf, input);
}

InputList search_take_leads(Search *search, size_t limit) {
  return schedule_take_leads(search->shared.schedule, limit);
}

InputList search_take_crashes(Search *search) {
  return suspects_take(search->shared.suspects);
}

static void count_batch(const Runner *runner, double *hits) {
  Executor *probe = runner->probe;
  Map counted = {0}; /* an outcome is reported once for each context */
  for (uint32_t i = 0; i < executor_count(probe); i++) {
    const Findings *findings =
        executor_findings(probe, executor_job(probe, i), runner->setting->outcome_count);
    map_clear(&counted);
    vec_each (finding, findings)
      hits[finding->point] += map_add(&counted, finding->point);
  }
  map_free(&counted);
}

bool search_count_hits(Search *search, const InputList *inputs, double *hits, Error *error) {
  Runner *runner = &begin_intake(search).worker->runner;
  bool ok = true;
  executor_channel(runner->probe)->probe.list_all = true;
  for (size_t first = 0; ok && first < inputs->count; first += LISTING_BATCH_SIZE) {
    for (size_t i = first; i < MIN(first + LISTING_BATCH_SIZE, inputs->count); i++)
      executor_add(runner->probe, inputs->items[i].items, inputs->items[i].count);
    ok = executor_run(runner->probe, pace_quick_limit_ms(&runner->pace), error);
    count_batch(runner, hits);
    executor_clear(runner->probe);
  }
  executor_channel(runner->probe)->probe.list_all = false;
  return ok;
}

bool search_stops_early(Search *search, const Bytes *input) {
  Runner *runner = &begin_intake(search).worker->runner;
  return tracing_record(runner, input) && search->shared.input_was_read &&
         !runner->trace.input_was_read;
}

void search_press(Search *search, const Bytes *input, uint32_t outcome) {
  Entry entry = {
      .rank = RANK_PROGRESS, .is_trimmed = true, .distance = MODEL_NONE, .pressed = outcome + 1};
  runner_schedule(&search->workers.items[0]->runner, entry_new(entry, input->items, input->count));
}

bool search_wants_warm_start(const Search *search) {
  const Setting *setting = &search->shared.setting;
  size_t labels = 0;
  vec_each (site, &setting->sites->sites)
    labels += site->is_label;
  return labels >= WARM_START_LABELS && !setting->options.target_count && !setting->options.guided;
}

void search_learn_words(Search *search, Search *other) {
  const Dictionary *solved = words_solved(other->shared.words);
  vec_each (word, &solved->words)
    words_add_solved(search->shared.words, word->bytes, word->size, word->may_be_partial);
}

static void take_counts(Search *search, Search *first) {
  Control *control = &search->shared.control;
  SearchStatus status = search_status(first);
  control->runs += status.runs;
  control->traces += status.traces;
  control->seconds += status.seconds;
  for (PartId id = 0; id < PART_COUNT; id++) {
    PartCounts counts = search_part_counts(first, id);
    part_counts_add(&search->workers.items[0]->runner.counts[id], &counts);
  }
  seeds_set_files(search->shared.seeds, status.seeds, status.seeds_resumed);
}

bool search_warm_start(Search *search, Search *first, Error *error) {
  double started = clock_seconds();
  InputList inputs = {0};
  bool ok = true;
  search_learn_words(search, first);
  for (size_t i = 0; ok && i < search_seed_count(first); i++) {
    const Seed *seed = seeds_at(first->shared.seeds, i);
    if (seed->source != SOURCE_SEARCH || seed->is_dropped)
      continue;
    vec_push(&inputs, (Bytes){0});
    ok = search_read_seed(first, i, &vec_last(&inputs), error);
    /* Its file is there already, so it is confirmed as an earlier run's, and then claimed. */
    if (ok &&
        confirm_input(&search->workers.items[0]->runner, &vec_last(&inputs), SOURCE_OUTPUT, NULL))
      seeds_claim(search->shared.seeds, search_seed_count(search) - 1, seed->seconds);
  }
  take_counts(search, first);
  ok = search_offer(search, &inputs, SOURCE_GIVEN, ok ? error : &(Error){0}) && ok;
  search->shared.control.seconds += clock_seconds() - started;
  input_list_free(&inputs);
  return ok;
}
