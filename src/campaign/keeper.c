#include "campaign/keeper.h"

#include "abi/shims.h"
#include "base/clock.h"
#include "base/confine.h"
#include "base/file.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  int orders;
  int rules; /* 0 for none */
} Descriptors;

/* Out of the campaign's process group, and free to outlive it. */
static void prepare_keeper(void *context) {
  const Descriptors *given = context;
  dup2(given->orders, STDIN_FILENO);
  if (given->rules)
    fcntl(given->rules, F_SETFD, 0);
  setsid();
  prctl(PR_SET_PDEATHSIG, 0);
}

static const char *chosen_parent(KeeperOptions options) {
  const char *parent = options.scratch_variable ? getenv(options.scratch_variable) : NULL;
  return parent && *parent ? parent : NULL;
}

/* 0 if the fuzzer is not confined, and -1 on failure. */
static int make_rules(KeeperOptions options, const char *scratch, Error *error) {
  if (!options.writable)
    return 0;
  Strings writable = {0};
  strings_add(&writable, options.folder);
  strings_add_all(&writable, options.writable);
  int rules = confine_make_rules(scratch, &writable, error);
  strings_free(&writable);
  return rules;
}

static pid_t spawn(KeeperOptions options, const char *scratch, int orders, Error *error) {
  Descriptors given = {orders, make_rules(options, scratch, error)};
  if (given.rules < 0)
    return -1;
  char *executable = file_in_installation("lib/byway/keeper");
  Strings arguments = {0}, environment = {0};
  strings_add(&arguments, executable);
  strings_add(&arguments, options.folder);
  strings_add_all(&arguments, options.command);
  strings_add_all(&environment, options.environment);
  strings_add_format(&environment, KEEPER_SCRATCH "=%s", scratch);
  strings_add_format(&environment, "TMPDIR=%s", scratch);
  strings_add_format(&environment, KEEPER_RULES "=%d", given.rules);
  if (given.rules)
    strings_add(&environment, SHIM_CONFINED_VARIABLE "=1");
  if (chosen_parent(options))
    strings_add_format(&environment, "%s=%s", options.scratch_variable, scratch);
  pid_t process = process_start(&(Command){.arguments = &arguments,
                                           .directory = scratch,
                                           .environment = &environment,
                                           .output = options.log,
                                           .errors = options.log,
                                           .prepare = prepare_keeper,
                                           .context = &given},
                                error);
  if (given.rules)
    close(given.rules);
  strings_free(&environment);
  strings_free(&arguments);
  free(executable);
  return process;
}

bool keeper_start(Keeper *keeper, KeeperOptions options, Error *error) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return error_system(error, "cannot make a socket to talk to the fuzzer");
  char *scratch = file_make_temporary_directory(chosen_parent(options), error);
  pid_t process = scratch ? spawn(options, scratch, ends[1], error) : -1;
  close(ends[1]);
  if (process > 0)
    *keeper = (Keeper){process, ends[0]};
  else
    close(ends[0]);
  if (process < 0 && scratch)
    file_remove_tree(scratch);
  free(scratch);
  return process > 0;
}

void keeper_order(const Keeper *keeper, char order) {
  if (keeper->process)
    send(keeper->orders, &order, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

bool keeper_has_ended(const Keeper *keeper) {
  siginfo_t death = {0};
  return keeper->process &&
         (waitid(P_PID, (id_t)keeper->process, &death, WEXITED | WNOHANG | WNOWAIT) != 0 ||
          death.si_pid);
}

void keeper_dismiss(const Keeper *keeper) {
  if (keeper->process)
    shutdown(keeper->orders, SHUT_WR);
}

int keeper_wait(Keeper *keeper) {
  if (!keeper->process)
    return 0;
  close(keeper->orders);
  int status = process_wait(keeper->process);
  *keeper = (Keeper){0};
  return status;
}

void keeper_await_earlier(const char *folder) {
  const double patience = 5 * KEEPER_GRACE_SECONDS;
  int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0)
    return;
  double start = clock_seconds();
  while (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
         clock_seconds() - start < patience)
    usleep(10000);
  close(descriptor);
}
