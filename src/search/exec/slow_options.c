#include "search/exec/slow_options.h"

#include "base/hash.h"
#include "options/packed.h"
#include "search/tuning.h"

void slow_options_free(SlowOptions *options) {
  map_free(&options->numbers);
  vec_free(&options->costs);
}

/* The result holds until the next call. NULL for a value. */
static OptionCost *cost_of(SlowOptions *options, const char *word) {
  if (packed_is_value(word))
    return NULL;
  uint32_t *number = map_at(&options->numbers, hash_bytes(word, strcspn(word, "=")));
  if (!*number) {
    vec_push(&options->costs, (OptionCost){0});
    *number = (uint32_t)options->costs.count;
  }
  return &options->costs.items[*number - 1];
}

/* An option that is mostly quick was only there when an input was slow. */
static bool is_over_ration(const OptionCost *cost, const Pace *pace) {
  double expected = cost->slow_seconds * (1 + (double)cost->waiting / MAX(cost->runs, 1));
  return cost->slow_runs * SLOW_OPTION_ODDS > cost->runs &&
         expected > SLOW_OPTION_ALLOWANCE + SLOW_OPTION_SHARE * pace->visit_work;
}

bool slow_options_admit(SlowOptions *options, const Pace *pace, const Bytes *candidate) {
  size_t size = packed_size(candidate);
  options_each_word (word, candidate->items, size) {
    const OptionCost *cost = cost_of(options, word);
    if (cost && is_over_ration(cost, pace))
      return false;
  }
  options_each_word (word, candidate->items, size) {
    OptionCost *cost = cost_of(options, word);
    if (cost)
      cost->waiting++;
  }
  return true;
}

/* 0 for a run that was not slow. */
static double slow_seconds_of(const Pace *pace, const Job *job) {
  if (pace->setting->options.repeatable)
    return job->ending == ENDING_TIMED_OUT ? 1e-3 * pace_quick_limit_ms(pace) : 0;
  double seconds = 1e-9 * job->nanoseconds;
  return seconds > MAX(HEAVY_SECONDS, HEAVY_TIMES_TYPICAL_RUN * pace->typical_run) ? seconds : 0;
}

/* Of several options, the blame goes to the one that has been slow most often, or has run least. */
void slow_options_count_run(SlowOptions *options, const Pace *pace, const Job *job,
                            const uint8_t *input) {
  size_t size = options_size(input, job->size);
  const char *suspect = NULL;
  double worst = 0, seconds = slow_seconds_of(pace, job);
  options_each_word (word, input, size) {
    OptionCost *cost = cost_of(options, word);
    if (!cost)
      continue;
    cost->waiting = 0;
    double suspicion = (cost->slow_runs + 1.0) / ++cost->runs;
    suspect = suspicion > worst ? word : suspect;
    worst = MAX(worst, suspicion);
  }
  if (suspect && seconds) {
    OptionCost *cost = cost_of(options, suspect);
    cost->slow_runs++;
    cost->slow_seconds += seconds;
  }
}
