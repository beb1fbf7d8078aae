#include "options/register.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"

#include <pthread.h>

struct Register {
  char *folder;
  pthread_mutex_t lock;
  Strings paths; /* of the commands */
  Indices users; /* of each */
  Map numbers;   /* by the hash of a path; from 1, as in the next */
  Map of_input;  /* by the key of an input; 0 once it is gone */
};

static uint64_t key_of(const char *subfolder, const char *name) {
  return hash_add_text(hash_text(subfolder), name);
}

static uint32_t find_command(Register *commands, const char *path) {
  uint32_t *number = map_at(&commands->numbers, hash_text(path));
  if (!*number) {
    strings_add(&commands->paths, path);
    vec_push(&commands->users, 0);
    *number = (uint32_t)commands->paths.count;
  }
  return *number;
}

static void take_up(Register *commands, const char *path) {
  uint32_t number = find_command(commands, path);
  char *seeds = file_resolve(path, COMMAND_SEEDS);
  Strings names = {0};
  commands->users.items[number - 1]++;
  file_list(seeds, &names, &(Error){0});
  vec_each (name, &names) {
    *map_at(&commands->of_input, key_of(COMMAND_SEEDS, *name)) = number;
    commands->users.items[number - 1]++;
  }
  strings_free(&names);
  free(seeds);
}

Register *register_open(const char *folder) {
  Register *commands = memory_new(1, sizeof *commands);
  commands->folder = text_copy(folder);
  pthread_mutex_init(&commands->lock, NULL);
  Strings paths = {0};
  commands_list(folder, &paths);
  vec_each (path, &paths)
    take_up(commands, *path);
  strings_free(&paths);
  return commands;
}

void register_close(Register *commands) {
  if (!commands)
    return;
  map_free(&commands->of_input);
  map_free(&commands->numbers);
  vec_free(&commands->users);
  strings_free(&commands->paths);
  pthread_mutex_destroy(&commands->lock);
  free(commands->folder);
  free(commands);
}

bool register_add(Register *commands, const char *subfolder, const Bytes *input, Error *error) {
  char *path = commands_folder_of(commands->folder, input);
  if (!path)
    return true;
  uint64_t key = key_of(subfolder, hash_sha1(input->items, input->count).hex);
  pthread_mutex_lock(&commands->lock);
  uint32_t number = find_command(commands, path), *known = map_at(&commands->of_input, key);
  commands->users.items[number - 1] += !*known;
  *known = number;
  bool ok = commands_add(path, input, error);
  pthread_mutex_unlock(&commands->lock);
  free(path);
  return ok;
}

void register_remove(Register *commands, const char *subfolder, const char *name) {
  pthread_mutex_lock(&commands->lock);
  uint32_t *number = map_at(&commands->of_input, key_of(subfolder, name));
  if (*number && !--commands->users.items[*number - 1])
    commands_remove(commands->paths.items[*number - 1]);
  *number = 0;
  pthread_mutex_unlock(&commands->lock);
}

char *register_seed_path(Register *commands, const char *name) {
  pthread_mutex_lock(&commands->lock);
  uint32_t number = map_get(&commands->of_input, key_of(COMMAND_SEEDS, name));
  char *path = number
                   ? text_format("%s/" COMMAND_SEEDS "/%s", commands->paths.items[number - 1], name)
                   : NULL;
  pthread_mutex_unlock(&commands->lock);
  return path;
}
