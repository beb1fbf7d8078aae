#include "concolic/quarry.h"

#include "abi/node_apply.h"
#include "concolic/events.h"
#include "concolic/goals.h"

#include <math.h>

Quarry quarry_of_text(const Event *event) {
  return (Quarry){.is_text = true, .text = hash_mix(event->context, event->b)};
}

static double number_of(const Node *comparison, const Node *operand) {
  if (comparison->op == NODE_FCMP)
    return node_to_double(operand->value, operand->width);
  return operand->width >= 32 ? (double)node_signed(operand->value, operand->width)
                              : (double)operand->value;
}

/* Once a number has as many digits as it needs the solver does the rest, so those count most. */
static double width_between(double a, double b) {
  double width = 1 + fabs(log2(1 + fabs(a)) - log2(1 + fabs(b))) + log2(1 + fabs(a - b)) / 1024;
  return isfinite(width) ? width : UNTRACED_WIDTH - 1;
}

static double width_of_branch(const Trace *trace, const Sites *sites, Quarry quarry,
                              const Event *event) {
  const Site *site = &sites->sites.items[event->site];
  const Node *node = trace_node(trace, event->node);
  if (trace_side(trace, sites, event) == quarry.side)
    return 0;
  if (site->is_switch && quarry.side)
    return width_between((double)node->value, (double)site->cases[quarry.side - 1]);
  if (!node_is_comparison(node->op))
    return 1;
  return width_between(number_of(node, trace_node(trace, node->a)),
                       number_of(node, trace_node(trace, node->b)));
}

static Gap gap_at(const Trace *trace, const Sites *sites, Quarry quarry, const Event *event) {
  if (quarry.is_text) {
    bool is_it = event->kind == EVENT_TEXT_BYTE && event->is_whole &&
                 quarry_of_text(event).text == quarry.text;
    return (Gap){is_it ? 2.0 * (TOKEN_LIMIT + 1 - event->size) + !event->node : INFINITY, event, 0};
  }
  if (!event_is_at(event, quarry.site))
    return (Gap){INFINITY, event, 0};
  if (event->kind == EVENT_BRANCH)
    return (Gap){width_of_branch(trace, sites, quarry, event), event, 0};
  const Site *site = &sites->sites.items[event->site];
  uint64_t wanted = site->is_switch && quarry.side ? site->cases[quarry.side - 1] : event->b;
  int64_t shortfall =
      node_signed((wanted - event->a) & node_mask(8 * event->size), 8 * event->size);
  return (Gap){UNTRACED_WIDTH + fabs((double)shortfall), event, shortfall};
}

Gap quarry_gap(const Trace *trace, const Sites *sites, Quarry quarry) {
  Gap narrowest = {.width = INFINITY};
  vec_each (event, &trace->events) {
    Gap gap = gap_at(trace, sites, quarry, event);
    if (gap.width < narrowest.width)
      narrowest = gap;
  }
  return narrowest;
}

static Goal goal_of_byte(const Event *event) {
  return (Goal){event->node, &event->a, 1, false};
}

bool quarry_pose(const Trace *trace, const Sites *sites, Quarry quarry, Gap gap, Solver *solver,
                 Goal *goal) {
  if (!gap.event || gap.event->kind == EVENT_OPERANDS || !gap.event->node)
    return false;
  solver_begin(solver, &trace->formula);
  for (const Event *event = trace->events.items; event < gap.event; event++)
    if (event->kind == EVENT_BRANCH && !sites->sites.items[event->site].is_label)
      goal_assume_taken(solver, trace, sites, event);
  for (const Event *event = gap.event; quarry.is_text && event-- > trace->events.items;) {
    if (event->kind != EVENT_TEXT_BYTE || event->is_whole)
      break;
    if (event->node && trace_node(trace, event->node)->value == event->a)
      solver_assume(solver, goal_of_byte(event));
  }
  *goal = quarry.is_text ? goal_of_byte(gap.event) : goal_of_branch(sites, gap.event, quarry.side);
  return true;
}
