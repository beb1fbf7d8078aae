/* Pursues one comparison that solving alone does not pass (see concolic/quarry.h), with the tracer
 * as the judge. Each round makes a few changes to the input, solves after each, and goes on from
 * the first that narrows the gap; or else from one that leaves it about as it is. */
#include "search/stages/stage.h"

#include "concolic/deflated.h"
#include "concolic/reshape.h"
#include "search/mutators/splice.h"
#include "search/stages/hunts.h"
#include "search/tuning.h"

#include <math.h>

typedef struct {
  Runner *runner;
  Mutation *mutation;
  Quarry quarry;
  Bytes input; /* that it goes on from */
  double width;
  int64_t shortfall;
  size_t size_limit; /* of splices */
  Map tried;         /* splices, which often come out the same */
} Pursuit;

static void set_pursued(Runner *runner, uint32_t pursued) {
  executor_channel(runner->tracer)->trace.pursued = pursued;
}

static void offer(Pursuit *pursuit, const Bytes *input) {
  batch_offer(pursuit->runner, input,
              (Origin){.maker = PART_PURSUE, .focus = (uint32_t)input->count});
}

/* The gap's event holds until the next trace. */
static Gap measure(Pursuit *pursuit, Bytes *input) {
  Runner *runner = pursuit->runner;
  if (input->count > setting_max_size(runner->setting) || pace_should_stop(&runner->pace) ||
      !tracing_record_repaired(runner, input))
    return (Gap){.width = INFINITY};
  return quarry_gap(&runner->trace, runner->setting->sites, pursuit->quarry);
}

/* Solves for as long as that narrows the gap, and leaves the best in `input`. The rest may have
 * passed the comparison, or have found something else, so the probe runs them. */
static Gap solve_on(Pursuit *pursuit, Bytes *input) {
  Runner *runner = pursuit->runner;
  Mutation *mutation = pursuit->mutation;
  Gap gap = measure(pursuit, input);
  Goal goal;
  Change change;
  while (gap.width > 0 &&
         quarry_pose(&runner->trace, runner->setting->sites, pursuit->quarry, gap, runner->solver,
                     &goal) &&
         mutation_solve(mutation, goal, true, &change) && !mutation_has_grown_much(mutation)) {
    deflated_seal(&runner->trace, &mutation->candidate);
    Gap next = measure(pursuit, &mutation->candidate);
    if (pursuit->quarry.is_text && !next.event && mutation->answer.keeps_prefix &&
        !pace_should_stop(&runner->pace))
      next.width = 0; /* a text that matches leaves no event */
    if (next.width >= gap.width) {
      offer(pursuit, &mutation->candidate);
      break;
    }
    candidate_set(input, mutation->candidate.items, mutation->candidate.count);
    gap = next;
  }
  return gap;
}

/* Another input goes first, as it may bring the program into the state in which something counts.
 */
static size_t put_other_first(Mutation *mutation, Schedule *schedule) {
  Random *random = mutation->means.random;
  Bytes *other = &mutation->fragment;
  if (!schedule_sample(schedule, random, other) || !other->count)
    return 0;
  if (vec_last(other) != '\n' && random_one_in(random, 2))
    vec_push(other, '\n');
  candidate_replace(&mutation->candidate, 0, 0, other->items, other->count);
  return other->count;
}

static void add_splices(Pursuit *pursuit, unsigned count, InputList *made) {
  static size_t (*const edits[])(Mutation *) = {splice_insert_turn, splice_insert_turn,
                                                splice_double_turn, splice_double_turn,
                                                splice_remove_turn, NULL};
  Mutation *mutation = pursuit->mutation;
  mutation_find_places(mutation);
  for (unsigned i = 0; i < PURSUIT_SPLICES * SPLICE_ATTEMPTS && count && mutation->places.count;
       i++) {
    size_t (*edit)(Mutation *) = edits[random_below(mutation->means.random, COUNT_OF(edits))];
    Bytes *candidate = mutation_copy_input(mutation);
    if (!(edit ? edit(mutation) : put_other_first(mutation, pursuit->runner->shared->schedule)) ||
        candidate->count > pursuit->size_limit)
      continue;
    lengths_adjust(&mutation->spans, &mutation->trace->input, candidate);
    if (!map_add(&pursuit->tried, hash_bytes(candidate->items, candidate->count)))
      continue;
    input_list_add(made, candidate->items, candidate->count);
    count--;
  }
}

static InputList make_changes(Pursuit *pursuit) {
  Runner *runner = pursuit->runner;
  InputList made = {0};
  Gap gap = measure(pursuit, &pursuit->input);
  if (!gap.event)
    return made;
  mutation_find_lengths(pursuit->mutation);
  bool is_traced = gap.event->kind != EVENT_OPERANDS;
  if (is_traced || random_one_in(&runner->random, PURSUIT_RESHAPING_ODDS))
    reshape_value(&(Reshaper){&runner->trace, runner->setting->sites, &pursuit->mutation->spans,
                              runner->solver, &runner->random, &made},
                  gap.event);
  if (!pursuit->quarry.is_text)
    add_splices(pursuit, is_traced ? PURSUIT_FEW_SPLICES : PURSUIT_SPLICES, &made);
  vec_each (input, &made)
    deflated_seal(&runner->trace, input);
  return made;
}

/* `better` has some bytes more than the pursuit's input, which brought a count nearer. Offers it
 * with them there as often as the count needs, and once more. */
static void extrapolate(Pursuit *pursuit, const Bytes *better, int64_t shortfall) {
  const Bytes *input = &pursuit->input;
  double gain = (double)pursuit->shortfall - (double)shortfall;
  double times = ceil((double)shortfall / gain);
  size_t start = 0, size = better->count - input->count;
  if (better->count <= input->count || !(times >= 0) ||
      (times + 1) * (double)size > (double)setting_max_size(pursuit->runner->setting))
    return;
  while (start < input->count && input->items[start] == better->items[start])
    start++;
  Bytes *candidate = &pursuit->mutation->candidate;
  for (size_t more = (size_t)times; more <= (size_t)times + 1; more++) {
    candidate_set(candidate, better->items, start);
    for (size_t i = 0; i < more; i++)
      vec_append(candidate, better->items + start, size);
    vec_append(candidate, better->items + start, better->count - start);
    lengths_adjust(&pursuit->mutation->spans, input, candidate);
    offer(pursuit, candidate);
  }
}

static void go_on_from(Pursuit *pursuit, const Bytes *input, Gap gap) {
  candidate_set(&pursuit->input, input->items, input->count);
  pursuit->width = gap.width;
  pursuit->shortfall = gap.shortfall;
}

/* Returns whether the gap has narrowed. */
static bool play_round(Pursuit *pursuit) {
  Random *random = &pursuit->runner->random;
  InputList made = make_changes(pursuit);
  size_t first = made.count ? random_below(random, made.count) : 0, level = 0, level_count = 0;
  bool has_narrowed = false, trims = random_one_in(random, PURSUIT_TRIMMING_ODDS);
  for (size_t i = 0; i < made.count && !has_narrowed; i++) {
    Bytes *input = &made.items[(first + i) % made.count];
    Gap gap = solve_on(pursuit, input);
    if ((has_narrowed = gap.width < pursuit->width)) {
      if (pursuit->shortfall)
        extrapolate(pursuit, input, gap.shortfall);
      go_on_from(pursuit, input, gap);
      continue;
    }
    offer(pursuit, input);
    if (gap.width >= pursuit->width + 1 || !gap.event)
      continue;
    if (!level_count++ ||
        (trims ? input->count < made.items[level].count : random_one_in(random, level_count)))
      level = (size_t)(input - made.items);
  }
  if (!has_narrowed && level_count)
    candidate_set(&pursuit->input, made.items[level].items, made.items[level].count);
  input_list_free(&made);
  return has_narrowed;
}

static void pursue(Pursuit *pursuit, Hunt *hunt) {
  Runner *runner = pursuit->runner;
  bool is_afresh = random_one_in(&runner->random, PURSUIT_AFRESH_ODDS);
  const Bytes *start = is_afresh ? &hunt->first : &hunt->nearest;
  candidate_set(&pursuit->input, start->items, start->count);
  pursuit->quarry = hunt->quarry;
  pursuit->size_limit = hunt->first.count + PURSUIT_GROWTH_LIMIT;
  set_pursued(runner, hunt->quarry.is_text ? PURSUED_TEXTS : hunt->quarry.site + 1);
  Gap gap = solve_on(pursuit, &pursuit->input);
  pursuit->width = gap.width;
  pursuit->shortfall = gap.shortfall;
  uint32_t patience = MIN(2 + hunts_tries(pursuit->mutation->means.tries, hunt), PURSUIT_PATIENCE);
  for (unsigned idle = 0;
       idle < patience && pursuit->width > 0 && !pace_should_stop(&runner->pace);)
    idle = play_round(pursuit) ? 0 : idle + 1;
  offer(pursuit, &pursuit->input);
  if (hunt->quarry.is_text && pursuit->width < hunt->width)
    runner->reward += REWARD_PROGRESS; /* it is likely to be matched in the end */
  hunts_note(pursuit->mutation->means.tries, hunt, &pursuit->input, pursuit->width);
}

static void run(Stage *stage, Entry *entry) {
  Pursuit pursuit = {.runner = stage->runner, .mutation = &stage->mutation};
  Hunts *hunts = stage->states[PART_PURSUE];
  mutation_begin(&stage->mutation, entry, PASS_AGAIN, stage_sink(stage));
  set_pursued(stage->runner, PURSUED_ALL);
  Hunt *hunt = tracing_record(stage->runner, &entry->input)
                   ? hunts_choose(hunts, stage->runner, stage->mutation.means.tries)
                   : NULL;
  if (hunt)
    pursue(&pursuit, hunt);
  set_pursued(stage->runner, 0);
  vec_free(&pursuit.input);
  map_free(&pursuit.tried);
}

static bool open_hunts(Stage *stage, void **state, Error *error) {
  (void)stage;
  (void)error;
  return (*state = hunts_new());
}

static void close_hunts(void *state) {
  hunts_free(state);
}

const StageKind stage_pursue = {.pool = POOL_VISITED,
                                .weight = PURSUIT_WEIGHT,
                                .run = run,
                                .open = open_hunts,
                                .close = close_hunts};
