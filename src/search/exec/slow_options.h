/* Rations the runs of options that make the program slow, as one does that starts an editor, or
 * waits for a file to grow. A single batch of those could take all the time there is. */
#pragma once

#include "base/map.h"
#include "search/core/pace.h"

typedef struct {
  uint32_t runs, slow_runs;
  uint32_t waiting; /* candidates in the batch */
  double slow_seconds;
} OptionCost;

/* One for each worker. A zeroed one is ready. */
typedef struct {
  Map numbers; /* by the hash of an option, from 1 */
  Vec(OptionCost) costs;
} SlowOptions;

void slow_options_free(SlowOptions *options);

/* Whether there is time for a candidate with its options. If so, it counts as waiting. */
bool slow_options_admit(SlowOptions *options, const Pace *pace, const Bytes *candidate);

void slow_options_count_run(SlowOptions *options, const Pace *pace, const Job *job,
                            const uint8_t *input);
