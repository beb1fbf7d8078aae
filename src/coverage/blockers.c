#include "coverage/blockers.h"

#include "coverage/settings.h"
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

/* Looks through a block for a line that has not run. If it has none, `*stays` tells whether it is
 * still within the site's own line, as the next atom of a condition is. */
static bool find_uncovered(const Coverage *coverage, LLVMBasicBlockRef block, const Site *site,
                           Place *place, bool *stays) {
  *stays = true;
  each_instruction (instruction, block) {
    Place own = coverage_place_of(coverage, instruction);
    if (coverage_misses(coverage, instruction)) {
      *place = own;
      return true;
    }
    *stays &= !own.file || own.line == site->line;
  }
  return false;
}

static Place find_target(const Coverage *coverage, const Site *site, uint32_t side) {
  Place place = {site->file, site->line};
  Vec(LLVMBasicBlockRef) blocks = {0};
  Map seen = {0};
  map_add(&seen, map_pointer_key(LLVMGetInstructionParent(site->terminator)));
  vec_push(&blocks, LLVMGetSuccessor(site->terminator, side - site->first_outcome));
  bool stays;
  for (size_t i = 0;
       i < blocks.count && !find_uncovered(coverage, blocks.items[i], site, &place, &stays); i++) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(blocks.items[i]);
    for (unsigned next = 0; stays && next < LLVMGetNumSuccessors(terminator); next++)
      if (map_add(&seen, map_pointer_key(LLVMGetSuccessor(terminator, next))))
        vec_push(&blocks, LLVMGetSuccessor(terminator, next));
  }
  vec_free(&blocks);
  map_free(&seen);
  return place;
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

/* A scout stops at what is covered. With this, it also stops at what the settings shut. */
static uint8_t *covered_or_shut(const Coverage *coverage, const Settings *settings) {
  uint8_t *outcomes = coverage_covered_outcomes(coverage);
  vec_each (site, &coverage->sites->sites)
    if (!settings_open_code(settings, site->terminator))
      memset(outcomes + site->first_outcome, true, site->outcome_count);
  return outcomes;
}

Blockers blockers_find(const Coverage *coverage) {
  Blockers blockers = {0};
  Settings *settings = settings_new(coverage);
  uint8_t *covered = coverage_covered_outcomes(coverage);
  uint8_t *closed = covered_or_shut(coverage, settings);
  Scout *scout = scout_new(coverage->options.model);
  for (uint32_t side = 0; side < coverage->points.first_function; side++) {
    if (!is_blocker(coverage, side))
      continue;
    const Site *site = coverage_site_of(coverage, side);
    uint32_t inputs[CLOSEST_COUNT + SAMPLE_COUNT];
    uint32_t behind =
        scout_behind(scout, settings_open_side(settings, side) ? closed : covered, side);
    approach_inputs(&coverage->approaches[side], inputs);
    vec_push(&blockers, (Blocker){.side = side,
                                  .behind = behind,
                                  .arrivals = count_arrivals(coverage, site),
                                  .closest = inputs[0],
                                  .score = behind * log2(2 + coverage->outcomes[side].rarity),
                                  .target = find_target(coverage, site, side)});
  }
  vec_sort(&blockers, compare_blockers);
  scout_free(scout);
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
