/* The program runs in a scratch directory, yet may read files such as its configuration by a
 * relative path. Those that are not there are looked for where the user started byway. Nothing
 * there is ever opened for writing. */
#include "runtime/guest/guest.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* After `path` failed to open: whether there is another place to try. */
static bool locate_at_home(const char *path, char *located) {
  return errno == ENOENT && *path && *path != '/' &&
         snprintf(located, PATH_LIMIT, "%s/%s", __byway_setup.home, path) < PATH_LIMIT &&
         *__byway_setup.home;
}

FILE *__byway_fopen(const char *path, const char *mode) {
  char located[PATH_LIMIT];
  __byway_passes_note_open(path, __builtin_return_address(0));
  FILE *stream = fopen(path, mode);
  if (!stream && *mode == 'r' && !strchr(mode, '+') && locate_at_home(path, located))
    stream = fopen(located, mode);
  if (!stream && strpbrk(mode, "wa+"))
    __byway_write_denied(path);
  if (stream && __byway_file_opened)
    __byway_file_opened(fileno(stream));
  return stream;
}

int __byway_open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  char located[PATH_LIMIT];
  __byway_passes_note_open(path, __builtin_return_address(0));
  int descriptor = open(path, flags, mode);
  if (descriptor < 0 && !(flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC | O_DIRECTORY)) &&
      locate_at_home(path, located))
    descriptor = open(located, flags, mode);
  if (descriptor < 0 && flags & (O_WRONLY | O_RDWR | O_CREAT))
    __byway_write_denied(path);
  if (descriptor >= 0 && __byway_file_opened)
    __byway_file_opened(descriptor);
  return descriptor;
}

DIR *__byway_opendir(const char *path) {
  char located[PATH_LIMIT];
  DIR *stream = opendir(path);
  return !stream && locate_at_home(path, located) ? opendir(located) : stream;
}

void *__byway_dlopen(const char *path, int flags) {
  char located[PATH_LIMIT];
  bool is_at_home =
      path && strchr(path, '/') && access(path, F_OK) != 0 && locate_at_home(path, located);
  return dlopen(is_at_home ? located : path, flags);
}

int __byway_access(const char *path, int mode) {
  char located[PATH_LIMIT];
  int result = access(path, mode);
  return result && !(mode & W_OK) && locate_at_home(path, located) ? access(located, mode) : result;
}

static int describe(const char *path, struct stat *status, int flags) {
  char located[PATH_LIMIT];
  int result = fstatat(AT_FDCWD, path, status, flags);
  if (result && locate_at_home(path, located))
    result = fstatat(AT_FDCWD, located, status, flags);
  return __byway_file_described ? __byway_file_described(result, status) : result;
}

int __byway_stat(const char *path, struct stat *status) {
  return describe(path, status, 0);
}

int __byway_lstat(const char *path, struct stat *status) {
  return describe(path, status, AT_SYMLINK_NOFOLLOW);
}

int __byway_stat64(const char *path, struct stat *status) __attribute__((alias("__byway_stat")));
int __byway_lstat64(const char *path, struct stat *status) __attribute__((alias("__byway_lstat")));
FILE *__byway_fopen64(const char *path, const char *mode) __attribute__((alias("__byway_fopen")));
int __byway_open64(const char *path, int flags, ...) __attribute__((alias("__byway_open")));
