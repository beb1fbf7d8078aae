#include "concolic/goals.h"

#include <assert.h>

Goal goal_of_branch(const Sites *sites, const Event *event, uint32_t side) {
  static const uint64_t truth_values[] = {1, 0};
  const Site *site = &sites->sites.items[event->site];
  assert(event->kind == EVENT_BRANCH && side < site->outcome_count);
  if (!site->is_switch)
    return (Goal){event->node, &truth_values[side], 1, false};
  return side ? (Goal){event->node, &site->cases[side - 1], 1, false}
              : (Goal){event->node, site->cases, site->outcome_count - 1, true};
}

void goal_assume_taken(Solver *solver, const Trace *trace, const Sites *sites, const Event *event) {
  solver_assume(solver, goal_of_branch(sites, event, trace_side(trace, sites, event)));
}
