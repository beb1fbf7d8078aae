/* Shortens an entry while the probe still sees what was new in it. Its parent was short already, so
 * a few runs do: first at its end, and then without the parts that a trace shows it to have.
 *
 * Names are all made the same on the way. Two that must differ are easy to come by, while two that
 * must agree are not, and fragments of different entries then agree wherever they meet. */
#include "search/stages/stage.h"

#include "options/packed.h"
#include "search/stages/cuts.h"
#include "search/tuning.h"

typedef struct {
  Stage *stage;
  Entry *entry;
  Minimiser minimiser;
  Vec(Job) jobs; /* one for each candidate that was last judged */
} Trim;

/* Those that do not fit into one batch are lost. */
static void judge(void *context, Shortened *candidates, size_t count) {
  Trim *trim = context;
  Runner *runner = trim->stage->runner;
  size_t added = 0;
  while (added < count && batch_add(runner, &candidates[added].input,
                                    (Origin){.maker = PART_TRIM, .focus = candidates[added].mark}))
    added++;
  batch_run(runner);
  trim->jobs.count = 0;
  for (uint32_t i = 0; i < added; i++) {
    candidates[i].is_kept = batch_has_wanted(runner, i);
    vec_push(&trim->jobs, *executor_job(runner->probe, i));
  }
  executor_clear(runner->probe);
}

static void shrink_lengths(void *context, Bytes *candidate, size_t offset, size_t size) {
  const Trim *trim = context;
  lengths_shrink(&trim->stage->mutation.spans, candidate, offset, size);
}

/* Frees the cuts. */
static bool make_cuts(Trim *trim, Cuts *cuts, bool minimise_by(Minimiser *, const Cuts *)) {
  Entry *entry = trim->entry;
  trim->minimiser.mark = (uint32_t)MIN(entry->origin.focus, entry->input.count);
  bool is_cut = minimise_by(&trim->minimiser, cuts);
  if (is_cut) {
    const Job *job = &trim->jobs.items[trim->minimiser.adopted];
    entry->origin.focus = trim->minimiser.mark;
    entry->is_valid = job_is_valid(job);
    entry->nanoseconds = MIN(entry->nanoseconds, job->nanoseconds);
  }
  vec_free(cuts);
  return is_cut;
}

/* A seed is stored with the shortest command that it needs. */
static void cut_options(Trim *trim) {
  Cuts cuts = {0};
  trim->stage->mutation.spans.count = 0;
  do
    minimise_add_option_cuts(&trim->entry->input, &cuts);
  while (cuts.count && make_cuts(trim, &cuts, minimise_by_one));
}

/* Moves the cuts off the options, which have had their own, and off the content's first byte if
 * they would leave nothing of that. */
static void spare_options(const Bytes *input, Cuts *cuts) {
  uint32_t start = (uint32_t)packed_size(input);
  size_t count = 0;
  for (size_t i = 0; start && i < cuts->count; i++) {
    Cut cut = cuts->items[i];
    uint32_t end = cut.offset + cut.size, first = MAX(cut.offset, start + (end == input->count));
    if (first < end)
      cuts->items[count++] = (Cut){first, end - first, first == cut.offset ? cut.stand_in : 0};
  }
  cuts->count = start ? count : cuts->count;
}

/* Most often nothing after the change matters, or only the next few bytes. */
static void cut_end(Trim *trim) {
  const Entry *entry = trim->entry;
  uint32_t size = (uint32_t)entry->input.count,
           end = MAX(MIN(entry->origin.focus, size), (uint32_t)packed_size(&entry->input) + 1);
  Cuts cuts = {0};
  if (end < size)
    vec_push(&cuts, (Cut){end, size - end, 0});
  if (make_cuts(trim, &cuts, minimise_by_one))
    return;
  cuts_add_tails(end, size, &cuts);
  make_cuts(trim, &cuts, minimise_by_one);
  if (entry->input.count < end + TRIM_LONG_TAIL)
    return;
  cuts_add_even_tails(end, (uint32_t)entry->input.count, &cuts);
  make_cuts(trim, &cuts, minimise_by_one);
}

/* Traces the entry, to learn its lengths and its parts. That takes as long as many runs, so
 * without a reason it is done only for a format that has lengths. */
static bool study(Trim *trim, bool has_reason) {
  Mutation *mutation = &trim->stage->mutation;
  const Bytes *input = &trim->entry->input;
  mutation->spans.count = 0;
  if (!has_reason && !trim->stage->knowledge->has_lengths)
    return false;
  candidate_set(&mutation->candidate, input->items, input->count);
  if (!tracing_record_repaired(trim->stage->runner, &mutation->candidate) ||
      mutation->candidate.count != input->count)
    return false;
  mutation_find_lengths(mutation);
  return true;
}

static void cut_parts(Trim *trim) {
  Mutation *mutation = &trim->stage->mutation;
  Cuts cuts = {0};
  if (study(trim, rank_is_urgent(trim->entry->rank))) {
    mutation_find_places(mutation);
    cuts_add_turns(&mutation->places, &cuts);
    cuts_add_names(mutation->trace, mutation->means.setting->sites, &cuts);
  }
  cuts_add_blocks(trim->entry->input.count, &cuts);
  spare_options(&trim->entry->input, &cuts);
  cuts_keep_largest(&cuts);
  make_cuts(trim, &cuts, minimise_by_many);
}

/* A seed is trimmed as soon as it is found. If it is short, and may never get a visit, cutting its
 * end will do until then. */
static bool can_wait(const Stage *stage, const Entry *entry) {
  return !entry->visits && entry->input.count <= TRIM_WAITING_SIZE &&
         schedule_state(stage->runner->shared->schedule).has_backlog;
}

static void cut_all_parts(Trim *trim) {
  const Bytes *input = &trim->entry->input;
  size_t before;
  do {
    before = input->count;
    cut_parts(trim);
  } while (input->count > TRIM_SHORT_ENOUGH &&
           (double)input->count < TRIM_WORTH_ANOTHER_ROUND * (double)before);
}

static void run(Stage *stage, Entry *entry) {
  if (entry->is_trimmed || !entry->new_features.count || entry->faults)
    return;
  Trim trim = {
      stage, entry,
      .minimiser = {
          .input = &entry->input, .context = &trim, .judge = judge, .prepare = shrink_lengths}};
  batch_want(stage->runner, entry->new_features.items, entry->new_features.count);
  cut_options(&trim);
  stage->mutation.spans.count = 0;
  size_t whole = entry->input.count;
  cut_end(&trim);
  bool waits = can_wait(stage, entry);
  /* A length field may be what holds on to the end. */
  if (!waits && entry->input.count == whole && study(&trim, false) && stage->mutation.spans.count)
    cut_end(&trim);
  entry->is_trimmed = !waits;
  if (!waits)
    cut_all_parts(&trim);
  batch_want(stage->runner, NULL, 0);
  vec_free(&trim.jobs);
}

const StageKind stage_trim = {.pool = POOL_NEW, .run = run};
