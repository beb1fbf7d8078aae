/* A graph as ProbLog facts. docs/paths.md lists the relations. */
#include "model/export/graph_nodes.h"

/* Prolog reads no float below about 2^-1022. */
enum { LOWEST_LOG2_PROBABILITY = -1000 };

/* Prolog wants the facts of one relation together, so each has its own text. */
typedef enum {
  FACTS_ENTRY,
  FACTS_METHOD,
  FACTS_EDGE,
  FACTS_WEIGHTED_EDGE,
  FACTS_BRANCH,
  FACTS_LOOP,
  FACTS_IN_LOOP,
  FACTS_CALLS,
  FACTS_RECURSIVE,
  FACTS_EXTERNAL,
  FACTS_AFTER_CALLEE,
  FACTS_RETURNS,
  FACTS_HALTS,
  FACTS_LOCATION,
  FACTS_COUNT
} Relation;

static void add_atom(Text *text, const char *name) {
  char *plain = text_printable(name);
  text_add(text, "'");
  for (const char *letter = plain; *letter; letter++)
    text_add(text, "%s%c", strchr("'\\", *letter) ? "\\" : "", *letter);
  text_add(text, "'");
  free(plain);
}

/* A Prolog float has digits on both sides of a point. */
static void add_probability(Text *text, double log2_probability) {
  char *number = text_format("%.15g", exp2(MAX(log2_probability, LOWEST_LOG2_PROBABILITY)));
  int digits = (int)strcspn(number, "e");
  text_add(text, "%.*s%s%s", digits, number, strchr(number, '.') ? "" : ".0", number + digits);
  free(number);
}

static void add_branch(const Graph *graph, const GraphNode *node, Text *facts) {
  const Model *model = graph->model;
  const Site *site = &model->sites->sites.items[node->last->index];
  uint32_t comparison = map_get(&model->comparison_of_site, node->last->index);
  for (uint32_t i = 0; i < site->outcome_count; i++) {
    const Edge *edge = &model->edges.items[model->edge_of_outcome[site->first_outcome + i]];
    if (!edge_is_possible(model, edge))
      continue;
    text_add(&facts[FACTS_BRANCH], "branch(%u, %u, ", node->id, edge->target);
    if (site->is_switch && i)
      text_add(&facts[FACTS_BRANCH], "case(%llu)).\n", (unsigned long long)site->cases[i - 1]);
    else
      text_add(&facts[FACTS_BRANCH], "%s).\n", site->is_switch ? "default" : i ? "0" : "1");
    if (!comparison)
      continue;
    const Comparison *compared = &model->comparisons.items[comparison - 1];
    text_add(&facts[FACTS_AFTER_CALLEE], "after_callee(%u, %u, ", node->id, edge->target);
    add_probability(&facts[FACTS_AFTER_CALLEE], compared->log2_entered[i]);
    text_add(&facts[FACTS_AFTER_CALLEE], ").\n");
  }
}

static void add_call(const Graph *graph, uint32_t method, const GraphNode *node, Text *facts) {
  vec_each (callee, &graph_call(graph, node)->callees) {
    if (!graph->is_callable[callee->function])
      continue;
    uint32_t entry = graph->model->functions[callee->function].entry;
    text_add(&facts[FACTS_CALLS], "calls(%u, %u, %u).\n", method, entry, node->id);
    if (callee->is_recursive)
      text_add(&facts[FACTS_RECURSIVE], "recursive(%u, %u).\n", node->id, entry);
  }
  if (node->may_step_over)
    text_add(&facts[FACTS_EXTERNAL], "external(%u).\n", node->id);
}

static void add_node(const Graph *graph, uint32_t method, const GraphNode *node, Text *facts) {
  each_possible_edge (edge, graph, node) {
    const ModelOutcome *outcome = graph_outcome(graph, edge);
    Text *text = &facts[outcome->is_dependent ? FACTS_WEIGHTED_EDGE : FACTS_EDGE];
    if (outcome->is_dependent)
      add_probability(text, outcome->log2_probability);
    text_add(text, "%scfg_edge(%u, %u).\n", outcome->is_dependent ? "::" : "", node->id,
             edge->target);
  }
  if (node->last->kind == STEP_SITE)
    add_branch(graph, node, facts);
  if (node->is_call)
    add_call(graph, method, node, facts);
  if (node->is_header)
    text_add(&facts[FACTS_LOOP], "loop(%u).\n", node->id);
  if (node->loop != MODEL_NONE)
    text_add(&facts[FACTS_IN_LOOP], "in_loop(%u, %u).\n", node->id, node->loop);
  if (node->last->kind == STEP_RETURN)
    text_add(&facts[FACTS_RETURNS], "returns(%u, %u).\n", method, node->id);
  if (node->last->kind == STEP_HALT)
    text_add(&facts[FACTS_HALTS], "halts(%u).\n", node->id);
  if (node->last->kind == STEP_SITE || node->is_call) {
    text_add(&facts[FACTS_LOCATION], "location(%u, ", node->id);
    add_atom(&facts[FACTS_LOCATION], node->file);
    text_add(&facts[FACTS_LOCATION], ", %u, %u).\n", node->line, node->column);
  }
}

size_t graph_add_problog(const Graph *graph, Text *text) {
  Text facts[FACTS_COUNT] = {0};
  text_add(&facts[FACTS_ENTRY], "entry(%u).\n", graph->model->functions[graph->entry].entry);
  vec_each (method, &graph->methods) {
    uint32_t entry = method->nodes.items[0].id;
    text_add(&facts[FACTS_METHOD], "method(%u, ", entry);
    add_atom(&facts[FACTS_METHOD], graph_function_name(graph, method->function));
    text_add(&facts[FACTS_METHOD], ").\n");
    vec_each (node, &method->nodes)
      add_node(graph, entry, node, facts);
  }
  text_add(text, "%% A probabilistic control-flow graph, from byway graph.\nbyway_format(1).\n");
  size_t count = 0;
  for (Relation relation = 0; relation < FACTS_COUNT; relation++) {
    if (facts[relation].count)
      text_add(text, "\n%s", facts[relation].items);
    vec_each (letter, &facts[relation])
      count += *letter == '\n' && relation != FACTS_LOCATION;
    vec_free(&facts[relation]);
  }
  return count;
}
