/* What a fuzzer printed. */
#include "campaign/driver.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns the last byte of the terminal's control sequence that starts at `at`. */
static const char *skip_sequence(const char *at, const char *end) {
  at += 2;
  if (at[-1] == '[')
    while (at < end && !isalpha((unsigned char)*at))
      at++;
  return at;
}

char *log_tail(const char *path) {
  char bytes[8192];
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return text_copy("");
  off_t start = lseek(descriptor, 0, SEEK_END) - (off_t)sizeof bytes;
  ssize_t size = pread(descriptor, bytes, sizeof bytes, MAX(start, 0));
  close(descriptor);
  Text text = {0};
  for (const char *at = bytes, *end = bytes + MAX(size, 0); at < end; at++) {
    if (*at == '\033' && at + 1 < end)
      at = skip_sequence(at, end);
    else if (*at == '\n' || !iscntrl((unsigned char)*at))
      text_add_bytes(&text, at, 1);
  }
  return text_take(&text);
}

/* The fuzzer writes on where it was, after a hole that takes no room. */
void log_limit(const char *path) {
  enum { BLOCK_LIMIT = 4096 };
  struct stat status;
  if (stat(path, &status) == 0 && status.st_blocks > BLOCK_LIMIT && truncate(path, 0) != 0)
    unlink(path);
}

static const char *find_remedy(const char *log) {
  static const struct {
    const char *sign, *remedy;
  } remedies[] = {
      {"core_pattern", "Have root write 'core' to /proc/sys/kernel/core_pattern."},
      {"scaling governor", "Have root set the CPU's governor to 'performance'."},
      {"shmget()", "It needs System V shared memory: see 'ipcs -m', and the container's settings."},
      {"memory limit", "Raise the memory limit with -m, or lift it with -m 0."},
      {"a timeout", "If the program is slow, raise -t."},
      {"time out or crash", "The program hangs or crashes on every seed. If it is slow, raise -t."},
      {"valid input seed", "The program crashes on every seed. Mend that crash first."},
      {"Required parameters", "Check what --engine-arg hands it."},
  };
  for (size_t i = 0; i < COUNT_OF(remedies); i++)
    if (strstr(log, remedies[i].sign))
      return remedies[i].remedy;
  return "Check --engine-arg and any AFL_ variables, or try the other --engine.";
}

bool log_explain(const char *fuzzer, int status, const char *path, Error *error) {
  enum { SHOWN_LINES = 6 };
  char *log = log_tail(path);
  Strings lines = {0};
  strings_add_split(&lines, log, "\n");
  error_set(error, "%s keeps ending as soon as it starts, with status %d", fuzzer, status);
  for (size_t i = lines.count - MIN(lines.count, SHOWN_LINES); i < lines.count; i++)
    error_hint(error, "| %.200s", lines.items[i]);
  error_hint(error, "%s\nAll that it said is in %s", find_remedy(log), path);
  strings_free(&lines);
  free(log);
  return false;
}
