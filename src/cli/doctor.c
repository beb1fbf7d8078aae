/* byway doctor: tries each tool that byway drives, and says what to install for those that fail. */
#include "cli/command.h"

#include "base/confine.h"
#include "base/file.h"
#include "base/json.h"
#include "base/process.h"
#include "program/cache.h"
#include "record/capture.h"
#include "run/executor.h"
#include "run/variants.h"

#include <stdio.h>
#include <unistd.h>

typedef struct Check {
  const char *name;
  /* Sets `found` to where the thing is, if it is anywhere. */
  bool (*run)(const struct Check *check, const char *scratch, Text *found, Error *error);
  const char *subject; /* of `run`: a path, a program or a flag */
  const char *package; /* Debian's; NULL if none helps */
  const char *purpose; /* what fails without it; NULL if everything does */
} Check;

/* It has each kind of site, since versions of LLVM represent them differently. */
static const char sample[] = "#include <string.h>\n"
                             "int LLVMFuzzerTestOneInput(const char *data, size_t size) {\n"
                             "  switch (size) {\n"
                             "  case 0: case 1: return -1;\n"
                             "  default: return size < 9 && memcmp(data, \"ok\", 2) ? -1 : 0;\n"
                             "  }\n"
                             "}\n";

static bool check_program(const Check *check, const char *scratch, Text *found, Error *error) {
  (void)scratch;
  char *path = process_find(check->subject);
  text_add(found, "%s", path ?: "");
  free(path);
  return found->count || error_set(error, "'%s' is not in PATH", check->subject);
}

static bool check_llvm_tool(const Check *check, const char *scratch, Text *found, Error *error) {
  (void)scratch;
  text_add(found, "%s", check->subject);
  Strings command = {0};
  strings_add(&command, check->subject);
  strings_add(&command, "--version");
  bool ok = capture_run(&command, NULL, NULL, NULL, error);
  strings_free(&command);
  return ok;
}

static bool check_cache(const Check *check, const char *scratch, Text *found, Error *error) {
  (void)check, (void)scratch;
  char *directory = cache_directory();
  text_add(found, "%s", directory ?: "");
  bool ok = cache_is_usable(directory, error) ||
            error_hint(error, "XDG_CACHE_HOME says where byway keeps its cache.");
  free(directory);
  return ok;
}

/* Builds the sample in `scratch` as "sample", with the byway-cc that was installed beside byway. */
static bool build_sample(const char *scratch, const char *flags, Error *error) {
  Strings command = {0};
  char *wrapper = file_in_installation("bin/byway-cc"), *source = file_resolve(scratch, "sample.c");
  strings_add(&command, wrapper);
  strings_add_split(&command, flags, " ");
  strings_add_split(&command, "sample.c -o sample", " ");
  bool ok = file_write(source, sample, strlen(sample), error) &&
            capture_run(&command, scratch, NULL, NULL, error);
  strings_free(&command);
  free(source);
  free(wrapper);
  return ok;
}

static bool check_link(const Check *check, const char *scratch, Text *found, Error *error) {
  text_add(found, "byway-cc %s", check->subject);
  return build_sample(scratch, check->subject, error);
}

static bool run_once(const Launch *launch, const char *executable, Error *error) {
  Executor *executor =
      executor_start((ExecutorOptions){.launch = launch, .executable = executable}, error);
  const Job *job = executor ? executor_run_one(executor, (const uint8_t *)"ok", 2, 0, error) : NULL;
  bool ok = job && (!job_faulted(job) || error_set(error, "a sound program crashed or hung"));
  if (executor)
    executor_stop(executor);
  return ok;
}

/* All the way from source to a traced run, as the search would go. */
static bool check_variants(const Check *check, const char *scratch, Text *found, Error *error) {
  text_add(found, "a sample program is recorded, rebuilt, probed and traced");
  Strings command = {0}, paths = {0};
  strings_add_format(&command, "%s/sample", scratch);
  Program *program = build_sample(scratch, check->subject, error)
                         ? program_open(command.items[0], &(ProgramOptions){0}, error)
                         : NULL;
  Launch launch = {0};
  Limits limits = {.timeout_ms = 20000, .max_size = 64};
  bool ok = program && launch_init(&launch, program, &command, limits, error) &&
            program_build(program, (const Variant *[]){&variant_probe, &variant_tracer}, 2, &paths,
                          error);
  vec_each (path, &paths)
    ok = ok && run_once(&launch, *path, error);
  launch_free(&launch);
  program_close(program);
  strings_free(&paths);
  strings_free(&command);
  return ok;
}

/* A container may have the calls that ask, and yet refuse those that confine. */
static bool check_confinement(const Check *check, const char *scratch, Text *found, Error *error) {
  (void)check;
  text_add(found, "Landlock and seccomp");
  int rules = confine_check(error) ? confine_make_rules(scratch, &(Strings){0}, error) : -1;
  if (rules < 0)
    return false;
  Strings command = {0};
  strings_add_split(&command, "/bin/sh -c :", " ");
  bool ok = process_run(&(Command){.arguments = &command, .confinement = rules}, error) >= 0;
  strings_free(&command);
  close(rules);
  return ok;
}

#define LLVM_PACKAGE(name) name "-" BYWAY_LLVM_MAJOR

static const Check checks[] = {
    {"clang", check_llvm_tool, BYWAY_CLANG, LLVM_PACKAGE("clang"), NULL},
    {"lld", check_llvm_tool, BYWAY_LLVM_BIN "/ld.lld", LLVM_PACKAGE("lld"), NULL},
    {"ld", check_program, "ld", "binutils", NULL},
    {"variants", check_variants, "-shared -fPIC", NULL, NULL},
    {"cache", check_cache, NULL, NULL, "starting quickly the second time"},
    {"confine", check_confinement, NULL, NULL, "--confine and @options"},
    {"llvm-as", check_llvm_tool, BYWAY_LLVM_BIN "/llvm-as", LLVM_PACKAGE("llvm"),
     "recording objects under -flto"},
    {"symbolizer", check_llvm_tool, BYWAY_LLVM_BIN "/llvm-symbolizer", LLVM_PACKAGE("llvm"),
     "naming source lines in reports of crashes"},
    {"libfuzzer", check_link, "-fsanitize=fuzzer,address,undefined",
     LLVM_PACKAGE("libclang-rt") "-dev", "libFuzzer and the sanitizers"},
    {"libc++", check_link, "-shared -fPIC -lc++ -lc++abi", LLVM_PACKAGE("libc++") "-dev",
     "-stdlib=libc++, which OSS-Fuzz's build scripts ask for"},
    {"afl++", check_program, "afl-fuzz", "afl++", "building for AFL++ and fuzzing with it"},
    {"graphviz", check_program, "dot", "graphviz", "drawing graphs"},
};

typedef struct {
  bool json;
  json_t *results;
  Strings packages; /* to install */
  Text broken;      /* the names of the failed checks that byway cannot do without */
} Visit;

static void print_result(const Check *check, const char *found, const Error *problem) {
  if (!problem) {
    printf("ok       %-11s %s\n", check->name, found);
    return;
  }
  printf("%-8s %-11s needed for %s\n", check->purpose ? "missing" : "BROKEN", check->name,
         check->purpose ?: "all work on programs");
  Strings lines = {0};
  strings_add_split(&lines, problem->message, "\n");
  for (size_t index = 0; index < MIN(lines.count, check->package ? 1 : lines.count); index++)
    printf("%21s%s\n", "", lines.items[index]);
  strings_free(&lines);
}

static void examine(Visit *visit, const Check *check, const char *scratch) {
  Text found = {0};
  Error problem;
  bool ok = check->run(check, scratch, &found, &problem);
  if (!ok && check->package && !strings_contain(&visit->packages, check->package))
    strings_add(&visit->packages, check->package);
  if (!ok && !check->purpose)
    text_add(&visit->broken, "%s%s", visit->broken.count ? ", " : "", check->name);
  if (!visit->json)
    print_result(check, found.items, ok ? NULL : &problem);
  json_array_append_new(visit->results, json_pack("{ss, sb, sb, so}", "name", check->name, "ok", ok,
                                                  "required", !check->purpose, "detail",
                                                  json_text(ok ? found.items : problem.message)));
  vec_free(&found);
}

static void print_summary(const Visit *visit) {
  if (visit->json) {
    json_print(json_pack("{si, ss, ss, sb, sO, so}", "format", 1, "version", BYWAY_VERSION, "llvm",
                         BYWAY_LLVM_VERSION, "ok", !visit->broken.count, "checks", visit->results,
                         "install", json_texts(&visit->packages)));
    return;
  }
  char *packages = strings_as_command(&visit->packages);
  if (visit->packages.count)
    printf("\nOn Debian or Ubuntu: sudo apt-get install %s\n", packages);
  if (!visit->broken.count)
    puts("\nbyway " BYWAY_VERSION " is ready.");
  free(packages);
}

static Status run(const void *arguments, const Invocation *invocation, Error *error) {
  (void)arguments;
  if (invocation->operands.count) {
    error_set(error, "doctor checks byway's own tools, and takes no program");
    return STATUS_USAGE;
  }
  char *scratch = file_make_temporary_directory(NULL, error);
  if (!scratch)
    return STATUS_FAILED;
  Visit visit = {.json = invocation->json, .results = json_array()};
  for (size_t index = 0; index < COUNT_OF(checks); index++)
    examine(&visit, &checks[index], scratch);
  print_summary(&visit);
  bool ok = !visit.broken.count || error_set(error, "these do not work: %s", visit.broken.items);
  json_decref(visit.results);
  strings_free(&visit.packages);
  vec_free(&visit.broken);
  file_remove_tree(scratch);
  free(scratch);
  return ok ? STATUS_DONE : STATUS_FAILED;
}

const CliCommand doctor_command = {
    .name = "doctor",
    .summary = "check the tools that byway needs, and say what to install",
    .operands = "",
    .description = "Runs each tool that byway drives, and takes a sample program from source to a\n"
                   "traced run. Fails only if something is broken that byway cannot do without.",
    .run = run,
};
