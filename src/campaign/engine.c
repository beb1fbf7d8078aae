#include "campaign/driver.h"

#include "base/clock.h"
#include "base/file.h"
#include "options/commands.h"
#include "program/fuzzer.h"

#include <unistd.h>

static const Driver *const drivers[] = {
    [ENGINE_AFL] = &driver_afl, [ENGINE_LIBFUZZER] = &driver_libfuzzer};

const char *engine_name(EngineKind kind) {
  return drivers[kind]->name;
}

bool engine_check(EngineKind kind, Error *error) {
  char *path = fuzzer_find_afl("afl-fuzz");
  bool is_there = path || kind != ENGINE_AFL;
  free(path);
  return is_there || error_set(error, "cannot find afl-fuzz\n"
                                      "Install AFL++ (on Debian, afl++), or name its folder in "
                                      "AFL_PATH.\nA harness can do without: --engine libfuzzer");
}

static Engine *new_for_command(EngineOptions options, const Strings *command, Error *error) {
  Engine *engine = memory_new(1, sizeof *engine);
  packed_make(&engine->command, command, (Bytes){0});
  char *top = output_path(options.output, OUTPUT_FUZZER);
  char *folder = commands_folder_of(top, &engine->command) ?: text_copy(top);
  free(top);
  engine->given = options.launch;
  engine->launch = launch_with_options(options.launch, &engine->command);
  engine->options = options;
  engine->options.launch = &engine->launch;
  engine->driver = drivers[options.kind];
  engine->folder = file_absolute(folder);
  engine->corpus = text_format("%s/corpus", engine->folder);
  engine->dictionary = text_format("%s/dictionary", engine->folder);
  for (unsigned number = 1; number <= options.jobs; number++)
    vec_push(&engine->instances,
             (Instance){.number = number, .log = text_format("%s/%u.log", engine->folder, number)});
  free(folder);
  keeper_await_earlier(engine->folder);
  if (file_make_directories(engine->corpus, error))
    return engine;
  engine_free(engine);
  return NULL;
}

Engine *engine_new(EngineOptions options, Error *error) {
  return new_for_command(options, &(Strings){0}, error);
}

bool engine_change_command(Engine **engine, const Strings *options, Error *error) {
  EngineOptions same = (*engine)->options;
  same.launch = (*engine)->given;
  Engine *next = new_for_command(same, options, error);
  if (!next)
    return false;
  next->ended = engine_status(*engine);
  engine_free(*engine);
  *engine = next;
  return true;
}

const char *engine_executable(const Engine *engine) {
  return engine->executable;
}

void engine_free(Engine *engine) {
  if (!engine)
    return;
  engine_stop(engine);
  vec_each (instance, &engine->instances)
    free(instance->log);
  vec_free(&engine->instances);
  strings_free(&engine->launch.arguments);
  vec_free(&engine->command);
  watch_free(&engine->watch);
  free(engine->executable);
  free(engine->dictionary);
  free(engine->corpus);
  free(engine->folder);
  free(engine);
}

bool engine_prepare(Engine *engine, const char *executable, const Dictionary *words, Error *error) {
  free(engine->executable);
  engine->executable = file_absolute(executable);
  char *text = dictionary_format(words);
  Strings names = {0};
  Bytes blank = {0}; /* AFL++ cannot start from nothing */
  vec_resize(&blank, MIN(64, engine->options.launch->limits.max_size));
  memset(blank.items, ' ', blank.count);
  bool ok = file_write(engine->dictionary, text, strlen(text), error) &&
            file_list(engine->corpus, &names, error) &&
            (names.count || watch_add_input(engine->folder, engine->corpus, &blank, error));
  vec_free(&blank);
  strings_free(&names);
  free(text);
  return ok;
}

static bool start(Engine *engine, Instance *instance, Error *error) {
  Strings command = {0}, environment = {0};
  instance->starts++;
  instance->seconds = 0;
  instance->may_have_crashed = false;
  instance->obstacle = NULL;
  const Limits *limits = &engine->options.launch->limits;
  KeeperOptions options = {&command,
                           &environment,
                           engine->folder,
                           instance->log,
                           engine->driver->scratch_variable,
                           limits->is_confined ? &limits->writable : NULL};
  bool ok = engine->driver->prepare(engine, instance, &command, &environment, error) &&
            keeper_start(&instance->keeper, options, error);
  strings_free(&environment);
  strings_free(&command);
  return ok;
}

static int finish(Engine *engine, Instance *instance) {
  bool ran = instance->keeper.process;
  int status = keeper_wait(&instance->keeper);
  engine->ended.runs += ran ? engine->driver->count_runs(instance) : 0;
  if (engine->driver->release)
    engine->driver->release(instance);
  return status;
}

/* libFuzzer ends with every crash, which is no failure. One that was killed gets more chances. */
static bool bury(Engine *engine, Instance *instance, Error *error) {
  enum { REFUSAL_LIMIT = 3, KILL_LIMIT = 10, SIGNALLED = 128 };
  const double sound_seconds = 10;
  bool was_sound = instance->seconds >= sound_seconds && engine->driver->has_begun(instance);
  int status = finish(engine, instance);
  engine->ended.restarts++;
  if (instance->may_have_crashed && !instance->obstacle) {
    instance->failures = 0;
    return true;
  }
  instance->failures = was_sound ? 0 : instance->failures + 1;
  if (instance->obstacle)
    return instance->failures < REFUSAL_LIMIT ||
           error_set(error, "%s keeps ending as soon as it starts, so nothing is being fuzzed\n%s",
                     engine->driver->name, instance->obstacle);
  if (instance->failures >= (status > SIGNALLED ? KILL_LIMIT : REFUSAL_LIMIT))
    return log_explain(engine->driver->name, status, instance->log, error);
  char *message =
      text_format("%s ended with status %d; starting it again", engine->driver->name, status);
  if (engine->options.notify)
    engine->options.notify(message);
  free(message);
  return true;
}

bool engine_resume(Engine *engine, Error *error) {
  vec_each (instance, &engine->instances) {
    if (keeper_has_ended(&instance->keeper) && !bury(engine, instance, error))
      return false;
    if (!instance->keeper.process && !start(engine, instance, error))
      return false;
    keeper_order(&instance->keeper, KEEPER_RESUME);
  }
  engine->resumed = clock_seconds();
  return true;
}

void engine_pause(Engine *engine) {
  vec_each (instance, &engine->instances) {
    keeper_order(&instance->keeper, KEEPER_PAUSE);
    instance->seconds += engine->resumed ? clock_seconds() - engine->resumed : 0;
    log_limit(instance->log);
  }
  engine->resumed = 0;
}

void engine_stop(Engine *engine) {
  vec_each (instance, &engine->instances)
    keeper_dismiss(&instance->keeper);
  vec_each (instance, &engine->instances)
    finish(engine, instance);
}

bool engine_has_died(const Engine *engine) {
  vec_each (instance, &engine->instances)
    if (keeper_has_ended(&instance->keeper))
      return true;
  return false;
}

static bool has_own_command(const Engine *engine, const Bytes *input) {
  size_t size = engine->command.count;
  return packed_size(input) == size &&
         (!size || !memcmp(input->items, engine->command.items, size));
}

bool engine_give(Engine *engine, const Bytes *given, Error *error) {
  if (engine->given->has_options && !has_own_command(engine, given))
    return true;
  Bytes content = engine->command.count ? packed_content(given) : *given, *input = &content;
  if (!input->count || !watch_note(&engine->watch, input))
    return true;
  bool ok = watch_add_input(engine->folder, engine->corpus, input, error);
  vec_each (instance, &engine->instances)
    if (ok && instance->keeper.process && engine->driver->announce)
      ok = engine->driver->announce(instance, input, error);
  return ok;
}

/* A mask says nothing of the command that it is for. */
void engine_share_masks(Engine *engine, Search *search) {
  if (engine->given->has_options)
    return;
  vec_each (instance, &engine->instances)
    if (instance->keeper.process && engine->driver->share_masks)
      engine->driver->share_masks(instance, search);
}

static void add_command(const Engine *engine, InputList *inputs) {
  for (size_t i = 0; engine->command.count && i < inputs->count; i++) {
    Bytes packed = {0};
    vec_append(&packed, engine->command.items, engine->command.count);
    vec_append(&packed, inputs->items[i].items, inputs->items[i].count);
    vec_free(&inputs->items[i]);
    inputs->items[i] = packed;
  }
}

Harvest engine_collect(Engine *engine) {
  Harvest harvest = {0};
  engine->driver->collect(engine, &harvest);
  add_command(engine, &harvest.inputs);
  add_command(engine, &harvest.hangs);
  add_command(engine, &harvest.crashes);
  add_command(engine, &harvest.sample);
  return harvest;
}

void engine_discard(Harvest *harvest, bool is_saved) {
  for (size_t i = 0; is_saved && i < harvest->crash_paths.count; i++)
    unlink(harvest->crash_paths.items[i]);
  strings_free(&harvest->crash_paths);
  input_list_free(&harvest->inputs);
  input_list_free(&harvest->hangs);
  input_list_free(&harvest->crashes);
  input_list_free(&harvest->sample);
}

EngineStatus engine_status(const Engine *engine) {
  EngineStatus status = engine->ended;
  vec_each (instance, &engine->instances)
    status.runs += instance->keeper.process ? engine->driver->count_runs(instance) : 0;
  return status;
}

bool engine_is_told(const Engine *engine, const char *flag) {
  vec_each (argument, engine->options.arguments)
    if (text_starts_with(*argument, flag))
      return true;
  return false;
}

uint32_t engine_seed(const Engine *engine, const Instance *instance) {
  return 1 +
         hash_mix(hash_mix(engine->options.seed, instance->number), instance->starts) % INT32_MAX;
}
