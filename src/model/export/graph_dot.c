/* A graph for Graphviz: a box per function, in which the rarer an edge is, the redder and thicker.
 */
#include "model/export/graph_nodes.h"

#include "base/file.h"

enum { CALLEES_NAMED = 3 };

/* From the rarest down. The coverage paper calls an event rare below 5%. */
static const struct {
  double log2_below;
  const char *style;
} edge_styles[] = {
    {-15.9, "color=\"#a50f15\", fontcolor=\"#a50f15\", penwidth=4"},
    {-4.32, "color=\"#e6550d\", fontcolor=\"#b8440a\", penwidth=2.5"},
    {INFINITY, "color=\"#252525\", fontcolor=\"#252525\""},
};

/* Adds text, which it frees, to a quoted label. Graphviz reads entities there too. */
static void add_quoted(Text *text, char *words) {
  for (const char *letter = words; *letter; letter++) {
    if (*letter == '&')
      text_add(text, "&amp;");
    else
      text_add(text, "%s%c", strchr("\"\\", *letter) ? "\\" : "", *letter);
  }
  free(words);
}

static void add_callees(const Graph *graph, const Call *call, Text *text) {
  text_add(text, "%s",
           call->is_indirect     ? "through a pointer"
           : call->callees.count ? ""
                                 : "external");
  for (size_t i = 0; i < MIN(call->callees.count, CALLEES_NAMED); i++) {
    text_add(text, "%s", call->is_indirect ? "\\n" : "");
    add_quoted(text, text_printable(graph_function_name(graph, call->callees.items[i].function)));
    text_add(text, "()");
  }
  if (call->callees.count > CALLEES_NAMED)
    text_add(text, "\\nand %zu more", call->callees.count - CALLEES_NAMED);
}

static void add_node(const Graph *graph, Wording *wording, const GraphNode *node, Text *text) {
  StepKind kind = node->last->kind;
  text_add(text, "    n%u [label=\"", node->id);
  if (node->line)
    text_add(text, "%u%s", node->line,
             kind == STEP_JUMP || (kind == STEP_CALL && !node->is_call) ? "" : ": ");
  if (kind == STEP_SITE)
    add_quoted(text, wording_condition(wording, node->last->index));
  else if (node->is_call)
    add_callees(graph, graph_call(graph, node), text);
  else
    text_add(text, "%s", kind == STEP_RETURN ? "return" : kind == STEP_HALT ? "halt" : "");
  text_add(text, "\"%s%s];\n", node->is_header ? ", peripheries=2" : "",
           step_is_dependent(graph->model, node->last) ? ", fillcolor=\"#fff3d6\""
           : node->is_call                             ? ", fillcolor=\"#deebf7\""
                                                       : "");
}

static void add_edge(const Graph *graph, const GraphNode *node, const Edge *edge, Text *text) {
  const ModelOutcome *outcome = graph_outcome(graph, edge);
  text_add(text, "    n%u -> n%u [label=\"", node->id, edge->target);
  if (edge->outcome != MODEL_NONE) {
    text_add(text, " ");
    add_quoted(text, wording_side(graph->model, edge->outcome));
  }
  if (outcome->is_dependent) {
    text_add(text, "\\n %s", outcome->is_estimate ? "~" : "");
    add_quoted(text, wording_odds(outcome->log2_probability));
  }
  size_t style = 0;
  while (outcome->log2_probability >= edge_styles[style].log2_below)
    style++;
  text_add(text, "\"%s%s];\n", outcome->is_dependent ? ", " : "",
           outcome->is_dependent ? edge_styles[style].style : "");
}

static void add_method(const Graph *graph, Wording *wording, const Method *method, Text *text) {
  const SiteFunction *function = &graph->model->sites->functions.items[method->function];
  text_add(text, "  subgraph cluster_%u {\n    label=\"", method->function);
  add_quoted(text, text_printable(function->name));
  text_add(text, "  (");
  add_quoted(text, text_printable(file_name(function->file)));
  text_add(text, ")\";\n");
  vec_each (node, &method->nodes)
    add_node(graph, wording, node, text);
  vec_each (node, &method->nodes)
    each_possible_edge (edge, graph, node)
      add_edge(graph, node, edge, text);
  text_add(text, "  }\n");
}

static void add_calls(const Graph *graph, const GraphNode *node, Text *text) {
  vec_each (callee, &graph_call(graph, node)->callees) {
    if (graph->is_callable[callee->function])
      text_add(text, "  n%u -> n%u [style=dashed, color=\"#3182bd\"];\n", node->id,
               graph->model->functions[callee->function].entry);
  }
}

void graph_add_dot(const Graph *graph, Wording *wording, Text *text) {
  text_add(text, "digraph byway {\n"
                 "  graph [fontname=Helvetica, color=\"#bdbdbd\", labeljust=l, newrank=true];\n"
                 "  node [fontname=Courier, fontsize=11, shape=box, style=\"rounded,filled\", "
                 "fillcolor=white, height=0.3, width=0.3];\n"
                 "  edge [fontname=Helvetica, fontsize=9, color=\"#969696\", "
                 "fontcolor=\"#737373\"];\n");
  vec_each (method, &graph->methods)
    add_method(graph, wording, method, text);
  vec_each (method, &graph->methods)
    vec_each (node, &method->nodes)
      if (node->is_call)
        add_calls(graph, node, text);
  text_add(text, "}\n");
}
