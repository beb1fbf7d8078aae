/* Drives afl-fuzz. Its processes are members of the sync folder `afl/`, and each has a bridge (see
 * bridge/bridge.c). */
#include "campaign/driver.h"

#include "base/file.h"
#include "base/process.h"
#include "program/fuzzer.h"

#include <sys/mman.h>
#include <unistd.h>

enum { AFL_SIZE_LIMIT = 1 << 20 };

/* Debian's 4.04c ignores the path after -c, and starts the main executable again. Upstream's does
 * not, but says the same of itself. */
bool engine_runs_cmplog_apart(void) {
  char *fuzzer = fuzzer_find_afl("afl-fuzz");
  Bytes content = {0};
  static const char version[] = "++4.04c";
  bool is_apart = fuzzer && file_read(fuzzer, &content, &(Error){0}) &&
                  !memmem(content.items, content.count, version, strlen(version));
  vec_free(&content);
  free(fuzzer);
  return is_apart;
}

static char *sync_folder(const Engine *engine) {
  return text_format("%s/afl", engine->folder);
}

/* Moves what an earlier process had queued into the corpus. */
static bool clear_member(const Engine *engine, const Instance *instance, Error *error) {
  char *member = text_format("%s/afl/%u", engine->folder, instance->number);
  char *queue = text_format("%s/queue", member);
  Watch watch = {0};
  InputList inputs = {0};
  watch_folder(&watch, queue, AFL_SIZE_LIMIT, &inputs);
  bool ok = true;
  vec_each (input, &inputs)
    ok = ok && watch_add_input(engine->folder, engine->corpus, input, error);
  if (ok)
    file_remove_tree(member);
  input_list_free(&inputs);
  watch_free(&watch);
  free(queue);
  free(member);
  return ok;
}

static bool open_bridge(Instance *instance, Error *error) {
  if (!memory_file_new(&instance->bridge_file, "", 0, error))
    return false;
  int descriptor = instance->bridge_file.descriptor;
  void *shared = ftruncate(descriptor, sizeof(Bridge)) == 0
                     ? mmap(NULL, sizeof(Bridge), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                     : MAP_FAILED;
  if (shared == MAP_FAILED)
    return error_system(error, "cannot set up memory to share with the fuzzer");
  instance->bridge = shared;
  instance->bridge->inbox_end = sizeof(Bridge);
  return true;
}

static void release(Instance *instance) {
  if (instance->bridge)
    munmap(instance->bridge, sizeof(Bridge));
  instance->bridge = NULL;
  memory_file_close(&instance->bridge_file);
}

/* afl-fuzz refuses most options a second time, so the user's replace these. */
PRINTF_LIKE(4)
static void add_option(const Engine *engine, Strings *command, const char *flag, const char *format,
                       ...) {
  if (engine_is_told(engine, flag))
    return;
  va_list values;
  va_start(values, format);
  char *value = text_format_list(format, values);
  va_end(values);
  strings_add(command, flag);
  strings_add(command, value);
  free(value);
}

/* Left to itself it goes by the average seed, and takes as little as 20 ms, which every run exceeds
 * on a busy core. The whole limit would let a few hangs use up its turn. A run that is cut short on
 * a new path gets the whole limit after all, by AFL_HANG_TMOUT. */
static uint64_t choose_timeout(const Engine *engine) {
  enum { PLAIN_MS = 100, SANITIZED_MS = 300 };
  uint64_t limit = MAX(engine->options.launch->limits.timeout_ms, AFL_LEAST_TIMEOUT_MS);
  if (limit > AFL_TIMEOUT_MS || engine->ended.restarts) /* the program is slow, or may be */
    return limit;
  return MIN(limit, engine->options.is_sanitized ? SANITIZED_MS : PLAIN_MS);
}

static void add_limits(const Engine *engine, Strings *command) {
  enum { OWN_MEMORY_MB = 512 }; /* its limit is on address space, which its maps take too */
  const Limits *limits = &engine->options.launch->limits;
  add_option(engine, command, "-t", "%llu", (unsigned long long)choose_timeout(engine));
  if (limits->memory_mb && !engine->options.is_sanitized)
    add_option(engine, command, "-m", "%llu",
               (unsigned long long)limits->memory_mb + OWN_MEMORY_MB);
  if (limits->max_size < AFL_SIZE_LIMIT)
    add_option(engine, command, "-G", "%llu", (unsigned long long)limits->max_size);
  if (limits->extension)
    add_option(engine, command, "-e", "%s", limits->extension + (*limits->extension == '.'));
}

static void add_command(const Engine *engine, const Instance *instance, Strings *command) {
  static const char *const schedules[] = {"fast", "explore", "coe", "rare", "exploit", "lin"};
  char *fuzzer = fuzzer_find_afl("afl-fuzz");
  strings_add(command, fuzzer ?: "afl-fuzz");
  add_option(engine, command, "-i", "%s", engine->corpus);
  add_option(engine, command, "-o", "%s/afl", engine->folder);
  add_option(engine, command, "-S", "%u", instance->number);
  add_option(engine, command, "-s", "%u", engine_seed(engine, instance));
  add_option(engine, command, "-p", "%s", schedules[(instance->number - 1) % COUNT_OF(schedules)]);
  strings_add(command, "-x");
  strings_add(command, engine->dictionary);
  /* More processes would only repeat the first's work. */
  if (engine->options.uses_cmplog && instance->number == 1)
    add_option(engine, command, "-c", "%s", engine->options.cmplog ?: engine->executable);
  add_limits(engine, command);
  vec_each (argument, engine->options.arguments)
    launch_add_argument(command, *argument);
  strings_add(command, "--");
  strings_add(command, engine->executable);
  const Launch *launch = engine->options.launch; /* its driver would take arguments for inputs */
  for (size_t i = 1; launch->delivery != DELIVERY_HARNESS && i < launch->arguments.count; i++)
    strings_add(command, launch->arguments.items[i]);
  free(fuzzer);
}

static void add_environment(const Engine *engine, const Instance *instance, Strings *environment) {
  /* The first three let it run on a machine as it is. A crash that a slow core handler makes look
   * like a hang is found all the same, as hangs are replayed too. */
  strings_add_split(environment,
                    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 "
                    "AFL_NO_UI=1 AFL_FAST_CAL=1 AFL_CMPLOG_ONLY_NEW=1 AFL_NO_CRASH_README=1 "
                    "AFL_IGNORE_UNKNOWN_ENVS=1 AFL_FORKSRV_INIT_TMOUT=60000 AFL_NO_FASTRESUME=1",
                    " ");
  /* These are taken away. With options for any one sanitizer, a recent AFL++ sets none for the
   * others, whose reports then end a run without a signal. And it syncs only files named by number.
   */
  strings_add_split(environment,
                    "ASAN_OPTIONS UBSAN_OPTIONS MSAN_OPTIONS LSAN_OPTIONS AFL_SHA1_FILENAMES "
                    "AFL_AUTORESUME",
                    " ");
  /* Seeds come trimmed, and trying that again takes dozens of runs for each. */
  strings_add(environment, "AFL_DISABLE_TRIM=1");
  if (engine->options
          .starts_threads) /* or it would fork after the harness's set-up, and lose them */
    strings_add(environment, "AFL_DRIVER_DONT_DEFER=1");
  char *bridge = file_in_installation("lib/byway/libbyway-bridge.so");
  const char *others = getenv("AFL_CUSTOM_MUTATOR_LIBRARY");
  strings_add_format(environment, "AFL_CUSTOM_MUTATOR_LIBRARY=%s%s%s", bridge, others ? ";" : "",
                     others ?: "");
  strings_add_format(environment, BRIDGE_VARIABLE "=%s", instance->bridge_file.path);
  strings_add_format(environment, "AFL_HANG_TMOUT=%llu",
                     (unsigned long long)engine->options.launch->limits.timeout_ms);
  free(bridge);
}

static bool prepare(Engine *engine, Instance *instance, Strings *command, Strings *environment,
                    Error *error) {
  if (!clear_member(engine, instance, error) || !open_bridge(instance, error))
    return false;
  add_command(engine, instance, command);
  add_environment(engine, instance, environment);
  return true;
}

static bool announce(Instance *instance, const Bytes *input, Error *error) {
  uint32_t size = (uint32_t)input->count;
  int descriptor = instance->bridge_file.descriptor;
  off_t end = lseek(descriptor, 0, SEEK_END);
  if (!file_write_all(descriptor, &size, sizeof size) ||
      !file_write_all(descriptor, input->items, size))
    return error_system(error, "cannot hand an input to the fuzzer");
  instance->bridge->inbox_end = (uint64_t)end + sizeof size + size;
  return true;
}

static void share_masks(Instance *instance, Search *search) {
  Bridge *bridge = instance->bridge;
  while (bridge->masked_written - bridge->masked_read < BRIDGE_MASKED_COUNT &&
         search_take_masked(search, &bridge->masked[bridge->masked_written % BRIDGE_MASKED_COUNT]))
    bridge->masked_written++;
}

static void collect_sample(Bridge *bridge, InputList *sample) {
  for (size_t i = 0; bridge && i < BRIDGE_SAMPLE_COUNT; i++) {
    uint32_t size = bridge->samples[i].size;
    if (!size)
      continue;
    input_list_add(sample, bridge->samples[i].bytes, MIN(size, BRIDGE_SAMPLE_LIMIT));
    bridge->samples[i].size = 0;
  }
}

static void collect_crashes(const char *folder, Harvest *harvest) {
  Strings names = {0};
  Bytes input = {0};
  Error ignored;
  file_list(folder, &names, &ignored);
  vec_each (name, &names) {
    char *path = text_format("%s/%s", folder, *name);
    if (strcmp(*name, "README.txt") != 0 && file_read(path, &input, &ignored) && input.count) {
      input_list_add(&harvest->crashes, input.items, input.count);
      strings_add(&harvest->crash_paths, path);
    }
    free(path);
  }
  vec_free(&input);
  strings_free(&names);
}

static void collect(Engine *engine, Harvest *harvest) {
  uint64_t max_size = engine->options.launch->limits.max_size;
  char *sync = sync_folder(engine);
  watch_members(&engine->watch, sync, "queue", max_size, &harvest->inputs);
  watch_members(&engine->watch, sync, "hangs", max_size, &harvest->hangs);
  Strings members = {0}; /* an earlier campaign may have had more */
  file_list(sync, &members, &(Error){0});
  vec_each (member, &members) {
    char *crashes = text_format("%s/%s/crashes", sync, *member);
    collect_crashes(crashes, harvest);
    free(crashes);
  }
  vec_each (instance, &engine->instances)
    collect_sample(instance->bridge, &harvest->sample);
  strings_free(&members);
  free(sync);
}

static uint64_t count_runs(const Instance *instance) {
  return instance->bridge->runs;
}

static bool has_begun(const Instance *instance) {
  return instance->bridge->entries;
}

const Driver driver_afl = {.name = "AFL++",
                           .scratch_variable = "AFL_TMPDIR",
                           .prepare = prepare,
                           .release = release,
                           .announce = announce,
                           .share_masks = share_masks,
                           .collect = collect,
                           .count_runs = count_runs,
                           .has_begun = has_begun};
