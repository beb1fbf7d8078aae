#include "campaign/watch.h"

#include "base/file.h"

#include <sys/stat.h>

bool watch_note(Watch *watch, const Bytes *input) {
  return map_add(&watch->contents, hash_bytes(input->items, input->count));
}

static void look_at(Watch *watch, const char *path, uint64_t max_size, InputList *inputs) {
  uint64_t key = hash_text(path);
  struct stat status;
  if (map_find(&watch->paths, key) || stat(path, &status) != 0 || !status.st_size)
    return;
  Bytes input = {0};
  bool is_input = S_ISREG(status.st_mode) && (uint64_t)status.st_size <= max_size;
  if (!is_input || (file_read(path, &input, &(Error){0}) && input.count))
    map_add(&watch->paths, key);
  if (input.count && watch_note(watch, &input))
    input_list_add(inputs, input.items, input.count);
  vec_free(&input);
}

void watch_folder(Watch *watch, const char *folder, uint64_t max_size, InputList *inputs) {
  Strings names = {0};
  file_list(folder, &names, &(Error){0});
  vec_each (name, &names) {
    char *path = text_format("%s/%s", folder, *name);
    if (**name != '.' && strcmp(*name, "README.txt") != 0)
      look_at(watch, path, max_size, inputs);
    free(path);
  }
  strings_free(&names);
}

void watch_members(Watch *watch, const char *sync, const char *part, uint64_t max_size,
                   InputList *inputs) {
  Strings members = {0};
  file_list(sync, &members, &(Error){0});
  vec_each (member, &members) {
    char *folder = text_format("%s/%s/%s", sync, *member, part);
    watch_folder(watch, folder, max_size, inputs);
    free(folder);
  }
  strings_free(&members);
}

void watch_free(Watch *watch) {
  map_free(&watch->paths);
  map_free(&watch->contents);
}

bool watch_add_input(const char *staging, const char *folder, const Bytes *input, Error *error) {
  char *path = text_format("%s/%s", folder, hash_sha1(input->items, input->count).hex);
  bool ok = file_exists(path) || file_write_via(staging, path, input->items, input->count, error);
  free(path);
  return ok;
}
