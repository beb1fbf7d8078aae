#include "rarity/decisions.h"

#include "model/paths/route.h"

enum { BYTE_LIMIT = 128 }; /* of a witness, that are explained; each takes two forks */

typedef struct {
  Recorder *recorder;
  const RecorderOptions *options;
  const Witness *witness;
  Indices steps; /* of the witness's run */
  Bytes changed;
} Explainer;

static bool is_outcome(const Explainer *explainer, uint32_t step) {
  return step < explainer->options->points->first_function;
}

static uint32_t side_of(const Explainer *explainer, uint32_t step) {
  return is_outcome(explainer, step) ? model_outcomes(explainer->options->model)[step].side : step;
}

static const Site *site_of(const Explainer *explainer, uint32_t outcome) {
  const Sites *sites = model_sites(explainer->options->model);
  return &sites->sites.items[sites->site_of_outcome.items[outcome]];
}

static Path follow_steps(const Explainer *explainer) {
  const Points *points = explainer->options->points;
  Route *route = route_new(explainer->options->model, explainer->witness->outcome);
  vec_each (step, &explainer->steps) {
    if (is_outcome(explainer, *step))
      route_outcome(route, *step);
    else if (*step < points->first_line)
      route_enter(route, *step - points->first_function);
    else if (*step == STEP_RETURNED)
      route_return(route);
  }
  return route_finish(route);
}

static bool keeps_outcome(const Explainer *explainer, const Recording *recording) {
  const Site *site = site_of(explainer, explainer->witness->outcome);
  for (uint32_t i = site->first_outcome; i < site->first_outcome + site->outcome_count; i++)
    if (recording->marks[i] == MARK_REACHED && side_of(explainer, i) == explainer->witness->outcome)
      return true;
  return false;
}

/* How many steps a run has in common with the witness's, at its start. */
static size_t count_common_steps(const Explainer *explainer, const Recording *recording) {
  size_t count = 0, limit = MIN(explainer->steps.count, recording->step_count);
  while (count < limit && side_of(explainer, explainer->steps.items[count]) ==
                              side_of(explainer, recording->steps[count]))
    count++;
  return count;
}

/* A value may also trip an earlier test, such as one for UTF-8. So of two that lose the outcome,
 * the one that gets further counts. `*outcome` is MODEL_NONE if no branch is to blame. */
static bool find_paid_outcome(Explainer *explainer, size_t position, uint32_t *outcome,
                              Error *error) {
  uint8_t own = explainer->changed.items[position];
  const uint8_t values[] = {own + 1, own - 1, own ^ 0x26, own ^ 0xd9, ' ', 0};
  size_t furthest = 0, losses = 0;
  for (size_t i = 0; i < COUNT_OF(values) && losses < 2; i++) {
    Recording recording;
    explainer->changed.items[position] = values[i];
    if (!recorder_run_one(explainer->recorder, &explainer->changed,
                          (uint32_t)explainer->steps.count, &recording, error))
      return false;
    if (!keeps_outcome(explainer, &recording)) {
      furthest = MAX(furthest, count_common_steps(explainer, &recording));
      losses++;
    }
  }
  explainer->changed.items[position] = own;
  uint32_t step = losses && furthest < explainer->steps.count ? explainer->steps.items[furthest]
                                                              : STEP_RETURNED;
  *outcome = is_outcome(explainer, step) ? side_of(explainer, step) : MODEL_NONE;
  return true;
}

static void add_byte(const Explainer *explainer, Explanation *explanation, size_t position,
                     uint32_t outcome) {
  Decision *last = explanation->decisions.count ? &vec_last(&explanation->decisions) : NULL;
  const Site *site = site_of(explainer, outcome);
  if (!last || last->end != position || site_of(explainer, last->outcome)->line != site->line ||
      site_of(explainer, last->outcome)->function != site->function)
    vec_push(&explanation->decisions, (Decision){outcome, position, position, 0});
  vec_last(&explanation->decisions).end++;
  vec_last(&explanation->decisions).bits += explainer->witness->byte_bits.items[position];
}

static int earliest_first(const void *first, const void *second) {
  const Decision *a = first, *b = second;
  return (a->start > b->start) - (a->start < b->start);
}

/* Among equals, the later ones are closer to the outcome, and say more about it. */
static int dearest_first(const void *first, const void *second) {
  const Decision *a = first, *b = second;
  return a->bits != b->bits ? (a->bits < b->bits) - (a->bits > b->bits) : earliest_first(b, a);
}

/* Keeps the `count` dearest, and of those at one outcome only one. */
static void keep_dearest(Explanation *explanation, size_t count) {
  Map seen = {0};
  size_t kept = 0;
  vec_sort(&explanation->decisions, dearest_first);
  vec_each (decision, &explanation->decisions) {
    if (kept < count && map_add(&seen, decision->outcome))
      explanation->decisions.items[kept++] = *decision;
  }
  explanation->decisions.count = kept;
  vec_sort(&explanation->decisions, earliest_first);
  map_free(&seen);
}

static bool find_decisions(Explainer *explainer, size_t count, Explanation *explanation,
                           Error *error) {
  const Witness *witness = explainer->witness;
  for (size_t position = 0, done = 0; position < witness->input.count; position++) {
    uint32_t outcome = MODEL_NONE;
    if (witness->byte_bits.items[position] >= 1 && done++ < BYTE_LIMIT &&
        !find_paid_outcome(explainer, position, &outcome, error))
      return false;
    if (outcome != MODEL_NONE)
      add_byte(explainer, explanation, position, outcome);
  }
  keep_dearest(explanation, count);
  return true;
}

bool decisions_explain(Recorder *recorder, const RecorderOptions *options, const Witness *witness,
                       size_t decision_count, Explanation *explanation, Error *error) {
  Explainer explainer = {.recorder = recorder, .options = options, .witness = witness};
  Recording recording;
  *explanation = (Explanation){0};
  if (!recorder_run_one(recorder, &witness->input, RECORD_STEP_LIMIT, &recording, error))
    return false;
  vec_append(&explainer.steps, recording.steps, recording.step_count);
  vec_append(&explainer.changed, witness->input.items, witness->input.count);
  explanation->path = follow_steps(&explainer);
  bool ok = !decision_count || find_decisions(&explainer, decision_count, explanation, error);
  vec_free(&explainer.steps);
  vec_free(&explainer.changed);
  return ok;
}

void explanation_free(Explanation *explanation) {
  path_free(&explanation->path);
  vec_free(&explanation->decisions);
}
