#include "search/aim.h"

#include "search/exchange.h"
#include "search/internal.h"

struct Aim {
  Search *search;
};

static Budget budget_of(const AimTask *task) {
  return (Budget){.runs = MAX(task->runs, 1), .seconds = task->seconds, .ends_when_idle = true};
}

Aim *aim_start(const SearchOptions *options, AimTask *task, Error *error) {
  SearchOptions own = {.program = options->program,
                       .executables = options->executables,
                       .launch = options->launch,
                       .model = options->model,
                       .interrupted = options->interrupted,
                       .jobs = 1,
                       .repeatable = true};
  Aim *aim = memory_new(1, sizeof *aim);
  if ((aim->search = search_new(&own, error)) &&
      search_offer(aim->search, &task->starts, SOURCE_GIVEN, error) &&
      search_run(aim->search, budget_of(task), error))
    return aim;
  aim_stop(aim);
  return NULL;
}

void aim_stop(Aim *aim) {
  if (aim)
    search_free(aim->search);
  free(aim);
}

bool aim_at(Aim *aim, const Target *side, const AimTask *task, AimEffort *effort, Error *error) {
  Search *search = aim->search;
  reaching_aim(search->shared.reaching, side, 1);
  SearchStatus before = search_status(search);
  bool ok = search_start_over(search, &task->starts, &task->guesses, error) &&
            search_run(search, budget_of(task), error);
  SearchStatus after = search_status(search);
  *effort = (AimEffort){after.runs - before.runs, after.is_exhausted};
  return ok;
}

static bool takes(const Seed *seed, uint32_t outcome) {
  vec_each (point, &seed->points)
    if (*point >= outcome)
      return *point == outcome;
  return false;
}

bool aim_solution(const Aim *aim, uint32_t outcome, Bytes *input) {
  const Seed *best = NULL;
  for (size_t i = 0; search_covered(aim->search)[outcome] && i < search_seed_count(aim->search);
       i++) {
    const Seed *seed = seeds_at(aim->search->shared.seeds, i);
    if (takes(seed, outcome) && (!best || seed->size < best->size))
      best = seed;
  }
  if (best)
    candidate_set(input, best->input.items, best->input.count);
  return best;
}

InputList aim_take_faulting(Aim *aim) {
  return search_take_crashes(aim->search);
}
