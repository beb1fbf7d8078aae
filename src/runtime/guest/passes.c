/* Notices a program that goes over its input in several passes, as an assembler does: it opens the
 * input again, by the same call on the same stack. A job may ask to end there. */
#include "runtime/guest/guest.h"

#include <string.h>

/* Of the call that first opened the input. */
static GUEST_RUN_STATE const void *first_caller, *first_frame;

void __byway_passes_reset(void) {
  first_caller = NULL;
}

void __byway_passes_note_open(const char *path, const void *caller) {
  if (__byway_setup.delivery != DELIVERY_FILE || !__byway_channel->running || !path ||
      strcmp(path, __byway_setup.input_path) != 0)
    return;
  Job *job = guest_current_job();
  if (!first_caller) {
    first_caller = caller;
    first_frame = __builtin_frame_address(0);
  } else if (caller == first_caller && first_frame == __builtin_frame_address(0) &&
             !(job->traits & TRAIT_SECOND_PASS)) {
    bool has_news = __byway_observer_has_news && __byway_observer_has_news(job);
    job->traits |= TRAIT_SECOND_PASS | (has_news ? 0 : TRAIT_QUIET_FIRST_PASS);
    if (job->wants_one_pass && !has_news)
      __byway_snapshot_cut_short();
  }
}
