#include "options/commands.h"

#include "base/file.h"
#include "base/hash.h"

#include <unistd.h>

enum {
  ID_SIZE = 12,   /* hex digits */
  DEPTH_LIMIT = 2 /* folders between an output folder and a crash in it, as in ways/NAME/ */
};

char *commands_folder_of(const char *folder, const Bytes *input) {
  size_t size = packed_size(input);
  if (!size)
    return NULL;
  char *name = text_format(COMMANDS_FOLDER "/%.*s", ID_SIZE, hash_sha1(input->items, size).hex);
  char *path = file_resolve(folder, name);
  free(name);
  return path;
}

bool commands_add(const char *command, const Bytes *input, Error *error) {
  char *arguments = file_resolve(command, COMMAND_ARGUMENTS);
  char *seeds = file_resolve(command, COMMAND_SEEDS);
  Strings options = packed_options(input);
  Text lines = {0};
  vec_each (word, &options)
    text_add(&lines, "%s\n", *word);
  bool ok = file_make_directories(seeds, error) &&
            (file_exists(arguments) || file_write(arguments, lines.items, lines.count, error));
  vec_free(&lines);
  strings_free(&options);
  free(seeds);
  free(arguments);
  return ok;
}

void commands_remove(const char *command) {
  char *arguments = file_resolve(command, COMMAND_ARGUMENTS);
  char *seeds = file_resolve(command, COMMAND_SEEDS);
  if (rmdir(seeds) == 0 && unlink(arguments) == 0)
    rmdir(command);
  free(seeds);
  free(arguments);
}

static bool is_command(const char *folder) {
  char *arguments = file_resolve(folder, COMMAND_ARGUMENTS);
  bool is_there = file_is_regular(arguments);
  free(arguments);
  return is_there;
}

void commands_list(const char *folder, Strings *commands) {
  char *parent = file_resolve(folder, COMMANDS_FOLDER);
  Strings names = {0};
  file_list(parent, &names, &(Error){0});
  vec_each (name, &names) {
    char *command = file_resolve(parent, *name);
    if (is_command(command))
      strings_add(commands, command);
    free(command);
  }
  strings_free(&names);
  free(parent);
}

/* An empty line is an empty argument. */
bool commands_read_options(const char *command, Strings *options, Error *error) {
  char *path = file_resolve(command, COMMAND_ARGUMENTS);
  Bytes text = {0}, packed = {0};
  bool ok = file_read(path, &text, error);
  for (const char *line = ok ? (const char *)text.items : ""; *line; line += *line == '\n') {
    int size = (int)strcspn(line, "\n");
    strings_add_format(options, "%.*s", size - (size && line[size - 1] == '\r'), line);
    line += size;
  }
  ok = ok && (packed_make(&packed, options, (Bytes){0}) ||
              error_set(error,
                        "'%s' holds options that byway cannot use\n"
                        "It takes up to %d words of printable ASCII, with no absolute path and no "
                        "'..'. Give such options on the command line.",
                        path, OPTIONS_WORD_LIMIT));
  vec_free(&packed);
  vec_free(&text);
  free(path);
  return ok;
}

static bool pack(const char *command, Bytes content, Bytes *input, Error *error) {
  Strings options = {0};
  bool ok =
      commands_read_options(command, &options, error) && packed_make(input, &options, content);
  strings_free(&options);
  return ok;
}

static bool is_named(const Bytes *input, const char *path) {
  return strcmp(hash_sha1(input->items, input->count).hex, file_name(path)) == 0;
}

/* Tries the commands of the folders above `path` for the one that gives the input its name. */
static bool pack_by_name(const char *path, Bytes content, Bytes *input) {
  char *folder = file_directory(path);
  Text above = {0};
  Strings commands = {0};
  text_add(&above, "%s", folder);
  for (int depth = 0; depth < DEPTH_LIMIT && !commands.count; depth++) {
    text_add(&above, "/..");
    commands_list(above.items, &commands);
  }
  bool is_found = false;
  vec_each (command, &commands)
    is_found = is_found || (pack(*command, content, input, &(Error){0}) && is_named(input, path));
  strings_free(&commands);
  vec_free(&above);
  free(folder);
  return is_found;
}

bool commands_read_input(const char *path, Bytes *input, Error *error) {
  Bytes content = {0};
  char *folder = file_directory(path), *above = text_format("%s/..", folder);
  bool ok = file_read(path, &content, error);
  if (ok && is_command(above))
    ok = pack(above, content, input, error);
  else if (ok && (strlen(file_name(path)) + 1 != sizeof(Sha1) || is_named(&content, path) ||
                  !pack_by_name(path, content, input)))
    packed_make(input, &(Strings){0}, content);
  free(above);
  free(folder);
  vec_free(&content);
  return ok;
}

char *commands_input_path(const char *folder, const Bytes *input) {
  Sha1 name = hash_sha1(input->items, input->count);
  char *command = commands_folder_of(folder, input);
  char *path = command ? text_format("%s/" COMMAND_SEEDS "/%s", command, name.hex)
                       : file_resolve(folder, name.hex);
  free(command);
  return path;
}

bool commands_save_input(const char *folder, const Bytes *input, Error *error) {
  char *command = commands_folder_of(folder, input), *path = commands_input_path(folder, input);
  Bytes content = packed_content(input);
  bool ok =
      (command ? commands_add(command, input, error) : file_make_directories(folder, error)) &&
      (file_exists(path) || file_write(path, content.items, content.count, error));
  free(path);
  free(command);
  return ok;
}
