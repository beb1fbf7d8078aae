/* Notes where a run crashed or hung, so that the tool can keep one input per cause. */
#include "runtime/guest/guest.h"

#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <time.h>

enum { SAMPLE_SIGNAL = SIGVTALRM, SAMPLE_COUNT = 16, STACK_LIMIT = 128 };

extern const char __executable_start[], etext[];

typedef struct {
  uint32_t frames[STACK_LIMIT]; /* those in the variant itself, innermost first */
  int count;
} Stack;

static const char *stack_top;

/* Must be inlined into a signal handler, whose frame and the kernel's it then skips. */
static inline __attribute__((always_inline)) void capture(Stack *stack) {
  enum { OWN_FRAMES = 2 };
  void *addresses[STACK_LIMIT];
  int count = backtrace(addresses, STACK_LIMIT);
  stack->count = 0;
  for (int i = OWN_FRAMES; i < count; i++) {
    const char *address = (const char *)addresses[i] - (i > OWN_FRAMES); /* into the call */
    if (address >= __executable_start && address < etext)
      stack->frames[stack->count++] = (uint32_t)(uintptr_t)address;
  }
}

static void report(const uint32_t *frames, int count) {
  Job *job = guest_current_job();
  for (int i = 0; i < FRAME_LIMIT; i++)
    job->frames[i] = i < count ? frames[i] : 0;
}

static void on_crash(int signal, siginfo_t *information, void *machine) {
  (void)machine;
  enum { STACK_REACH = 1 << 26 }; /* the kernel keeps mappings further than this from the stack */
  const char *address = information->si_addr;
  guest_current_job()->overflowed_stack =
      signal == SIGSEGV && address < stack_top && address > stack_top - STACK_REACH;
  Stack stack;
  capture(&stack);
  report(stack.frames, stack.count);
  raise(signal); /* the handler was reset, so this ends the process */
}

/* The frames that all samples share lead to the function that loops. */
static void on_sample(int signal) {
  (void)signal;
  static Stack first;
  static int shared;
  Stack stack;
  capture(&stack);
  if (!first.count) {
    first = stack;
    shared = stack.count;
  }
  int same = 0;
  while (same < shared && same < stack.count &&
         first.frames[first.count - 1 - same] == stack.frames[stack.count - 1 - same])
    same++;
  shared = same;
  int count = shared < first.count ? shared + 1 : shared;
  report(first.frames + first.count - count, count);
}

void __byway_faults_sample(pid_t child) {
  for (int i = 0; i < SAMPLE_COUNT; i++) {
    kill(child, SAMPLE_SIGNAL);
    nanosleep(&(struct timespec){0, 500000}, NULL);
  }
}

void __byway_faults_start(void) {
  static char signal_stack[1 << 17];
  stack_top = __builtin_frame_address(0);
  void *unused;
  backtrace(&unused, 1); /* loads the unwinder now, which a handler could not safely do */
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);

  static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  struct sigaction action = {.sa_sigaction = on_crash,
                             .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND)};
  for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
    sigaction(fatal[i], &action, NULL);
  sigaction(SAMPLE_SIGNAL, &(struct sigaction){.sa_handler = on_sample, .sa_flags = SA_RESTART},
            NULL);
}
