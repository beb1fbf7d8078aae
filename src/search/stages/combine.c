/* Under @options, edits the command of an old entry at random, and leaves its content as it is. */
#include "search/stages/options.h"

#include "options/packed.h"
#include "search/tuning.h"

static void edit(const Editing *editing, Strings *command) {
  /* Those that find more are here more often. */
  static void (*const edits[])(const Editing *, Strings *) = {
      edits_add_any,      edits_add_any,      edits_add_any,      edits_add_partner,
      edits_change_value, edits_change_value, edits_change_value, edits_drop_phrase};
  for (uint32_t left = 1U << random_below(editing->random, OPTIONS_STACK_DOUBLINGS); left; left--)
    edits[random_below(editing->random, COUNT_OF(edits))](editing, command);
}

static void run(Stage *stage, Entry *entry) {
  Runner *runner = stage->runner;
  Editing editing = options_editing(stage);
  Bytes *donor = &stage->mutation.fragment;
  for (int i = 0; i < COMBINE_CANDIDATES && !pace_should_stop(&runner->pace); i++) {
    bool borrows = random_one_in(&runner->random, COMBINE_BORROWING_ODDS) &&
                   schedule_sample(runner->shared->schedule, &runner->random, donor);
    Strings command = packed_options(borrows ? donor : &entry->input);
    if (!borrows || !command.count || random_one_in(&runner->random, 2))
      edit(&editing, &command);
    /* One is traced in any case: a value may have come to a branch that nothing knew to wait. */
    Origin origin = {.maker = PART_COMBINE,
                     .is_step = !i && random_one_in(&runner->random, COMBINE_STEP_ODDS)};
    options_offer(stage, origin, &command, packed_content(&entry->input));
    strings_free(&command);
  }
}

const StageKind stage_combine = {
    .pool = POOL_VISITED, .weight = COMBINE_WEIGHT, .run = run, .applies = options_apply};
