/* A graph as JSON. */
#include "model/export/graph_nodes.h"

static json_t *json_taking(char *text) {
  json_t *string = json_text(text);
  free(text);
  return string;
}

static json_t *describe_edge(const Graph *graph, const Edge *edge) {
  const ModelOutcome *outcome = graph_outcome(graph, edge);
  json_t *object = json_pack("{si sf sb}", "to", edge->target, "log2_probability",
                             outcome->log2_probability, "back", edge->to != edge->target);
  if (edge->outcome != MODEL_NONE)
    json_object_set_new(object, "side", json_taking(wording_side(graph->model, edge->outcome)));
  return object;
}

static json_t *describe_callees(const Graph *graph, const Call *call) {
  json_t *callees = json_array();
  vec_each (callee, &call->callees)
    json_array_append_new(callees,
                          json_pack("{so si sb}", "name",
                                    json_text(graph_function_name(graph, callee->function)),
                                    "entry", graph->model->functions[callee->function].entry,
                                    "recursive", callee->is_recursive));
  return callees;
}

static const char *kind_of(const GraphNode *node) {
  static const char *const names[] = {[STEP_JUMP] = "plain",
                                      [STEP_SITE] = "branch",
                                      [STEP_CALL] = "plain",
                                      [STEP_RETURN] = "return",
                                      [STEP_HALT] = "halt"};
  return node->is_call ? "call" : names[node->last->kind];
}

static json_t *describe_node(const Graph *graph, Wording *wording, const GraphNode *node) {
  json_t *edges = json_array();
  each_possible_edge (edge, graph, node)
    json_array_append_new(edges, describe_edge(graph, edge));
  json_t *object = json_pack("{si ss so si si sb}", "id", node->id, "kind", kind_of(node), "file",
                             json_text(node->file), "line", node->line, "column", node->column,
                             "loop", node->is_header);
  if (node->last->kind == STEP_SITE) {
    const ModelOutcome *outcome =
        graph_outcome(graph, &graph->model->edges.items[node->last->first_edge]);
    json_object_update_new(
        object, json_pack("{so sb sb}", "condition",
                          json_taking(wording_condition(wording, node->last->index)), "dependent",
                          outcome->is_dependent, "estimate", outcome->is_estimate));
  }
  if (node->is_call)
    json_object_set_new(object, "callees", describe_callees(graph, graph_call(graph, node)));
  json_object_set_new(object, "edges", edges);
  return object;
}

json_t *graph_json(const Graph *graph, Wording *wording) {
  json_t *functions = json_array();
  vec_each (method, &graph->methods) {
    const SiteFunction *function = &graph->model->sites->functions.items[method->function];
    json_t *nodes = json_array();
    vec_each (node, &method->nodes)
      json_array_append_new(nodes, describe_node(graph, wording, node));
    json_array_append_new(functions,
                          json_pack("{so so si si so}", "name", json_text(function->name), "file",
                                    json_text(function->file), "line", function->line, "entry",
                                    method->nodes.items[0].id, "nodes", nodes));
  }
  return json_pack("{si si so}", "format", 1, "entry", graph->model->functions[graph->entry].entry,
                   "functions", functions);
}
