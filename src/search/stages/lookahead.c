/* Takes a few steps from an entry without asking for novelty. Some phrases show nothing new until
 * their last token, as each token alone has been seen elsewhere. Every step is one of the previous
 * step's candidates, drawn mostly from those that go forward. */
#include "search/stages/expand.h"

#include "search/tuning.h"

typedef struct {
  Stage *stage;
  Entry next;      /* the candidate that was drawn so far */
  uint32_t weight; /* of all that it was drawn from */
} Lookahead;

static void draw_and_offer(void *context, const Bytes *candidate, Origin origin) {
  Lookahead *lookahead = context;
  Runner *runner = lookahead->stage->runner;
  if (origin.is_parsed) {
    bool goes_forward = origin.focus >= lookahead->stage->mutation.entry->origin.focus;
    uint32_t weight = goes_forward ? LOOKAHEAD_FORWARD_WEIGHT : 1;
    lookahead->weight += weight;
    if (random_below(&runner->random, lookahead->weight) < weight) {
      candidate_set(&lookahead->next.input, candidate->items, candidate->count);
      lookahead->next.origin = origin;
    }
  }
  batch_offer(runner, candidate, origin);
}

static void run(Stage *stage, Entry *entry) {
  Lookahead lookahead = {.stage = stage};
  Sink sink = {.take = draw_and_offer, .context = &lookahead};
  Entry step = {0};
  expand_entry(stage, entry, PASS_AGAIN, sink, true);
  tracing_begin_steps(stage->runner);
  for (int i = 0; i < LOOKAHEAD_STEPS && !job_faulted(&stage->runner->trace.job) &&
                  lookahead.weight && !pace_should_stop(&stage->runner->pace);
       i++) {
    candidate_set(&step.input, lookahead.next.input.items, lookahead.next.input.count);
    step.origin = lookahead.next.origin;
    lookahead.weight = 0;
    if (step.input.count <= setting_max_size(stage->runner->setting))
      expand_entry(stage, &step, PASS_LOOKAHEAD, sink, true);
  }
  vec_free(&step.input);
  vec_free(&lookahead.next.input);
}

const StageKind stage_lookahead = {.pool = POOL_VISITED, .run = run};
