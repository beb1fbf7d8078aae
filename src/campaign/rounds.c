/* The course of a campaign. */
#include "base/clock.h"
#include "campaign/internal.h"

#include <math.h>
#include <unistd.h>

/* Seconds left, less what stopping the fuzzer, its last finds and minimising will take. */
static double time_left(const Campaign *campaign) {
  double limit = campaign->budget.seconds;
  double ending = MIN(0.15 + 6e-5 * (double)campaign->finds.count, limit / 4);
  return limit ? limit - ending - campaign_seconds(campaign) : INFINITY;
}

static bool is_over(const Campaign *campaign) {
  const SearchOptions *setting = campaign->setting;
  const CampaignBudget *budget = &campaign->budget;
  return time_left(campaign) <= 0 || (setting->interrupted && *setting->interrupted) ||
         (budget->runs && campaign_status(campaign).runs >= budget->runs) ||
         (budget->ends_at_crash && crashes_count(setting->crashes).failing) ||
         (!campaign->engine && search_status(campaign->own.search).is_exhausted) ||
         (setting->target_count && !setting->keeps_to_targets &&
          search_status(campaign->own.search).targets_reached == setting->target_count);
}

bool rounds_tick(void *context) {
  Campaign *campaign = context;
  if (campaign->budget.tick)
    campaign->budget.tick(campaign->budget.context);
  return !is_over(campaign);
}

/* A search stops for its crashes to be looked into, so that they do not wait for the turn's end. */
static bool search_tick(void *context) {
  Campaign *campaign = context;
  return rounds_tick(campaign) && !crashes_count(campaign->setting->crashes).pending;
}

static bool run_search(Campaign *campaign, Finder finder, double seconds, Error *error) {
  const double shortest_run = 0.2;
  Search *search = finder == FINDER_LABELS ? campaign->labels.party.search : campaign->own.search;
  double end = clock_seconds() + seconds;
  bool ok, was_stopped;
  do {
    uint64_t limit = campaign->budget.runs, runs = limit ? campaign_status(campaign).runs : 0;
    Budget budget = {.seconds = MAX(end - clock_seconds(), 0.01),
                     .runs = limit ? MAX(limit, runs + 1) - runs : 0,
                     .tick = search_tick,
                     .context = campaign};
    Error later; /* a search that fails has its crashes to show for it */
    gather_credit(campaign, finder);
    ok = search_run(search, budget, error);
    was_stopped = crashes_count(campaign->setting->crashes).pending;
    ok = gather_searches(campaign, finder, ok ? error : &later) && ok;
  } while (ok && was_stopped && clock_seconds() + shortest_run < end && !is_over(campaign));
  return ok;
}

static bool run_fuzzer(Campaign *campaign, double seconds, Error *error) {
  enum { NAP_MICROSECONDS = 10000, NAPS_PER_TICK = 10 };
  double end = clock_seconds() + seconds;
  do {
    if (!engine_resume(campaign->engine, error))
      return false;
    for (unsigned naps = 1; clock_seconds() < end && !engine_has_died(campaign->engine) &&
                            (naps % NAPS_PER_TICK || rounds_tick(campaign));
         naps++) {
      engine_share_masks(campaign->engine, campaign->own.search);
      usleep(NAP_MICROSECONDS);
    }
    engine_pause(campaign->engine);
    if (!gather_fuzzer(campaign, error))
      return false;
  } while (campaign->engine && clock_seconds() < end && !is_over(campaign));
  return true;
}

/* In branches. A label is easier to come by, and less often leads anywhere. A bug is what it is all
 * for, but undefined behaviour comes by the dozen with the code that has it. */
static double count_finds(const Campaign *campaign) {
  const double label_worth = 0.1, bug_worth = 30;
  CrashCounts counts = crashes_count(campaign->setting->crashes);
  return (double)(campaign->outcomes_covered + counts.crashes - counts.fatal) +
         bug_worth * (double)counts.fatal + label_worth * (double)campaign->labels.covered;
}

static bool take_turn(Campaign *campaign, Side side, double seconds, Error *error) {
  enum { PRESSES_PER_SECOND = 4 };
  double start = clock_seconds(), finds = count_finds(campaign);
  seconds = MIN(seconds, time_left(campaign));
  bool ok = true;
  if (side == SIDE_SEARCH && campaign->phase != PHASE_SEEDS)
    ok = odds_press(campaign->odds, campaign->own.search,
                    (size_t)ceil(seconds * PRESSES_PER_SECOND) * campaign->setting->jobs, error);
  if (side == SIDE_LABELS)
    ok = focus_on_patch(campaign, error);
  if (side == SIDE_FUZZER)
    ok = run_fuzzer(campaign, seconds, error);
  else if (ok)
    ok = run_search(campaign, side == SIDE_LABELS ? FINDER_LABELS : FINDER_SEARCH,
                    MIN(seconds, time_left(campaign)), error);
  balance_credit(&campaign->balance, side, count_finds(campaign) - finds, clock_seconds() - start);
  return ok;
}

static bool end_round(Campaign *campaign, Error *error) {
  const CampaignBudget *budget = &campaign->budget;
  return !rounds_tick(campaign) ||
         (gather_peers(campaign, error) && gather_leads(campaign, error) &&
          (!budget->interval || budget->interval(budget->context, error)));
}

/* Searches until `mark` seconds into the campaign. */
static bool seed_until(Campaign *campaign, double mark, Error *error) {
  const double shortest_turn = 0.1;
  double left = mark - campaign_seconds(campaign);
  bool ok = true;
  do {
    ok = take_turn(campaign, SIDE_SEARCH, MIN(left, ROUND_SECONDS), error) &&
         end_round(campaign, error);
    left = mark - campaign_seconds(campaign);
  } while (ok && left > shortest_turn && !is_over(campaign) &&
           !search_status(campaign->own.search).is_exhausted);
  return ok;
}

/* A fuzzer does best with few seeds that are deep, so it waits while each doubling of the time adds
 * a twentieth to what is covered. It never waits for more than a quarter of the campaign. */
static bool make_seeds(Campaign *campaign, Error *error) {
  const double first_mark = 0.5, longest = 64, least_gain = 1.05;
  double wanted = campaign->options.seed_seconds;
  if (wanted >= 0)
    return !wanted || seed_until(campaign, wanted, error);
  double last_mark = MIN(campaign->budget.seconds / 4 ?: longest, longest);
  for (int doublings = 0;; doublings++) {
    double mark = MIN(ldexp(first_mark, doublings), last_mark);
    double before = (double)campaign->outcomes_covered;
    if (!seed_until(campaign, mark, error))
      return false;
    if (mark >= last_mark || is_over(campaign) ||
        (double)campaign->outcomes_covered <= before * least_gain)
      return true;
  }
}

/* The fuzzer's first turn lasts until it has begun, or has refused to. */
static bool start_fuzzer(Campaign *campaign, Error *error) {
  const double step = 0.3, patience = 10;
  Account *accounts = campaign->balance.accounts;
  campaign->seeding_seconds = campaign_seconds(campaign);
  campaign->phase = PHASE_FUZZING;
  accounts[SIDE_FUZZER].is_active = campaign->engine;
  accounts[SIDE_SEARCH].is_active = campaign->options.solves_alongside || !campaign->engine;
  if (!campaign->engine || is_over(campaign))
    return true;
  bool ok =
      gather_minimise(campaign, error) && gather_for_fuzzer(campaign, campaign->executable, error);
  while (ok && campaign->engine && !engine_status(campaign->engine).runs && !is_over(campaign) &&
         accounts[SIDE_FUZZER].total_seconds < patience)
    ok = take_turn(campaign, SIDE_FUZZER, step, error);
  return ok;
}

/* Half of the time goes to a patch, however much there is to find elsewhere. */
static double share_of(const Campaign *campaign, Side side) {
  double share = balance_share(&campaign->balance, side);
  bool has_focus =
      campaign->options.judges_patch && campaign->balance.accounts[SIDE_LABELS].is_active;
  return has_focus ? (share + (side == SIDE_LABELS)) / 2 : share;
}

/* Each pause cuts one of AFL++'s runs short, which it then takes for a hang and repeats. So with a
 * small share it sits out some rounds. libFuzzer must not be paused for long; see longest_pause. */
static double shortest_turn_of(const Campaign *campaign, Side side, double round_seconds) {
  return side == SIDE_FUZZER && campaign->options.engine == ENGINE_AFL ? round_seconds / 4 : 0;
}

static bool run_round(Campaign *campaign, Error *error) {
  double seconds = MIN(MAX(campaign_seconds(campaign) / 4, 1), ROUND_SECONDS), shares[SIDE_COUNT];
  seconds = MIN(seconds, MAX(time_left(campaign), 0.3));
  if (campaign->engine && search_status(campaign->own.search).is_exhausted)
    campaign->balance.accounts[SIDE_SEARCH].is_active = false;
  for (Side side = 0; side < SIDE_COUNT; side++)
    shares[side] = share_of(campaign, side);
  for (Side side = 0; side < SIDE_COUNT; side++) {
    double turn = balance_save_up(&campaign->balance, side, shares[side] * seconds,
                                  shortest_turn_of(campaign, side, seconds));
    if (shares[side] && turn && !is_over(campaign) && !take_turn(campaign, side, turn, error))
      return false;
  }
  return end_round(campaign, error) &&
         (is_over(campaign) ||
          (second_phase_consider(campaign, error) && turns_consider(campaign, error)));
}

static bool finish(Campaign *campaign, Error *error) {
  if (campaign->engine)
    engine_stop(campaign->engine);
  Error later;
  bool ok = gather_fuzzer(campaign, error);
  return gather_minimise(campaign, ok ? error : &later) && ok;
}

bool campaign_run(Campaign *campaign, CampaignBudget budget, Error *error) {
  campaign->budget = budget;
  campaign->started = clock_seconds();
  bool ok = make_seeds(campaign, error) && start_fuzzer(campaign, error);
  while (ok && !is_over(campaign))
    ok = run_round(campaign, error);
  Error later;
  ok = finish(campaign, ok ? error : &later) && ok;
  campaign->ended = clock_seconds();
  return ok;
}
