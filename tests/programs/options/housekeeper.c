/* Does what a confined program still may, and only then looks at its input. With LOG in the
 * environment, it must write to that file too. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/personality.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int can_write(FILE *stream) {
  return stream && fputs("text", stream) >= 0 && fclose(stream) == 0;
}

static int can_end_child(void) {
  pid_t child = fork();
  if (child == 0)
    pause();
  return kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child;
}

int main(void) {
  char file[] = "/tmp/housekeeperXXXXXX", folder[] = "/tmp/housekeeperXXXXXX";
  if (!(personality(~0U) & ADDR_NO_RANDOMIZE)) /* which makes runs repeatable */
    return 1;
  if (mkstemp(file) < 0 || !can_write(fopen(file, "w")) || chmod(file, 0644) != 0 ||
      !mkdtemp(folder) || rmdir(folder) != 0 || rename(file, "moved") != 0 ||
      !can_write(tmpfile()) || !can_write(fopen("/dev/null", "w")) || !can_end_child() ||
      (getenv("LOG") && !can_write(fopen(getenv("LOG"), "a"))))
    return 1;
  return getchar() == 'x' ? 42 : 0;
}
