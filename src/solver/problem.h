/* One query's working state, which the layers share: the goal, the assumptions that have turned
 * out to matter, and a trial assignment that can be undone. All ids are those of the cone. */
#pragma once

#include "expr/bounds.h"
#include "solver/prefix.h"

typedef struct {
  Bounds bounds;
  NodeId newest_variable; /* the greatest id of a variable below; NODE_NONE for a constant */
} NodeFacts;

typedef struct {
  NodeId variable;
  uint64_t old_value;
  uint64_t settled; /* the bits that this step was made for, which later steps must keep */
} TrialStep;

typedef struct {
  Prefix *prefix;
  uint32_t max_length;
  uint64_t seed;

  Cone cone;
  Goal goal;
  bool keeps_prefix;    /* if not, the goal alone counts */
  Vec(Goal) links;      /* loaded so far */
  Bytes links_are_in;   /* by variable: whether its links have been loaded */
  Vec(NodeFacts) facts; /* by node, as far as anyone has asked */
  Vec(TrialStep) trial;
  Indices found;

  /* The first trial that met the goal, whatever it did to the links. */
  Answer fallback;
  bool has_fallback;
  Layer layer; /* that is at work */
} Problem;

void problem_free(Problem *problem);

/* Starts on a goal, given with its id in the formula. Returns false if it is too large. */
bool problem_begin(Problem *problem, Goal goal);

/* Undoes the trial, and from now on ignores the assumptions. */
void problem_drop_prefix(Problem *problem);

static inline Node problem_node(Problem *problem, NodeId id) {
  cone_value(&problem->cone, id);
  return problem->cone.nodes.items[id];
}

NodeFacts problem_facts(Problem *problem, NodeId id);

/* False if the bounds show that nothing meets the goal. */
bool problem_may_be_solvable(Problem *problem);

/* The values open to a NODE_BYTE. */
ByteSet problem_allowed(Problem *problem, NodeId byte);

/* The value to prefer for the byte at `offset`, from a set that is not empty. */
uint8_t problem_choose(const Problem *problem, uint32_t offset, ByteSet values);

void problem_set(Problem *problem, NodeId variable, uint64_t value, uint64_t settled);

/* Goes back to when the trial had `length` steps. */
void problem_undo(Problem *problem, size_t length);

/* Whether the trial meets the goal. The first that does becomes the fallback. */
bool problem_meets_goal(Problem *problem);

/* Loads the links of every variable of the goal. */
void problem_load_links_of_goal(Problem *problem);

/* Loads the links of the variables that the trial has set, and tells whether all hold. If not,
 * `broken` is one that does not. */
bool problem_keeps_links(Problem *problem, Goal *broken);

/* Writes the trial down as an answer. */
void problem_answer(const Problem *problem, Answer *answer);
