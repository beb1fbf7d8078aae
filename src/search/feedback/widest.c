/* Much of a program works only when an input has several things in it at once, and no single
 * feature tells of an input on its way there. So the *widest* valid input is kept: the one that
 * sets most functions to work, less a charge for its size. The grow stage adds to it. */
#include "search/feedback/kind.h"

#include "search/tuning.h"

static bool breaks_record(const Job *job, _Atomic int64_t *record) {
  int64_t width = (int64_t)job->breadth * WIDTH_BYTES_PER_REGION - job->size;
  if (!job_is_valid(job) || width <= *record + WIDTH_BYTES_PER_REGION)
    return false;
  *record = width;
  return true;
}

const FeedbackKind feedback_widest = {.breaks_record = breaks_record};
