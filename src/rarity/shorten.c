/* Shortens the inputs of outcomes. Nothing here keeps a result: every run is offered to the ledger,
 * and so an outcome's `shortest` is always the best so far. */
#include "base/hash.h"
#include "corpus/minimise.h"
#include "options/packed.h"
#include "rarity/detours.h"
#include "rarity/ledger.h"

/* Runs for one input. A text of 100 bytes takes about half of them; a long input that needs its
 * length would take millions, and gain nothing, as its free bytes cost no bits. */
enum { MINIMISING_TRIALS = 1000, POLISHING_TRIALS = 8000 };

enum { EDITS_AT_ONCE = 12 }; /* few fail to be wasted by a success, and a batch halves the cost */

typedef struct {
  Rarity *rarity;
  uint32_t outcome;
  RunMode mode;
  double time_share;
  size_t trials_left;
} Shortening;

static const Candidate *best_of(const Shortening *shortening) {
  return shortening->rarity->accounts[shortening->outcome].shortest;
}

static bool may_go_on(Shortening *shortening) {
  return shortening->trials_left && !ledger_is_late(shortening->rarity, shortening->time_share);
}

static uint64_t key_of(const Shortening *shortening, const Bytes *input) {
  return hash_mix(hash_bytes(input->items, input->count), shortening->mode.fresh);
}

/* If it had taken the outcome when it was offered, the outcome would have one as good. */
static bool is_known_to_fail(const Shortening *shortening, const Bytes *input) {
  return map_find(&shortening->rarity->tried, key_of(shortening, input)) &&
         input->count < best_of(shortening)->input.count;
}

static bool add_trial(Shortening *shortening, const Bytes *input) {
  if (!runner_add(&shortening->rarity->runner, input))
    return false;
  map_add(&shortening->rarity->tried, key_of(shortening, input));
  shortening->trials_left -=
      MIN(shortening->trials_left, shortening->mode.fresh ? RUNS_PER_FORK : 1);
  return true;
}

static Trial try_one(void *context, const Bytes *input) {
  Shortening *shortening = context;
  Runner *runner = &shortening->rarity->runner;
  if (is_known_to_fail(shortening, input))
    return TRIAL_LOST;
  if (!may_go_on(shortening))
    return TRIAL_NO_MORE;
  runner_begin(runner, shortening->mode);
  add_trial(shortening, input);
  ledger_run_and_offer(shortening->rarity);
  return runner_took(runner, shortening->outcome) ? TRIAL_KEPT : TRIAL_LOST;
}

static void minimise_from(Shortening *shortening, const Candidate *start) {
  Bytes input = {0};
  vec_append(&input, start->input.items, start->input.count);
  minimise(&input, try_one, shortening);
  vec_free(&input);
}

static void try_edits(Shortening *shortening, const Bytes *input, const Edits *edits) {
  Bytes edited = {0};
  for (size_t next = 0; next < edits->count;) {
    runner_begin(&shortening->rarity->runner, shortening->mode);
    for (; next < edits->count; next++) {
      detours_apply(edits->items[next], input, &edited);
      if (!is_known_to_fail(shortening, &edited) && !add_trial(shortening, &edited))
        break;
    }
    ledger_run_and_offer(shortening->rarity);
  }
  vec_free(&edited);
}

/* Goes through the outcome's input once, and stays at a place for as long as edits there succeed.
 * Returns whether any did. */
static bool remove_detours(Shortening *shortening, bool is_thorough) {
  Bytes input = {0};
  Edits edits = {0};
  bool has_gained = false;
  for (size_t start = packed_size(&best_of(shortening)->input);
       start < best_of(shortening)->input.count && may_go_on(shortening);) {
    const Candidate *best = best_of(shortening);
    uint64_t serial = best->serial;
    size_t end = start;
    input.count = edits.count = 0;
    vec_append(&input, best->input.items, best->input.count);
    while (end < input.count && edits.count < EDITS_AT_ONCE)
      detours_add(&edits, &input, end++, is_thorough);
    try_edits(shortening, &input, &edits);
    if (best_of(shortening)->serial == serial)
      start = end;
    else
      has_gained = true;
  }
  vec_free(&input);
  vec_free(&edits);
  return has_gained;
}

/* Work that the clock cut short is not finished; work that used up its trials is. */
static void note_finish(Shortening *shortening, Finish finish) {
  Account *account = &shortening->rarity->accounts[shortening->outcome];
  if (!ledger_is_late(shortening->rarity, shortening->time_share))
    account->shortest->finish[account->needs_fresh] = finish;
}

void shorten_to_minimal(Rarity *rarity, uint32_t outcome, double time_share) {
  Shortening shortening = {rarity, outcome, ledger_mode(&rarity->accounts[outcome]), time_share,
                           MINIMISING_TRIALS / 2};
  remove_detours(&shortening, false);
  shortening.trials_left += MINIMISING_TRIALS / 2;
  minimise_from(&shortening, best_of(&shortening));
  note_finish(&shortening, FINISH_MINIMAL);
}

void shorten_thoroughly(Rarity *rarity, uint32_t outcome, double time_share) {
  Account *account = &rarity->accounts[outcome];
  Shortening shortening = {rarity, outcome, ledger_mode(account), time_share, 0};
  for (size_t i = 1; !account->has_tried_starts && i < START_LIMIT && account->starts[i]; i++) {
    shortening.trials_left = MINIMISING_TRIALS / 2;
    minimise_from(&shortening, account->starts[i]);
  }
  account->has_tried_starts = true;
  shortening.trials_left = POLISHING_TRIALS;
  while (remove_detours(&shortening, true))
    minimise_from(&shortening, best_of(&shortening));
  note_finish(&shortening, FINISH_NO_DETOURS);
}
