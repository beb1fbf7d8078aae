#include "search/schedule/restart.h"

#include "base/memory.h"
#include "search/tuning.h"

bool restart_is_due(const Idleness *idleness) {
  double idle = idleness->work - MAX(idleness->at_last_find, idleness->at_last_restart);
  double wait = MAX(RESTART_LEAST_SECONDS, RESTART_SHARE_OF_WORK * idleness->work);
  return idle >= MIN(wait, RESTART_MOST_SECONDS);
}

bool restart_is_hopeless(const Idleness *idleness) {
  double idle = idleness->work - idleness->at_last_find;
  return idle > MAX(IDLE_LEAST_SECONDS, IDLE_TIMES_BUSY * idleness->at_last_find);
}
