/* Steers for a use of a block after its release.
 *
 * When a run frees or moves a block, what it read during that block's life is kept as a *release*
 * for all blocks of that origin. Where another run, or the same, uses such a block, the release is
 * put in just before the input that leads to the use. A pointer that was taken earlier is then
 * stale. */
#include "concolic/faults/parts.h"

enum { RELEASE_SIZE_LIMIT = 1 << 14, USE_LIMIT = 2 };
enum { PLACE_LIMIT = 4 }; /* a command is taken to start at most this far before its use */

/* What was read in the block's life. A program may have read all of its input before it began. */
static Stretch life_of(const CheckRecord *check) {
  return (Stretch){check->birth_cursor <= check->cursor ? check->birth_cursor : 0, check->cursor};
}

static void learn_release(Triggers *triggers, const CheckRecord *check) {
  Stretch life = life_of(check);
  if (life.start < life.end && life.end - life.start <= RELEASE_SIZE_LIMIT)
    journal_add_release(triggers->journal, check, triggers->trace->input.items + life.start,
                        life.end - life.start);
}

static void insert(Triggers *triggers, uint32_t place, const uint8_t *release, size_t size) {
  const Bytes *input = &triggers->trace->input;
  Bytes candidate = {0};
  candidate_set(&candidate, input->items, input->count);
  candidate_replace(&candidate, place, 0, release, size);
  triggers_offer(
      triggers, &candidate,
      (Recipe){METHOD_RELEASE, {place, place + (uint32_t)size}, .turns = (uint32_t)size});
  vec_free(&candidate);
}

/* The whole of the release, as it may take many steps; and its last command alone. */
static void release_before(Triggers *triggers, const CheckRecord *use, const Bytes *release) {
  for (uint32_t back = 1; back <= MIN(PLACE_LIMIT, use->cursor); back++) {
    insert(triggers, use->cursor - back, release->items, release->count);
    if (back < release->count)
      insert(triggers, use->cursor - back, release->items + release->count - back, back);
  }
}

void triggers_add_stale_uses(Triggers *triggers) {
  const Trace *trace = triggers->trace;
  Bytes release = {0};
  vec_each (check, &trace->checks)
    if (check_kind(check) == CHECK_RELEASE)
      learn_release(triggers, check);
  size_t first = random_below(triggers->random, trace->checks.count);
  for (size_t i = 0, uses = 0; i < trace->checks.count && uses < USE_LIMIT; i++) {
    const CheckRecord *use = &trace->checks.items[(first + i) % trace->checks.count];
    if (use->object != OBJECT_HEAP || use->is_sample || use->cursor == use->birth_cursor)
      continue;
    uint64_t key = journal_pick_release(triggers->journal, use->origin, triggers->random, &release);
    if (key &&
        triggers_may_try(triggers, TRY_RELEASE, use->event, hash_mix(key, use->operation), NULL)) {
      release_before(triggers, use, &release);
      uses++;
    }
  }
  vec_free(&release);
}
