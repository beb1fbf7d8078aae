/* Notes where and how a run crashed or hung, so that the tool can keep one input per cause.
 *
 * The handler here sees every fatal signal first, in the processes that the program forks too. It
 * then does what the program asked for. The run has crashed unless the program recovers. */
#include "runtime/guest/guest.h"

#include <errno.h>
#include <execinfo.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
  SAMPLE_SIGNAL = SIGVTALRM,
  STACK_LIMIT = 128,
  NULL_PAGES = 1 << 16,  /* the kernel maps nothing below this */
  STACK_REACH = 1 << 26, /* and keeps mappings further than this from the stack */
};

extern const char __executable_start[], etext[];
const char *__sanitizer_get_report_path(void) __attribute__((weak)); /* every sanitizer has it */

typedef struct {
  uint32_t frames[STACK_LIMIT]; /* those in the variant itself, innermost first */
  int count;
  bool starts_outside, is_smashed;
} Stack;

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
enum { FATAL_COUNT = sizeof fatal_signals / sizeof *fatal_signals };

static struct sigaction program_actions[FATAL_COUNT];
static const char *stack_top;
static pid_t runner;                      /* the process that runs jobs */
static const char *handler_frame;         /* of on_crash, while the program's handler is at work */
static _Thread_local sigjmp_buf *way_out; /* of the unwinder, should that fault */

static bool is_own_code(const char *address) {
  return address >= __executable_start && address < etext;
}

/* For a signal handler to call. The unwinder faults on a stack that was written over, and the
 * frames that it found before are then kept. */
static __attribute__((noinline)) void capture(Stack *stack) {
  enum { OWN_FRAMES = 3 }; /* this, the handler and the kernel's */
  void *addresses[STACK_LIMIT] = {0};
  sigjmp_buf back;
  way_out = &back;
  if (sigsetjmp(back, false)) {
    *stack = (Stack){.is_smashed = true};
  } else {
    backtrace(addresses, STACK_LIMIT);
    *stack = (Stack){0};
  }
  way_out = NULL;
  stack->starts_outside = !is_own_code(addresses[OWN_FRAMES]);
  for (int i = OWN_FRAMES; i < STACK_LIMIT && addresses[i]; i++) {
    const char *address = (const char *)addresses[i] - (i > OWN_FRAMES); /* into the call */
    if (is_own_code(address))
      stack->frames[stack->count++] = (uint32_t)(uintptr_t)address;
  }
}

static void report(const uint32_t *frames, int count) {
  Job *job = guest_current_job();
  for (int i = 0; i < FRAME_LIMIT; i++)
    job->frames[i] = i < count ? frames[i] : 0;
}

/* The traits of a bad access. After a call to where there is no code, it also moves `machine` back
 * into that call, from where the stack can be followed. */
static unsigned read_access(const char *address, ucontext_t *machine) {
  unsigned traits = 0;
  if (address < stack_top && address > stack_top - STACK_REACH)
    traits |= TRAIT_STACK_OVERFLOW;
  if ((uintptr_t)address < NULL_PAGES)
    traits |= TRAIT_NULL;
#ifdef __x86_64__
  enum { PAGE_FAULT = 14, BY_WRITE = 2, BY_FETCH = 16 };
  greg_t *registers = machine->uc_mcontext.gregs;
  if (registers[REG_TRAPNO] != PAGE_FAULT)
    return 0; /* then the kernel gives no address */
  if (registers[REG_ERR] & BY_FETCH) {
    const char *const *top = (const char *const *)registers[REG_RSP];
    if (is_own_code(*top)) {
      registers[REG_RIP] = (greg_t)(*top - 1);
      registers[REG_RSP] += (greg_t)sizeof *top;
    }
    return (traits & TRAIT_NULL) | TRAIT_WILD_JUMP;
  }
  traits |= registers[REG_ERR] & BY_WRITE ? TRAIT_WRITE : 0;
#else
  (void)machine;
#endif
  return traits;
}

static _Noreturn void die_of(int signal) {
  __sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  raise(signal);
  _exit(EXIT_FAILURE);
}

static void call_program(int signal, siginfo_t *information, void *machine) {
  struct sigaction *kept = __byway_faults_action(signal), action = *kept;
  if (action.sa_handler == SIG_DFL || (action.sa_handler == SIG_IGN && information->si_code > 0))
    die_of(signal);
  if ((unsigned)action.sa_flags & SA_RESETHAND)
    *kept = (struct sigaction){.sa_handler = SIG_DFL};
  if (action.sa_handler != SIG_IGN && action.sa_flags & SA_SIGINFO)
    action.sa_sigaction(signal, information, machine);
  else if (action.sa_handler != SIG_IGN)
    action.sa_handler(signal);
}

/* A signal that the program's handler raises in turn says nothing of the first one's cause. */
static void on_crash(int signal, siginfo_t *information, void *context) {
  if (way_out)
    siglongjmp(*way_out, 1);
  const char *frame = __builtin_frame_address(0);
  if ((uintptr_t)frame < (uintptr_t)handler_frame)
    die_of(signal);

  int reason = errno;
  ucontext_t *machine = context;
  mcontext_t registers = machine->uc_mcontext;
  unsigned traits = signal == SIGSEGV && information->si_code > 0
                        ? read_access(information->si_addr, machine)
                        : 0;
  Stack stack;
  capture(&stack);
  machine->uc_mcontext = registers;
  Job *job = guest_current_job();
  bool is_first = __byway_channel->running && !(job->fatal_signal && job->traits & TRAIT_IN_CHILD);
  if (is_first) {
    job->fatal_signal = (uint8_t)signal;
    job->traits = (uint16_t)(traits | (reason == ENOMEM ? TRAIT_NO_MEMORY : 0) |
                             (stack.is_smashed ? TRAIT_SMASHED : 0) |
                             (stack.starts_outside ? TRAIT_IN_LIBRARY : 0) |
                             (getpid() != runner ? TRAIT_IN_CHILD : 0));
    report(stack.frames, stack.count);
  }
  errno = reason;
  handler_frame = frame;
  call_program(signal, information, context);
  handler_frame = NULL;
  if (is_first && signal != SIGABRT) /* abort goes on to end the process by itself */
    job->fatal_signal = 0;
}

void __byway_faults_recover(void) {
  if (handler_frame || (guest_current_job()->fatal_signal == SIGABRT &&
                        !(guest_current_job()->traits & TRAIT_IN_CHILD)))
    guest_current_job()->fatal_signal = 0;
  handler_frame = NULL;
}

/* A program that left its handler by longjmp has recovered. One that exits from it has not. */
static void at_exit(void) {
  stack_t stack;
  if (handler_frame && sigaltstack(NULL, &stack) == 0 && !(stack.ss_flags & SS_ONSTACK))
    __byway_faults_recover();
}

/* The frames that all samples share lead to the function that loops, or to one that it calls. The
 * counters, cleared at the first sample, tell which: the one that loops is not entered again. */
static void on_sample(int signal) {
  (void)signal;
  static Stack last;
  static int shared;
  Stack stack;
  capture(&stack);
  if (!last.count && __byway_setup.studies_hangs && __byway_observer_memory) {
    size_t size;
    char *memory = __byway_observer_memory(&size);
    memset(memory, 0, size);
  }
  int same = last.count ? 0 : stack.count;
  while (same < shared && same < stack.count &&
         last.frames[last.count - 1 - same] == stack.frames[stack.count - 1 - same])
    same++;
  shared = same;
  last = stack;
  int count = shared < stack.count ? shared + 1 : shared;
  report(stack.frames + stack.count - count, count);
}

/* Samples are spaced by the child's own clock, as it may have to wait for a busy processor. */
void __byway_faults_sample(pid_t child) {
  enum { SAMPLE_COUNT = 16, SPACING_NANOSECONDS = 1000000, NAP_LIMIT = 20 };
  clockid_t clock = CLOCK_MONOTONIC;
  clock_getcpuclockid(child, &clock);
  for (int i = 0; i < SAMPLE_COUNT; i++) {
    kill(child, SAMPLE_SIGNAL);
    uint64_t next = guest_nanoseconds(clock) + SPACING_NANOSECONDS;
    for (int naps = 0; naps < NAP_LIMIT && guest_nanoseconds(clock) < next; naps++)
      nanosleep(&(struct timespec){0, SPACING_NANOSECONDS}, NULL);
  }
}

struct sigaction *__byway_faults_action(int signal) {
  for (int i = 0; i < FATAL_COUNT; i++)
    if (fatal_signals[i] == signal)
      return &program_actions[i];
  return NULL;
}

void __byway_faults_adopt(void) {
  runner = getpid();
}

/* Sanitizers have handlers of their own, and see to it that those stay. */
void __byway_faults_start(void) {
  static char signal_stack[1 << 18];
  stack_top = __builtin_frame_address(0);
  void *unused;
  backtrace(&unused, 1); /* loads the unwinder now, which a handler could not safely do */
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
  __sigaction(SAMPLE_SIGNAL, &(struct sigaction){.sa_handler = on_sample, .sa_flags = SA_RESTART},
              NULL);
  if (__sanitizer_get_report_path)
    return;
  struct sigaction action = {.sa_sigaction = on_crash,
                             .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_NODEFER)};
  for (int i = 0; i < FATAL_COUNT; i++)
    __sigaction(fatal_signals[i], &action, NULL);
  atexit(at_exit);
}
