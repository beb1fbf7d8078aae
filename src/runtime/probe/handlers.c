/* Keeps a program's own handlers of fatal signals from replacing the one that notes a crash. They
 * are kept aside, and that one calls them; see guest/fault.c. A program's own definitions of these
 * functions hold. */
#include "runtime/guest/guest.h"

__attribute__((weak)) int sigaction(int sig, const struct sigaction *act, struct sigaction *oact) {
  struct sigaction *kept = __byway_faults_action(sig);
  if (!kept)
    return __sigaction(sig, act, oact);
  struct sigaction before = *kept;
  if (act)
    *kept = *act;
  if (oact)
    *oact = before;
  return 0;
}

static sighandler_t install(int sig, sighandler_t handler, unsigned flags) {
  struct sigaction oact, act = {.sa_handler = handler, .sa_flags = (int)flags};
  return sigaction(sig, &act, &oact) == 0 ? oact.sa_handler : SIG_ERR;
}

__attribute__((weak)) sighandler_t signal(int sig, sighandler_t handler) {
  return install(sig, handler, SA_RESTART);
}

/* What `signal` stands for under -std=c11 and its like. */
__attribute__((weak)) sighandler_t __sysv_signal(int sig, sighandler_t handler) {
  return install(sig, handler, SA_RESETHAND | SA_NODEFER);
}
