#include "search/exec/passes.h"

#include "search/tuning.h"

static void want_one_pass(Runner *runner, bool wants) {
  runner->wants_one_pass = wants;
  executor_want_one_pass(runner->tracer, wants);
}

/* A checksum may be tested in any pass, so with a bypass every trace must be whole. */
void passes_begin_visit(Runner *runner) {
  want_one_pass(runner, runner->first_pass_share > PASSES_LEAST_SHARE && !runner->bypasses.count &&
                            setting_uses(runner->setting, PART_PASSES) &&
                            !random_one_in(&runner->random, PASSES_WHOLE_ODDS));
}

void passes_end_visit(Runner *runner) {
  want_one_pass(runner, false);
}

void passes_note_find(Runner *runner, const Job *job) {
  if (runner->wants_one_pass || !(job->traits & TRAIT_SECOND_PASS))
    return;
  double is_early = !(job->traits & TRAIT_QUIET_FIRST_PASS);
  runner->first_pass_share += PASSES_SHARE_STEP * (is_early - runner->first_pass_share);
}
