/* Gathers the records of an executable and of its shared libraries. */
#include "program/internal.h"

#include "base/file.h"
#include "base/memory_file.h"
#include "base/process.h"
#include "record/capture.h"

static bool add_frame(Program *program, const RecordFrame *frame, Error *error) {
  if (frame->kind == RECORD_ASSEMBLY)
    return outside_add_assembly(program, frame, error);
  if (frame->kind != RECORD_LINK) {
    vec_push(&program->units, (Unit){*frame, program->images.count - 1});
    return true;
  }
  Record link;
  bool ok = record_unpack(frame, &link, error) &&
            outside_add_link(program, &link, &vec_last(&program->images), error);
  record_free(&link);
  return ok;
}

/* The program takes over `file`. */
static bool add_image(Program *program, const char *name, Binary file, Binary records,
                      Error *error) {
  vec_push(&program->images, (Image){.file = file});
  RecordFrames frames = {0};
  bool ok = record_split(records.data, records.size, name, &frames, error);
  vec_each (frame, &frames)
    ok = ok && add_frame(program, frame, error);
  vec_free(&frames);
  return ok;
}

/* Asks the dynamic loader, as ldd does: only it knows all the places where a library may be. It
 * lists them breadth first, which is the order in which their symbols count. */
static bool ask_loader(const Program *program, const char *loader, const char *path, Strings *lines,
                       Error *error) {
  Text search = {0};
  text_add(&search, "%s", getenv("LD_LIBRARY_PATH") ?: "");
  vec_each (directory, &program->outside.directories)
    text_add(&search, "%s%s", search.count ? ":" : "", *directory);
  Strings command = {0}, environment = {0};
  strings_add(&command, loader);
  strings_add(&command, path);
  strings_add_split(&environment, "LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD", " ");
  strings_add_format(&environment, "LD_LIBRARY_PATH=%s", search.items);
  MemoryFile list;
  bool ok = memory_file_new(&list, NULL, 0, error) &&
            process_run(&(Command){.arguments = &command,
                                   .environment = &environment,
                                   .input = "/dev/null",
                                   .output = list.path,
                                   .errors = "/dev/null"},
                        error) >= 0 &&
            file_read_lines(list.path, lines, error);
  memory_file_close(&list);
  strings_free(&environment);
  strings_free(&command);
  vec_free(&search);
  return ok;
}

/* Cuts up "NAME => PATH (ADDRESS)", "PATH (ADDRESS)" or "NAME => not found". */
static void split_loader_line(char *line, const char **name, const char **path) {
  char *address = strrchr(line, '('), *arrow = strstr(line, " => ");
  if (address && address > line && text_starts_with(address, "(0x"))
    address[-1] = '\0';
  if (arrow)
    *arrow = '\0';
  *name = line + strspn(line, "\t");
  *path = arrow ? arrow + strlen(" => ") : *name;
}

/* `needed` has the libraries that images ask for by name; the others are theirs to bring. */
static bool add_library(Program *program, const char *name, const char *path, Strings *needed,
                        Error *error) {
  Binary file;
  if (strcmp(path, "not found") == 0)
    return error_set(error,
                     "cannot find '%s', a library that '%s' needs\n"
                     "Add its directory to LD_LIBRARY_PATH.",
                     name, program->name);
  if (!strchr(path, '/')) /* the kernel's own */
    return true;
  if (!binary_open(path, &file, error))
    return false;
  if (binary_records(file).size) {
    binary_needed(file, needed);
    return add_image(program, path, file, binary_records(file), error);
  }
  if (strings_contain(needed, name))
    outside_add_library(program, path, file);
  binary_close(&file);
  return true;
}

static bool add_libraries(Program *program, const char *path, Binary executable, Error *error) {
  char *loader = binary_interpreter(executable), *resolved = realpath(path, NULL);
  Strings lines = {0}, needed = {0};
  binary_needed(executable, &needed);
  bool ok = !loader || !text_starts_with(file_name(loader), "ld-") ||
            ask_loader(program, loader, resolved ?: path, &lines, error);
  vec_each (line, &lines) {
    const char *name, *library;
    split_loader_line(*line, &name, &library);
    ok = ok && add_library(program, name, library, &needed, error);
  }
  strings_free(&needed);
  strings_free(&lines);
  free(resolved);
  free(loader);
  return ok;
}

static bool load_executable(Program *program, Error *error) {
  char *path = locate_program(program->name, &program->outside.directories, error);
  Binary file;
  bool ok = path && binary_open(path, &file, error) &&
            add_image(program, program->name, file, binary_records(file), error) &&
            add_libraries(program, path, file, error);
  free(path);
  if (ok && !program->units.count)
    return error_set(error,
                     "'%s' has no records, so it was not built by byway-cc\n"
                     "Rebuild it from clean with CC=byway-cc CXX=byway-c++, then run this again.",
                     program->name);
  return ok;
}

/* Preprocessing on every run takes a moment, and is what notices a changed header. */
static bool load_source(Program *program, const Arguments *arguments, Error *error) {
  Record record = {0};
  Bytes content = {0};
  bool ok = file_read(program->name, &content, error);
  if (ok && !capture_source(arguments, &arguments->sources.items[0], NULL, &record, error)) {
    error_set(error, "cannot compile '%s'\n%s", program->name, error->message);
    ok = error_hint(error, "If it needs flags, build it with byway-cc and name the executable.");
  }
  ok = ok && record_pack(&record, &program->own_frames, error) &&
       add_image(program, program->name, (Binary){0},
                 (Binary){program->own_frames.items, program->own_frames.count}, error);
  vec_free(&content);
  record_free(&record);
  return ok;
}

bool load_program(Program *program, Error *error) {
  Arguments arguments = arguments_read((char *[]){program->name, NULL}, false);
  bool is_source =
      arguments.sources.count == 1 && arguments.sources.items[0].kind != RECORD_ASSEMBLY;
  bool ok = is_source ? load_source(program, &arguments, error) : load_executable(program, error);
  arguments_free(&arguments);
  return ok;
}
