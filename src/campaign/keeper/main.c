/* keeper FOLDER COMMAND...: runs a fuzzer for a campaign, and sees that nothing of it lives on.
 *
 * AFL++'s fork server leaves the process group, and its stopped child would wait for ever, as would
 * its shared memory, if afl-fuzz were simply killed with the campaign. So the keeper outlives the
 * campaign by a moment: it asks the fuzzer to end, kills every descendant that is left, and removes
 * the working directory, which is a scratch one. Until then it holds a shared lock on FOLDER.
 *
 * Orders come on standard input (see keeper.h), whose end is the order to stop. The exit status is
 * the fuzzer's. */
#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "campaign/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t signals_at_start;

static void prepare_fuzzer(void *context) {
  (void)context;
  sigprocmask(SIG_SETMASK, &signals_at_start, NULL);
  setpgid(0, 0); /* to pause it with its workers: libFuzzer has some under -fork and -jobs */
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* Reaps the orphans that have ended too. The fuzzer is left unreaped, so its id stays its own. */
static bool has_ended(pid_t fuzzer) {
  for (;;) {
    siginfo_t death = {0};
    if (waitid(P_ALL, 0, &death, WEXITED | WNOHANG | WNOWAIT) != 0 || death.si_pid == fuzzer)
      return true;
    if (!death.si_pid)
      return false;
    process_wait(death.si_pid);
  }
}

static void follow_orders(pid_t fuzzer, int signals) {
  struct pollfd sources[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                             {.fd = signals, .events = POLLIN}};
  while (!has_ended(fuzzer) && TEMP_FAILURE_RETRY(poll(sources, COUNT_OF(sources), -1)) > 0) {
    struct signalfd_siginfo signal;
    char order;
    if (sources[1].revents &&
        (read(signals, &signal, sizeof signal) < 0 || signal.ssi_signo != SIGCHLD))
      return;
    if (sources[0].revents && read(STDIN_FILENO, &order, 1) != 1)
      return;
    if (sources[0].revents)
      kill(-fuzzer, order == KEEPER_PAUSE ? SIGSTOP : SIGCONT);
  }
}

static int end_fuzzer(pid_t fuzzer) {
  kill(fuzzer, SIGTERM);
  kill(-fuzzer, SIGCONT);
  for (double start = clock_seconds(); !has_ended(fuzzer); usleep(2000))
    if (clock_seconds() - start > KEEPER_GRACE_SECONDS)
      kill(fuzzer, SIGKILL);
  return process_wait(fuzzer);
}

static pid_t parent_of(const char *process) {
  char *path = text_format("/proc/%s/stat", process);
  Bytes status = {0};
  /* "ID (NAME) STATE PARENT", where the name may hold anything. */
  const char *rest = file_read(path, &status, &(Error){0}) ? strrchr((char *)status.items, ')') : 0;
  pid_t parent = rest && strlen(rest) > 4 ? atoi(rest + 4) : 0;
  vec_free(&status);
  free(path);
  return parent;
}

/* Kills and reaps this process's own children, which their children then become. */
static bool end_children(void) {
  Strings names = {0};
  bool found = false;
  file_list("/proc", &names, &(Error){0});
  vec_each (name, &names) {
    pid_t process = atoi(*name);
    if (process > 0 && parent_of(*name) == getpid() && kill(process, SIGKILL) == 0) {
      process_wait(process);
      found = true;
    }
  }
  strings_free(&names);
  return found;
}

static int listen_for_signals(void) {
  sigset_t heard;
  sigemptyset(&heard);
  sigaddset(&heard, SIGCHLD);
  sigaddset(&heard, SIGTERM);
  sigaddset(&heard, SIGHUP);
  sigaddset(&heard, SIGINT);
  sigprocmask(SIG_BLOCK, &heard, &signals_at_start);
  return signalfd(-1, &heard, SFD_CLOEXEC);
}

static int keep(char **command) {
  Strings arguments = {0};
  for (; *command; command++)
    strings_add(&arguments, *command);
  Error error;
  int signals = listen_for_signals(), rules = atoi(getenv(KEEPER_RULES) ?: "0");
  if (rules)
    fcntl(rules, F_SETFD, FD_CLOEXEC);
  pid_t fuzzer = process_start(&(Command){.arguments = &arguments,
                                          .input = "/dev/null",
                                          .confinement = rules,
                                          .prepare = prepare_fuzzer},
                               &error);
  strings_free(&arguments);
  if (fuzzer < 0) {
    error_print(&error, "byway");
    return EXIT_FAILURE;
  }
  follow_orders(fuzzer, signals);
  int status = end_fuzzer(fuzzer);
  while (end_children()) {
  }
  return status;
}

int main(int argc, char **argv) {
  const char *scratch = getenv(KEEPER_SCRATCH);
  if (argc < 3 || !scratch) {
    fputs("This is a part of 'byway fuzz'.\n", stderr);
    return 2;
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  flock(open(argv[1], O_RDONLY | O_DIRECTORY | O_CLOEXEC), LOCK_SH);
  int status = keep(argv + 2);
  file_remove_tree(scratch);
  return status;
}
