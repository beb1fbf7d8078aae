#include "base/process.h"

#include "base/confine.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool names_variable(const Strings *changes, const char *setting) {
  size_t length = strcspn(setting, "=");
  vec_each (change, changes)
    if (strcspn(*change, "=") == length && strncmp(*change, setting, length) == 0)
      return true;
  return false;
}

static Strings changed_environment(const Strings *changes) {
  Strings environment = {0};
  for (char **setting = environ; *setting; setting++)
    if (!names_variable(changes, *setting))
      strings_add(&environment, *setting);
  vec_each (change, changes)
    if (strchr(*change, '='))
      strings_add(&environment, *change);
  return environment;
}

static bool redirect(int descriptor, const char *path, int flags) {
  if (!path)
    return true;
  int opened = open(path, flags, 0666);
  if (opened < 0 || dup2(opened, descriptor) < 0)
    return false;
  return opened == descriptor || close(opened) == 0;
}

/* Returns only on failure, with the reason in errno. */
static void become(const Command *command, char *const *environment, pid_t parent) {
  const int writing = O_WRONLY | O_CREAT | O_TRUNC;
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent ||
      !redirect(STDIN_FILENO, command->input, O_RDONLY) ||
      !redirect(STDOUT_FILENO, command->output, writing))
    return;
  bool joined = command->output && command->errors && !strcmp(command->output, command->errors);
  if (joined ? dup2(STDOUT_FILENO, STDERR_FILENO) < 0
             : !redirect(STDERR_FILENO, command->errors, writing))
    return;
  if (command->directory && chdir(command->directory) != 0)
    return;
  if (command->confinement && !confine_enter(command->confinement))
    return;
  if (command->prepare)
    command->prepare(command->context);
  execvpe(command->executable ?: command->arguments->items[0], command->arguments->items,
          environment);
}

pid_t process_start(const Command *command, Error *error) {
  const char *name = command->arguments->items[0];
  int failure[2]; /* closed by a successful exec; carries errno otherwise */
  if (pipe2(failure, O_CLOEXEC) != 0) {
    error_system(error, "cannot run '%s'", name);
    return -1;
  }
  Strings environment = changed_environment(command->environment ?: &(Strings){0});
  pid_t parent = getpid(), child = fork();
  int reason = errno;
  if (child == 0) {
    become(command, environment.items ?: (char *[]){NULL}, parent);
    reason = errno;
    file_write_all(failure[1], &reason, sizeof reason);
    _exit(127);
  }
  close(failure[1]);
  if (child > 0 && TEMP_FAILURE_RETRY(read(failure[0], &reason, sizeof reason)) > 0) {
    process_wait(child);
    child = -1;
  }
  close(failure[0]);
  strings_free(&environment);
  if (child < 0) {
    errno = reason;
    error_system(error, "cannot run '%s'", name);
  }
  return child;
}

int process_wait(pid_t child) {
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    return -1;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int process_run(const Command *command, Error *error) {
  pid_t child = process_start(command, error);
  return child < 0 ? -1 : process_wait(child);
}

char *process_find(const char *name) {
  if (strchr(name, '/'))
    return access(name, X_OK) == 0 ? text_copy(name) : NULL;
  for (const char *path = getenv("PATH") ?: "/usr/bin:/bin"; *path;) {
    int length = (int)strcspn(path, ":");
    char *candidate = length ? text_format("%.*s/%s", length, path, name) : text_copy(name);
    if (access(candidate, X_OK) == 0 && !file_is_directory(candidate))
      return candidate;
    free(candidate);
    path += length + (path[length] == ':');
  }
  return NULL;
}

unsigned process_count_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

typedef struct {
  Task *task;
  void *context;
  size_t count;
  atomic_size_t next;
  atomic_bool failed;
  Error *error;
} Pool;

static void *take_tasks(void *argument) {
  Pool *pool = argument;
  Error error;
  for (size_t index; !pool->failed && (index = pool->next++) < pool->count;)
    if (!pool->task(pool->context, index, &error) && !atomic_exchange(&pool->failed, true))
      *pool->error = error;
  return NULL;
}

bool process_in_parallel(size_t count, unsigned jobs, Task *task, void *context, Error *error) {
  Pool pool = {.task = task, .context = context, .count = count, .error = error};
  Vec(pthread_t) threads = {0};
  for (pthread_t thread; threads.count + 1 < MIN(jobs, count);) {
    if (pthread_create(&thread, NULL, take_tasks, &pool) != 0)
      break;
    vec_push(&threads, thread);
  }
  take_tasks(&pool);
  vec_each (thread, &threads)
    pthread_join(*thread, NULL);
  vec_free(&threads);
  return !pool.failed;
}
