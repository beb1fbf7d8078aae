/* Inversion: a backtracking search from the value that a node should have to its variables.
 *
 * Each operator has a rule that turns a target for its result into targets for its operands, and
 * tries the alternatives in turn. Targets that wait form a list on the C stack. When the list runs
 * out, the trial is evaluated, and a link that it breaks becomes the next target. So a rule may
 * guess, and every function here returns whether the *whole* search succeeded. */
#pragma once

#include "solver/problem.h"

typedef struct Target {
  NodeId node;
  /* 1 if greater values would do as well, -1 if smaller ones would. Then `mask` is full. */
  int lean;
  uint64_t mask, value; /* only the bits of `value` under `mask` matter */
  const struct Target *rest;
  /* It asks for more bits than are needed, only to keep them. A later target may change them. */
  bool is_loose;
} Target;

typedef struct {
  Problem *problem;
  int fuel;            /* targets that may still be tried */
  uint64_t first_step; /* the cone's count when the search began */
  NodeId frozen;       /* variables up to this id must stay as they are */
  unsigned repairs;    /* under way */
} Inverter;

/* A node with its operands, all with their values under the trial. */
typedef struct {
  Node node, a, b;
} Operation;

/* Meets a target, and then the rest. */
bool invert_target(Inverter *inverter, Target target);

/* As invert_target, on a share of the fuel, so that a bad guess leaves some for the next. */
bool invert_guess(Inverter *inverter, Target target);

/* Whether the node has a variable that may change. */
bool invert_can_move(Inverter *inverter, NodeId id);

/* Whether to try operand b before operand a. */
bool invert_prefers_b(const Operation *operation);

/* How far past the target `value` lies in the direction that it leans; UINT64_MAX if it misses. */
uint64_t invert_distance(Target target, uint64_t value);

/* A target for all bits of an operand, in place of `parent`. */
static inline Target invert_exactly(Target parent, NodeId operand, uint64_t value, int lean) {
  return (Target){operand, lean, UINT64_MAX, value, parent.rest, parent.is_loose};
}

/* Likewise, for a digit that supplies bits to two bytes of what is decoded: `parent` asks for some,
 * and the others are to stay. */
static inline Target invert_loosely(Target parent, NodeId operand, uint64_t value) {
  return (Target){operand, 0, UINT64_MAX, value, parent.rest, true};
}

/* A target for some of an operand's bits. */
static inline Target invert_partly(Target parent, NodeId operand, uint64_t mask, uint64_t value) {
  return (Target){operand, 0, mask, value, parent.rest, parent.is_loose};
}

/* Meets two targets that have the same rest. */
static inline bool invert_both(Inverter *inverter, Target first, Target second) {
  first.rest = &second;
  return invert_target(inverter, first);
}

/* The rules. In each, the bits of target.value outside the mask are those that the node has now. */
bool invert_bits(Inverter *inverter, Target target, const Operation *operation);
bool invert_bitwise(Inverter *inverter, Target target, const Operation *operation, NodeOp op);
bool invert_arithmetic(Inverter *inverter, Target target, const Operation *operation);
bool invert_float(Inverter *inverter, Target target, const Operation *operation);
bool invert_function(Inverter *inverter, Target target, const Operation *operation);
/* Gives a floating-point operand `value`, or a number next to it. */
bool invert_float_near(Inverter *inverter, Target target, NodeId operand, unsigned width,
                       double value);
bool invert_comparison(Inverter *inverter, Target target, const Operation *operation);
bool invert_float_comparison(Inverter *inverter, Target target, NodeId moving, unsigned relations,
                             Node other);
