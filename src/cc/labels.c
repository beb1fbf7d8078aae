/* `byway label` does the labelling, in a process of its own: loading libclang and the solver would
 * slow every run of the wrapper. */
#include "cc/labels.h"

#include "base/file.h"
#include "base/process.h"
#include "labels/criteria.h"
#include "record/capture.h"
#include "record/flags.h"

#include <stdio.h>

enum { LABEL_STATUS_USAGE = 2 };

typedef struct {
  const Wrapper *wrapper;
  const char *list;
  Strings words; /* the user's, with response files read */
  char *scratch;
  bool is_misused; /* `byway label` refused its options */
} Relabelling;

/* The first run has written these files. */
static bool lists_dependencies(const char *word) {
  return text_starts_with_any(word, (const char *[]){"-M", "-Wp,-M", "--write-", NULL});
}

/* What these add is in the labelled text already. */
static bool adds_text(const char *word, const char *value) {
  static const char *const flags[] = {
      "-D",       "-U",         "-include", "-imacros",       "--include",
      "--define", "--undefine", "-Wp,",     "-Xpreprocessor", NULL};
  return text_starts_with_any(word, flags) ||
         (!strcmp(word, "-Xclang") && (*value != '-' || text_starts_with(value, "-include")));
}

static bool is_file(const char *word) {
  return word[0] != '-' || !word[1];
}

static size_t words_taken(const Strings *words, size_t index) {
  const char *word = words->items[index];
  return !is_file(word) && flags_classify(word).takes_next && index + 1 < words->count ? 2 : 1;
}

static bool preprocess(const Relabelling *job, const Source *source, const char *path,
                       Error *error) {
  Strings command = {0};
  strings_add_all(&command, &job->wrapper->compiler);
  for (size_t i = 0, taken; i < job->words.count; i += taken) {
    const char *word = job->words.items[i];
    taken = words_taken(&job->words, i);
    FlagRole role = flags_classify(word).role;
    if (is_file(word) || !strcmp(word, "--") || lists_dependencies(word) || role == FLAG_OBJECTS ||
        role == FLAG_OUTPUT || role == FLAG_LANGUAGE)
      continue;
    for (size_t part = i; part < i + taken; part++)
      strings_add(&command, job->words.items[part]);
  }
  /* Under -g3, gcc would leave the definitions of macros in. */
  strings_add_split(&command, "-E -w -g0 -xc", " ");
  strings_add(&command, source->path);
  Bytes text = {0};
  bool ok = (source->language ? capture_run(&command, NULL, NULL, &text, error)
                              : file_read(source->path, &text, error)) &&
            file_write(path, text.items, text.count, error);
  vec_free(&text);
  strings_free(&command);
  return ok;
}

static bool run_labeller(Relabelling *job, const char *input, const char *output, Error *error) {
  char *byway = file_in_installation("bin/byway");
  Strings command = {0};
  strings_add(&command, byway);
  strings_add_split(&command, "label --quiet", " ");
  strings_add_split(&command, getenv("BYWAY_LABEL_OPTIONS") ?: "", " \t\n");
  strings_add_format(&command, "--labels=%s", job->list);
  strings_add_format(&command, "--output=%s", output);
  strings_add(&command, input);
  strings_add(&command, "--");
  strings_add_all(&command, &job->wrapper->arguments.meaning);
  int status = process_run(&(Command){.arguments = &command, .input = "/dev/null"}, error);
  job->is_misused = status == LABEL_STATUS_USAGE;
  if (status > 0)
    error_set(error, job->is_misused ? "BYWAY_LABEL_OPTIONS takes the options of 'byway label'"
                                     : "'byway label' failed");
  strings_free(&command);
  free(byway);
  return status == 0;
}

static const Source *find_source(const Wrapper *wrapper, const char *word) {
  vec_each (source, &wrapper->arguments.sources)
    if (source->kind == RECORD_C && !strcmp(source->path, word) && file_is_regular(word))
      return source;
  return NULL;
}

/* The copy has the source's name, as the object's may follow from it, and a folder of its own. */
static bool add_copy(Relabelling *job, const Source *source, Strings *command, Error *error) {
  char *folder = text_format("%s/%zu", job->scratch, command->count);
  char *preprocessed = text_format("%s.i", folder), *home = file_directory(source->path);
  strings_add_format(command, "-fdebug-prefix-map=%s=%s", folder, home);
  strings_add(command, "-xc");
  strings_add_format(command, "%s/%s", folder, file_name(source->path));
  bool ok = file_make_directories(folder, error) && preprocess(job, source, preprocessed, error) &&
            run_labeller(job, preprocessed, vec_last(command), error);
  free(home);
  free(preprocessed);
  free(folder);
  return ok;
}

/* Other sources on the line still need the user's macros, so those then stay. */
static bool are_all_labelled(const Wrapper *wrapper) {
  vec_each (source, &wrapper->arguments.sources)
    if (!find_source(wrapper, source->path))
      return false;
  return true;
}

static bool make_command(Relabelling *job, Strings *command, Error *error) {
  const Wrapper *wrapper = job->wrapper;
  const char *language = "none";
  bool drops_macros = are_all_labelled(wrapper);
  strings_add_all(command, &wrapper->compiler);
  strings_add_all(command, &wrapper->before);
  for (size_t i = 0, taken; i < job->words.count; i += taken) {
    const char *word = job->words.items[i];
    taken = words_taken(&job->words, i);
    Flag flag = flags_classify(word);
    const char *value = taken > 1 ? job->words.items[i + 1] : flag.value;
    const Source *source = find_source(wrapper, word);
    language = flag.role == FLAG_LANGUAGE ? value : language;
    if (source && !add_copy(job, source, command, error))
      return false;
    if (source)
      strings_add_format(command, "-x%s", language);
    else if (!lists_dependencies(word) && !(drops_macros && adds_text(word, value)))
      for (size_t part = i; part < i + taken; part++)
        strings_add(command, job->words.items[part]);
  }
  strings_add_all(command, &wrapper->after);
  strings_add(command, "-w"); /* code that came from macros draws warnings that it did not before */
  return true;
}

/* A compiler that fails removes its output, so the plain one is then made again. */
static int compile_again(Relabelling *job, Error *error) {
  const Wrapper *wrapper = job->wrapper;
  Strings command = {0};
  bool is_ready = make_command(job, &command, error);
  bool ok = is_ready && capture_run(&command, NULL, NULL, NULL, error);
  strings_free(&command);
  if (ok || job->is_misused)
    return ok ? 0 : -1;
  error_print_message(wrapper->name, "warning: '%s' is built without labels\n%.*s",
                      wrapper->arguments.sources.items[0].path, (int)strcspn(error->message, "\n"),
                      error->message);
  if (!is_ready)
    return 0;
  pid_t compiler = wrapper_start_compiler(wrapper, error);
  return compiler < 0 ? -1 : process_wait(compiler);
}

static bool has_work(const Wrapper *wrapper) {
  const char *output = wrapper->arguments.output;
  if (wrapper->input.descriptor || (output && !file_is_regular(output)))
    return false; /* a stream cannot be read or written twice */
  vec_each (source, &wrapper->arguments.sources)
    if (find_source(wrapper, source->path))
      return true;
  return false;
}

int labels_finish_compiler(const Wrapper *wrapper, pid_t compiler, Error *error) {
  int status = process_wait(compiler);
  Relabelling job = {.wrapper = wrapper, .list = getenv("BYWAY_LABELS")};
  if (status != 0 || !job.list || !*job.list || !has_work(wrapper))
    return status;
  status = -1;
  if (!criteria_parse(job.list, &(Criteria){0}, error)) {
    error_set(error, "in BYWAY_LABELS, %s", error->message);
  } else if ((job.scratch = file_make_temporary_directory(NULL, error))) {
    job.words = arguments_expand(wrapper->words);
    status = compile_again(&job, error);
    file_remove_tree(job.scratch);
  }
  if (status < 0 && wrapper->arguments.output)
    remove(wrapper->arguments.output); /* or make would take the plain one for done */
  strings_free(&job.words);
  free(job.scratch);
  return status;
}
