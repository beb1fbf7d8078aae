/* Aims at the faults on paths that are covered already; see concolic/faults/hunt.h.
 *
 * The hunt meets every entry, and keeps an order of its own among them and the inputs that it finds
 * to come closer to a fault. So a visit here takes the hunt's next input, whatever its entry. */
#include "concolic/faults/hunt.h"
#include "run/variants.h"
#include "search/stages/havoc.h"
#include "search/tuning.h"

typedef struct {
  Stage *stage;
  Hunt *hunt;
  Strings executables;
  Journal *own_journal; /* the first worker's, which the others share */
  HuntCounts counted;
  size_t bugs;    /* that were confirmed, when last looked at */
  double seconds; /* of work, by the pace's clock */
} Faults;

static CrashStore *store_of(const Faults *faults) {
  return faults->stage->runner->setting->options.crashes;
}

static size_t count_bugs(const Faults *faults) {
  return crashes_count(store_of(faults)).by[FINDER_FAULTS];
}

static void suspect(void *context, const Bytes *input, const char *sentence) {
  crashes_suspect(store_of(context), input->items, input->count, sentence);
}

static void prepare(void *context, Bytes *candidate) {
  tracing_repair(((Faults *)context)->stage->runner, candidate);
}

static void share(void *context, const Bytes *candidate, bool is_step) {
  batch_offer(((Faults *)context)->stage->runner, candidate,
              (Origin){.maker = PART_FAULTS, .is_step = is_step});
}

static void mutate(void *context, Bytes *candidate) {
  havoc_edit(((Faults *)context)->stage, candidate);
}

static unsigned ways_of(const Setting *setting) {
  return (setting_uses(setting, PART_BOUNDS) ? WAY_SOLVE : 0) |
         (setting_uses(setting, PART_LOOPS) ? WAY_PUSH : 0) |
         (setting_uses(setting, PART_LIFETIMES) ? WAY_LIFETIMES : 0) |
         (setting_uses(setting, PART_HEADROOM) ? WAY_HEADROOM : 0);
}

static bool applies(const Setting *setting) {
  return setting->options.solves_faults && setting->options.crashes;
}

static bool open_faults(Stage *stage, void **state, Error *error) {
  static const Variant *const variants[] = {&variant_checker, &variant_checking_tracer};
  Runner *runner = stage->runner;
  const SearchOptions *options = &runner->setting->options;
  Faults *faults = *state = memory_new(1, sizeof *faults);
  faults->stage = stage;
  if (!stage->knowledge->journal)
    stage->knowledge->journal = faults->own_journal = journal_new();
  faults->bugs = count_bugs(faults);
  if (program_build(options->program, variants, COUNT_OF(variants), &faults->executables, error))
    faults->hunt = hunt_new((HuntOptions){.launch = options->launch,
                                          .sites = runner->setting->sites,
                                          .checker = faults->executables.items[0],
                                          .tracer = faults->executables.items[1],
                                          .halt = &runner->shared->control.halt,
                                          .journal = stage->knowledge->journal,
                                          .solver = runner->solver,
                                          .seed = random_next(&runner->random),
                                          .ways = ways_of(runner->setting),
                                          .context = faults,
                                          .suspect = suspect,
                                          .prepare = prepare,
                                          .share = share,
                                          .mutate = mutate},
                            error);
  return faults->hunt ||
         error_hint(error, "That build is for solving faults. To do without: --disable faults");
}

static void close_faults(void *state) {
  Faults *faults = state;
  hunt_free(faults->hunt);
  journal_free(faults->own_journal);
  strings_free(&faults->executables);
  free(faults);
}

/* Books the work since the last call, which began at `start`. Returns its gains of headroom. */
static uint64_t account(Faults *faults, double start) {
  Runner *runner = faults->stage->runner;
  HuntCounts now = hunt_counts(faults->hunt), before = faults->counted;
  runner->pace.reckoned += COST_OF_RUN * (double)(now.runs - before.runs) +
                           COST_OF_ACCESS * (double)(now.accesses - before.accesses) +
                           COST_OF_TRACE * (double)(now.traces - before.traces) +
                           COST_OF_NODE * (double)(now.nodes - before.nodes);
  runner_count(runner, PART_FAULTS, (Yield){.runs = now.runs - before.runs});
  faults->counted = now;
  faults->seconds += pace_clock(&runner->pace) - start;
  return now.gains - before.gains;
}

static uint64_t visit(Faults *faults) {
  Runner *runner = faults->stage->runner;
  double start = pace_clock(&runner->pace);
  Error error;
  if (!hunt_visit(faults->hunt, &error))
    control_fail(&runner->shared->control, &error);
  return account(faults, start);
}

static void run(Stage *stage, Entry *entry) {
  (void)entry;
  Faults *faults = stage->states[PART_FAULTS];
  stage->runner->reward += REWARD_HEADROOM * (double)visit(faults);
  size_t bugs = count_bugs(faults); /* they are confirmed between the search's turns */
  stage->runner->reward += REWARD_BUG * (double)(bugs - MIN(bugs, faults->bugs));
  faults->bugs = bugs;
}

/* Of the rarest outcome that the entry was the first to take; 0 without a model. */
static double rarity_of(const Setting *setting, const Entry *entry) {
  const Model *model = setting->options.fault_model;
  double bits = 0;
  vec_each (finding, &entry->new_features)
    if (model && finding->point < setting->outcome_count)
      bits = MAX(bits, model_outcomes(model)[finding->point].rarity);
  return bits;
}

static void meet(Stage *stage, const Entry *entry) {
  Faults *faults = stage->states[PART_FAULTS];
  Runner *runner = stage->runner;
  double start = pace_clock(&runner->pace);
  Error error;
  if (!entry->faults && !hunt_take(faults->hunt, &entry->input, rank_is_urgent(entry->rank),
                                   rarity_of(runner->setting, entry), &error))
    control_fail(&runner->shared->control, &error);
  account(faults, start);
  for (int i = 0; i < FAULTS_CATCH_UP_VISITS && !pace_should_stop(&runner->pace) &&
                  faults->seconds < FAULTS_LEAST_SHARE * runner->pace.visit_work;
       i++)
    visit(faults);
  batch_flush(runner);
}

const StageKind stage_faults = {.pool = POOL_VISITED,
                                .weight = FAULTS_WEIGHT,
                                .run = run,
                                .meet = meet,
                                .applies = applies,
                                .open = open_faults,
                                .close = close_faults};
