/* Drives libFuzzer. Its processes share the corpus, which each reads again every second. */
#include "campaign/driver.h"

#include "base/file.h"

#include <math.h>
#include <unistd.h>

static char *artifact_folder(const Engine *engine) {
  return text_format("%s/artifacts", engine->folder);
}

static void add_limits(const Engine *engine, Strings *command) {
  const Limits *limits = &engine->options.launch->limits;
  /* Its clock runs on during a pause. */
  strings_add_format(command, "-timeout=%.0f",
                     ceil((double)limits->timeout_ms / 1000 + engine->options.longest_pause));
  /* Its limit counts its own corpus. */
  strings_add_format(command, "-rss_limit_mb=%llu",
                     limits->memory_mb ? (unsigned long long)limits->memory_mb + 1536 : 0);
  if (limits->max_size < 1 << 20)
    strings_add_format(command, "-max_len=%llu", (unsigned long long)limits->max_size);
}

static bool prepare(Engine *engine, Instance *instance, Strings *command, Strings *environment,
                    Error *error) {
  /* Symbols for each crash would take longer than starting again does. */
  strings_add_format(environment, "ASAN_OPTIONS=%s:symbolize=0", getenv("ASAN_OPTIONS") ?: "");
  strings_add_format(environment, "UBSAN_OPTIONS=%s:symbolize=0", getenv("UBSAN_OPTIONS") ?: "");
  char *artifacts = artifact_folder(engine);
  strings_add(command, engine->executable);
  strings_add_split(command, "-print_final_stats=1 -detect_leaks=0 -close_fd_mask=3 -print_funcs=0",
                    " ");
  strings_add_format(command, "-artifact_prefix=%s/", artifacts);
  strings_add_format(command, "-dict=%s", engine->dictionary);
  strings_add_format(command, "-seed=%u", engine_seed(engine, instance));
  add_limits(engine, command);
  strings_add(command, engine->corpus);
  vec_each (argument, engine->options.arguments) /* of two flags, the later holds */
    launch_add_argument(command, *argument);
  vec_each (argument, &engine->options.launch->arguments)
    if (text_starts_with(*argument, "--")) /* it leaves those to the harness */
      strings_add(command, *argument);
  bool ok = file_make_directories(artifacts, error);
  free(artifacts);
  return ok;
}

/* It starts with the empty input whatever its corpus holds, and with a newline if that is empty. */
static const char *find_obstacle(const char *artifact, const Bytes *input) {
  if (input->count > 1 || (input->count && *input->items != '\n'))
    return NULL;
  if (text_starts_with(artifact, "oom-"))
    return "The harness runs out of memory on the first input. Raise -m, or lift it with -m 0.";
  if (text_starts_with(artifact, "timeout-"))
    return "The harness hangs on the first input. If it is only slow, raise -t.";
  return input->count
             ? "The harness crashes on every input of the corpus. Mend that crash first."
             : "The harness crashes on the empty input, which libFuzzer always runs first.\n"
               "Have it return 0 for that, or use --engine afl.";
}

/* An artifact is KIND-SHA1. Were it left in the corpus, every start would end with it. */
static void collect_artifact(Engine *engine, const char *path, Harvest *harvest) {
  const char *name = file_name(path), *hash = strrchr(name, '-');
  Bytes input = {0};
  if (hash && file_read(path, &input, &(Error){0}) &&
      strcmp(hash + 1, hash_sha1(input.items, input.count).hex) == 0) {
    char *copy = text_format("%s/%s", engine->corpus, hash + 1);
    input_list_add(text_starts_with(name, "crash-") ? &harvest->crashes : &harvest->hangs,
                   input.items, input.count);
    strings_add(&harvest->crash_paths, path);
    vec_each (instance, &engine->instances) {
      instance->may_have_crashed = true;
      instance->obstacle = instance->obstacle ?: find_obstacle(name, &input);
    }
    unlink(copy);
    free(copy);
  }
  vec_free(&input);
}

/* It cannot be asked for all that it runs, so what it keeps has to stand for that. */
static void collect(Engine *engine, Harvest *harvest) {
  watch_folder(&engine->watch, engine->corpus, engine->options.launch->limits.max_size,
               &harvest->inputs);
  for (size_t i = 0; i < MIN(harvest->inputs.count, BRIDGE_SAMPLE_COUNT); i++)
    input_list_add(&harvest->sample, harvest->inputs.items[i].items,
                   harvest->inputs.items[i].count);
  char *folder = artifact_folder(engine);
  Strings names = {0};
  file_list(folder, &names, &(Error){0});
  vec_each (name, &names) {
    char *path = text_format("%s/%s", folder, *name);
    collect_artifact(engine, path, harvest);
    free(path);
  }
  strings_free(&names);
  free(folder);
}

/* Its lines start with "#RUNS", and it ends with the total. */
static uint64_t count_runs(const Instance *instance) {
  static const char *const signs[] = {"\n#", "stat::number_of_executed_units:"};
  char *log = log_tail(instance->log);
  uint64_t runs = 0;
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    for (const char *at = log; (at = strstr(at, signs[i]));) {
      at += strlen(signs[i]);
      runs = MAX(runs, strtoull(at, NULL, 10));
    }
  free(log);
  return runs;
}

/* An input of its corpus that stops it is an artifact, and is gone at the next start. */
static bool has_begun(const Instance *instance) {
  return count_runs(instance) > 0;
}

const Driver driver_libfuzzer = {.name = "libFuzzer",
                                 .prepare = prepare,
                                 .collect = collect,
                                 .count_runs = count_runs,
                                 .has_begun = has_begun};
