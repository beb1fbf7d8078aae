/* Runs that share a cache replace one another's entries. */
#include "unit.h"

#include "base/file.h"
#include "program/cache.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct {
  const char *path;
  atomic_bool is_over;
  size_t refusals;
} Watcher;

static void *watch_mode(void *context) {
  Watcher *watcher = context;
  while (!watcher->is_over)
    watcher->refusals += access(watcher->path, X_OK) != 0;
  return NULL;
}

TEST(an_executable_can_be_run_while_it_is_replaced) {
  Error error;
  char *home = file_make_temporary_directory(NULL, &error);
  assert_non_null(home);
  setenv("XDG_CACHE_HOME", home, true);
  Cache *cache = cache_open(NULL, &error);
  Bytes content = {0};
  vec_resize(&content, 16);
  Watcher watcher = {.path = cache_store(cache, 1, CACHE_EXECUTABLE, &content, &error)};
  assert_non_null(watcher.path);
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, watch_mode, &watcher), 0);
  size_t failures = 0;
  for (int round = 0; round < 500; round++)
    failures += !cache_store(cache, 1, CACHE_EXECUTABLE, &content, &error);
  watcher.is_over = true;
  pthread_join(thread, NULL);
  cache_close(cache);
  vec_free(&content);
  file_remove_tree(home);
  free(home);
  assert_int_equal(failures, 0);
  assert_int_equal(watcher.refusals, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_executable_can_be_run_while_it_is_replaced)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
