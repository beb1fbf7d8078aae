#include "run/executor.h"

#include "base/memory_file.h"
#include "run/server.h"

#include <errno.h>
#include <signal.h>

enum {
  WAITING_FACTOR = 8, /* leaves room for a busy processor */
  TICK_MS = 20,       /* between looks at a batch in progress */
  PATIENCE_MS = 3000  /* beyond the time limit, which the server should have enforced */
};

struct Executor {
  Server server;
  MemoryFile own_seen;
  const atomic_bool *halt;
  Job jobs[BATCH_LIMIT];
  uint32_t count;
  uint32_t wall_limit_ms, cpu_limit_ms; /* of each job, as submitted */
  bool wants_one_pass;
  Bytes inputs;
  Findings findings;
};

Executor *executor_start(ExecutorOptions options, Error *error) {
  Executor *executor = memory_new(1, sizeof *executor);
  bool ok = options.seen || memory_file_new(&executor->own_seen, "", 0, error);
  executor->halt = options.halt;
  executor->server =
      (Server){.launch = options.launch,
               .executable = options.executable,
               .environment = options.environment,
               .snapshots = options.snapshots,
               .studies_hangs = options.studies_hangs,
               .fresh = options.fresh ||
                        (options.launch->delivery != DELIVERY_HARNESS && !options.reruns_main),
               .seen = options.seen ?: executor->own_seen.descriptor};
  if (ok && server_open(&executor->server, error) && server_start(&executor->server, error))
    return executor;
  executor_stop(executor);
  return NULL;
}

void executor_stop(Executor *executor) {
  if (!executor)
    return;
  server_close(&executor->server);
  memory_file_close(&executor->own_seen);
  vec_free(&executor->inputs);
  vec_free(&executor->findings);
  free(executor);
}

void executor_make_fresh(Executor *executor) {
  if (!executor->server.fresh)
    server_stop(&executor->server);
  executor->server.fresh = true;
}

void executor_forgo_snapshots(Executor *executor) {
  if (executor->server.snapshots != SNAPSHOTS_NONE)
    server_stop(&executor->server);
  executor->server.snapshots = SNAPSHOTS_NONE;
}

void executor_want_one_pass(Executor *executor, bool wants) {
  executor->wants_one_pass = wants;
}

Channel *executor_channel(Executor *executor) {
  return executor->server.channel;
}

void executor_clear(Executor *executor) {
  executor->count = 0;
  executor->inputs.count = 0;
}

bool executor_add(Executor *executor, const uint8_t *input, size_t size) {
  if (executor->count == BATCH_LIMIT ||
      executor->inputs.count + size > executor->server.input_capacity)
    return false;
  executor->jobs[executor->count++] = (Job){.offset = (uint32_t)executor->inputs.count,
                                            .size = (uint32_t)size,
                                            .wants_one_pass = executor->wants_one_pass};
  vec_append(&executor->inputs, input, size);
  return true;
}

static bool is_halted(const Executor *executor) {
  return executor->halt && *executor->halt;
}

static void submit(Executor *executor, uint32_t first, uint32_t cpu_limit_ms) {
  Channel *channel = executor->server.channel;
  uint32_t limit = (uint32_t)executor->server.launch->limits.timeout_ms;
  memcpy(channel->jobs, executor->jobs, executor->count * sizeof(Job));
  memcpy(channel->inputs, executor->inputs.items, executor->inputs.count);
  channel->cpu_limit_ms = executor->cpu_limit_ms = cpu_limit_ms ? MIN(cpu_limit_ms, limit) : limit;
  /* Options often make a program wait, which takes none of its processor time. */
  channel->wall_limit_ms = executor->wall_limit_ms =
      executor->server.launch->has_options ? MIN(WAITING_FACTOR * executor->cpu_limit_ms, limit)
                                           : limit;
  channel->running = 0;
  channel->refusal.mark = 0;
  channel->cursor = first;
  channel->job_count = executor->count;
}

/* A server whose orders the program wrote over might go on for ever. */
static bool has_lost_its_orders(const Executor *executor) {
  const Channel *channel = executor->server.channel;
  return channel->job_count != executor->count || channel->cursor > executor->count ||
         channel->wall_limit_ms != executor->wall_limit_ms ||
         channel->cpu_limit_ms != executor->cpu_limit_ms;
}

/* Waits for the batch. SERVER_BUSY means that it was halted, or that the server has stalled. */
static ServerState await_batch(Executor *executor) {
  Server *server = &executor->server;
  uint64_t patience = server->launch->limits.timeout_ms + 2 * server->set_up_ms + PATIENCE_MS;
  uint64_t waited = 0;
  uint32_t furthest = 0;
  ServerState state = server_send(server);
  while (state == SERVER_BUSY && (state = server_await(server, TICK_MS)) == SERVER_BUSY) {
    if (has_lost_its_orders(executor))
      return SERVER_GONE;
    uint32_t cursor = MIN(server->channel->cursor, executor->count);
    waited = cursor > furthest ? 0 : waited + TICK_MS;
    furthest = MAX(furthest, cursor);
    if (waited > patience || is_halted(executor))
      break;
  }
  return state;
}

/* Copies the results from job `first` on, and returns the first job that has none. */
static uint32_t collect(Executor *executor, uint32_t first) {
  for (; first < executor->count; first++) {
    Job *job = &executor->jobs[first], result = executor->server.channel->jobs[first];
    if (result.ending == ENDING_NONE || result.ending > ENDING_CUT_SHORT)
      break;
    result.offset = job->offset;
    result.size = job->size;
    result.wants_one_pass = job->wants_one_pass;
    if (result.first_finding > FINDING_LIMIT ||
        result.finding_count > FINDING_LIMIT - result.first_finding)
      result.finding_count = 0;
    *job = result;
  }
  return first;
}

/* Fails if the server ended for want of something from the system, which is no crash. */
static bool check_refusal(const Executor *executor, Error *error) {
  Refusal refusal = executor->server.channel->refusal;
  if (refusal.mark != REFUSAL_MARK)
    return true;
  errno = refusal.reason;
  error_system(error, "cannot give '%s' its input: %.*s",
               executor->server.launch->arguments.items[0], (int)sizeof refusal.what, refusal.what);
  if (refusal.reason == ENOSPC || refusal.reason == EDQUOT)
    error_hint(error, "Each input is written below TMPDIR, which may name another folder.");
  return false;
}

bool executor_run(Executor *executor, uint32_t cpu_limit_ms, Error *error) {
  Server *server = &executor->server;
  server->channel->finding_count = 0;
  uint32_t suspect = UINT32_MAX;
  for (uint32_t next = 0; next < executor->count && !is_halted(executor);) {
    if (!server->process && !server_start(server, error))
      return false;
    submit(executor, next, cpu_limit_ms);
    ServerState state = await_batch(executor);
    if (state != SERVER_READY)
      server_stop(server);
    next = collect(executor, next);
    if (next == executor->count || is_halted(executor))
      break;
    server_stop(server);
    /* A server may die by no fault of the input's, so that gets a second chance. */
    if (next == suspect && !check_refusal(executor, error))
      return false;
    if (next == suspect || state == SERVER_BUSY) {
      executor->jobs[next].ending = state == SERVER_BUSY ? ENDING_TIMED_OUT : ENDING_CRASHED;
      executor->jobs[next++].code = SIGKILL;
    } else {
      suspect = next;
    }
  }
  return true;
}

const Job *executor_run_one(Executor *executor, const uint8_t *input, size_t size,
                            uint32_t cpu_limit_ms, Error *error) {
  executor_clear(executor);
  if (!executor_add(executor, input, size)) {
    error_set(error, "an input of %zu bytes is too large\nRaise the limit with --max-size.", size);
    return NULL;
  }
  return executor_run(executor, cpu_limit_ms, error) ? executor->jobs : NULL;
}

uint32_t executor_count(const Executor *executor) {
  return executor->count;
}

const Job *executor_job(const Executor *executor, uint32_t index) {
  return &executor->jobs[index];
}

const uint8_t *executor_input(const Executor *executor, const Job *job) {
  return executor->inputs.items + job->offset;
}

const Findings *executor_findings(Executor *executor, const Job *job, uint32_t point_count) {
  const Finding *shared = executor->server.channel->probe.findings;
  executor->findings.count = 0;
  for (uint32_t i = 0; i < job->finding_count; i++) {
    Finding finding = shared[job->first_finding + i];
    if (finding.point < point_count && finding.map < COVERAGE_MAP_COUNT)
      vec_push(&executor->findings, finding);
  }
  return &executor->findings;
}
