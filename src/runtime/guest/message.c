/* Notices when the program issues a message of failure; see instrument/messages.c. */
#include "runtime/guest/guest.h"

/* The linker brackets the section that holds the texts. */
extern const char __start_byway_messages[] __attribute__((weak));
extern const char __stop_byway_messages[] __attribute__((weak));

static GUEST_RUN_STATE uint32_t issued;

void __byway_messages_reset(void) {
  issued = 0;
}

void __byway_message(const char *text) {
  if (text < __start_byway_messages || text >= __stop_byway_messages || !__byway_channel ||
      !__byway_channel->running)
    return;
  if (issued == __byway_channel->routine_messages)
    __byway_snapshot_touch(); /* each job must be told */
  if (issued++ != __byway_channel->routine_messages)
    return;
  guest_current_job()->complained = true;
  __byway_observer_message();
}
