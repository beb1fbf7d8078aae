/* Runs the workers, and decides when the search is over. */
#include "base/clock.h"
#include "search/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void fail_under_lock(Search *search, const Error *error) {
  if (!search->has_failed)
    search->error = *error;
  search->has_failed = true;
  search->halt = true;
}

void search_fail(Search *search, const Error *error) {
  pthread_mutex_lock(&search->lock);
  fail_under_lock(search, error);
  pthread_mutex_unlock(&search->lock);
}

double search_seconds(const Search *search) {
  return search->is_running ? clock_seconds() - search->started : search->status.seconds;
}

SearchStatus search_status(Search *search) {
  pthread_mutex_lock(&search->lock);
  SearchStatus status = search->status;
  status.seconds = search_seconds(search);
  pthread_mutex_unlock(&search->lock);
  status.runs = search->runs;
  status.traces = search->traces;
  return status;
}

static bool explain_faults(const Search *search, const char *name, Error *error) {
  const Fault *fault = search->causes.items;
  char *reports = output_path(search->options.output, OUTPUT_REPORTS);
  error_set(error, "'%s' %s on every input: %s", name, fault->is_hang ? "hangs" : "crashes",
            fault->cause);
  error_hint(error, "The report in %s says how to repeat that.", reports);
  free(reports);
  return error_hint(error, fault->is_hang
                               ? "If it is only slow, raise -t. If it waits, check its arguments."
                               : "Check its arguments, and the memory limit that -m sets.");
}

static bool explain_deafness(const Search *search, const char *name, Error *error) {
  Delivery delivery = search->options.launch->delivery;
  error_set(error, "'%s' never reads its input, which it gets %s", name,
            delivery == DELIVERY_STDIN      ? "on standard input"
            : delivery == DELIVERY_FILE     ? "as the file in place of @@"
            : delivery == DELIVERY_ARGUMENT ? "as the text in place of @arg"
                                            : "through LLVMFuzzerTestOneInput");
  return error_hint(error,
                    "Among its arguments, @@ stands for a file that holds the input, and @arg "
                    "for the input itself.\nWith neither, the input is standard input. A "
                    "harness defines LLVMFuzzerTestOneInput, and no main.");
}

/* Once all that the first inputs led to has been tried: whether there is any point in going on. */
static bool check_health(const Search *search, Error *error) {
  const char *name = search->options.launch->arguments.items[0];
  if (!search->seeds.count && search->causes.count)
    return explain_faults(search, name, error);
  if (!search->seeds.count && !search->schedule.visited.count)
    return error_set(error, "no run of '%s' came to an end in time\nIf it is slow, raise -t.",
                     name);
  if (!search->input_was_read && search->distinct_seeds <= 1)
    return explain_deafness(search, name, error);
  return true;
}

/* The first input to show a feature is the only one kept for it, and may be a poor one to go on
 * from. So after a long time without a find, all but what is covered counts as new again. */
static void renew(Search *search) {
  const double least_wait = 15, share_of_work = 0.25;
  double idle = search->work - MAX(search->work_to_last_find, search->work_to_renewal);
  struct stat seen;
  if (idle < MIN(MAX(least_wait, share_of_work * search->work), 4 * least_wait) ||
      fstat(search->seen.descriptor, &seen) != 0 ||
      fallocate(search->seen.descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                seen.st_size) != 0)
    return;
  search->work_to_renewal = search->work;
  search->renewals++;
  search->richness = 0;
  for (uint32_t point = 0; point < search->point_count; point++)
    search->maps[point] &= 1 << SEEN_ANY | 1 << SEEN_FAULT;
  tally_clear(&search->tries);
  sieve_clear(&search->tried);
  sieve_clear(&search->filed);
  sieve_clear(&search->sums);
  schedule_renew(&search->schedule);
}

void search_review(Search *search) {
  const double least_idle_work = 2;
  Error error;
  pthread_mutex_lock(&search->lock);
  size_t target_count = search->options.target_count;
  if (target_count && search->status.targets_reached == target_count)
    search->halt = true;
  renew(search);
  search->is_drained = schedule_is_drained(&search->schedule);
  if (!search->halt && search->is_drained) {
    double idle = search->work - search->work_to_last_find;
    if (!check_health(search, &error))
      fail_under_lock(search, &error);
    else if (!search->schedule.visited.count ||
             (search->ends_when_idle && idle > MAX(least_idle_work, 2 * search->work_to_last_find)))
      search->halt = search->status.is_exhausted = true;
  }
  pthread_mutex_unlock(&search->lock);
}

static void *work(void *argument) {
  Worker *worker = argument;
  Search *search = worker->search;
  if (search->options.pursuit) {
    pursuit_work(search->options.pursuit, worker);
    return NULL;
  }
  if (worker == search->workers.items[0] && !search->has_begun) {
    search->has_begun = true;
    start_from_nothing(worker);
    pthread_mutex_lock(&search->lock);
    search->schedule.busy--;
    pthread_mutex_unlock(&search->lock);
  }
  worker_work(worker);
  return NULL;
}

/* What confirming the last arrivals, minimising and writing will take. */
static double seconds_to_finish(const SearchStatus *status, double budget) {
  return MIN(0.08 + 6e-5 * (double)status->seeds, budget / 4);
}

static void supervise(Search *search, Budget budget) {
  enum { NAP_MICROSECONDS = 10000, NAPS_PER_TICK = 20 };
  double start = search->status.seconds;
  for (unsigned naps = 1; !search->halt; naps++) {
    usleep(NAP_MICROSECONDS);
    SearchStatus status = search_status(search);
    double left = budget.seconds - (status.seconds - start);
    if ((budget.seconds && left < seconds_to_finish(&status, budget.seconds)) ||
        (search->options.interrupted && *search->options.interrupted) ||
        (budget.tick && naps % NAPS_PER_TICK == 0 && !budget.tick(budget.context)))
      search->halt = true;
  }
}

bool search_run(Search *search, Budget budget, Error *error) {
  search->halt = search->has_failed;
  search->run_limit = budget.runs ? search->runs + budget.runs : 0;
  search->ends_when_idle = budget.ends_when_idle;
  search->schedule.busy += !search->has_begun;
  search->started = clock_seconds() - search->status.seconds;
  search->is_running = true;

  Vec(pthread_t) threads = {0};
  vec_each (worker, &search->workers) {
    pthread_t thread;
    if ((errno = pthread_create(&thread, NULL, work, *worker)) == 0)
      vec_push(&threads, thread);
    else if (!error_system(error, "cannot start a thread"))
      search_fail(search, error);
  }
  supervise(search, budget);
  vec_each (thread, &threads)
    pthread_join(*thread, NULL);
  vec_free(&threads);

  search->status.seconds = search_seconds(search);
  search->is_running = false;
  if (search->has_failed)
    *error = search->error;
  return !search->has_failed;
}
