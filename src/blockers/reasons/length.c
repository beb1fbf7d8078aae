/* The side takes a much longer input than any that came to it: either the shortest solution is
 * that long, or the test is of a size that no input within --max-size has. */
#include "blockers/reasons/shared.h"

#include "options/packed.h"

#include <inttypes.h>

static bool holds(const Dossier *dossier) {
  /* A solution that is a little longer only has a few more tokens, which any fuzzer adds. */
  enum { FEW_BYTES = 64 };
  const Attack *attack = dossier->attack;
  uint64_t longest = dossier->coverage->approaches[dossier->side].longest;
  if (!attack->is_solved)
    return attack->size_limit && dossier_opening(dossier)->control == CONTROL_INPUT;
  if (packed_size(&attack->solution)) /* its options may be all that it took */
    return false;
  return attack->solution.count > longest + (attack->tests_length ? 0 : MAX(longest, FEW_BYTES));
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  const Attack *attack = dossier->attack;
  if (attack->is_solved) {
    text_add(&judgement->explanation,
             "It needs a longer input: %zu bytes do, and the longest that gets here has %" PRIu64
             ".",
             attack->solution.count, dossier->coverage->approaches[dossier->side].longest);
    text_add(&judgement->remedy, "Add the solution to the corpus, and let the fuzzer's inputs grow "
                                 "that long.");
    return;
  }
  judgement->is_futile = true;
  text_add(&judgement->explanation,
           "It wants a size of %" PRIu64 ". The largest that was seen here is %" PRIu64
           ", and --max-size allows inputs of %" PRIu64 " bytes.",
           attack->size_limit, attack->largest_size,
           dossier->coverage->options.launch->limits.max_size);
  text_add(&judgement->remedy, "Lower that limit in fuzzing builds, or raise --max-size.");
}

const Reason reason_length = {"length", "needs a longer input", .holds = holds, .explain = explain};
