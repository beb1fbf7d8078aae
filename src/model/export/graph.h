/* The model as a graph to export: each function's real control flow, back edges included. Neither
 * of the two reductions changes the set of paths. */
#pragma once

#include "base/json.h"
#include "model/export/wording.h"

typedef struct {
  const char *function; /* only the functions of this name; NULL for the whole program */
  bool folds;           /* merges straight chains of nodes */
  bool prunes;          /* drops the functions that the input cannot reach */
} GraphOptions;

typedef struct {
  size_t facts, methods, nodes, edges, calls;
} GraphCounts;

typedef struct Graph Graph;

/* The model must outlive the graph. Fails if there is no such function. */
Graph *graph_new(const Model *model, GraphOptions options, Error *error);
void graph_free(Graph *graph);

GraphCounts graph_count(const Graph *graph);

void graph_add_dot(const Graph *graph, Wording *wording, Text *text);
json_t *graph_json(const Graph *graph, Wording *wording);

/* Adds facts for ProbLog, or for paths.pl. The result is how many, not counting locations. */
size_t graph_add_problog(const Graph *graph, Text *text);
