/* Notes what confinement kept the program from, so that the tool can say how to allow it. */
#include "runtime/guest/guest.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>

void __byway_write_denied(const char *path) {
  if (errno == EACCES && __byway_channel && !*__byway_channel->denial.path)
    strncpy(__byway_channel->denial.path, path, sizeof __byway_channel->denial.path - 1);
}

int __byway_creat(const char *path, mode_t mode) {
  int descriptor = creat(path, mode);
  if (descriptor < 0)
    __byway_write_denied(path);
  return descriptor;
}

int __byway_creat64(const char *path, mode_t mode) __attribute__((alias("__byway_creat")));

int __byway_mkdir(const char *path, mode_t mode) {
  int result = mkdir(path, mode);
  if (result < 0)
    __byway_write_denied(path);
  return result;
}

int __byway_socket(int domain, int type, int protocol) {
  int descriptor = socket(domain, type, protocol);
  if (descriptor < 0 && errno == EACCES && __byway_channel)
    __byway_channel->denial.socket = true;
  return descriptor;
}
