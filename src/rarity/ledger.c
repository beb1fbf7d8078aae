#include "rarity/ledger.h"

#include "base/clock.h"
#include "base/hash.h"
#include "rarity/detours.h"

/* Runs for shortening one input. A text of 100 bytes takes about half of them; a long input that
 * needs its length would take millions, and gain nothing, as its free bytes cost no bits. */
enum { MINIMISING_TRIALS = 1500, POLISHING_TRIALS = 12000 };

/* A changed copy that takes far longer than its original is taken to hang. */
enum { SLOWDOWN_LIMIT = 10, LEAST_CPU_LIMIT_MS = 20 };

bool ledger_is_late(Rarity *rarity, double share) {
  bool is_late = clock_seconds() - rarity->started > share * rarity->options.seconds;
  rarity->was_hurried |= is_late;
  return is_late || rarity->runner.has_failed;
}

static Candidate *candidate_new(const Bytes *input, const Job *job) {
  Candidate *candidate = memory_new(1, sizeof *candidate);
  vec_append(&candidate->input, input->items, input->count);
  candidate->cpu_limit_ms = LEAST_CPU_LIMIT_MS + job->nanoseconds / (1000000 / SLOWDOWN_LIMIT);
  candidate->effort = runner_effort(job);
  candidate->most_weight = pricing_sum(input, NULL).weight;
  return candidate;
}

/* Either may be NULL: what the slot held, and the candidate. */
static void hold(Candidate **slot, Candidate *candidate) {
  Candidate *old = *slot;
  *slot = candidate;
  if (candidate)
    candidate->holders++;
  if (!old || --old->holders)
    return;
  vec_free(&old->input);
  free(old->byte_bits);
  free(old);
}

static bool is_shorter(const Bytes *input, const Candidate *candidate) {
  return !candidate || input->count < candidate->input.count;
}

void ledger_add_start(Rarity *rarity, const Bytes *input) {
  const Job *job = runner_run_one(&rarity->runner, (RunMode){.fresh = true}, input);
  Candidate *start = NULL;
  hold(&start, candidate_new(input, job));
  vec_each (outcome, &rarity->runner.taken) {
    Account *account = &rarity->accounts[*outcome];
    if (!account->shortest)
      vec_push(&rarity->outcomes, *outcome);
    for (size_t i = START_LIMIT; i-- && is_shorter(input, account->starts[i]);) {
      if (i + 1 < START_LIMIT)
        hold(&account->starts[i + 1], account->starts[i]);
      hold(&account->starts[i], start);
    }
    hold(&account->shortest, account->starts[0]);
    hold(&account->confirmed, account->starts[0]);
  }
  hold(&start, NULL);
}

void ledger_free(Rarity *rarity) {
  vec_each (outcome, &rarity->outcomes) {
    Account *account = &rarity->accounts[*outcome];
    hold(&account->shortest, NULL);
    hold(&account->confirmed, NULL);
    for (size_t i = 0; i < START_LIMIT; i++)
      hold(&account->starts[i], NULL);
  }
  free(rarity->accounts);
  vec_free(&rarity->outcomes);
  map_free(&rarity->tried);
}

static void run_and_offer(Rarity *rarity, RunMode mode, const Bytes *input) {
  const Job *job = runner_run_one(&rarity->runner, mode, input);
  Candidate *candidate = NULL;
  vec_each (outcome, &rarity->runner.taken) {
    Account *account = &rarity->accounts[*outcome];
    if (!account->shortest || (account->needs_fresh && !mode.fresh) ||
        !is_shorter(input, account->shortest))
      continue;
    candidate = candidate ?: candidate_new(input, job);
    hold(&account->shortest, candidate);
    account->is_priced = false;
  }
}

typedef struct {
  Rarity *rarity;
  uint32_t outcome;
  RunMode mode;
  double time_share;
  unsigned trials_left;
} Minimising;

static Trial try_shorter(void *context, const Bytes *input) {
  Minimising *minimising = context;
  Rarity *rarity = minimising->rarity;
  const Account *account = &rarity->accounts[minimising->outcome];
  /* If it had taken the outcome when it was offered, the outcome would have one as short. */
  uint64_t key = hash_mix(hash_bytes(input->items, input->count), minimising->mode.fresh);
  if (map_find(&rarity->tried, key) && is_shorter(input, account->shortest))
    return TRIAL_LOST;
  if (!minimising->trials_left || ledger_is_late(rarity, minimising->time_share))
    return TRIAL_NO_MORE;
  minimising->trials_left--;
  map_add(&rarity->tried, key);
  run_and_offer(rarity, minimising->mode, input);
  return runner_took(&rarity->runner, minimising->outcome) ? TRIAL_KEPT : TRIAL_LOST;
}

/* Minimises a copy of `from`, or goes further. What comes of it is offered like any run. */
static void shorten(Rarity *rarity, uint32_t outcome, const Candidate *from, Finish finish,
                    double time_share) {
  Minimising minimising = {rarity, outcome, ledger_mode(&rarity->accounts[outcome]), time_share,
                           finish == FINISH_MINIMAL ? MINIMISING_TRIALS : POLISHING_TRIALS};
  Bytes input = {0};
  vec_append(&input, from->input.items, from->input.count);
  (finish == FINISH_MINIMAL ? minimise : detours_remove)(&input, try_shorter, &minimising);
  vec_free(&input);
}

/* An outcome that a fresh process does not take goes back to the last input that did. If this was
 * that input, the outcome is a matter of chance, and has no witness. */
static void confirm(Rarity *rarity, Candidate *candidate, Indices *holders) {
  Runner *runner = &rarity->runner;
  runner_run_one(runner, (RunMode){.fresh = true}, &candidate->input);
  for (uint32_t i = 0; i < runner->taken.count; i++)
    if (rarity->accounts[runner->taken.items[i]].shortest == candidate)
      rarity->accounts[runner->taken.items[i]].order = i;
  vec_each (outcome, &rarity->outcomes) {
    Account *account = &rarity->accounts[*outcome];
    if (account->shortest != candidate)
      continue;
    if (runner_took(runner, *outcome)) {
      hold(&account->confirmed, candidate);
      vec_push(holders, *outcome);
    } else {
      account->needs_fresh = true;
      hold(&account->shortest, account->confirmed == candidate ? NULL : account->confirmed);
    }
  }
}

/* Code that sets a library up runs once in a process, so it is the second run that tells. */
static void check(Rarity *rarity, Candidate *checked) {
  Candidate *candidate = NULL;
  Indices holders = {0};
  hold(&candidate, checked);
  confirm(rarity, candidate, &holders);
  for (int run = 0; run < 2; run++)
    runner_run_one(&rarity->runner, (RunMode){false, candidate->cpu_limit_ms}, &candidate->input);
  vec_each (outcome, &holders)
    rarity->accounts[*outcome].needs_fresh |= !runner_took(&rarity->runner, *outcome);
  candidate->is_checked = true;
  hold(&candidate, NULL);
  vec_free(&holders);
}

bool ledger_has_witness(const Rarity *rarity, uint32_t outcome) {
  const Account *account = &rarity->accounts[outcome];
  return ledger_finish(account) != FINISH_NONE && account->shortest->is_checked;
}

void ledger_refine(Rarity *rarity, uint32_t outcome, double time_share) {
  Account *account = &rarity->accounts[outcome];
  if (ledger_finish(account) != FINISH_NONE) {
    check(rarity, account->shortest);
    return;
  }
  shorten(rarity, outcome, account->shortest, FINISH_MINIMAL, time_share);
  account->shortest->finish[account->needs_fresh] = FINISH_MINIMAL;
}

void ledger_polish(Rarity *rarity, uint32_t outcome, double time_share) {
  Account *account = &rarity->accounts[outcome];
  for (size_t i = 0; !account->has_tried_starts && i < START_LIMIT && account->starts[i]; i++)
    shorten(rarity, outcome, account->starts[i], FINISH_MINIMAL, time_share);
  account->has_tried_starts = true;
  shorten(rarity, outcome, account->shortest, FINISH_NO_DETOURS, time_share);
  account->shortest->finish[account->needs_fresh] = FINISH_NO_DETOURS;
}
