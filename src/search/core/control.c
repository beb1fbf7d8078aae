#include "search/core/control.h"

#include "base/clock.h"

void control_fail(Control *control, const Error *error) {
  if (!atomic_exchange(&control->has_failed, true))
    control->error = *error;
  control->halt = true;
}

bool control_check(const Control *control, Error *error) {
  if (control->has_failed)
    *error = control->error;
  return !control->has_failed;
}

void control_resume(Control *control, uint64_t runs) {
  control->halt = control->has_failed;
  control->run_limit = runs ? control->runs + runs : 0;
}

double control_seconds(const Control *control) {
  return control->seconds + (control->started ? clock_seconds() - control->started : 0);
}
