/* Finds where a run's prelude ends, by its system calls (see snapshot.h).
 *
 * Linux's syscall user dispatch turns each call into a signal, whoever makes it: the program, stdio
 * or any other library. The handler makes the harmless ones itself. Opening the input is among
 * those, as nothing has been learnt of it yet. Files that are open at the end are opened anew for
 * each run, which also brings back an output file that the last run has filled or removed. */
#include "runtime/guest/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { OPENED_LIMIT = 8 };

typedef struct {
  int descriptor, flags;
  mode_t mode;
  off_t offset;
  char path[PATH_LIMIT];
} Opened;

static Opened opened[OPENED_LIMIT]; /* by the prelude, and not closed */
static int opened_count;
static int first_unused; /* this descriptor and all above it were closed, or the prelude's */

static Opened *find_opened(long descriptor) {
  for (Opened *file = opened; file < opened + opened_count; file++)
    if (file->descriptor == (int)descriptor)
      return file;
  return NULL;
}

void __byway_prelude_save(void) {
  for (Opened *file = opened; file < opened + opened_count; file++)
    file->offset = lseek(file->descriptor, 0, SEEK_CUR);
  for (first_unused = DESCRIPTOR_FIRST_OWN; first_unused > STDERR_FILENO + 1; first_unused--)
    if (fcntl(first_unused - 1, F_GETFD) >= 0 && !find_opened(first_unused - 1))
      break;
}

static bool reopen(const Opened *file) {
  int descriptor = open(file->path, file->flags, file->mode);
  if (descriptor < 0 || (descriptor != file->descriptor &&
                         (dup2(descriptor, file->descriptor) < 0 || close(descriptor) != 0)))
    return false;
  return file->offset <= 0 || lseek(file->descriptor, file->offset, SEEK_SET) >= 0;
}

bool __byway_prelude_restore(void) {
  close_range((unsigned)first_unused, DESCRIPTOR_FIRST_OWN - 1, 0);
  for (const Opened *file = opened; file < opened + opened_count; file++)
    if (!reopen(file))
      return false;
  return true;
}

#if defined(__x86_64__) && defined(PR_SET_SYSCALL_USER_DISPATCH)

typedef struct {
  long number, arguments[6];
} Call;

static volatile char selector; /* tells the kernel whether to dispatch */
static bool is_watching;
static struct sigaction program_action;
static struct stat input_file;

static bool is_writable(const Opened *file) {
  return file && (file->flags & O_ACCMODE) != O_RDONLY;
}

static bool is_input(const struct stat *status) {
  return status->st_ino == input_file.st_ino && status->st_dev == input_file.st_dev;
}

static bool names_input(long directory, long path, long flags) {
  struct stat status;
  return syscall(SYS_newfstatat, directory, path, &status, flags & AT_EMPTY_PATH) == 0 &&
         is_input(&status);
}

/* Whether reading it gives every run the same, and takes nothing away from the next. */
static bool is_plain(long descriptor) {
  struct stat status;
  return fstat((int)descriptor, &status) == 0 && !is_input(&status) && !S_ISFIFO(status.st_mode) &&
         !S_ISSOCK(status.st_mode);
}

static bool may_open(const long *arguments) {
  const char *path = (const char *)arguments[1];
  bool changes_input = arguments[2] & O_TRUNC && names_input(AT_FDCWD, arguments[1], 0);
  return (int)arguments[0] == AT_FDCWD && opened_count < OPENED_LIMIT && path &&
         strlen(path) < PATH_LIMIT && !changes_input;
}

static bool is_harmless(const Call *call) {
  const long *arguments = call->arguments;
  switch (call->number) {
  case SYS_brk:
  case SYS_munmap:
  case SYS_mremap:
  case SYS_mprotect:
  case SYS_madvise:
  case SYS_getrandom:
  case SYS_clock_gettime:
  case SYS_getpid:
  case SYS_gettid:
  case SYS_getuid:
  case SYS_geteuid:
  case SYS_getgid:
  case SYS_getegid:
  case SYS_getcwd:
  case SYS_getrusage:
  case SYS_uname:
  case SYS_sysinfo:
  case SYS_sched_getaffinity:
  case SYS_access:
  case SYS_faccessat:
  case SYS_faccessat2:
  case SYS_readlink:
  case SYS_fadvise64:
    return true;
  case SYS_futex: /* as pthread_once ends with, though nobody waits */
    return (arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAKE;
  case SYS_prlimit64: /* this and the next only if they just ask */
    return !arguments[2];
  case SYS_rt_sigprocmask:
    return !arguments[1];
  case SYS_rt_sigaction:
    return arguments[0] != SIGSYS;
  case SYS_ioctl:
    return arguments[1] == TCGETS || arguments[1] == TIOCGWINSZ;
  case SYS_fcntl:
    return (int)arguments[1] == F_GETFD || (int)arguments[1] == F_GETFL;
  case SYS_mmap:
    return arguments[3] & MAP_PRIVATE && (arguments[3] & MAP_ANONYMOUS || is_plain(arguments[4]));
  case SYS_openat:
    return may_open(arguments);
  case SYS_close:
    return find_opened(arguments[0]) && !is_writable(find_opened(arguments[0]));
  case SYS_read:
  case SYS_pread64:
  case SYS_lseek:
  case SYS_fstat:
  case SYS_getdents64:
    return is_plain(arguments[0]);
  case SYS_newfstatat:
    return !names_input(arguments[0], arguments[1], arguments[3]);
  case SYS_statx:
    return !names_input(arguments[0], arguments[1], arguments[2]);
  case SYS_write:
  case SYS_writev: /* these two are discarded */
    return (int)arguments[0] == STDOUT_FILENO || (int)arguments[0] == STDERR_FILENO;
  default:
    return false;
  }
}

/* Returns what the kernel would. */
static long make(const Call *call) {
  const long *arguments = call->arguments;
  long result = syscall(call->number, arguments[0], arguments[1], arguments[2], arguments[3],
                        arguments[4], arguments[5]);
  if (result == -1)
    return -errno;
  if (call->number == SYS_openat) {
    Opened *file = &opened[opened_count++];
    *file = (Opened){(int)result, (int)arguments[2], .mode = (mode_t)arguments[3]};
    memcpy(file->path, (const char *)arguments[1], strlen((const char *)arguments[1]));
  } else if (call->number == SYS_close) {
    *find_opened(arguments[0]) = opened[opened_count - 1];
    opened_count--;
  }
  return result;
}

static void on_call(int signal, siginfo_t *information, void *context) {
  enum { INSTRUCTION_SIZE = 2 };
  (void)signal;
  selector = SYSCALL_DISPATCH_FILTER_ALLOW;
  int reason = errno;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  Call call = {information->si_syscall,
               {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10],
                registers[REG_R8], registers[REG_R9]}};
  if (is_harmless(&call)) {
    registers[REG_RAX] = make(&call);
    selector = SYSCALL_DISPATCH_FILTER_BLOCK;
  } else { /* every run that returns from here makes the call itself */
    registers[REG_RAX] = call.number;
    registers[REG_RIP] -= INSTRUCTION_SIZE;
    __byway_snapshot_touch();
  }
  errno = reason;
}

bool __byway_prelude_watch(void) {
  enum { RESTORER_SIZE = 16 }; /* of libc's code that returns from a handler, which is exempt */
  struct sigaction action = {.sa_sigaction = on_call, .sa_flags = SA_SIGINFO | SA_NODEFER};
  sigset_t blocked;
  if (sigprocmask(SIG_BLOCK, NULL, &blocked) != 0 || sigismember(&blocked, SIGSYS) ||
      __sigaction(SIGSYS, &action, &program_action) != 0)
    return false;
  __sigaction(SIGSYS, NULL, &action);
  opened_count = 0;
  stat(__byway_setup.input_path, &input_file);
  is_watching = true;
  if (prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, action.sa_restorer, RESTORER_SIZE,
            &selector) == 0)
    selector = SYSCALL_DISPATCH_FILTER_BLOCK;
  else
    __byway_prelude_unwatch();
  return is_watching;
}

void __byway_prelude_unwatch(void) {
  if (!is_watching)
    return;
  is_watching = false;
  selector = SYSCALL_DISPATCH_FILTER_ALLOW;
  prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF, 0, 0, 0);
  __sigaction(SIGSYS, &program_action, NULL);
}

#else

bool __byway_prelude_watch(void) {
  return false;
}

void __byway_prelude_unwatch(void) {
}

#endif
