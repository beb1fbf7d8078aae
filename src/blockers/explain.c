/* Attacks the first blockers, and gives each the reason that the attack and the code show. */
#include "blockers/blockers.h"

#include "blockers/diagnosis/diagnosis.h"

static bool attack_first(const Coverage *coverage, Blockers *blockers, size_t count, Error *error) {
  Aimed *aims = memory_new(count, sizeof *aims);
  for (size_t i = 0; i < count; i++) {
    Blocker *blocker = &blockers->items[i];
    diagnosis_seek_state(blockers->diagnosis, blocker->side);
    LLVMValueRef source = blockers->diagnosis->grounds[blocker->side].sources.items[0];
    aims[i] = (Aimed){blocker->side, blocker->waits_on,
                      source ? points_line_of(&coverage->points, source) : POINTS_NONE,
                      blocker->suspected && blocker->suspected->is_beyond_input, &blocker->attack};
  }
  bool ok = attack_all(coverage, aims, count, error);
  free(aims);
  return ok;
}

/* Adds a blocker, and then those that wait on it. */
static void add_family(const Blocker *parent, const Blocker *end, Blocker **next) {
  *(*next)++ = *parent;
  for (const Blocker *later = parent + 1; later < end; later++)
    if (later->waits_on == parent->side)
      add_family(later, end, next);
}

static void gather_families(Blocker *blockers, size_t count) {
  Blocker *ranked = memory_copy(blockers, count * sizeof *blockers);
  Map earlier = {0};
  for (const Blocker *blocker = ranked; blocker < ranked + count; blocker++) {
    if (!map_find(&earlier, blocker->waits_on))
      add_family(blocker, ranked + count, &blockers);
    map_add(&earlier, blocker->side);
  }
  map_free(&earlier);
  free(ranked);
}

bool blockers_explain(const Coverage *coverage, Blockers *blockers, size_t count, Error *error) {
  count = MIN(count, blockers->count);
  if (!count)
    return true;
  if (!attack_first(coverage, blockers, count, error))
    return false;
  Wording *wording = wording_new(coverage->options.model, coverage->options.program);
  for (Blocker *blocker = blockers->items; blocker < blockers->items + count; blocker++) {
    blocker->judgement = reason_judge(
        &(Dossier){coverage, blockers->diagnosis, blocker->side, &blocker->attack, wording});
    if (!blocker->judgement.setter.file) /* a run has shown that it needs no other code */
      blocker->waits_on = SITES_NONE;
  }
  wording_free(wording);
  gather_families(blockers->items, count);
  return true;
}
