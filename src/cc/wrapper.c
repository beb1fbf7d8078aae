/* Chooses the native compiler, and runs it. */
#include "cc/wrapper.h"

#include "base/file.h"
#include "base/process.h"
#include "record/capture.h"

#include <stdio.h>
#include <unistd.h>

static const char *setting(const char *name) {
  const char *value = getenv(name);
  return value && value[strspn(value, " \t")] ? value : NULL;
}

/* The C++ compiler that goes with a C compiler: g++-12 for gcc-12, afl-clang-fast++. */
static char *cxx_twin(const char *compiler) {
  static const char *const twins[][2] = {
      {"++", "++"},       {"gcc", "g++"},       {"-fast", "-fast++"},
      {"-lto", "-lto++"}, {"clang", "clang++"}, {"cc", "c++"},
  };
  for (size_t index = 0; index < COUNT_OF(twins); index++) {
    const char *part = strstr(file_name(compiler), twins[index][0]);
    if (part)
      return text_format("%.*s%s%s", (int)(part - compiler), compiler, twins[index][1],
                         part + strlen(twins[index][0]));
  }
  return text_copy(compiler);
}

static void choose_compiler(Wrapper *wrapper, bool cxx) {
  const char *exact = setting(cxx ? "BYWAY_CXX" : "BYWAY_CC");
  const char *chosen = exact ?: cxx ? setting("BYWAY_CC") : NULL;
  wrapper->is_own_clang = !chosen || text_starts_with(file_name(chosen), "byway-c");
  if (wrapper->is_own_clang)
    strings_add(&wrapper->compiler, cxx ? BYWAY_CLANG_CXX : BYWAY_CLANG);
  else if (file_exists(chosen))
    strings_add(&wrapper->compiler, chosen);
  else
    strings_add_split(&wrapper->compiler, chosen, " \t");
  if (!wrapper->is_own_clang && !exact) {
    char *twin = cxx_twin(vec_last(&wrapper->compiler));
    free(vec_last(&wrapper->compiler));
    vec_last(&wrapper->compiler) = twin;
  }
}

/* AFL++'s compilers define these. To byway, a persistent loop runs once. */
static void add_afl_macros(Strings *flags) {
  strings_add(flags, "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION=1");
  strings_add(flags, "-D__AFL_INIT()=");
  strings_add(flags, "-D__AFL_LOOP(count)=({ static int passes; passes ^= 1; })");
}

static bool is_standard_input(const Source *source) {
  return !strcmp(source->path, "-") || !strcmp(source->path, "/dev/stdin");
}

static bool keep_standard_input(Wrapper *wrapper, Error *error) {
  Bytes content = {0};
  char block[1 << 14];
  for (size_t size; (size = fread(block, 1, sizeof block, stdin));)
    vec_append(&content, block, size);
  bool ok = memory_file_new(&wrapper->input, content.items, content.count, error);
  vec_free(&content);
  return ok;
}

/* Both byway and the compiler must read the response files, so a stream is copied. */
static bool take_words(Wrapper *wrapper, char *const *words, Error *error) {
  char *text = arguments_drain_streams(words);
  bool ok = !text || memory_file_new(&wrapper->response, text, strlen(text), error);
  if (text)
    strings_add_format(&wrapper->response_word, "@%s", wrapper->response.path);
  wrapper->words = text ? wrapper->response_word.items : words;
  free(text);
  return ok;
}

bool wrapper_open(Wrapper *wrapper, char *const *words, bool cxx, Error *error) {
  *wrapper = (Wrapper){.name = cxx ? "byway-c++" : "byway-cc"};
  if (!take_words(wrapper, words, error))
    return false;
  wrapper->arguments = arguments_read(wrapper->words, cxx);
  choose_compiler(wrapper, cxx);
  if (text_starts_with(file_name(vec_last(&wrapper->compiler)), "afl-"))
    add_afl_macros(&wrapper->arguments.preprocessor);
  vec_each (source, &wrapper->arguments.sources)
    if (wrapper->arguments.goal != GOAL_OTHER && is_standard_input(source))
      return keep_standard_input(wrapper, error);
  return true;
}

void wrapper_close(Wrapper *wrapper) {
  strings_free(&wrapper->compiler);
  strings_free(&wrapper->before);
  strings_free(&wrapper->after);
  arguments_free(&wrapper->arguments);
  memory_file_close(&wrapper->input);
  memory_file_close(&wrapper->response);
  strings_free(&wrapper->response_word);
  twin_close(&wrapper->twin);
}

static Strings native_command(const Wrapper *wrapper) {
  Strings command = {0};
  strings_add_all(&command, &wrapper->compiler);
  strings_add_all(&command, &wrapper->before);
  for (char *const *word = wrapper->words; *word; word++)
    strings_add(&command, *word);
  strings_add_all(&command, &wrapper->after);
  if (setting("BYWAY_VERBOSE")) {
    char *line = strings_as_command(&command);
    fprintf(stderr, "%s: %s\n", wrapper->name, line);
    free(line);
  }
  return command;
}

static int explain_missing_compiler(const Wrapper *wrapper, Error *error) {
  error->message[strcspn(error->message, "\n")] = '\0';
  error_hint(error, wrapper->is_own_clang ? "'byway doctor' says what to install."
                                          : "BYWAY_CC or BYWAY_CXX names it.");
  return -1;
}

pid_t wrapper_start_compiler(const Wrapper *wrapper, Error *error) {
  Strings command = native_command(wrapper);
  pid_t child =
      process_start(&(Command){.arguments = &command,
                               .environment = &wrapper->twin.environment,
                               .input = wrapper->input.descriptor ? wrapper->input.path : NULL},
                    error);
  strings_free(&command);
  return child < 0 ? explain_missing_compiler(wrapper, error) : child;
}

int wrapper_become_compiler(const Wrapper *wrapper, Error *error) {
  Strings command = native_command(wrapper);
  execvp(command.items[0], command.items);
  error_system(error, "cannot run '%s'", command.items[0]);
  strings_free(&command);
  return explain_missing_compiler(wrapper, error);
}

bool wrapper_record(const Wrapper *wrapper, const Source *source, Bytes *frames, Error *error) {
  const char *input = is_standard_input(source) ? wrapper->input.path : NULL;
  if (!input && arguments_is_stream(source->path))
    return error_set(error,
                     "It is a pipe, which can be read only once. Give it as '-', or as a file.");
  if (!input && !file_is_regular(source->path))
    return true; /* missing, which the compiler reports, or a device */
  Record record;
  Bytes text = {0};
  bool ok = twin_read(&wrapper->twin, &text);
  if (ok)
    record = capture_preprocessed(&wrapper->arguments, source, &text);
  ok = (ok || capture_source(&wrapper->arguments, source, input, &record, error)) &&
       record_pack(&record, frames, error);
  vec_free(&text);
  record_free(&record);
  return ok;
}

void wrapper_warn_unrecorded(const Wrapper *wrapper, const char *path, const Error *cause) {
  error_print_message(wrapper->name,
                      "warning: '%s' has no record, so byway will not see into it\n%.*s", path,
                      (int)strcspn(cause->message, "\n"), cause->message);
}
