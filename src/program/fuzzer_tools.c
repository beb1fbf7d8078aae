#include "program/fuzzer_tools.h"

#include "base/file.h"
#include "base/memory_file.h"
#include "base/process.h"
#include "program/inlining.h"
#include "record/capture.h"

#include <sys/stat.h>
#include <unistd.h>

/* As for bitcode, nothing may expand in the text again, and no warning may stop it. */
static const char compile_flags[] =
    "-c -o - -gline-tables-only -fno-pic -fno-pie -ffunction-sections -fdata-sections -undef "
    "-w -Wno-everything -Qunused-arguments -fno-caret-diagnostics -ferror-limit=5";

/* Of two definitions the first wins, as it did between an executable and its libraries. */
static const char link_flags[] =
    "-no-pie -o - -Qunused-arguments -Wl,--error-limit=8 -Wl,--gc-sections,--as-needed "
    "-Wl,--allow-multiple-definition,--allow-shlib-undefined,--disable-new-dtags";

char *fuzzer_find_afl(const char *name) {
  const char *folder = getenv("AFL_PATH");
  char *beside = folder ? text_format("%s/%s", folder, name) : NULL;
  char *found = (beside ? process_find(beside) : NULL) ?: process_find(name);
  char *path = found ? file_absolute(found) : NULL;
  free(found);
  free(beside);
  return path;
}

static bool find_afl(FuzzerTools *tools, Error *error) {
  tools->compiler = fuzzer_find_afl("afl-clang-fast");
  struct stat status;
  if (!tools->compiler || stat(tools->compiler, &status) != 0)
    return error_set(error, "cannot find afl-clang-fast, the compiler of AFL++\n"
                            "Install AFL++ (on Debian, afl++), or name its folder in AFL_PATH.");
  tools->linker = text_format("%s++", tools->compiler);
  tools->key = hash_mix((uint64_t)status.st_size, (uint64_t)status.st_mtime);
  return true;
}

static bool find_replay(FuzzerTools *tools, Error *error) {
  tools->compiler = text_copy(BYWAY_CLANG);
  tools->linker = text_copy(BYWAY_CLANG_CXX);
  tools->runtime = file_in_installation("lib/byway/libbyway-replay.a");
  Bytes archive = {0};
  bool ok = file_read(tools->runtime, &archive, error) || error_hint(error, "Install byway again.");
  tools->runtime_key = hash_bytes(archive.items, archive.count);
  tools->key = tools->optimises;
  vec_free(&archive);
  return ok;
}

static void read_afl_variables(FuzzerTools *tools) {
  static const char *const prefixes[] = {"AFL_LLVM_",  "AFL_USE_",  "AFL_CC",        "AFL_CXX",
                                         "AFL_HARDEN", "AFL_INST_", "AFL_NO_BUILTIN"};
  for (char **variable = environ; *variable; variable++) {
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
      if (text_starts_with(*variable, prefixes[i])) {
        tools->is_tuned = true;
        tools->key = hash_add_text(tools->key, *variable);
      }
    }
  }
  strings_add_split(&tools->environment,
                    "AFL_QUIET=1 AFL_DONT_OPTIMIZE=1 AFL_IGNORE_UNKNOWN_ENVS=1", " ");
  if (tools->kind == FUZZER_CMPLOG)
    strings_add(&tools->environment, "AFL_LLVM_CMPLOG=1");
}

bool fuzzer_tools_find(FuzzerTools *tools, const FuzzerBuild *build, bool optimises, Error *error) {
  *tools = (FuzzerTools){.kind = build->kind, .optimises = optimises};
  if (build->kind == FUZZER_LIBFUZZER) {
    tools->compiler = text_copy(BYWAY_CLANG);
    tools->linker = text_copy(BYWAY_CLANG_CXX);
    strings_add(&tools->flags, "-fsanitize=fuzzer-no-link");
  } else if (build->kind == FUZZER_REPLAY) {
    if (!find_replay(tools, error))
      return false;
  } else if (find_afl(tools, error)) {
    read_afl_variables(tools);
  } else {
    return false;
  }
  if (build->sanitizers) {
    if (strstr(build->sanitizers, "fuzzer"))
      return error_set(error, "'%s' names a fuzzer among the sanitizers\nbyway adds that itself.",
                       build->sanitizers);
    strings_add_format(&tools->flags, "-fsanitize=%s", build->sanitizers);
    /* A fuzzer notices only a report that ends the run. */
    if (build->kind != FUZZER_REPLAY)
      strings_add(&tools->flags, "-fno-sanitize-recover=all");
    strings_add(&tools->flags, "-fno-omit-frame-pointer");
  }
  tools->key = hash_add_text(hash_add_text(tools->key, tools->compiler), BYWAY_LLVM_VERSION);
  tools->key = hash_add_texts(hash_add_texts(tools->key, &tools->flags), &tools->environment);
  return true;
}

void fuzzer_tools_free(FuzzerTools *tools) {
  free(tools->compiler);
  free(tools->linker);
  free(tools->runtime);
  strings_free(&tools->flags);
  strings_free(&tools->environment);
}

static Strings start_command(const FuzzerTools *tools, const char *driver) {
  Strings command = {0};
  if (tools->environment.count)
    strings_add(&command, "env");
  strings_add_all(&command, &tools->environment);
  strings_add(&command, driver);
  strings_add_all(&command, &tools->flags);
  return command;
}

/* Adds the rest of the command, runs it, and frees it. */
static bool run_compiler(const FuzzerTools *tools, Strings *command, const Record *record,
                         const char *input, Bytes *object, Error *error) {
  strings_add_all(command, &record->flags);
  strings_add(command, tools->optimises ? "-O2" : "-O0");
  strings_add_split(command, compile_flags, " ");
  strings_add_format(command, "-fdebug-compilation-dir=%s", record->directory);
  strings_add(command, record->kind == RECORD_CXX ? "-xc++-cpp-output" : "-xcpp-output");
  strings_add(command, "-");
  bool ok = capture_run(command, NULL, input, object, error);
  strings_free(command);
  return ok;
}

static void find_builtin(void *found, const BinarySymbol *symbol) {
  *(bool *)found |= !symbol->is_defined && text_starts_with(symbol->name, "__builtin_");
}

/* C lets a compiler take a builtin that it does not know for an undeclared function. */
static bool calls_unknown_builtin(const Bytes *object) {
  bool found = false;
  binary_each_symbol((Binary){object->items, object->count}, find_builtin, &found);
  return found;
}

static bool compile_text(const void *context, const Record *record, const Bytes *text,
                         Bytes *object, Error *error) {
  const FuzzerTools *tools = context;
  MemoryFile input;
  if (!memory_file_new(&input, text->items, text->count, error))
    return false;
  Strings command = start_command(tools, tools->compiler);
  bool ok = run_compiler(tools, &command, record, input.path, object, error);
  if (tools->kind <= FUZZER_CMPLOG && (!ok || calls_unknown_builtin(object))) {
    /* The text has the builtins of byway's clang, which an older one may lack. AFL++'s runtime
     * takes clang's own instrumentation too, at the price of a call for each edge. */
    command = start_command(tools, BYWAY_CLANG);
    strings_add(&command, "-fsanitize-coverage=trace-pc-guard");
    if (tools->kind == FUZZER_CMPLOG)
      strings_add(&command, "-fsanitize-coverage=trace-cmp");
    ok = run_compiler(tools, &command, record, input.path, object, error);
  }
  memory_file_close(&input);
  return ok || error_set(error, "cannot compile '%s'\n%s", record->name, error->message);
}

/* Each unit gets its own copy of C's inline functions, and the link keeps the first. CmpLog inlines
 * nothing, and the archive member with the external copy is in no program whose calls were inlined.
 */
bool fuzzer_compile(const FuzzerTools *tools, const Record *record, Bytes *text, Bytes *object,
                    Error *error) {
  Inlining inlining = inlining_scan(text, record->kind == RECORD_C);
  bool ok = inlining_compile(&inlining, compile_text, tools, record, text, object, error);
  inlining_free(&inlining);
  return ok;
}

Strings fuzzer_link_command(const FuzzerTools *tools, bool is_harness) {
  Strings command = start_command(tools, tools->linker);
  strings_add(&command, "--ld-path=" BYWAY_LLVM_BIN "/ld.lld");
  strings_add_split(&command, link_flags, " ");
  if (tools->runtime)
    strings_add(&command, "-Wl,--wrap=main");
  else if (is_harness)
    strings_add(&command, "-fsanitize=fuzzer");
  return command;
}

static bool link_trial(const FuzzerTools *tools, Error *error) {
  static const char harness[] = "extern \"C\" int " HARNESS_ENTRY "() { return 0; }\n";
  Strings command = fuzzer_link_command(tools, true);
  /* AFL++ adds its runtime only if some argument is no option. */
  strings_add_split(&command, "-x c++ - -x none", " ");
  if (tools->runtime)
    strings_add(&command, tools->runtime);
  MemoryFile input;
  bool ok = memory_file_new(&input, harness, strlen(harness), error) &&
            capture_run(&command, NULL, input.path, NULL, error);
  if (!ok) {
    bool lacks_runtime = strstr(error->message, "libclang_rt.");
    error_set(error, "'%s' cannot build even an empty program this way\n%s", tools->compiler,
              error->message);
    error_hint(error, lacks_runtime
                          ? "Install that clang's runtimes (on Debian, libclang-rt-VERSION-dev)."
                          : "Sanitizers go by clang's names, such as address,undefined.");
  }
  memory_file_close(&input);
  strings_free(&command);
  return ok;
}

/* A trial takes a fifth of a second, which every campaign would spend before it starts. */
static bool link_trial_once(const FuzzerTools *tools, Error *error) {
  Cache *cache = tools->is_tuned ? NULL : cache_open(NULL, &(Error){0});
  uint64_t key = hash_add_text(hash_mix(tools->key, tools->runtime_key), "trial");
  bool is_tried = cache && cache_find(cache, key, CACHE_DATA, NULL);
  bool ok = is_tried || link_trial(tools, error);
  Bytes nothing = {0};
  if (cache && ok && !is_tried)
    cache_store(cache, key, CACHE_DATA, &nothing, &(Error){0});
  vec_free(&nothing);
  cache_close(cache);
  return ok;
}

bool fuzzer_check_tools(const FuzzerBuild *build, Error *error) {
  FuzzerTools tools;
  bool ok = fuzzer_tools_find(&tools, build, true, error) && link_trial_once(&tools, error);
  fuzzer_tools_free(&tools);
  return ok;
}
