/* The fork server, and the variant's `main`.
 *
 * The server never runs the program itself. It forks a child and watches the clock. A fresh child
 * runs one job. Otherwise the child runs job after job and talks to the tool directly, so the
 * server costs nothing until the child dies; then it closes the job and forks a successor. */
#include "runtime/guest/guest.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
  TICK_MS = 4,                /* between looks at the clock */
  LEAK_ALLOWANCE_KB = 131072, /* a child that has grown by this much is replaced */
  JOBS_PER_LEAK_CHECK = 32,
  FILE_SIZE_LIMIT = 1 << 28,
};

Channel *__byway_channel;
Setup __byway_setup;
bool __byway_is_early;
_Thread_local uint64_t __byway_context;

static sigset_t awaited_signals, program_signals;
static struct sigaction program_on_child;
static bool reruns_main;

void __byway_give_up(const char *what) {
  if (__byway_channel && __byway_channel != MAP_FAILED) {
    Refusal *refusal = &__byway_channel->refusal;
    *refusal = (Refusal){.mark = REFUSAL_MARK, .reason = errno};
    strncpy(refusal->what, what, sizeof refusal->what - 1);
  }
  perror(what);
  _exit(EXIT_FAILURE);
}

static _Noreturn void leave(void) {
  __byway_scratch_remove();
  _exit(EXIT_SUCCESS);
}

/* If the batch is done, says so and waits for the next. */
static void await_job(void) {
  Channel *channel = __byway_channel;
  char byte = 0;
  while (channel->cursor >= channel->job_count) {
    __byway_scratch_clean();
    if (TEMP_FAILURE_RETRY(send(DESCRIPTOR_SOCKET, &byte, 1, MSG_NOSIGNAL)) != 1 ||
        TEMP_FAILURE_RETRY(read(DESCRIPTOR_SOCKET, &byte, 1)) != 1)
      leave();
  }
}

/* A fatal signal counts even if a handler or a parent process made an exit status of it. */
static void close_job(Job *job, Ending ending, int code) {
  uint64_t elapsed = guest_nanoseconds(CLOCK_MONOTONIC) - __byway_channel->started;
  job->ending = job->fatal_signal ? ENDING_CRASHED : ending;
  job->code = job->fatal_signal ?: (uint8_t)code;
  job->nanoseconds = elapsed < UINT32_MAX ? (uint32_t)elapsed : UINT32_MAX;
  __byway_observer_end(job);
  __byway_channel->running = 0;
  __byway_channel->cursor++;
}

static long peak_memory_kb(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

static void write_input(const Job *job) {
  if (__byway_setup.delivery == DELIVERY_FILE || __byway_setup.delivery == DELIVERY_STDIN)
    __byway_scratch_write_input(__byway_channel->inputs + job->offset, job->size);
}

static void run_job(Job *job, uint32_t serial, pid_t self) {
  const uint8_t *input = __byway_channel->inputs + job->offset;
  __byway_channel->started = guest_nanoseconds(CLOCK_MONOTONIC);
  if (serial > 1)
    write_input(job);
  __byway_context = 0;
  __byway_messages_reset();
  __byway_passes_reset();
  __byway_pinned_reset();
  bool is_restored = __byway_snapshot_restore(job->size);
  job->traits |= is_restored ? TRAIT_FROM_SNAPSHOT : 0;
  __byway_channel->running = serial;
  __byway_observer_begin(job, input);
  int result = __byway_snapshot_run(reruns_main ? __byway_rerun : __byway_deliver, input, job->size,
                                    is_restored);
  if (getpid() != self)
    _exit(EXIT_SUCCESS); /* the harness forked, and both returned */
  __byway_faults_recover();
  if (!reruns_main)
    close_job(job, result == -1 ? ENDING_REJECTED : ENDING_EXITED, 0);
  else if (result == RESULT_CUT_SHORT && job->wants_one_pass)
    close_job(job, ENDING_CUT_SHORT, 0);
  else
    close_job(job, ENDING_EXITED, result);
}

static void become_child(pid_t server) {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != server)
    _exit(EXIT_FAILURE);
  setpgid(0, 0); /* so that what the program starts can be ended with it */
  sigaction(SIGCHLD, &program_on_child, NULL);
  sigprocmask(SIG_SETMASK, &program_signals, NULL);
  __byway_faults_adopt();
}

static _Noreturn void run_jobs(void) {
  __byway_snapshot_adopt();
  pid_t self = getpid();
  long memory_at_start = __byway_setup.fresh ? 0 : peak_memory_kb();

  for (uint32_t serial = 1;; serial++) {
    await_job();
    Job *job = guest_current_job();
    run_job(job, serial, self);
    bool check = serial % JOBS_PER_LEAK_CHECK == 0 || job->nanoseconds > 1000000;
    if (__byway_setup.fresh || __byway_observer_is_worn() ||
        (reruns_main && !__byway_rerun_reset()) ||
        (check && peak_memory_kb() - memory_at_start > LEAK_ALLOWANCE_KB))
      _exit(EXIT_SUCCESS);
  }
}

/* Waits until the child has died, which returns true, or until a job has taken too long. The child
 * is left unreaped, so that its id still names its process group. */
static bool watch(pid_t child) {
  const Channel *channel = __byway_channel;
  uint32_t watched = 0;
  uint64_t wall_start = 0, cpu_start = 0;
  for (;;) {
    int signal = sigtimedwait(&awaited_signals, NULL, &(struct timespec){0, TICK_MS * 1000000L});
    if (signal == SIGTERM) {
      kill(-child, SIGKILL);
      kill(child, SIGKILL);
      waitpid(child, NULL, 0);
      leave();
    }
    siginfo_t death = {0};
    if (waitid(P_PID, (id_t)child, &death, WEXITED | WNOHANG | WNOWAIT) != 0 || death.si_pid)
      return true;
    clockid_t child_clock = CLOCK_MONOTONIC;
    clock_getcpuclockid(child, &child_clock);
    uint64_t wall = guest_nanoseconds(CLOCK_MONOTONIC), cpu = guest_nanoseconds(child_clock);
    if (!watched || channel->running != watched) {
      watched = channel->running;
      wall_start = wall;
      cpu_start = cpu;
    } else if ((wall - wall_start) / 1000000 >= channel->wall_limit_ms ||
               (cpu - cpu_start) / 1000000 >= channel->cpu_limit_ms) {
      return false;
    }
  }
}

/* Returns false in the child. */
static bool serve_one_child(void) {
  await_job();
  Job *job = guest_current_job();
  write_input(job);

  pid_t server = getpid(), child = fork();
  if (child < 0)
    __byway_give_up("fork");
  if (child == 0) {
    become_child(server);
    return false;
  }

  bool died = watch(child);
  if (!died && __byway_setup.fresh)
    __byway_faults_sample(child);
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));

  if (__byway_channel->running) {
    job = guest_current_job();
    job->traits |= died && WIFEXITED(status) ? TRAIT_LEFT : 0;
    if (!died)
      close_job(job, ENDING_TIMED_OUT, 0);
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE && __byway_setup.has_options)
      close_job(job, ENDING_EXITED, 128 + SIGPIPE); /* an option named a filter that is not there */
    else if (WIFSIGNALED(status))
      close_job(job, ENDING_CRASHED, WTERMSIG(status));
    else
      close_job(job, ENDING_EXITED, WEXITSTATUS(status));
  }
  __byway_scratch_clean();
  return true;
}

static void connect_to_tool(void) {
  struct stat status;
  if (fstat(DESCRIPTOR_CHANNEL, &status) != 0)
    __byway_give_up("this build of the program runs only under byway");
  __byway_channel =
      mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, DESCRIPTOR_CHANNEL, 0);
  if (__byway_channel == MAP_FAILED)
    __byway_give_up("mapping the channel");
  close(DESCRIPTOR_CHANNEL);
  fcntl(DESCRIPTOR_SOCKET, F_SETFD, FD_CLOEXEC);
  __byway_setup = __byway_channel->setup;
}

static void set_limit(int resource, rlim_t limit) {
  setrlimit(resource, &(struct rlimit){limit, limit});
}

static void limit_resources(size_t uncounted_memory) {
  if (__byway_setup.memory_mb)
    set_limit(RLIMIT_DATA, ((rlim_t)__byway_setup.memory_mb << 20) + uncounted_memory);
  set_limit(RLIMIT_CORE, 0);
  set_limit(RLIMIT_FSIZE, FILE_SIZE_LIMIT);
  signal(SIGXFSZ, SIG_IGN);
  /* Giving memory back after each run would only have the next fault it in again. */
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, GUEST_MMAP_THRESHOLD);
}

/* Until now, what goes to standard error may explain a failure to start. */
static void silence_output(void) {
  fflush(NULL);
  int null = open("/dev/null", O_WRONLY);
  if (null < 0 || dup2(null, STDOUT_FILENO) < 0 || dup2(null, STDERR_FILENO) < 0)
    __byway_give_up("/dev/null");
  close(null);
}

static void prepare_to_rerun(void) {
  if (__byway_setup.fresh || __byway_setup.delivery == DELIVERY_HARNESS)
    return;
  size_t size = 0;
  char *observed = __byway_observer_memory ? __byway_observer_memory(&size) : NULL;
  reruns_main = __byway_rerun_start(observed, size);
  __byway_setup.fresh = !reruns_main;
}

/* Returns only in a child, which is to run jobs. */
static void serve(void) {
  __byway_scratch_start();
  __byway_faults_start();
  limit_resources(__byway_observer_start());
  silence_output();
  prepare_to_rerun();

  /* Were it ignored, as a daemon's constructor may have it, no child would leave a status. */
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &program_on_child);
  sigemptyset(&awaited_signals);
  sigaddset(&awaited_signals, SIGCHLD);
  sigaddset(&awaited_signals, SIGTERM);
  sigprocmask(SIG_BLOCK, &awaited_signals, &program_signals);
  prctl(PR_SET_PDEATHSIG, SIGTERM); /* leaves time to end the child's process group */
  while (serve_one_child()) {
  }
}

/* A `main` cannot be run again beside threads. */
__attribute__((constructor(101))) static void serve_early(void) {
  if (!getenv(EARLY_SERVER_VARIABLE))
    return;
  unsetenv(EARLY_SERVER_VARIABLE);
  __byway_is_early = true;
  connect_to_tool();
  __byway_setup.fresh |= __byway_setup.delivery != DELIVERY_HARNESS;
  serve();
}

static bool has_threads(void) {
  enum { LINKS_OF_ONE = 3 }; /* the directory has one for each thread, and the usual two */
  struct stat tasks;
  return !__libc_single_threaded && stat("/proc/self/task", &tasks) == 0 &&
         tasks.st_nlink > LINKS_OF_ONE;
}

/* A server that comes after the set-up drops what that counted, and so must an early one. */
static void forget_set_up(void) {
  size_t size = 0;
  char *observed = __byway_observer_memory ? __byway_observer_memory(&size) : NULL;
  if (observed && madvise(observed, size, MADV_REMOVE) != 0)
    memset(observed, 0, size);
}

int main(int argc, char **argv) {
  if (!__byway_is_early)
    connect_to_tool();
  __byway_delivery_start(argc, argv);
  if (__byway_is_early) {
    forget_set_up();
  } else if (has_threads()) {
    __byway_channel->needs_early_server = true;
    _exit(EXIT_SUCCESS);
  } else {
    serve();
  }
  run_jobs();
}
