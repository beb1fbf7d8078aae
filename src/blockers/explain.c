/* Why a blocker holds. An attack on it gives an input, or at least evidence; what the code says
 * fills in the rest. */
#include "blockers/blockers.h"

#include "base/process.h"
#include "blockers/attack.h"
#include "blockers/slice.h"
#include "run/variants.h"

typedef struct {
  const Coverage *coverage;
  const char *tracer;
  const Blocker *blockers;
  Attack *attacks;
  size_t count;
  atomic_size_t next;
} Attacks;

static bool attack_some(void *context, size_t index, Error *error) {
  (void)index;
  Attacks *all = context;
  Attacker *attacker = attacker_start(all->coverage, all->tracer, error);
  bool ok = attacker;
  for (size_t i; ok && (i = all->next++) < all->count;)
    ok = attacker_run(attacker, all->blockers[i].side, &all->attacks[i], error);
  attacker_stop(attacker);
  return ok;
}

static bool names_digest(const char *name) {
  static const char *const parts[] = {"crc", "adler", "sum",  "hash", "digest",
                                      "md5", "sha1",  "sha2", "sha5", "hmac"};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    if (strcasestr(name, parts[i]))
      return true;
  return false;
}

/* An external function that the input was seen to go into, and that the condition draws on. */
static const char *find_unmodelled(const Slice *slice, const Attack *attack) {
  vec_each (name, &slice->externals)
    if (strings_contain(&attack->unmodelled, *name))
      return *name;
  return NULL;
}

static bool is_fixed(const Coverage *coverage, const Settings *settings, uint32_t side,
                     const Slice *slice) {
  /* A branch that the input has no say in can still be waiting for a caller that it has. */
  return !settings_open_side(settings, side) || slice->is_settled ||
         (!coverage->outcomes[side].is_dependent && !slice->setter && !slice->counts_rounds);
}

/* A few more bytes of the right kind are no more than any solution needs. */
static bool needs_length(const Attack *attack, uint64_t longest) {
  enum { FEW_BYTES = 16 };
  if (!attack->is_solved)
    return attack->exceeds_limit;
  return attack->growth != GROWTH_NONE &&
         attack->solution.count > longest + (attack->growth == GROWTH_LAST ? 0 : FEW_BYTES);
}

static Place find_setter(const Coverage *coverage, Settings *settings, uint32_t side,
                         LLVMValueRef fallback) {
  LLVMValueRef setter = settings_find_setter(settings, side) ?: fallback;
  return setter ? coverage_place_of(coverage, setter) : (Place){0};
}

static void judge(const Coverage *coverage, Settings *settings, const Slice *slice,
                  const Attack *attack, Blocker *blocker) {
  const char *external = find_unmodelled(slice, attack);
  if (attack->has_digest || (external && names_digest(external))) {
    blocker->reason = REASON_CHECKSUM;
    blocker->external = attack->has_digest ? NULL : external;
  } else if (needs_length(attack, coverage->approaches[blocker->side].longest)) {
    blocker->reason = REASON_LENGTH;
  } else if (attack->is_solved) {
    blocker->reason = REASON_SOLVABLE;
  } else if (external) {
    blocker->reason = REASON_UNMODELLED;
    blocker->external = external;
  } else if (!attack->was_traced && is_fixed(coverage, settings, blocker->side, slice)) {
    blocker->reason = REASON_HARNESS;
    blocker->setter = find_setter(coverage, settings, blocker->side, NULL);
  } else if (!attack->was_traced) {
    bool is_dependent = coverage->outcomes[blocker->side].is_dependent;
    blocker->setter =
        find_setter(coverage, settings, blocker->side, is_dependent ? NULL : slice->setter);
  }
  blocker->tests_input = attack->was_traced;
}

static void take_solution(Attack *attack, Blocker *blocker) {
  vec_free(&blocker->solution);
  blocker->is_solved = true;
  blocker->solution_faults = attack->faults;
  blocker->closest = attack->origin;
  blocker->solution = attack->solution;
  attack->solution = (Bytes){0};
}

static void judge_all(const Coverage *coverage, Attack *attacks, Blocker *blockers, size_t count) {
  Settings *settings = settings_new(coverage);
  for (size_t i = 0; i < count; i++) {
    Slice slice = slice_site(coverage, settings, coverage_site_of(coverage, blockers[i].side));
    judge(coverage, settings, &slice, &attacks[i], &blockers[i]);
    if (attacks[i].is_solved)
      take_solution(&attacks[i], &blockers[i]);
    vec_free(&slice.externals);
  }
  settings_free(settings);
}

bool blockers_explain(const Coverage *coverage, Blockers *blockers, size_t count, Error *error) {
  Strings tracer = {0};
  count = MIN(count, blockers->count);
  if (!count)
    return true;
  if (!program_build(coverage->options.program, (const Variant *[]){&variant_tracer}, 1, &tracer,
                     error))
    return false;
  Attacks all = {coverage, tracer.items[0], blockers->items, memory_new(count, sizeof(Attack)),
                 .count = count};
  size_t workers = MIN(coverage->options.jobs ?: process_count_cores(), count);
  bool ok = process_in_parallel(workers, (unsigned)workers, attack_some, &all, error);
  if (ok)
    judge_all(coverage, all.attacks, blockers->items, count);
  for (size_t i = 0; i < count; i++)
    attack_free(&all.attacks[i]);
  free(all.attacks);
  strings_free(&tracer);
  return ok;
}
