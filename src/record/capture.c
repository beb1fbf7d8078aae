#include "record/capture.h"

#include "base/file.h"
#include "base/memory_file.h"
#include "base/process.h"
#include "record/markers.h"
#include "record/token.h"

#include <unistd.h>

/* By these, clang would rewrite its command line or write dependency files. */
static char *unset[] = {"CCC_OVERRIDE_OPTIONS", "DEPENDENCIES_OUTPUT", "CC_PRINT_HEADERS"};

bool capture_environment_is_plain(void) {
  for (size_t index = 0; index < COUNT_OF(unset); index++)
    if (getenv(unset[index]))
      return false;
  return true;
}

bool capture_run(const Strings *command, const char *directory, const char *input, Bytes *output,
                 Error *error) {
  MemoryFile printed = {0}, complaints = {0};
  Bytes text = {0};
  int status = -1;
  if (memory_file_new(&printed, NULL, 0, error) && memory_file_new(&complaints, NULL, 0, error))
    status = process_run(&(Command){.arguments = command,
                                    .directory = directory,
                                    .environment = &(Strings){unset, COUNT_OF(unset), 0},
                                    .input = input ?: "/dev/null",
                                    .output = printed.path,
                                    .errors = complaints.path},
                         error);
  if (status > 0 && file_read(complaints.path, &text, error)) {
    if (text.count)
      error_set(error, "%.*s", (int)text.count - (vec_last(&text) == '\n'), (char *)text.items);
    else
      error_set(error, "'%s' ended with status %d", command->items[0], status);
  }
  bool ok = status == 0 && (!output || file_read(printed.path, output, error));
  vec_free(&text);
  memory_file_close(&printed);
  memory_file_close(&complaints);
  return ok;
}

static Strings preprocessor_command(const Arguments *arguments, const Source *source,
                                    const char *optimisation, const Strings *flags) {
  Strings command = {0};
  strings_add(&command, BYWAY_CLANG);
  strings_add_split(&command, "-E -w -Wno-everything -Qunused-arguments", " ");
  strings_add(&command, optimisation);
  strings_add_all(&command, &arguments->preprocessor);
  strings_add_all(&command, flags);
  strings_add_format(&command, "-x%s", source->language);
  strings_add(&command, source->path);
  return command;
}

Strings capture_command(const Arguments *arguments, const Source *source) {
  return preprocessor_command(arguments, source, "-O0", &arguments->meaning);
}

static bool preprocess(const Arguments *arguments, const Source *source, const char *input,
                       const char *optimisation, Record *record, Error *error) {
  Strings command = preprocessor_command(arguments, source, optimisation, &record->flags);
  bool ok = capture_run(&command, NULL, input, &record->text, error);
  strings_free(&command);
  return ok;
}

/* Removes the flags that clang's complaint quotes: they were meant for another compiler. */
static bool drop_refused_flags(Strings *flags, const Error *complaint) {
  Strings kept = {0};
  vec_each (flag, flags) {
    char *quoted = text_format("'%s'", *flag);
    if (!strstr(complaint->message, quoted))
      strings_add(&kept, *flag);
    free(quoted);
  }
  bool dropped = kept.count < flags->count;
  strings_free(flags);
  *flags = kept;
  return dropped;
}

/* Without optimisation, libc's headers declare plain functions where they would otherwise put
 * inline bodies and fortified macros: calls that the runtime models, and no branches that the user
 * did not write. The user's own level is for the rare source that insists on it. */
static bool read_text(const Arguments *arguments, const Source *source, const char *input,
                      Record *record, Error *error) {
  if (!source->language)
    return file_read(input ?: source->path, &record->text, error);
  do {
    if (preprocess(arguments, source, input, "-O0", record, error))
      return true;
  } while (drop_refused_flags(&record->flags, error));
  return arguments->optimisation &&
         preprocess(arguments, source, input, arguments->optimisation, record, error);
}

/* A name from #line may be that of no file, and then there is nothing to show. */
static void add_file(Record *record, const char *name, const char *path) {
  vec_each (file, &record->files)
    if (strcmp(file->name, name) == 0)
      return;
  Bytes content = {0};
  if (path && file_is_regular(path) && file_read(path, &content, &(Error){0}))
    vec_push(&record->files, (RecordFile){text_copy(name), content});
  else
    vec_free(&content);
}

/* Whether a line is in a function's body, or opens one. Most headers have no such line, only
 * declarations and macros, and no report will point into them. */
static bool may_hold_code(const MarkedLine *line, int *depth, char *previous) {
  bool code = false;
  for (Token token = token_begin(line->start, line->length); token_next(&token);) {
    if (*token.start == '{' && (*depth || *previous == ')' || *previous == ';'))
      ++*depth;
    code |= *depth > 0;
    if (*token.start == '}' && *depth)
      --*depth;
    *previous = *token.start;
  }
  return code;
}

static void add_files(Record *record, const char *input) {
  if (record->kind == RECORD_ASSEMBLY)
    return;
  add_file(record, record->name, input ?: record->name);
  int depth = 0;
  char previous = 0;
  bool added = false;
  for (MarkedLine line = markers_begin(&record->text); markers_next(&line);) {
    if (line.is_marker) {
      added = false;
    } else if (!line.is_system &&
               (may_hold_code(&line, &depth, &previous) || record->kind == RECORD_CXX) && !added) {
      add_file(record, line.file, line.file);
      added = true;
    }
  }
}

static Record empty_record(const Arguments *arguments, const Source *source) {
  Record record = {
      .kind = source->kind,
      .name = text_copy(strcmp(source->path, "-") == 0 ? "<stdin>" : source->path),
      .directory = get_current_dir_name() ?: text_copy("/"),
  };
  strings_add_all(&record.flags, &arguments->meaning);
  return record;
}

bool capture_source(const Arguments *arguments, const Source *source, const char *input,
                    Record *record, Error *error) {
  *record = empty_record(arguments, source);
  if (!read_text(arguments, source, input, record, error))
    return false;
  add_files(record, input);
  return true;
}

Record capture_preprocessed(const Arguments *arguments, const Source *source, Bytes *text) {
  Record record = empty_record(arguments, source);
  record.text = *text;
  *text = (Bytes){0};
  add_files(&record, NULL);
  return record;
}
