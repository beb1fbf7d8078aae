/* The sources as written. A file goes by the name that the compiler was given, unless that name
 * stood for different files in different directories: then each goes by its whole path. */
#include "program/internal.h"

#include "base/file.h"
#include "program/columns.h"

/* clang drops a leading "./" from some names, so none keeps it. */
static const char *plain_name(const char *name) {
  while (text_starts_with(name, "./"))
    name += 1 + strspn(name + 1, "/");
  return name;
}

static bool have_same_content(const Bytes *a, const Bytes *b) {
  return a->count == b->count && memcmp(a->items, b->items, a->count) == 0;
}

/* Takes the file's content, unless an equal file is known. */
static void add_source(Program *program, const Record *record, RecordFile *file) {
  const char *name = plain_name(file->name);
  bool is_shared = false;
  vec_each (source, &program->sources) {
    if (strcmp(source->name, name) != 0)
      continue;
    is_shared |= !have_same_content(&source->content, &file->content);
    if (!is_shared && !strings_contain(&program->shared_names, name))
      return;
  }
  if (is_shared && !strings_contain(&program->shared_names, name))
    strings_add(&program->shared_names, name);
  vec_push(&program->sources,
           (SourceFile){text_copy(name), file_resolve(record->directory, name), file->content});
  file->content = (Bytes){0};
}

bool sources_load(Program *program, Error *error) {
  if (program->has_sources)
    return true;
  program->has_sources = true;
  bool ok = true;
  vec_each (unit, &program->units) {
    Record record = {0};
    ok = ok && record_unpack(&unit->frame, &record, error);
    vec_each (file, &record.files)
      add_source(program, &record, file);
    record_free(&record);
  }
  vec_each (source, &program->sources) {
    if (strings_contain(&program->shared_names, source->name)) {
      free(source->name);
      source->name = text_copy(source->path);
    }
  }
  return ok;
}

void sources_free(Program *program) {
  vec_each (source, &program->sources) {
    free(source->name);
    free(source->path);
    vec_free(&source->content);
  }
  vec_free(&program->sources);
  strings_free(&program->shared_names);
  program->has_sources = false;
}

static const SourceFile *find_source(Program *program, const char *file) {
  sources_load(program, &(Error){0}); /* a record that cannot be read has no sources */
  vec_each (source, &program->sources)
    if (strcmp(source->name, plain_name(file)) == 0)
      return source;
  return NULL;
}

const Bytes *program_source(Program *program, const char *file) {
  const SourceFile *source = find_source(program, file);
  return source ? &source->content : NULL;
}

const char *program_source_path(Program *program, const char *file) {
  const SourceFile *source = find_source(program, file);
  return source ? source->path : NULL;
}

/* What sites call a file that a record names. The caller frees it. */
static char *site_name(const Program *program, const Record *record, const char *file) {
  const char *name = plain_name(file);
  return strings_contain(&program->shared_names, name) ? file_resolve(record->directory, name)
                                                       : text_copy(name);
}

static const Layout *find_layout(const Record *record, const Layout *layouts, const char *name) {
  vec_each (file, &record->files)
    if (strcmp(file->name, name) == 0)
      return &layouts[file - record->files.items];
  return NULL;
}

Bytes sources_unit_text(const Program *program, const Record *record) {
  Layout *layouts = memory_new(record->files.count + 1, sizeof *layouts);
  for (size_t index = 0; index < record->files.count; index++)
    layouts[index] = columns_layout(&record->files.items[index].content);
  Text text = {0};
  char *name = site_name(program, record, record->name);
  const Layout *layout = NULL;
  markers_add(&text, 1, name, false);
  for (MarkedLine line = markers_begin(&record->text); markers_next(&line);) {
    if (line.is_marker) {
      free(name);
      name = site_name(program, record, line.file);
      layout = line.is_system ? NULL : find_layout(record, layouts, line.file);
      markers_add(&text, line.number, name, line.is_system);
    } else if (layout) {
      columns_add_line(&text, &line, name, layout);
    } else {
      text_add_bytes(&text, line.start, (size_t)(line.next - line.start));
    }
  }
  for (size_t index = 0; index < record->files.count; index++)
    columns_free(&layouts[index]);
  free(layouts);
  free(name);
  return (Bytes){(uint8_t *)text.items, text.count, text.capacity};
}
