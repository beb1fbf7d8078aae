#include "concolic/repair.h"

#include "concolic/checksums.h"
#include "concolic/goals.h"
#include "solver/candidate.h"

const Bypass *bypasses_find(const Bypasses *bypasses, uint32_t site) {
  vec_each (bypass, bypasses)
    if (bypass->site == site && bypass->side != BYPASS_LIFTED)
      return bypass;
  return NULL;
}

static const Event *first_failure(const Repairer *repairer) {
  const Trace *trace = repairer->trace;
  for (size_t i = 0; repairer->bypasses->count && i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    const Bypass *bypass =
        event->kind == EVENT_BRANCH ? bypasses_find(repairer->bypasses, event->site) : NULL;
    if (bypass && trace_side(trace, repairer->sites, event) != bypass->side)
      return event;
  }
  return NULL;
}

static bool store_sum(const Repairer *repairer, const Event *failure, Check check, Bytes *input) {
  const Trace *trace = repairer->trace;
  solver_begin(repairer->solver, &trace->formula);
  /* Tests of single bytes must still hold, such as that a field's bytes are digits. */
  for (const Event *event = trace->events.items; event < failure; event++)
    if (event->kind == EVENT_BRANCH && node_is_of_one_byte(trace_node(trace, event->node)) &&
        !bypasses_find(repairer->bypasses, event->site))
      goal_assume_taken(repairer->solver, trace, repairer->sites, event);
  Goal goal = {check.field, &trace_node(trace, check.sum)->value, 1, false};
  Answer answer = {0};
  bool found = solver_find(repairer->solver, goal, false, &answer);
  if (found)
    candidate_apply(input, &trace->formula, &answer, 0);
  vec_free(&answer.changes);
  return found;
}

Repair repair_checksums(const Repairer *repairer, Bytes *input, const Bypass **last) {
  uint32_t start = 0, done = 0; /* of the checksum at hand: a long one fails piece by piece */
  *last = NULL;
  for (unsigned count = 0; count < repairer->limit;) {
    if (!repairer->record(repairer->context, input))
      return REPAIR_UNTRACED;
    const Event *failure = first_failure(repairer);
    if (!failure)
      return *last ? REPAIR_DONE : REPAIR_NOT_NEEDED;
    *last = bypasses_find(repairer->bypasses, failure->site);
    Check check;
    if (!checksum_read(repairer->trace, failure, true, &check) ||
        !store_sum(repairer, failure, check, input))
      break;
    const Node *field = trace_node(repairer->trace, check.field);
    if (field->last < done || field->last >= start + DIGEST_LIMIT || !count) {
      start = field->first;
      count++;
    }
    done = field->last + 1;
  }
  return REPAIR_FAILED;
}
