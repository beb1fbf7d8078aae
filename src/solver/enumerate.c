/* Changes one byte at a time, which gets through what cannot be inverted: hashes that are cut to a
 * few bits, and expressions that use a byte more than once. */
#include "solver/layers.h"

enum {
  BYTE_LIMIT = 4,       /* a word's worth: if none of these helps, more rarely do */
  STEP_LIMIT = 1 << 16, /* nodes evaluated in one call: 0.2 ms */
};

static bool try_value(Problem *problem, NodeId byte, uint8_t value) {
  Goal broken;
  problem_set(problem, byte, value, 0xff);
  if (problem_meets_goal(problem) && problem_keeps_links(problem, &broken))
    return true;
  problem_undo(problem, 0);
  return false;
}

static bool try_values(Problem *problem, NodeId byte, ByteSet values, uint64_t last_step) {
  /* Counting up from here meets the letters first. */
  uint8_t start = problem_choose(problem, problem->cone.nodes.items[byte].a, values);
  for (unsigned i = 0; i < 256 && problem->cone.steps < last_step; i++) {
    uint8_t value = (uint8_t)(start + i);
    if (byte_set_has(&values, value) && try_value(problem, byte, value))
      return true;
  }
  return false;
}

bool enumerate_byte(Problem *problem, NodeId byte, ByteSet values) {
  return try_values(problem, byte, values, problem->cone.steps + STEP_LIMIT);
}

bool enumerate_solve(Problem *problem) {
  uint64_t last_step = problem->cone.steps + STEP_LIMIT;
  unsigned tried = 0;
  /* The last bytes of a chain have the fewest nodes above them. */
  for (size_t i = problem->cone.variables.count; i-- && tried < BYTE_LIMIT;) {
    NodeId byte = problem->cone.variables.items[i];
    if (byte > problem->goal.node || problem->cone.nodes.items[byte].op != NODE_BYTE)
      continue;
    ByteSet values = problem_allowed(problem, byte);
    byte_set_remove(&values, (uint8_t)cone_original(&problem->cone, byte));
    if (byte_set_is_empty(&values))
      continue;
    if (try_values(problem, byte, values, last_step))
      return true;
    tried++;
  }
  return false;
}
