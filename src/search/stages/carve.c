/* Cuts a sample down to many small inputs that together reach what it was the first to reach.
 *
 * A whole sample is a poor parent: all that is made of it runs slowly, and its parts are too long
 * to graft into others. Worse, no small input that gets to the same code counts as new after it.
 *
 * A visit runs a few dozen pieces of the sample, and hands each point to the smallest piece that
 * reaches it. Those pieces are carved in their turn, so that points share the work until their ways
 * part. What no piece reaches stays with the sample, which goes on as an ordinary entry. */
#include "search/stages/stage.h"

#include "search/exec/confirm.h"
#include "search/stages/pieces.h"
#include "search/tuning.h"

/* One of the sample's points, and the input that has it so far. */
typedef struct {
  Finding finding; /* on SEEN_CLEAN if it is to be reached before any message of failure */
  uint32_t owner;
} Wanted;

typedef struct {
  Stage *stage;
  Vec(Wanted) wanted;
  Map places;        /* in `wanted`, by point, counting from 1 */
  Vec(Entry) owners; /* the sample, and then the pieces that were the best for some point */
  Pieces pieces;     /* that wait for their run */
} Carving;

static void note_wanted(Carving *carving, const Entry *sample) {
  vec_each (finding, &sample->new_features) {
    uint32_t *place = map_at(&carving->places, finding->point);
    if (!*place) {
      vec_push(&carving->wanted, (Wanted){*finding, 0});
      *place = (uint32_t)carving->wanted.count;
    }
    if (finding->map != SEEN_ANY)
      carving->wanted.items[*place - 1].finding.map = SEEN_CLEAN;
  }
}

static double cost_of(size_t size, bool is_valid) {
  return (double)size * (is_valid ? 1 : CARVE_INVALID_FACTOR);
}

/* Lists all that it reaches. A piece may take as long as its sample did. */
static const Job *run_piece(Runner *runner, const Bytes *piece, const Entry *sample) {
  ProbeArea *area = &executor_channel(runner->probe)->probe;
  uint32_t limit_ms = pace_quick_limit_ms(&runner->pace);
  Error error;
  area->list_all = area->list_clean = true;
  const Job *job = executor_run_one(runner->probe, piece->items, piece->count,
                                    limit_ms ? limit_ms + sample->nanoseconds / 500000 : 0, &error);
  area->list_all = area->list_clean = false;
  if (!job) {
    control_fail(&runner->shared->control, &error);
    return NULL;
  }
  pace_count_run(&runner->pace, job);
  runner_count(runner, PART_CARVE, (Yield){.runs = 1});
  return job;
}

/* Gives the piece the points for which it is the best so far. Returns whether it also reached one
 * that no seed covers. */
static bool claim_points(Carving *carving, const Bytes *piece, const Job *job) {
  Runner *runner = carving->stage->runner;
  const Findings *findings = executor_findings(runner->probe, job, runner->setting->point_count);
  double cost = cost_of(piece->count, job_is_valid(job));
  uint32_t number = (uint32_t)carving->owners.count;
  bool is_new = false;
  vec_each (finding, findings) {
    is_new |= !feedback_has_seen(runner->shared->feedback, finding->point, SEEN_ANY);
    uint32_t place = map_get(&carving->places, finding->point);
    Wanted *wanted = place ? &carving->wanted.items[place - 1] : NULL;
    if (!wanted || job->ending != ENDING_EXITED ||
        (wanted->finding.map == SEEN_CLEAN && job->complained && finding->map != SEEN_CLEAN))
      continue;
    const Entry *owner = &carving->owners.items[wanted->owner];
    if (cost >= cost_of(owner->input.count, owner->is_valid))
      continue;
    if (carving->owners.count == number) {
      uint32_t nanoseconds = runner->setting->options.repeatable ? 0 : job->nanoseconds;
      vec_push(&carving->owners,
               (Entry){.is_valid = job_is_valid(job), .nanoseconds = nanoseconds});
      vec_append(&vec_last(&carving->owners).input, piece->items, piece->count);
    }
    wanted->owner = number;
    wanted->finding.feature = finding->feature;
  }
  return is_new;
}

static void try_pieces(Carving *carving, const Entry *sample) {
  Runner *runner = carving->stage->runner;
  Mutation *mutation = &carving->stage->mutation;
  Bytes *candidate = &mutation->candidate;
  vec_each (piece, &carving->pieces) {
    piece_take(*piece, &sample->input, &mutation->spans, candidate);
    if (runner->shared->control.halt || candidate->count >= sample->input.count)
      continue;
    const Job *job = run_piece(runner, candidate, sample);
    bool has_news = job && (claim_points(carving, candidate, job) || job_faulted(job));
    executor_clear(runner->probe);
    if (has_news) {
      batch_offer(runner, candidate, (Origin){.maker = PART_CARVE});
      batch_flush(runner);
    }
  }
  carving->pieces.count = 0;
}

static bool has_uncarved(const Carving *carving) {
  vec_each (wanted, &carving->wanted)
    if (!wanted->owner)
      return true;
  return false;
}

/* Lines need no trace, and mostly do for a text that has them. */
static void try_all_ways(Carving *carving, const Entry *sample) {
  Mutation *mutation = &carving->stage->mutation;
  mutation->spans.count = 0;
  pieces_add_lines(&sample->input, &carving->pieces);
  bool has_lines = carving->pieces.count;
  try_pieces(carving, sample);
  if (!has_uncarved(carving) || !tracing_record(carving->stage->runner, &sample->input))
    return;
  tracing_learn_checksums(carving->stage->runner);
  runner_catch_up(carving->stage->runner);
  mutation_find_lengths(mutation);
  mutation_find_places(mutation);
  pieces_add_turns(&mutation->places, &carving->pieces);
  if (!has_lines) {
    pieces_add_beginnings(sample->input.count, &mutation->spans, &carving->pieces);
    pieces_add_blocks(sample->input.count, &carving->pieces);
  }
  try_pieces(carving, sample);
}

/* Trimming is then to keep a valid piece valid. */
static void hand_out_points(Carving *carving) {
  vec_each (wanted, &carving->wanted) {
    Entry *owner = &carving->owners.items[wanted->owner];
    Finding finding = wanted->finding;
    finding.map = owner->is_valid ? SEEN_VALID : finding.map;
    finding.before = 0;
    vec_push(&owner->new_features, finding);
  }
}

static void schedule_owner(Runner *runner, const Entry *sample, Entry owner, bool is_piece) {
  owner.origin = (Origin){.maker = PART_CARVE, .source = sample->origin.source};
  owner.rank = owner.new_features.count ? RANK_POINT : RANK_PROGRESS;
  owner.kept_by = sample->kept_by;
  owner.distance = sample->distance;
  owner.is_sample = is_piece && owner.input.count > CARVE_SHORT_ENOUGH;
  owner.is_of_large = sample->is_of_large || sample->input.count > CARVE_LARGE_SIZE;
  if (runner->setting->options.keeps_pieces && owner.is_of_large && !owner.is_sample &&
      (is_piece || sample->is_of_large))
    confirm_spare(runner, &owner.input);
  runner_schedule(runner, entry_new(owner, owner.input.items, owner.input.count));
  runner->reward += is_piece ? REWARD_POINT : 0;
}

static void run(Stage *stage, Entry *sample) {
  Carving carving = {.stage = stage};
  vec_push(&carving.owners, (Entry){.input = sample->input,
                                    .is_valid = sample->is_valid,
                                    .nanoseconds = sample->nanoseconds});
  note_wanted(&carving, sample);
  try_all_ways(&carving, sample);
  hand_out_points(&carving);
  /* The user's own sample is worth a visit in any case, as only there do its parts meet. */
  if (has_uncarved(&carving) || sample->origin.maker != PART_CARVE)
    schedule_owner(stage->runner, sample, carving.owners.items[0], false);
  for (Entry *piece = carving.owners.items + 1; piece <= &vec_last(&carving.owners); piece++) {
    if (piece->new_features.count)
      schedule_owner(stage->runner, sample, *piece, true);
    vec_free(&piece->input);
  }
  vec_free(&carving.wanted);
  map_free(&carving.places);
  vec_free(&carving.owners);
  vec_free(&carving.pieces);
}

const StageKind stage_carve = {.pool = POOL_SAMPLES, .run = run};
