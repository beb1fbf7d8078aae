/* Keeps a program's own handlers of fatal signals from replacing the one that notes a crash. They
 * are kept aside, and that one calls them; see guest/fault.c. A program's own definitions of these
 * functions hold. */
#include "runtime/guest/guest.h"

__attribute__((weak)) int sigaction(int number, const struct sigaction *action,
                                    struct sigaction *old) {
  struct sigaction *kept = __byway_faults_action(number);
  if (!kept)
    return __sigaction(number, action, old);
  struct sigaction before = *kept;
  if (action)
    *kept = *action;
  if (old)
    *old = before;
  return 0;
}

static sighandler_t install(int number, sighandler_t handler, unsigned flags) {
  struct sigaction old, action = {.sa_handler = handler, .sa_flags = (int)flags};
  return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

__attribute__((weak)) sighandler_t signal(int number, sighandler_t handler) {
  return install(number, handler, SA_RESTART);
}

/* What `signal` stands for under -std=c11 and its like. */
__attribute__((weak)) sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return install(number, handler, SA_RESETHAND | SA_NODEFER);
}
