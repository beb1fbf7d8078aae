#include "crashes/sanitized.h"

#include "abi/replay.h"
#include "base/file.h"
#include "base/memory_file.h"
#include "run/executor.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
  Launch launch;
  Strings environment;
  MemoryFile log;
  Executor *executor; /* started when it is first needed */
} Runner;

struct Sanitized {
  const char *executable;
  Runner runners[SANITIZED_MODE_COUNT];
};

/* The user's settings hold, but for those that would keep reports from the log. */
static Strings make_environment(uint64_t memory_mb, bool seeks_leaks) {
  static const char *const variables[] = {"ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS",
                                          "LSAN_OPTIONS"};
  Strings environment = {0};
  strings_add_format(&environment, REPLAY_VARIABLE "=%s", seeks_leaks ? REPLAY_WITH_LEAKS : "1");
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    strings_add_format(&environment,
                       "%s=max_allocation_size_mb=%llu:%s:symbolize=0:print_summary=1:color=never:"
                       "stack_trace_format=DEFAULT:detect_leaks=%d%s",
                       variables[i], (unsigned long long)memory_mb, getenv(variables[i]) ?: "",
                       seeks_leaks,
                       *variables[i] == 'U' ? ":print_stacktrace=1:halt_on_error=0" : "");
  return environment;
}

Sanitized *sanitized_new(const char *executable, const Launch *launch, bool seeks_leaks) {
  enum { SLOWNESS = 3, REPORT_MS = 1000 };
  Sanitized *sanitized = memory_new(1, sizeof *sanitized);
  sanitized->executable = executable;
  for (SanitizedMode mode = 0; mode < SANITIZED_MODE_COUNT; mode++) {
    Runner *runner = &sanitized->runners[mode];
    Limits *limits = &runner->launch.limits;
    runner->launch = *launch;
    runner->environment =
        make_environment(limits->memory_mb, seeks_leaks && mode == SANITIZED_FRESH);
    limits->memory_mb = 0; /* sanitizers map terabytes */
    limits->timeout_ms = MAX(limits->timeout_ms * SLOWNESS, REPORT_MS);
  }
  return sanitized;
}

void sanitized_free(Sanitized *sanitized) {
  for (SanitizedMode mode = 0; sanitized && mode < SANITIZED_MODE_COUNT; mode++) {
    executor_stop(sanitized->runners[mode].executor);
    memory_file_close(&sanitized->runners[mode].log);
    strings_free(&sanitized->runners[mode].environment);
  }
  free(sanitized);
}

static bool start(Sanitized *sanitized, SanitizedMode mode, Error *error) {
  Runner *runner = &sanitized->runners[mode];
  if (runner->executor)
    return true;
  if (!runner->log.descriptor && !memory_file_new(&runner->log, "", 0, error))
    return false;
  fcntl(runner->log.descriptor, F_SETFL, O_APPEND);
  runner->executor = executor_start((ExecutorOptions){.launch = &runner->launch,
                                                      .executable = sanitized->executable,
                                                      .fresh = mode != SANITIZED_QUICK,
                                                      .seen = runner->log.descriptor,
                                                      .environment = &runner->environment},
                                    error);
  return runner->executor ||
         error_hint(error, "That was its build with sanitizers. To do without: --sanitize none");
}

static void split_log(char *log, char **logs, size_t count) {
  for (char *mark = strstr(log, REPLAY_MARK); mark;) {
    char *text;
    size_t index = strtoul(mark + strlen(REPLAY_MARK), &text, 10);
    mark = strstr(text, REPLAY_MARK);
    text += *text == '\n' && text != mark;
    if (index < count) {
      free(logs[index]);
      logs[index] = memory_copy(text, mark ? (size_t)(mark - text) : strlen(text));
    }
  }
}

static bool run_batch(Runner *runner, char **logs, Error *error) {
  Bytes log = {0};
  bool ok = (ftruncate(runner->log.descriptor, 0) == 0 ||
             error_system(error, "cannot empty the sanitizers' log")) &&
            executor_run(runner->executor, 0, error) && file_read(runner->log.path, &log, error);
  vec_each (byte, &log)
    *byte = *byte ?: ' ';
  if (ok)
    split_log((char *)log.items, logs, executor_count(runner->executor));
  vec_free(&log);
  return ok;
}

bool sanitized_run(Sanitized *sanitized, SanitizedMode mode, const Bytes *inputs, size_t count,
                   Strings *logs, Error *error) {
  Runner *runner = &sanitized->runners[mode];
  size_t base = logs->count;
  for (size_t i = 0; i < count; i++)
    strings_add(logs, "");
  bool ok = !count || start(sanitized, mode, error);
  for (size_t first = 0, next = 0; ok && first < count; first = next = MAX(next, first + 1)) {
    executor_clear(runner->executor);
    while (next < count && executor_add(runner->executor, inputs[next].items, inputs[next].count))
      next++;
    ok = run_batch(runner, logs->items + base + first, error);
  }
  return ok;
}
