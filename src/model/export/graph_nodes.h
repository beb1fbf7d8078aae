/* The inside of a Graph. A node is a chain of steps, and goes by the number of the first. */
#pragma once

#include "model/export/graph.h"
#include "model/structure.h"

typedef struct {
  uint32_t id;
  const Step *last; /* whose edges are the node's */
  uint32_t loop;    /* the header of the innermost loop around it, not its own; or MODEL_NONE */
  bool is_header;
  bool is_call;          /* it has a callee in the graph, or the graph shows one function */
  bool may_step_over;    /* it is a call that may go to none of them */
  char *file;            /* "" if unknown */
  uint32_t line, column; /* of its site, its call, or else its last instruction that has any */
} GraphNode;

typedef struct {
  uint32_t function;
  Vec(GraphNode) nodes; /* the entry first */
} Method;

struct Graph {
  const Model *model;
  uint32_t entry;    /* a function */
  bool *is_callable; /* by function: calls of it are in the graph */
  Vec(Method) methods;
};

static inline const char *graph_function_name(const Graph *graph, uint32_t function) {
  return graph->model->sites->functions.items[function].name;
}

static inline const Call *graph_call(const Graph *graph, const GraphNode *node) {
  return &graph->model->calls.items[node->last->index];
}

static inline const ModelOutcome *graph_outcome(const Graph *graph, const Edge *edge) {
  static const ModelOutcome certain = {0};
  return edge->outcome == MODEL_NONE ? &certain : &graph->model->outcomes[edge->outcome];
}

#define each_possible_edge(edge, graph, node)                                                      \
  each_edge (edge, (graph)->model, (node)->last)                                                   \
    if (edge_is_possible((graph)->model, edge))
