#include "campaign/task.h"

#include "base/process.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static TaskResult await_child(pid_t child, bool (*goes_on)(void *context), void *context) {
  enum { NAP_MICROSECONDS = 20000 };
  int status = 0;
  for (; waitpid(child, &status, WNOHANG) == 0; usleep(NAP_MICROSECONDS)) {
    if (!goes_on(context)) {
      kill(-child, SIGKILL); /* with its compilers */
      kill(child, SIGKILL);
      process_wait(child);
      return TASK_CANCELLED;
    }
  }
  return status == 0 ? TASK_DONE : TASK_FAILED;
}

TaskResult task_run(bool (*task)(void *context, Error *error), bool (*goes_on)(void *context),
                    void *context, Error *error) {
  Error *shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pid_t parent = getpid(), child = shared == MAP_FAILED ? -1 : fork();
  if (child == 0) {
    setsid();
    error_set(shared, "the process that did this was killed");
    _exit(prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent || !task(context, shared));
  }
  TaskResult result = child < 0 ? TASK_FAILED : await_child(child, goes_on, context);
  if (child < 0)
    error_system(error, "cannot start a process");
  else if (result == TASK_FAILED)
    *error = *shared;
  if (shared != MAP_FAILED)
    munmap(shared, sizeof *shared);
  return result;
}
