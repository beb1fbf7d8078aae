/* A compact copy of the nodes that some roots depend on, which can be evaluated for other values
 * of its variables.
 *
 * A cone has its own ids, in the order of a depth-first walk, so that equal expressions give equal
 * cones wherever they come from. Values are recomputed on demand, from the first node that changed
 * up to the one asked for. A zeroed Cone is ready for cone_attach. */
#pragma once

#include "base/vec.h"
#include "expr/formula.h"

typedef struct {
  uint32_t epoch;
  NodeId copy;
} ConeMark;

typedef struct {
  Formula source;
  Vec(Node) nodes;   /* node 0 is unused; read values through cone_value */
  Indices origins;   /* each node's id in the source */
  Indices variables; /* in rising order */
  NodeId stale;      /* the first node whose value may be out of date */
  uint64_t steps;    /* nodes copied and evaluated so far */

  Vec(ConeMark) marks; /* by source id; only those of this epoch count, so clearing is free */
  uint32_t epoch;
  Indices stack, stretches;
  Vec(uint64_t) table_hashes;
} Cone;

void cone_free(Cone *cone);

/* Turns to another formula, with no nodes copied. */
void cone_attach(Cone *cone, const Formula *source);

/* Drops the nodes, and stays with the formula. */
void cone_clear(Cone *cone);

/* Copies `root` and what is below it, and returns the copy. If the cone would pass `limit` nodes,
 * the result is NODE_NONE, and some of them are left in it. */
NodeId cone_add(Cone *cone, NodeId root, size_t limit);

/* A hash of the nodes that leaves out which variables they use, and the tables' numbers. */
uint64_t cone_shape(Cone *cone);

void cone_refresh(Cone *cone, NodeId last);

static inline uint64_t cone_value(Cone *cone, NodeId id) {
  if (id >= cone->stale)
    cone_refresh(cone, id);
  return cone->nodes.items[id].value;
}

static inline void cone_set(Cone *cone, NodeId variable, uint64_t value) {
  cone->nodes.items[variable].value = value;
  cone->stale = MIN(cone->stale, variable + 1);
}

/* The value that the node has in the source. */
static inline uint64_t cone_original(const Cone *cone, NodeId id) {
  return cone->source.nodes[cone->origins.items[id]].value;
}
