#include "cli/interrupts.h"

#include "base/clock.h"

static volatile sig_atomic_t interrupted;

/* timeout(1) signals both the tool and its process group, which is one request, not two. */
static void interrupt(int signal) {
  const double echo_seconds = 1;
  static _Atomic double first;
  if (!interrupted) {
    first = clock_seconds();
    interrupted = signal;
  } else if (clock_seconds() - first > echo_seconds) {
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(signal);
  }
}

const volatile sig_atomic_t *interrupts_flag(void) {
  return &interrupted;
}

const volatile sig_atomic_t *interrupts_catch(void) {
  struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  return &interrupted;
}
