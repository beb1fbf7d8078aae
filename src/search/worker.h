/* One thread of the search. It visits the entries that the schedule hands it, and sees to what
 * those visits find. */
#pragma once

#include "search/stages/stage.h"

typedef struct {
  Runner runner;
  Stage stage;
  unsigned barren_visits; /* the last ones, in which no new input ran */
} Worker;

Worker *worker_new(Shared *shared, Knowledge *knowledge, unsigned number, Error *error);
void worker_free(Worker *worker);

/* Learns how the program behaves whatever its input, and returns the Channel's `routine_messages`.
 */
uint32_t worker_calibrate(Worker *worker);
void worker_set_routine_messages(Worker *worker, uint32_t count);

/* Runs the few inputs that every search begins with. */
void worker_start_from_nothing(Worker *worker);

/* Makes one visit. Returns false if the schedule has none just now. */
bool worker_visit(Worker *worker);

/* Has an input from outside run, now or with a later batch. */
void worker_offer(Worker *worker, const Bytes *input, Source source);

/* Runs what was offered; then trims, confirms and schedules what reached a new point, and looks
 * into what crashed. */
void worker_settle(Worker *worker);
