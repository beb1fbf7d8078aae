#include "corpus/output.h"

#include "base/file.h"
#include "options/register.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

struct Output {
  char *path;
  int lock;
  json_t *earlier;
  Register *commands; /* NULL without @options */
};

char *output_path(const Output *output, const char *name) {
  return text_format("%s%s%s", output->path, text_ends_with(output->path, "/") ? "" : "/", name);
}

static bool lock(Output *output, Error *error) {
  if (file_exists(output->path) && !file_is_directory(output->path))
    return error_set(error, "'%s' is not a folder\nName another with -o.", output->path);
  if (!file_make_directories(output->path, error))
    return error_hint(error, "Name another folder with -o.");
  output->lock = open(output->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (output->lock < 0)
    return error_system(error, "cannot open '%s'", output->path);
  /* Some network file systems have no locks; that is no reason to refuse. */
  if (flock(output->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return error_set(error,
                     "another byway is writing to '%s'\nWait for it, or name another with -o.",
                     output->path);
  return true;
}

static bool is_unused(const char *path) {
  Strings names = {0};
  bool unused = file_list(path, &names, &(Error){0});
  vec_each (name, &names)
    unused &= **name == '.' || strcmp(*name, "lost+found") == 0;
  strings_free(&names);
  return unused;
}

static bool recognise(Output *output, Error *error) {
  char *path = output_path(output, OUTPUT_RECORD);
  output->earlier = json_load_file(path, JSON_ALLOW_NUL, NULL);
  bool is_damaged = !output->earlier && file_exists(path);
  free(path);
  const char *tool = json_string_value(json_object_get(output->earlier, "tool"));
  if (!tool || strcmp(tool, "byway") != 0)
    return is_unused(output->path) ||
           error_set(error,
                     "'%s' holds files, and %s\n"
                     "Name a new folder with -o. To start from these files, add -i with this one.",
                     output->path,
                     is_damaged ? "its run.json cannot be read" : "byway did not make it");
  return json_integer_value(json_object_get(output->earlier, "format")) <= OUTPUT_FORMAT ||
         error_set(error, "a newer byway made '%s'\nUpgrade, or name another folder with -o.",
                   output->path);
}

static bool lay_out(const Output *output, Error *error) {
  static const char *const folders[] = {OUTPUT_SEEDS, OUTPUT_CRASHES, OUTPUT_HANGS, OUTPUT_REPORTS};
  /* Written again if it is there, so that a folder which cannot be written is noticed now. */
  bool ok = output_write_record(output, json_deep_copy(output->earlier) ?: json_object(), error);
  for (size_t i = 0; ok && i < COUNT_OF(folders); i++) {
    char *path = output_path(output, folders[i]);
    ok = file_make_directories(path, error);
    free(path);
  }
  return ok;
}

Output *output_open(const char *path, Error *error) {
  Output *output = memory_new(1, sizeof *output);
  *output = (Output){.path = text_copy(path), .lock = -1};
  if (lock(output, error) && recognise(output, error) && lay_out(output, error))
    return output;
  output_close(output);
  return NULL;
}

void output_close(Output *output) {
  if (!output)
    return;
  if (output->lock >= 0)
    close(output->lock);
  register_close(output->commands);
  json_decref(output->earlier);
  free(output->path);
  free(output);
}

void output_keep_commands(Output *output) {
  char *folder = output_path(output, "");
  folder[strlen(folder) - 1] = '\0';
  output->commands = register_open(folder);
  free(folder);
}

bool output_read_input(const Output *output, const char *path, Bytes *input, Error *error) {
  return (output->commands ? commands_read_input : file_read)(path, input, error);
}

char *output_input_path(const Output *output, const char *folder, const char *name) {
  char *seed = output->commands && strcmp(folder, OUTPUT_SEEDS) == 0
                   ? register_seed_path(output->commands, name)
                   : NULL;
  if (seed)
    return seed;
  char *relative = text_format("%s/%s", folder, name), *path = output_path(output, relative);
  free(relative);
  return path;
}

char *output_report_path(const Output *output, const char *name) {
  char *file = text_format("%s.txt", name), *path = output_input_path(output, OUTPUT_REPORTS, file);
  free(file);
  return path;
}

const json_t *output_earlier(const Output *output) {
  return output->earlier;
}

bool output_write(const Output *output, const char *name, const void *data, size_t size,
                  Error *error) {
  char *path = output_path(output, name);
  bool ok = file_write_via(output->path, path, data, size, error); /* seeds/ holds inputs only */
  free(path);
  return ok;
}

bool output_write_record(const Output *output, json_t *record, Error *error) {
  json_t *whole =
      json_pack("{si ss ss}", "format", OUTPUT_FORMAT, "tool", "byway", "version", BYWAY_VERSION);
  json_object_update_missing(whole, record);
  json_decref(record);
  char *path = output_path(output, OUTPUT_RECORD);
  bool ok = json_write(path, whole, error);
  free(path);
  return ok;
}

bool output_add_input(const Output *output, const char *folder, const Bytes *input, Error *error) {
  if (output->commands && !register_add(output->commands, folder, input, error))
    return false;
  Bytes content = output->commands ? packed_content(input) : *input;
  char *path = output_input_path(output, folder, hash_sha1(input->items, input->count).hex);
  bool ok = file_write_via(output->path, path, content.items, content.count, error);
  free(path);
  return ok;
}

bool output_has_input(const Output *output, const char *folder, const Sha1 *name) {
  char *path = output_input_path(output, folder, name->hex);
  bool exists = file_exists(path);
  free(path);
  return exists;
}

void output_remove_input(const Output *output, const char *folder, const Sha1 *name) {
  char *path = output_input_path(output, folder, name->hex);
  unlink(path);
  if (output->commands)
    register_remove(output->commands, folder, name->hex);
  free(path);
}
