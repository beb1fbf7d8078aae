/* It tests the program's state and no byte of the input, so there is nothing to solve for. Code
 * that makes the value has run, but no input brings that value to the branch. */
#include "blockers/reasons/shared.h"

static bool holds(const Dossier *dossier) {
  return dossier_grounds(dossier, dossier->side)->sources.count && !dossier->attack->was_traced &&
         !dossier->attack->filled_trace;
}

static void add_source(const Dossier *dossier, LLVMValueRef source, Judgement *judgement) {
  const Coverage *coverage = dossier->coverage;
  uint32_t point = points_line_of(&coverage->points, source);
  Hits hits = point == POINTS_NONE ? (Hits){0} : hits_get(&coverage->point_hits, point, CORPUS_ALL);
  Text fact = {0};
  text_add(&fact, "%s() makes such a value", dossier_function(dossier, source));
  if (hits.count == coverage->input_count)
    text_add(&fact, " for every input");
  else if (hits.count)
    text_add(&fact, " for %u of the inputs, first for %s", hits.count,
             coverage_input(coverage, hits.first)->path);
  vec_push(&judgement->facts, (Fact){dossier_place(dossier, source), text_take(&fact)});
}

static void explain(const Dossier *dossier, Judgement *judgement) {
  const ValueSources *sources = &dossier_grounds(dossier, dossier->side)->sources;
  text_add(&judgement->explanation,
           "It tests the program's state, not bytes. Inputs make the value that it wants, but "
           "none brings it here, and a search found none that does.");
  for (unsigned i = 0; i < sources->count; i++)
    add_source(dossier, sources->items[i], judgement);
  text_add(&judgement->remedy, "See whether such a value can last until here, and if so add a "
                               "sample that does both.");
}

const Reason reason_state = {"state", "needs another state", .holds = holds, .explain = explain};
