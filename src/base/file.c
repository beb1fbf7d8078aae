#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_read(const char *path, Bytes *content, Error *error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return error_system(error, "cannot read '%s'", path);
  struct stat status;
  content->count = 0;
  if (fstat(descriptor, &status) == 0)
    vec_reserve(content, (size_t)status.st_size + 2);
  ssize_t got;
  do {
    vec_reserve(content, content->count + 2);
    got = read(descriptor, content->items + content->count, content->capacity - content->count - 1);
    content->count += got > 0 ? (size_t)got : 0;
  } while (got > 0 || (got < 0 && errno == EINTR));
  content->items[content->count] = '\0';
  bool ok = got == 0 || error_system(error, "cannot read '%s'", path);
  close(descriptor);
  return ok;
}

bool file_split_lines(const char *path, const Bytes *content, Strings *lines, Error *error) {
  if (memchr(content->items, '\0', content->count))
    return error_set(error, "'%s' is not plain text\nIf it is UTF-16, save it as UTF-8.", path);
  const char *line = (const char *)content->items;
  if (text_starts_with(line, "\xef\xbb\xbf"))
    line += 3;
  while (*line) {
    size_t length = strcspn(line, "\r\n");
    strings_add_format(lines, "%.*s", (int)length, line);
    line += length;
    line += *line == '\r';
    line += *line == '\n';
  }
  return true;
}

bool file_read_lines(const char *path, Strings *lines, Error *error) {
  Bytes content = {0};
  bool ok = file_read(path, &content, error) && file_split_lines(path, &content, lines, error);
  vec_free(&content);
  return ok;
}

bool file_write_all(int descriptor, const void *data, size_t size) {
  for (const char *at = data; size;) {
    ssize_t written = write(descriptor, at, size);
    if (written < 0 && errno != EINTR)
      return false;
    if (written > 0) {
      at += written;
      size -= (size_t)written;
    }
  }
  return true;
}

static bool write_and_close(int descriptor, const void *data, size_t size) {
  if (descriptor < 0)
    return false;
  bool written = file_write_all(descriptor, data, size);
  return close(descriptor) == 0 && written;
}

/* Creates a file that did not exist, with those of `mode` that the umask allows. */
static int create_unfinished(const char *directory, mode_t mode, char **path) {
  static atomic_uint serial;
  for (;;) {
    *path = text_format("%s/.byway-%ld-%u", directory, (long)getpid(), serial++);
    int descriptor = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0 || errno != EEXIST)
      return descriptor;
    free(*path);
  }
}

static bool replace(const char *staging, const char *path, mode_t mode, const void *data,
                    size_t size, Error *error) {
  char *unfinished;
  bool ok = write_and_close(create_unfinished(staging, mode, &unfinished), data, size) &&
            rename(unfinished, path) == 0;
  if (!ok) {
    error_system(error, "cannot write '%s'", path);
    unlink(unfinished);
  }
  free(unfinished);
  return ok;
}

bool file_write_via(const char *staging, const char *path, const void *data, size_t size,
                    Error *error) {
  return replace(staging, path, 0666, data, size, error);
}

/* The standard stream that goes to this file, as when the path is /dev/stdout; or NULL. */
static FILE *find_stream(const struct stat *file) {
  FILE *const streams[] = {stdout, stderr};
  struct stat status;
  for (size_t i = 0; i < COUNT_OF(streams); i++)
    if (fstat(fileno(streams[i]), &status) == 0 && is_same(&status, file))
      return streams[i];
  return NULL;
}

static bool write_file(const char *path, bool is_executable, const void *data, size_t size,
                       Error *error) {
  struct stat status;
  bool exists = stat(path, &status) == 0, ok;
  FILE *stream = exists ? find_stream(&status) : NULL;
  char *resolved = realpath(path, NULL); /* a link stays a link */
  if (stream) {
    ok = (fflush(stream) == 0 && file_write_all(fileno(stream), data, size)) ||
         error_system(error, "cannot write '%s'", path);
  } else if (exists && !(S_ISREG(status.st_mode) && resolved)) {
    ok = write_and_close(open(path, O_WRONLY | O_TRUNC | O_CLOEXEC), data, size) ||
         error_system(error, "cannot write '%s'", path);
  } else {
    mode_t mode = exists ? status.st_mode & 0666 : 0666;
    char *directory = file_directory(resolved ?: path);
    ok = replace(directory, resolved ?: path, is_executable ? mode | (mode & 0444) >> 2 : mode,
                 data, size, error);
    free(directory);
  }
  free(resolved);
  return ok;
}

bool file_write(const char *path, const void *data, size_t size, Error *error) {
  return write_file(path, false, data, size, error);
}

bool file_write_executable(const char *path, const void *data, size_t size, Error *error) {
  return write_file(path, true, data, size, error);
}

bool file_copy_executable(const char *from, const char *to, Error *error) {
  Bytes content = {0};
  bool ok = file_read(from, &content, error) &&
            file_write_executable(to, content.items, content.count, error);
  vec_free(&content);
  return ok;
}

bool file_exists(const char *path) {
  return access(path, F_OK) == 0;
}

bool file_is_directory(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_regular(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_same(const char *a, const char *b) {
  struct stat first, second;
  return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
         is_same(&first, &second);
}

bool file_make_directories(const char *path, Error *error) {
  if (file_is_directory(path))
    return true;
  char *parent = file_directory(path);
  bool ok = strcmp(parent, path) == 0 || file_make_directories(parent, error);
  free(parent);
  return ok && (mkdir(path, 0777) == 0 || (errno == EEXIST && file_is_directory(path)) ||
                error_system(error, "cannot create the directory '%s'", path));
}

char *file_make_temporary_directory(const char *parent, Error *error) {
  if (!parent)
    parent = getenv("TMPDIR");
  char *relative = text_format("%s/byway-XXXXXX", parent && *parent ? parent : "/tmp");
  char *path = file_absolute(relative);
  free(relative);
  if (mkdtemp(path))
    return path;
  error_system(error, "cannot create the temporary directory '%s'", path);
  free(path);
  return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status;
  (void)walk;
  if (kind == FTW_DNR && chmod(path, S_IRWXU) == 0)
    file_remove_tree(path);
  else
    remove(path);
  return 0;
}

void file_remove_tree(const char *path) {
  nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool file_list(const char *directory, Strings *names, Error *error) {
  DIR *stream = opendir(directory);
  if (!stream)
    return error_system(error, "cannot read the directory '%s'", directory);
  for (const struct dirent *entry; (entry = readdir(stream));)
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      strings_add(names, entry->d_name);
  closedir(stream);
  strings_sort(names);
  return true;
}

const char *file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

char *file_directory(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? memory_copy(path, slash == path ? 1 : (size_t)(slash - path)) : text_copy(".");
}

bool file_ends_with(const char *path, const char *tail) {
  size_t extra = strlen(path) - strlen(tail);
  return text_ends_with(path, tail) && (extra == 0 || path[extra - 1] == '/');
}

char *file_absolute(const char *path) {
  char *here = path[0] == '/' ? NULL : get_current_dir_name();
  char *absolute = here ? text_format("%s/%s", here, path) : text_copy(path);
  free(here);
  return absolute;
}

char *file_resolve(const char *directory, const char *path) {
  while (text_starts_with(path, "./"))
    path += 1 + strspn(path + 1, "/");
  return path[0] == '/' ? text_copy(path) : text_format("%s/%s", directory, path);
}

char *file_in_installation(const char *relative) {
  char *self = realpath("/proc/self/exe", NULL);
  char *bin = file_directory(self ? self : ".");
  char *prefix = file_directory(bin);
  char *path = text_format("%s/%s", prefix, relative);
  free(prefix);
  free(bin);
  free(self);
  return path;
}
