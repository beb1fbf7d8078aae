#include "blockers/blockers.h"

#include "base/hash.h"
#include "blockers/settings.h"
#include "model/guide.h"

#include <math.h>

const char *reason_name(Reason reason) {
  static const char *const names[] = {
      [REASON_UNKNOWN] = "unknown",   [REASON_SOLVABLE] = "solvable",
      [REASON_LENGTH] = "length",     [REASON_HARNESS] = "harness",
      [REASON_CHECKSUM] = "checksum", [REASON_UNMODELLED] = "unmodelled",
  };
  return names[reason];
}

static uint32_t count_arrivals(const Coverage *coverage, const Site *site) {
  uint32_t most = 0;
  for (uint32_t i = 0; i < site->outcome_count; i++)
    most = MAX(most, coverage_hits(coverage, site->first_outcome + i));
  return most;
}

static bool is_blocker(const Coverage *coverage, uint32_t side) {
  const ModelOutcome *outcome = &coverage->outcomes[side];
  return coverage->approaches[side].closest[0] && !coverage_hits(coverage, side) &&
         coverage_counts_outcome(coverage, side) && !outcome->tests_allocation &&
         !isinf(outcome->log2_probability);
}

static int compare_blockers(const void *first, const void *second) {
  const Blocker *a = first, *b = second;
  if (a->score != b->score)
    return a->score > b->score ? -1 : 1;
  return (a->side > b->side) - (a->side < b->side);
}

/* Blockers in one function with as much behind them are mostly ways into the same code, as the
 * atoms of one condition are. Each counts for half of the one before, or they would fill the top.
 */
static void discount_repeats(const Coverage *coverage, Blockers *blockers) {
  const double steps_per_doubling = 8;
  Map counts = {0};
  vec_each (blocker, blockers) {
    uint64_t size = (uint64_t)(steps_per_doubling * log2(1 + blocker->behind));
    uint32_t *count =
        map_at(&counts, hash_mix(coverage_site_of(coverage, blocker->side)->function, size));
    blocker->score = ldexp(blocker->score, -(int)(*count)++);
  }
  map_free(&counts);
}

/* The count of what is reachable stops at what is covered. With this, it also stops at what the
 * settings shut. */
static uint8_t *covered_or_shut(const Coverage *coverage, const Settings *settings) {
  uint8_t *outcomes = coverage_covered_outcomes(coverage);
  vec_each (site, &coverage->sites->sites)
    if (!settings_open_code(settings, site->terminator))
      memset(outcomes + site->first_outcome, true, site->outcome_count);
  return outcomes;
}

Blockers blockers_list(const Coverage *coverage) {
  Blockers blockers = {0};
  for (uint32_t side = 0; side < coverage->points.first_function; side++)
    if (is_blocker(coverage, side))
      vec_push(&blockers, (Blocker){.side = side});
  return blockers;
}

Blockers blockers_find(const Coverage *coverage) {
  Blockers blockers = blockers_list(coverage);
  Settings *settings = settings_new(coverage);
  uint8_t *covered = coverage_covered_outcomes(coverage);
  uint8_t *closed = covered_or_shut(coverage, settings);
  Reachable *reachable = reachable_new(coverage->options.model);
  vec_each (blocker, &blockers) {
    uint32_t side = blocker->side, inputs[CLOSEST_COUNT + SAMPLE_COUNT];
    approach_inputs(&coverage->approaches[side], inputs);
    blocker->closest = inputs[0];
    blocker->arrivals = count_arrivals(coverage, coverage_site_of(coverage, side));
    blocker->behind =
        reachable_uncovered(reachable, settings_open_side(settings, side) ? closed : covered, side);
    blocker->score = blocker->behind * log2(2 + coverage->outcomes[side].rarity);
  }
  vec_sort(&blockers, compare_blockers);
  discount_repeats(coverage, &blockers);
  vec_sort(&blockers, compare_blockers);
  reachable_free(reachable);
  settings_free(settings);
  free(covered);
  free(closed);
  return blockers;
}

void blockers_free(Blockers *blockers) {
  vec_each (blocker, blockers)
    vec_free(&blocker->solution);
  vec_free(blockers);
}
