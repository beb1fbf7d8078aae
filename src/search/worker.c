/* One thread of the search, with its own processes of the program. */
#include "base/clock.h"
#include "search/checksums.h"

#include <unistd.h>

/* No answer makes an input longer: a test for more is a guard, not a part of the format. */
enum { GROWTH_LIMIT = 70000 };

enum { Z3_LIMIT_MS = 60 }; /* for one query; a repeatable search counts steps instead */

static Executor *start(Search *search, size_t variant, bool fresh, Error *error) {
  return executor_start((ExecutorOptions){.launch = search->options.launch,
                                          .executable = search->options.executables->items[variant],
                                          .fresh = fresh,
                                          .reruns_main = true,
                                          .seen = fresh ? 0 : search->seen.descriptor,
                                          .halt = fresh ? NULL : &search->halt},
                        error);
}

Worker *worker_new(Search *search, unsigned number, Error *error) {
  Worker *worker = memory_new(1, sizeof *worker);
  worker->search = search;
  worker->boldness = 1;
  worker->random.state = hash_mix(search->options.seed, number);
  worker->solver = solver_new((uint32_t)MIN(search->options.launch->limits.max_size, GROWTH_LIMIT),
                              random_next(&worker->random));
  if (!search->options.repeatable)
    solver_limit_time(worker->solver, Z3_LIMIT_MS);
  if (!(worker->probe = start(search, VARIANT_PROBE, false, error)) ||
      !(worker->fresh = start(search, VARIANT_PROBE, true, error)) ||
      !(worker->tracer = start(search, VARIANT_TRACER, false, error))) {
    worker_free(worker);
    return NULL;
  }
  executor_channel(worker->fresh)->probe.list_all = true;
  memset(executor_channel(worker->tracer)->trace.watched, true,
         MIN(search->sites->sites.count, WATCH_LIMIT));
  return worker;
}

void worker_free(Worker *worker) {
  executor_stop(worker->probe);
  executor_stop(worker->fresh);
  executor_stop(worker->tracer);
  solver_free(worker->solver);
  vec_free(&worker->candidate);
  vec_free(&worker->step.input);
  vec_free(&worker->arrivals);
  vec_free(&worker->suspects);
  trace_free(&worker->trace);
  vec_free(&worker->answer.changes);
  map_free(&worker->slots);
  vec_free(&worker->draws);
  vec_free(&worker->is_chosen);
  vec_free(&worker->places);
  vec_free(&worker->spans);
  prospect_free(&worker->prospects);
  vec_free(&worker->open_labels);
  vec_free(&worker->bypasses);
  free(worker);
}

double worker_clock(const Worker *worker) {
  const double solver_step = 10e-9;
  if (!worker->search->options.repeatable)
    return clock_seconds();
  return worker->counted_work + solver_step * (double)solver_statistics(worker->solver)->steps;
}

/* A repeatable search has a fixed limit, and only once the program has hung: the fewer runs come
 * near a limit, the less depends on the machine. */
uint32_t worker_quick_limit_ms(const Worker *worker) {
  const double least_ms = 12, times_typical = 20, repeatable_share = 0.05;
  const SearchOptions *options = &worker->search->options;
  if (worker->is_importing || !worker->typical_run)
    return 0;
  double limit = MAX(least_ms, times_typical * 1000 * worker->typical_run);
  double fixed = repeatable_share * (double)options->launch->limits.timeout_ms;
  if (options->repeatable)
    return worker->has_seen_hang && fixed >= limit ? (uint32_t)fixed : 0;
  return (uint32_t)limit;
}

bool worker_should_stop(const Worker *worker) {
  return worker->search->halt || worker_clock(worker) > worker->visit_ends;
}

static void visit_entry(Worker *worker, Visit visit) {
  const double least_allowance = 0.25, runs_allowed = 2000;
  double started = worker_clock(worker);
  double run = worker->search->options.repeatable ? 0 : worker->typical_run;
  worker->visit_ends = started + MAX(least_allowance, runs_allowed * run);
  worker->reward = 0;
  checksums_bypass(worker);
  if (worker->search->must_fork) {
    executor_make_fresh(worker->probe);
    executor_make_fresh(worker->tracer);
  }
  if (visit.is_first) {
    trim_entry(worker, visit.entry);
    vec_free(&visit.entry->news);
  }
  if (visit.arm == ARM_HAVOC)
    havoc_entry(worker, visit.entry);
  else if (visit.arm == ARM_STROLL)
    expand_stroll(worker, visit.entry);
  else if (visit.arm == ARM_DIVE)
    dive_from(worker, visit.entry);
  else if (visit.arm == ARM_RICH)
    expand_rich_entry(worker, visit.entry);
  else
    expand_entry(worker, visit.entry, visit.is_first);
  batch_flush(worker);
  seeds_settle(worker);
  double cost = worker_clock(worker) - started;
  worker->own_work += cost;
  schedule_done(worker, visit, cost);
}

void worker_work(Worker *worker) {
  Search *search = worker->search;
  while (!search->halt) {
    Visit visit;
    if (schedule_next(worker, &visit))
      visit_entry(worker, visit);
    else
      usleep(1000);
    search_review(search);
  }
}
