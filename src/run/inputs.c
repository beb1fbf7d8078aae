#include "run/inputs.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/notify.h"
#include "options/commands.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAMED_LIMIT = 5 }; /* of the files that are left out */

typedef struct {
  bool has_options;
  uint64_t max_size;
  void (*notify)(const char *message);
  InputFiles *files;
  Map folders; /* already entered, as links may form a loop */
  size_t left_out;
} Walk;

static void leave_out(Walk *walk, const char *path, const char *reason) {
  if (walk->left_out++ < NAMED_LIMIT)
    notify_format(walk->notify, "leaving out '%s': %s", path, reason);
}

/* If the folder is a tool's output, the one folder in it that holds the corpus. */
static const char *corpus_within(const Strings *names) {
  if (strings_contain(names, "queue") &&
      (strings_contain(names, "fuzzer_stats") || strings_contain(names, "fuzzer_setup") ||
       strings_contain(names, "plot_data") || strings_contain(names, "crashes")))
    return "queue";
  bool is_ours = strings_contain(names, "run.json") || strings_contain(names, COMMAND_ARGUMENTS);
  return is_ours && strings_contain(names, "seeds") ? "seeds" : NULL;
}

/* Without @options, the seeds of a folder's commands would run under the wrong one. */
static bool is_left_to_options(const Walk *walk, const char *path) {
  Strings commands = {0};
  if (!walk->has_options)
    commands_list(path, &commands);
  size_t count = commands.count;
  if (count)
    notify_format(walk->notify,
                  "leaving out the seeds in '%s%s" COMMANDS_FOLDER "': they need @options", path,
                  text_ends_with(path, "/") ? "" : "/");
  strings_free(&commands);
  return count;
}

static void visit(Walk *walk, const char *path);

static void visit_folder(Walk *walk, const char *path) {
  Strings names = {0};
  Error error;
  if (!file_list(path, &names, &error))
    leave_out(walk, path, "it cannot be read");
  const char *only = corpus_within(&names);
  vec_each (name, &names) {
    bool is_commands = strcmp(*name, COMMANDS_FOLDER) == 0;
    if (**name == '.' || (is_commands && is_left_to_options(walk, path)) ||
        (only && strcmp(*name, only) != 0 && !(is_commands && walk->has_options)))
      continue;
    char *inner = text_format("%s%s%s", path, text_ends_with(path, "/") ? "" : "/", *name);
    visit(walk, inner);
    free(inner);
  }
  strings_free(&names);
}

static void visit(Walk *walk, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || access(path, R_OK) != 0) {
    leave_out(walk, path, errno == ENOENT ? "it is a link to nothing" : strerror(errno));
  } else if (S_ISDIR(status.st_mode)) {
    if (map_add(&walk->folders, hash_mix(status.st_dev, status.st_ino)))
      visit_folder(walk, path);
  } else if (!S_ISREG(status.st_mode)) {
    leave_out(walk, path, "it is no regular file");
  } else if ((uint64_t)status.st_size > walk->max_size) {
    leave_out(walk, path, "it is larger than --max-size");
  } else {
    double modified = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
    vec_push(walk->files, (InputFile){text_copy(path), (uint64_t)status.st_size, modified});
  }
}

bool inputs_find(const char *path, uint64_t max_size, void (*notify)(const char *message),
                 InputFiles *files, Error *error) {
  return inputs_find_for(false, path, max_size, notify, files, error);
}

bool inputs_find_for(bool has_options, const char *path, uint64_t max_size,
                     void (*notify)(const char *message), InputFiles *files, Error *error) {
  if (access(path, R_OK) != 0)
    return error_system(error, "cannot read the corpus '%s'", path);
  Walk walk = {.has_options = has_options, .max_size = max_size, .notify = notify, .files = files};
  visit(&walk, path);
  if (walk.left_out > NAMED_LIMIT)
    notify_format(notify, "leaving out %zu more from '%s'", walk.left_out - NAMED_LIMIT, path);
  map_free(&walk.folders);
  return true;
}

static int compare_sizes(const void *first, const void *second) {
  const InputFile *a = first, *b = second;
  return a->size != b->size ? (a->size > b->size) - (a->size < b->size) : strcmp(a->path, b->path);
}

void inputs_sort_by_size(InputFiles *files) {
  vec_sort(files, compare_sizes);
}

void inputs_free(InputFiles *files) {
  vec_each (file, files)
    free(file->path);
  vec_free(files);
}
