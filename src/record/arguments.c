#include "record/arguments.h"

#include "base/file.h"
#include "record/flags.h"

#include <sys/utsname.h>

typedef struct {
  const char *name; /* for -x */
  const char *endings;
  RecordKind kind; /* 0 for a header, which is compiled to no code */
  bool is_preprocessed;
} Language;

static const Language languages[] = {
    {"c", " .c ", RECORD_C, false},
    {"c++", " .cc .cp .cpp .cxx .c++ .C .CC .CPP .CXX .C++ ", RECORD_CXX, false},
    {"cpp-output", " .i ", RECORD_C, true},
    {"c++-cpp-output", " .ii ", RECORD_CXX, true},
    {"assembler", " .s ", RECORD_ASSEMBLY, true},
    {"assembler-with-cpp", " .S .sx ", RECORD_ASSEMBLY, false},
    {"c-header", " .h .hh .hpp .hxx .H ", 0, false},
};

typedef struct {
  Arguments arguments;
  bool cxx;
  const char *language; /* from -x; NULL to go by a file's ending */
  bool has_files;
  bool front_end_value_follows;
} Reading;

static const Language *language_named(const char *name) {
  for (size_t index = 0; index < COUNT_OF(languages); index++)
    if (strcmp(languages[index].name, name) == 0)
      return &languages[index];
  return NULL;
}

static const Language *language_of(const char *path, bool cxx) {
  char *ending = text_format(" %s ", strrchr(file_name(path), '.') ?: ".");
  const Language *language = NULL;
  for (size_t index = 0; index < COUNT_OF(languages); index++)
    if (strstr(languages[index].endings, ending))
      language = &languages[index];
  free(ending);
  if (cxx && language && language->kind == RECORD_C)
    return language_named(language->is_preprocessed ? "c++-cpp-output" : "c++");
  return language;
}

static void read_file_name(Reading *reading, const char *path) {
  const Language *language =
      reading->language ? language_named(reading->language) : language_of(path, reading->cxx);
  if (language && language->kind) {
    vec_push(&reading->arguments.sources,
             (Source){.path = text_copy(path),
                      .kind = language->kind,
                      .language = language->is_preprocessed ? NULL : language->name});
    reading->has_files = true;
  } else if (!language && !reading->language) {
    strings_add(&reading->arguments.linker, path);
    reading->has_files = true;
  }
}

static void replace(char **field, const char *value) {
  free(*field);
  *field = text_copy(value);
}

static bool is_this_machine(const char *triple) {
  struct utsname machine;
  return uname(&machine) == 0 && text_starts_with(triple, machine.machine) &&
         strstr(triple, "linux");
}

/* Of the front end's own flags only -include counts: it is how CMake gives a precompiled header. */
static void read_front_end_word(Reading *reading, const char *word) {
  bool is_include = strcmp(word, "-include") == 0;
  if (is_include || reading->front_end_value_follows) {
    strings_add(&reading->arguments.preprocessor, "-Xclang");
    strings_add(&reading->arguments.preprocessor, word);
  }
  reading->front_end_value_follows = is_include;
}

static void add_flag(Strings *flags, const char *word, Flag flag) {
  strings_add(flags, word);
  if (flag.takes_next)
    strings_add(flags, flag.value);
}

static void read_flag(Reading *reading, const char *word, Flag flag) {
  Arguments *arguments = &reading->arguments;
  switch (flag.role) {
  case FLAG_IGNORED:
    break;
  case FLAG_OBJECTS:
    arguments->goal = MAX(arguments->goal, GOAL_OBJECTS);
    break;
  case FLAG_TARGET:
  case FLAG_NO_RECORD:
    if (flag.role == FLAG_NO_RECORD || !is_this_machine(flag.value))
      arguments->goal = GOAL_OTHER;
    break;
  case FLAG_OUTPUT:
    replace(&arguments->output, flag.value);
    break;
  case FLAG_LANGUAGE:
    reading->language = strcmp(flag.value, "none") == 0 ? NULL : flag.value;
    break;
  case FLAG_OPTIMISATION:
    replace(&arguments->optimisation, word);
    break;
  case FLAG_LTO:
    arguments->lto = !text_starts_with(word, "-fno-");
    break;
  case FLAG_LIBRARY_CHOICE:
    add_flag(&arguments->link_driver, word, flag);
    add_flag(&arguments->preprocessor, word, flag);
    break;
  case FLAG_PREPROCESSOR:
    add_flag(&arguments->preprocessor, word, flag);
    break;
  case FLAG_FRONT_END:
    read_front_end_word(reading, flag.value);
    break;
  case FLAG_MEANING:
    add_flag(&arguments->meaning, word, flag);
    if (text_starts_with(word, "-fopenmp"))
      add_flag(&arguments->link_driver, word, flag);
    break;
  case FLAG_SANITIZE:
    strings_add_split(&arguments->sanitizers, flag.value, ",");
    break;
  case FLAG_STATIC:
    arguments->is_static = true;
    break;
  case FLAG_LINKER:
    strings_add_format(&arguments->linker, "%s%s", word, flag.takes_next ? flag.value : "");
    break;
  case FLAG_LINKER_WORD:
    strings_add(&arguments->linker, flag.value);
    break;
  case FLAG_LINKER_LIST:
    strings_add_split(&arguments->linker, flag.value, ",");
    break;
  }
}

Arguments arguments_read(char *const *words, bool cxx) {
  Reading reading = {.cxx = cxx};
  Strings expanded = arguments_expand(words);
  bool only_files = false;
  for (size_t index = 0; index < expanded.count; index++) {
    const char *word = expanded.items[index];
    if (only_files || word[0] != '-' || !word[1]) {
      read_file_name(&reading, word);
    } else if (strcmp(word, "--") == 0) {
      only_files = true;
    } else {
      Flag flag = flags_classify(word);
      if (flag.takes_next)
        flag.value = expanded.items[++index] ?: "";
      read_flag(&reading, word, flag);
    }
  }
  if (!reading.has_files)
    reading.arguments.goal = GOAL_OTHER;
  strings_free(&expanded);
  return reading.arguments;
}

void arguments_free(Arguments *arguments) {
  vec_each (source, &arguments->sources)
    free(source->path);
  vec_free(&arguments->sources);
  free(arguments->output);
  free(arguments->optimisation);
  strings_free(&arguments->preprocessor);
  strings_free(&arguments->meaning);
  strings_free(&arguments->linker);
  strings_free(&arguments->link_driver);
  strings_free(&arguments->sanitizers);
}
