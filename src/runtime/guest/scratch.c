/* The directory that the program runs in, and its input file. Whatever a run does to either is
 * undone before the next. */
#include "runtime/guest/guest.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEPTH_LIMIT = 64 };

static struct stat scratch_status, input_status;

static void open_as(int descriptor, const char *path, int flags) {
  int opened = open(path, flags, 0600);
  if (opened < 0 || (opened != descriptor && (dup2(opened, descriptor) < 0 || close(opened) != 0)))
    __byway_give_up(path);
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
  return a->st_ino == b->st_ino && a->st_dev == b->st_dev;
}

/* By its name: the program's set-up may have moved to a directory of the user's. */
void __byway_scratch_start(void) {
  char path[PATH_LIMIT] = "";
  const char *slash = strrchr(__byway_setup.input_path, '/');
  memcpy(path, __byway_setup.input_path, slash ? (size_t)(slash - __byway_setup.input_path) : 0);
  open_as(DESCRIPTOR_SCRATCH, path, O_RDONLY | O_DIRECTORY);
  fstat(DESCRIPTOR_SCRATCH, &scratch_status);
}

void __byway_scratch_write_input(const uint8_t *input, size_t size) {
  const char *path = __byway_setup.input_path;
  size_t start = guest_content_start(input, size);
  input += start;
  size -= start;
  struct stat status;
  if (lstat(path, &status) != 0 || !is_same_file(&status, &input_status) ||
      status.st_mode != input_status.st_mode) {
    unlink(path);
    open_as(DESCRIPTOR_INPUT, path, O_RDWR | O_CREAT | O_EXCL);
    fstat(DESCRIPTOR_INPUT, &input_status);
    status = input_status;
  }
  for (size_t done = 0; done < size;) { /* only the write after a short one says why */
    ssize_t written = pwrite(DESCRIPTOR_INPUT, input + done, size - done, (off_t)done);
    if (written <= 0)
      __byway_give_up(path);
    done += (size_t)written;
  }
  if (status.st_size > (off_t)size && ftruncate(DESCRIPTOR_INPUT, (off_t)size) != 0)
    __byway_give_up(path);
  if (__byway_setup.delivery == DELIVERY_STDIN &&
      (dup2(DESCRIPTOR_INPUT, STDIN_FILENO) < 0 || lseek(STDIN_FILENO, 0, SEEK_SET) != 0))
    __byway_give_up(path);
}

/* Removes all that is in a directory but the input file. It follows no link, and allocates nothing,
 * so that the server's heap stays as every child should find it. */
static void empty_directory(int directory, int depth) {
  _Alignas(struct dirent64) char entries[2048];
  lseek(directory, 0, SEEK_SET);
  for (ssize_t size; (size = getdents64(directory, entries, sizeof entries)) > 0;) {
    for (const char *at = entries; at < entries + size;) {
      const struct dirent64 *entry = (const void *)at;
      const char *name = entry->d_name;
      at += entry->d_reclen;
      if (!strcmp(name, ".") || !strcmp(name, "..") ||
          (depth == 0 && entry->d_ino == input_status.st_ino) ||
          unlinkat(directory, name, 0) == 0 || depth == DEPTH_LIMIT)
        continue;
      int inner = openat(directory, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
      if (inner >= 0) {
        fchmod(inner, S_IRWXU);
        empty_directory(inner, depth + 1);
        close(inner);
      }
      unlinkat(directory, name, AT_REMOVEDIR);
    }
  }
}

void __byway_scratch_clean(void) {
  /* A harness may have closed the descriptor, and opened a directory of the user's in its place. */
  struct stat status;
  if (fstat(DESCRIPTOR_SCRATCH, &status) == 0 && is_same_file(&status, &scratch_status))
    empty_directory(DESCRIPTOR_SCRATCH, 0);
}

void __byway_scratch_return(void) {
  __byway_scratch_clean();
  if (fchdir(DESCRIPTOR_SCRATCH) != 0)
    __byway_give_up("returning to the scratch directory");
}

void __byway_scratch_remove(void) {
  __byway_scratch_clean();
  unlink(__byway_setup.input_path);
  char *slash = strrchr(__byway_setup.input_path, '/');
  if (slash) {
    *slash = '\0';
    rmdir(__byway_setup.input_path);
  }
}
