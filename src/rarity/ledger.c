#include "rarity/ledger.h"

#include "base/clock.h"
#include "rarity/detours.h"

#include <math.h>

/* A changed copy that takes far longer than its original is taken to hang. */
enum { SLOWDOWN_LIMIT = 10, LEAST_CPU_LIMIT_MS = 20 };

bool ledger_is_late(Rarity *rarity, double share) {
  bool is_late = clock_seconds() - rarity->started > share * rarity->options.seconds;
  rarity->was_hurried |= is_late;
  return is_late || rarity->runner.has_failed;
}

static Candidate *candidate_new(Rarity *rarity, const Bytes *input, const Job *job) {
  Candidate *candidate = memory_new(1, sizeof *candidate);
  vec_append(&candidate->input, input->items, input->count);
  candidate->cpu_limit_ms = LEAST_CPU_LIMIT_MS + job->nanoseconds / (1000000 / SLOWDOWN_LIMIT);
  candidate->serial = ++rarity->candidate_count;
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

static void add_in_order(Account *account, Candidate *start) {
  size_t place = START_LIMIT - 1;
  if (!is_shorter(&start->input, account->starts[place]))
    return;
  hold(&account->starts[place], start);
  for (; place && is_shorter(&start->input, account->starts[place - 1]); place--)
    account->starts[place] = account->starts[place - 1];
  account->starts[place] = start;
}

void ledger_add_start(Rarity *rarity, const Bytes *input) {
  const Job *job = runner_run_one(&rarity->runner, (RunMode){.fresh = true}, input);
  Candidate *start = NULL;
  hold(&start, candidate_new(rarity, input, job));
  vec_each (outcome, &rarity->runner.taken) {
    Account *account = &rarity->accounts[*outcome];
    if (!account->shortest)
      vec_push(&rarity->outcomes, *outcome);
    add_in_order(account, start);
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

static void offer(Rarity *rarity, const Bytes *input, const Job *job) {
  Candidate *candidate = NULL;
  double most_weight =
      input->count > DETOURS_SHORT_INPUT ? pricing_sum(input, NULL).weight : INFINITY;
  vec_each (outcome, &rarity->runner.taken) {
    Account *account = &rarity->accounts[*outcome];
    const Candidate *held = account->shortest;
    if (!held || (account->needs_fresh && !rarity->runner.mode.fresh) ||
        input->count > held->input.count ||
        (input->count == held->input.count && most_weight >= held->most_weight))
      continue;
    candidate = candidate ?: candidate_new(rarity, input, job);
    hold(&account->shortest, candidate);
    account->is_priced = false;
  }
}

void ledger_run_and_offer(Rarity *rarity) {
  Runner *runner = &rarity->runner;
  for (uint32_t run = 0, count = runner_run(runner); run < count; run++) {
    const Job *job = runner_read(runner, run);
    Bytes input = {(uint8_t *)executor_input(runner->batch, job), job->size, job->size};
    offer(rarity, &input, job);
  }
}

/* The outcomes that the candidate only took past a bypassed checksum get a sealed copy of it. */
static void seal(Rarity *rarity, const Candidate *candidate, const Indices *lost) {
  Bytes input = {0};
  Candidate *sealed = NULL;
  vec_append(&input, candidate->input.items, candidate->input.count);
  if (lost->count && seals_repair(&rarity->seals, &input) &&
      input.count <= rarity->options.launch->limits.max_size) {
    const Job *job = runner_run_one(&rarity->runner, (RunMode){.fresh = true}, &input);
    hold(&sealed, candidate_new(rarity, &input, job));
    memcpy(sealed->finish, candidate->finish, sizeof sealed->finish);
    vec_each (outcome, lost) {
      if (runner_took(&rarity->runner, *outcome))
        hold(&rarity->accounts[*outcome].shortest, sealed);
    }
  }
  hold(&sealed, NULL);
  vec_free(&input);
}

/* An outcome that a fresh process does not take goes back to the last input that did. If this was
 * that input, the outcome is a matter of chance, and has no witness. */
static void confirm(Rarity *rarity, Candidate *candidate, Indices *holders) {
  Runner *runner = &rarity->runner;
  Indices lost = {0};
  runner_run_one(runner, (RunMode){.fresh = true}, &candidate->input);
  for (uint32_t i = 0; i < runner->taken.count; i++)
    if (rarity->accounts[runner->taken.items[i]].shortest == candidate)
      rarity->accounts[runner->taken.items[i]].order = i;
  vec_each (outcome, &rarity->outcomes) {
    if (rarity->accounts[*outcome].shortest != candidate)
      continue;
    Indices *list = runner_took(runner, *outcome) ? holders : &lost;
    vec_push(list, *outcome);
  }
  vec_each (outcome, holders)
    hold(&rarity->accounts[*outcome].confirmed, candidate);
  seal(rarity, candidate, &lost);
  vec_each (outcome, &lost) {
    Account *account = &rarity->accounts[*outcome];
    if (account->shortest != candidate)
      continue;
    account->needs_fresh = true;
    hold(&account->shortest, account->confirmed == candidate ? NULL : account->confirmed);
  }
  vec_free(&lost);
}

/* Code that sets a library up runs once in a process, so it is the later runs that tell. */
void ledger_check(Rarity *rarity, Candidate *checked) {
  Candidate *candidate = NULL;
  Indices holders = {0};
  hold(&candidate, checked);
  confirm(rarity, candidate, &holders);
  for (int run = 0; run < 3; run++) {
    runner_run_one(&rarity->runner, (RunMode){false, candidate->cpu_limit_ms}, &candidate->input);
    vec_each (outcome, &holders)
      rarity->accounts[*outcome].needs_fresh |= run && !runner_took(&rarity->runner, *outcome);
  }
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
  if (ledger_finish(account) == FINISH_NONE)
    shorten_to_minimal(rarity, outcome, time_share);
  else
    ledger_check(rarity, account->shortest);
}
