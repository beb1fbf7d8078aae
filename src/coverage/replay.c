/* Runs the inputs of a Coverage on several threads, and files what each reached. */
#include "coverage/coverage.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/notify.h"
#include "base/process.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>

typedef struct {
  Coverage *coverage;
  size_t end;
  atomic_size_t next, done;
  atomic_bool has_failed;
  pthread_mutex_t lock; /* for all that the Coverage has counted, and for `next_notice` */
  double next_notice;
} Replay;

typedef struct {
  uint64_t key;
  double log2_probability;
} TakenPath;

typedef struct {
  Replay *replay;
  Recorder *recorder;
  Bytes content;
  Indices batch, long_runs, reached;
  Vec(TakenPath) paths; /* of the run at hand */
  Map path_keys;
} Worker;

enum { SECONDS_BETWEEN_NOTICES = 5 };

static void hear_path(void *context, const Path *path) {
  Worker *worker = context;
  if (map_add(&worker->path_keys, path->key))
    vec_push(&worker->paths, (TakenPath){path->key, path->log2_probability});
}

static bool find_paths(Worker *worker, const Recording *recording) {
  worker->paths.count = 0;
  map_clear(&worker->path_keys);
  return recorder_reduce(worker->recorder, recording, hear_path, worker);
}

static void add_reached(Worker *worker, uint8_t *marks, uint32_t point) {
  const Coverage *coverage = worker->replay->coverage;
  uint32_t side = point < coverage->points.first_function ? coverage->outcomes[point].side : point;
  if (side == point || marks[side] != MARK_REACHED)
    vec_push(&worker->reached, side);
  if (side != point)
    marks[side] = MARK_REACHED;
}

/* The top bit of each byte of `word` that is MARK_REACHED. */
static uint64_t reached_bytes(uint64_t word) {
  const uint64_t ones = UINT64_MAX / UINT8_MAX, tops = ones << 7;
  static_assert(MARK_REACHED == UINT8_MAX, "adding one must carry into the top bit");
  return ((word & ~tops) + ones) & word & tops;
}

/* Lists the points in order, with each side under its first outcome. */
static void find_reached(Worker *worker, uint8_t *marks) {
  uint32_t count = worker->replay->coverage->points.count;
  worker->reached.count = 0;
  for (uint32_t start = 0; start < count; start += sizeof(uint64_t)) {
    uint64_t word;
    memcpy(&word, marks + start, sizeof word);
    for (uint64_t found = reached_bytes(word); found; found &= found - 1) {
      uint32_t point = start + (uint32_t)__builtin_ctzll(found) / 8;
      if (point < count)
        add_reached(worker, marks, point);
    }
  }
}

static void file_approaches(Coverage *coverage, const Site *site, uint32_t number,
                            const uint8_t *marks) {
  for (uint32_t side = site->first_outcome; side < site->first_outcome + site->outcome_count;
       side++)
    if (marks[side] != MARK_REACHED && !coverage_hits(coverage, side))
      approach_add(&coverage->approaches[side], number, coverage_input(coverage, number)->size,
                   marks[side]);
}

static void file_path(Coverage *coverage, uint32_t number, TakenPath path) {
  uint32_t *item = map_at(&coverage->path_numbers, path.key);
  if (!*item) {
    vec_push(&coverage->path_keys, path.key);
    vec_push(&coverage->measures.items[MEASURE_RARE_PATH].weights, -path.log2_probability);
    *item = (uint32_t)coverage->path_keys.count;
  }
  hits_add(&coverage->path_hits, *item - 1, coverage_input(coverage, number)->corpus, number);
}

static void file_intra_path(Coverage *coverage, uint32_t number, IntraPath path) {
  double log2_total = coverage->function_weights[path.function];
  if (isinf(log2_total))
    return;
  uint32_t *item = map_at(&coverage->intra_numbers, path.key);
  if (!*item) {
    vec_push(&coverage->intra_functions, path.function);
    vec_push(&coverage->measures.items[MEASURE_FUNCTION_PATHS].weights,
             exp2(-path.log2_probability - log2_total));
    *item = (uint32_t)coverage->intra_functions.count;
  }
  hits_add(&coverage->intra_hits, *item - 1, coverage_input(coverage, number)->corpus, number);
}

/* After find_paths. */
static void file_run(Worker *worker, uint32_t number, const Recording *recording) {
  Coverage *coverage = worker->replay->coverage;
  Input *input = coverage_input(coverage, number);
  input->ending = recording->job->ending;
  input->code = recording->job->code;
  find_reached(worker, recording->marks);
  const IntraPaths *intra_paths = recorder_reduce_functions(worker->recorder, recording);

  pthread_mutex_lock(&worker->replay->lock);
  const Site *last = NULL;
  vec_each (point, &worker->reached) {
    hits_add(&coverage->point_hits, *point, input->corpus, number);
    if (*point < coverage->points.first_function && coverage_site_of(coverage, *point) != last)
      file_approaches(coverage, last = coverage_site_of(coverage, *point), number,
                      recording->marks);
  }
  vec_each (path, &worker->paths)
    file_path(coverage, number, *path);
  vec_each (path, intra_paths)
    file_intra_path(coverage, number, *path);
  pthread_mutex_unlock(&worker->replay->lock);
}

/* A fuzzer that is still running may have taken the file away, or made it longer. */
static bool read_input(Worker *worker, uint32_t number) {
  const Coverage *coverage = worker->replay->coverage;
  const char *path = coverage_input(coverage, number)->path;
  if (launch_read_input(coverage->options.launch, path, &worker->content, &(Error){0}) &&
      worker->content.count <= coverage->options.launch->limits.max_size)
    return true;
  notify_format(coverage->options.notify, "leaving out '%s': it has changed or gone", path);
  return false;
}

static bool run_batch(Worker *worker, Error *error) {
  if (!recorder_run(worker->recorder, error))
    return false;
  for (uint32_t i = 0; i < worker->batch.count; i++) {
    Recording recording = recorder_result(worker->recorder, i);
    if (find_paths(worker, &recording))
      file_run(worker, worker->batch.items[i], &recording);
    else
      vec_push(&worker->long_runs, worker->batch.items[i]);
  }
  worker->batch.count = 0;
  return true;
}

/* Those whose steps did not fit in a batch run again, alone. */
static bool repeat_long_runs(Worker *worker, Error *error) {
  while (worker->long_runs.count) {
    uint32_t number = vec_pop(&worker->long_runs);
    Recording recording;
    if (!read_input(worker, number))
      continue;
    if (!recorder_run_one(worker->recorder, &worker->content, RECORD_STEP_LIMIT, &recording, error))
      return false;
    coverage_input(worker->replay->coverage, number)->outran_record =
        !find_paths(worker, &recording);
    file_run(worker, number, &recording);
  }
  return true;
}

static bool run_stretch(Worker *worker, size_t first, size_t end, Error *error) {
  for (uint32_t number = (uint32_t)first; number < end; number++) {
    if (!read_input(worker, number))
      continue;
    while (!recorder_add(worker->recorder, &worker->content))
      if (!run_batch(worker, error))
        return false;
    vec_push(&worker->batch, number);
  }
  return run_batch(worker, error) && repeat_long_runs(worker, error);
}

static void note_progress(Replay *replay, size_t count) {
  size_t done = replay->done += count;
  pthread_mutex_lock(&replay->lock);
  if (clock_seconds() > replay->next_notice && done < replay->end) {
    replay->next_notice = clock_seconds() + SECONDS_BETWEEN_NOTICES;
    notify_format(replay->coverage->options.notify, "%zu of %zu inputs have run", done,
                  replay->end);
  }
  pthread_mutex_unlock(&replay->lock);
}

static bool work(void *context, size_t index, Error *error) {
  (void)index;
  Replay *replay = context;
  Worker worker = {.replay = replay,
                   .recorder = recorder_start(&replay->coverage->recorder, error)};
  bool ok = worker.recorder;
  for (size_t first; ok && !replay->has_failed &&
                     (first = atomic_fetch_add(&replay->next, RECORD_JOB_LIMIT)) < replay->end;) {
    size_t end = MIN(first + RECORD_JOB_LIMIT, replay->end);
    ok = run_stretch(&worker, first, end, error);
    note_progress(replay, end - first);
  }
  if (!ok)
    replay->has_failed = true;
  recorder_stop(worker.recorder);
  vec_free(&worker.content);
  vec_free(&worker.batch);
  vec_free(&worker.long_runs);
  vec_free(&worker.reached);
  vec_free(&worker.paths);
  map_free(&worker.path_keys);
  return ok;
}

bool coverage_measure(Coverage *coverage, Error *error) {
  size_t first = coverage->input_count, end = coverage->options.corpora->inputs.count;
  Replay replay = {.coverage = coverage,
                   .end = end,
                   .next = first,
                   .done = first,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .next_notice = clock_seconds() + SECONDS_BETWEEN_NOTICES};
  size_t stretches = (end - first + RECORD_JOB_LIMIT - 1) / RECORD_JOB_LIMIT;
  size_t workers = MIN(coverage->options.jobs ?: process_count_cores(), stretches);
  coverage->input_count = end;
  return !workers || process_in_parallel(workers, (unsigned)workers, work, &replay, error);
}
