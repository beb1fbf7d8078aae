/* Chooses a graph's functions, and folds their steps into nodes. */
#include "model/export/graph_nodes.h"

/* A function that can end the program matters too: it decides which paths there are. */
static bool matters(const Model *model, const bool *known_to, uint32_t function) {
  vec_each (number, &model->functions[function].order) {
    const Step *step = model_step(model, *number);
    if (step_is_dependent(model, step) || step_halts(model, step))
      return true;
    if (step->kind == STEP_CALL)
      vec_each (callee, &model->calls.items[step->index].callees)
        if (known_to[callee->function])
          return true;
  }
  return function == model->entry;
}

static void choose_callable(Graph *graph, bool prunes) {
  const Model *model = graph->model;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (uint32_t i = 0; i < model->sites->functions.count; i++)
      if (!graph->is_callable[i] &&
          (!prunes || (model->functions[i].is_reachable && matters(model, graph->is_callable, i))))
        graph->is_callable[i] = has_grown = true;
  }
}

static void describe_call(const Graph *graph, GraphNode *node, bool shows_all_calls) {
  node->is_call = node->may_step_over = false;
  if (node->last->kind != STEP_CALL)
    return;
  const Call *call = graph_call(graph, node);
  node->is_call = shows_all_calls;
  node->may_step_over = call->may_be_external;
  vec_each (callee, &call->callees) {
    node->is_call |= graph->is_callable[callee->function];
    node->may_step_over |= !graph->is_callable[callee->function];
  }
}

static LLVMValueRef last_located(const Step *step, LLVMValueRef so_far) {
  each_step_instruction (instruction, step)
    so_far = LLVMGetDebugLocLine(instruction) ? instruction : so_far;
  return so_far;
}

static void locate(GraphNode *node, LLVMValueRef instruction) {
  unsigned length = 0;
  const char *file = instruction ? LLVMGetDebugLocFilename(instruction, &length) : NULL;
  node->file = memory_copy(length ? file : "", length);
  node->line = instruction ? LLVMGetDebugLocLine(instruction) : 0;
  node->column = instruction ? LLVMGetDebugLocColumn(instruction) : 0;
}

/* A step with one way in is marked 0 in `ways_in` once it is folded into a node. */
static GraphNode fold_node(const Graph *graph, GraphOptions options, uint32_t first,
                           uint32_t *ways_in) {
  const Model *model = graph->model;
  GraphNode node = {
      .id = first, .last = model_step(model, first), .is_header = step_is_header(model, first)};
  uint32_t loop = node.is_header ? model->loops.items[node.last->loop].parent : node.last->loop;
  node.loop = loop == MODEL_NONE ? MODEL_NONE : model->loops.items[loop].header;
  LLVMValueRef place = NULL;
  for (;;) {
    place = last_located(node.last, place);
    describe_call(graph, &node, options.function != NULL);
    if (!options.folds || node.is_call || node.last->kind == STEP_SITE ||
        node.last->edge_count != 1)
      break;
    const Step *next = model_step(model, model->edges.items[node.last->first_edge].target);
    if (ways_in[next->rank] != 1)
      break;
    ways_in[next->rank] = 0;
    node.last = next;
  }
  locate(&node, place);
  return node;
}

static void add_method(Graph *graph, GraphOptions options, uint32_t function) {
  const Model *model = graph->model;
  const Indices *order = &model->functions[function].order;
  uint32_t *ways_in = memory_new(order->count, sizeof *ways_in); /* by rank */
  ways_in[0] = 1;
  vec_each (number, order) {
    if (model_step(model, *number)->kind != STEP_LEAVE)
      each_edge (edge, model, model_step(model, *number))
        ways_in[model_step(model, edge->target)->rank]++;
  }
  Method method = {.function = function};
  for (size_t rank = 0; rank < order->count; rank++)
    if (ways_in[rank])
      vec_push(&method.nodes, fold_node(graph, options, order->items[rank], ways_in));
  vec_push(&graph->methods, method);
  free(ways_in);
}

Graph *graph_new(const Model *model, GraphOptions options, Error *error) {
  Graph *graph = memory_new(1, sizeof *graph);
  *graph = (Graph){model, model->entry,
                   .is_callable = memory_new(model->sites->functions.count, sizeof(bool))};
  if (!options.function)
    choose_callable(graph, options.prunes);
  for (uint32_t i = 0; i < model->sites->functions.count; i++)
    if (options.function
            ? sites_function_is_named(&model->sites->functions.items[i], options.function)
            : graph->is_callable[i])
      add_method(graph, options, i);
  if (!graph->methods.count) {
    error_set(error,
              "the program has no function '%s' that can be called\n"
              "Check its spelling, and that byway-cc compiled the file that holds it.",
              options.function);
    graph_free(graph);
    return NULL;
  }
  if (options.function)
    graph->entry = graph->methods.items[0].function;
  return graph;
}

void graph_free(Graph *graph) {
  if (!graph)
    return;
  vec_each (method, &graph->methods) {
    vec_each (node, &method->nodes)
      free(node->file);
    vec_free(&method->nodes);
  }
  vec_free(&graph->methods);
  free(graph->is_callable);
  free(graph);
}

GraphCounts graph_count(const Graph *graph) {
  Text facts = {0};
  GraphCounts counts = {graph_add_problog(graph, &facts), .methods = graph->methods.count};
  vec_free(&facts);
  vec_each (method, &graph->methods) {
    counts.nodes += method->nodes.count;
    vec_each (node, &method->nodes) {
      each_possible_edge (edge, graph, node)
        counts.edges++;
      if (node->is_call)
        vec_each (callee, &graph_call(graph, node)->callees)
          counts.calls += graph->is_callable[callee->function];
    }
  }
  return counts;
}
