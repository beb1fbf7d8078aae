/* Collects candidates, and runs them on the probe a batch at a time. */
#include "search/internal.h"

/* Few enough that what one batch finds steers the next, and that a slow input is noticed. */
enum { BATCH_SIZE = 96 };

static uint64_t fingerprint(const Bytes *input) {
  return hash_bytes(input->items, input->count);
}

static bool add(Worker *worker, Origin origin, bool is_new) {
  Search *search = worker->search;
  uint32_t index = executor_count(worker->probe);
  if (!executor_add(worker->probe, worker->candidate.items, worker->candidate.count))
    return false;
  worker->origins[index] = origin;
  search->runs_by[origin.technique] += is_new;
  search->runs += is_new;
  return true;
}

bool batch_add(Worker *worker, Origin origin) {
  return add(worker, origin, sieve_add(&worker->search->tried, fingerprint(&worker->candidate)));
}

static bool is_out_of_runs(const Search *search) {
  return search->run_limit && search->runs >= search->run_limit;
}

void batch_offer(Worker *worker, Origin origin) {
  Search *search = worker->search;
  if (worker->candidate.count > search->options.launch->limits.max_size || search->halt ||
      !sieve_add(&search->tried, fingerprint(&worker->candidate)))
    return;
  if (!add(worker, origin, true)) {
    batch_flush(worker);
    add(worker, origin, true);
  }
  if (executor_count(worker->probe) >= BATCH_SIZE || is_out_of_runs(search))
    batch_flush(worker);
}

static void account(Worker *worker, const Job *job) {
  const double per_run = 40e-6, per_byte = 50e-9, smoothing = 0.01; /* typical of parsers */
  worker->counted_work += per_run + per_byte * job->size;
  double seconds = job->nanoseconds / 1e9;
  worker->has_seen_hang |= job->ending == ENDING_TIMED_OUT;
  if (job->ending == ENDING_NONE || job_faulted(job))
    return;
  /* Near the median: a few slow inputs must not raise the limit that would cut them short. */
  if (worker->typical_run)
    worker->typical_run *= seconds > worker->typical_run ? 1 + smoothing : 1 - smoothing;
  else
    worker->typical_run = MAX(seconds, 1e-6);
}

void batch_run(Worker *worker) {
  Error error;
  if (!executor_run(worker->probe, worker_quick_limit_ms(worker), &error))
    search_fail(worker->search, &error);
  for (uint32_t i = 0; i < executor_count(worker->probe); i++) {
    const Job *job = executor_job(worker->probe, i);
    account(worker, job);
    if (job->ending != ENDING_NONE)
      triage_job(worker, job, worker->origins[i]);
  }
  if (is_out_of_runs(worker->search))
    worker->search->halt = true;
}

void batch_clear(Worker *worker) {
  executor_clear(worker->probe);
}

void batch_flush(Worker *worker) {
  batch_run(worker);
  batch_clear(worker);
}
