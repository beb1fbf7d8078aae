/* Preloaded into clang, this runs its main twice at once: as it was asked to, and in a forked copy
 * with the arguments of a job (see cc/twin.h). It needs only libc, and prints nothing. */
#include "cc/preload/twin.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int Main(int argc, char **argv, char **environment);
typedef int Start(Main *main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                  void *stack_end);

static Main *clang_main;

static _Noreturn void run_job(int job, int text) {
  off_t end = lseek(job, 0, SEEK_END);
  if (end <= 0)
    _exit(EXIT_FAILURE);
  size_t size = (size_t)end;
  char *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, job, 0);
  char **argv = calloc(size + 1, sizeof *argv);
  int argc = 0, null = open("/dev/null", O_RDWR);
  if (words == MAP_FAILED || !argv || null < 0 || ftruncate(text, 0) != 0 ||
      lseek(text, 0, SEEK_SET) != 0 || dup2(null, STDIN_FILENO) < 0 ||
      dup2(text, STDOUT_FILENO) < 0 || dup2(null, STDERR_FILENO) < 0)
    _exit(EXIT_FAILURE);
  for (size_t at = 0; at < size; at += strlen(words + at) + 1)
    argv[argc++] = words + at;
  _exit(clang_main(argc, argv, environ) != 0 || write(text, "", 1) != 1);
}

static int twin_main(int argc, char **argv, char **environment) {
  (void)environment;
  int job, text;
  /* Where clang is a script, this is a shell. */
  bool has_job = sscanf(getenv(TWIN_VARIABLE) ?: "", "%d %d", &job, &text) == 2 &&
                 dlsym(RTLD_DEFAULT, "LLVMContextCreate");
  unsetenv(TWIN_VARIABLE);
  unsetenv("LD_PRELOAD");
  pid_t copy = has_job ? fork() : -1;
  if (copy == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    run_job(job, text);
  }
  int status = clang_main(argc, argv, environ);
  if (copy > 0)
    TEMP_FAILURE_RETRY(waitpid(copy, NULL, 0));
  return status;
}

/* A program's start-up code calls this with its main, once every library is loaded. */
int __libc_start_main(Main *main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                      void *stack_end) {
  Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
  clang_main = main;
  return start(twin_main, argc, argv, init, fini, loader_fini, stack_end);
}
