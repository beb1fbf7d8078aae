/* Adds fragments to one of the widest inputs (see feedback/widest.c), and ends it as others ended.
 * That reaches code which needs several things in the input at once. */
#include "search/stages/stage.h"

#include "search/mutators/splice.h"
#include "search/tuning.h"

static void run(Stage *stage, Entry *entry) {
  Mutation *mutation = &stage->mutation;
  if (!tracing_record(stage->runner, &entry->input))
    return;
  mutation_begin(mutation, entry, PASS_AGAIN, stage_sink(stage));
  mutation->maker = PART_GROW;
  mutation_find_lengths(mutation);
  mutation_find_places(mutation);
  for (int i = 0;
       i < GROW_CANDIDATES && mutation->places.count && !pace_should_stop(&stage->runner->pace);
       i++) {
    mutation_copy_input(mutation);
    size_t focus = i % 2 ? splice_insert_turn(mutation) : splice_borrow_detour(mutation);
    if (focus)
      mutation_offer_edited(mutation, (Origin){.focus = (uint32_t)focus});
  }
}

const StageKind stage_grow = {.pool = POOL_WIDEST, .run = run};
