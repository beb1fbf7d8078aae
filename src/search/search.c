/* Sets a search up and takes it down. */
#include "base/file.h"
#include "instrument/literals.h"
#include "run/variants.h"
#include "search/internal.h"
#include "search/labels.h"
#include "search/targets.h"
#include "solver/candidate.h"

static void collect_words(Dictionary *dictionary, const char *text) {
  enum { SHORTEST = 2 };
  for (size_t size; *text; text += MAX(size, 1)) {
    for (size = 0; candidate_is_word_byte((uint8_t)text[size]);)
      size++;
    if (size >= SHORTEST)
      dictionary_add(dictionary, text, size, false);
  }
}

/* Keywords that a program only hashes never show in a comparison, but they are among its texts. So
 * are whole statements, in an interpreter that is partly written in its own language. */
static void collect_literals(Search *search) {
  LLVMModuleRef module = program_module(search->options.program);
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
       global = LLVMGetNextGlobal(global)) {
    const char *text = literal_text(global);
    if (!text || (literal_is_prose(text) && literal_tells_of_failure(text)))
      continue;
    dictionary_add(&search->literals, text, strlen(text), false);
    collect_words(&search->literals, text);
  }
}

bool search_build(Program *program, Strings *executables, Error *error) {
  const Variant *const variants[] = {
      [VARIANT_PROBE] = &variant_probe, [VARIANT_TRACER] = &variant_tracer};
  return program_build(program, variants, COUNT_OF(variants), executables, error);
}

static bool start_workers(Search *search, Error *error) {
  if (!memory_file_new(&search->seen, "", 0, error))
    return false;
  for (unsigned number = 0; number < MAX(search->options.jobs, 1); number++) {
    Worker *worker = worker_new(search, number, error);
    if (!worker)
      return false;
    vec_push(&search->workers, worker);
  }
  return true;
}

/* Takes up what an earlier run left in the output folder. */
static bool resume(Search *search, Error *error) {
  const Output *output = search->options.output;
  char *seeds = output_path(output, OUTPUT_SEEDS), *words = output_path(output, OUTPUT_DICTIONARY);
  InputFiles files = {0};
  faults_recall(search);
  bool ok = (!file_exists(words) || dictionary_read(&search->solved, words, error)) &&
            inputs_find(seeds, search->options.launch->limits.max_size, search->options.notify,
                        &files, error) &&
            search_import(search, &files, SOURCE_OUTPUT, error);
  search->status.seeds = search->status.seeds_resumed = files.count;
  inputs_free(&files);
  free(words);
  free(seeds);
  return ok;
}

Search *search_new(const SearchOptions *options, Error *error) {
  Search *search = memory_new(1, sizeof *search);
  const Sites *sites = program_sites(options->program);
  search->options = *options;
  search->sites = sites;
  search->outcome_count = (uint32_t)sites->site_of_outcome.count;
  search->point_count =
      search->outcome_count + (uint32_t)sites->functions.count + EXIT_STATUS_COUNT;
  search->status.outcome_count = labels_count_branches(search);
  search->tries = tally_new();
  search->tried = sieve_new();
  search->filed = sieve_new();
  search->sums = sieve_new();
  search->lost = sieve_new();
  search->maps = memory_new(search->point_count + 1, 1);
  search->covered = memory_new(search->point_count + 1, 1);
  search->checks = memory_new(sites->sites.count, 1);
  search->doubts = memory_new(search->point_count, 1);
  vec_resize(&search->target_seeds, options->target_count);
  pthread_mutex_init(&search->lock, NULL);
  collect_literals(search);
  if (targets_open(search, error) && start_workers(search, error)) {
    start_calibrate(search);
    if (resume(search, error))
      return search;
  }
  search_free(search);
  return NULL;
}

void search_free(Search *search) {
  if (!search)
    return;
  vec_each (worker, &search->workers)
    worker_free(*worker);
  vec_free(&search->workers);
  targets_close(search);
  memory_file_close(&search->seen);
  dictionary_free(&search->literals);
  dictionary_free(&search->solved);
  tally_free(&search->tries);
  sieve_free(&search->tried);
  sieve_free(&search->filed);
  sieve_free(&search->sums);
  sieve_free(&search->lost);
  free((void *)search->maps);
  free((void *)search->checks);
  vec_free(&search->bypasses);
  free(search->covered);
  free(search->doubts);
  schedule_free(&search->schedule);
  fragments_free(&search->fragments);
  vec_each (seed, &search->seeds) {
    vec_free(&seed->points);
    free(seed->path);
  }
  vec_free(&search->seeds);
  vec_free(&search->target_seeds);
  map_free(&search->faults);
  vec_each (fault, &search->causes)
    free(fault->cause);
  vec_free(&search->causes);
  input_list_free(&search->withheld);
  strings_free(&search->unmodelled);
  pthread_mutex_destroy(&search->lock);
  free(search);
}

bool search_finish(Search *search, Error *error) {
  seeds_minimise(search);
  char *words = dictionary_format(&search->solved);
  bool ok = output_write(search->options.output, OUTPUT_DICTIONARY, words, strlen(words), error);
  free(words);
  return ok;
}

const uint8_t *search_covered(const Search *search) {
  return search->covered;
}

const char *search_target_seed(const Search *search, size_t index) {
  uint32_t number = search->target_seeds.items[index];
  return number ? search->seeds.items[number - 1].name.hex : NULL;
}

const Strings *search_unmodelled(const Search *search) {
  return &search->unmodelled;
}
