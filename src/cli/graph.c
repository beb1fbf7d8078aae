/* byway graph: exports a program's probabilistic control-flow graph. */
#include "cli/subject.h"

#include "base/file.h"
#include "base/process.h"
#include "model/export/graph.h"

typedef enum { FORMAT_DOT, FORMAT_SVG, FORMAT_PROBLOG, FORMAT_JSON, FORMAT_COUNT } Format;

/* Graphviz takes about a minute for this many nodes, and far longer for a few more. */
enum { SVG_NODE_LIMIT = 2000 };

typedef struct {
  const char *format, *function, *output;
  bool no_fold, no_prune, counts;
  ModelArguments model;
} GraphArguments;

#define FIELD(name) .field = offsetof(GraphArguments, name)

static const Option options[] = {
    {.name = "format",
     .kind = OPTION_TEXT,
     FIELD(format),
     .value = "dot|svg|problog|json",
     .help = "what to write (default: by the output's ending, or else dot)"},
    {.name = "output",
     .letter = 'o',
     .kind = OPTION_TEXT,
     FIELD(output),
     .value = "FILE",
     .help = "write the graph here, not to standard output"},
    {.name = "function",
     .kind = OPTION_TEXT,
     FIELD(function),
     .value = "NAME",
     .help = "show only this function"},
    {.name = "no-fold", FIELD(no_fold), .help = "do not merge straight chains of nodes"},
    {.name = "no-prune", FIELD(no_prune), .help = "keep functions that the input cannot reach"},
    {.name = "counts",
     FIELD(counts),
     .help = "print the graph's size with and without each reduction, not the graph"},
    {.kind = OPTION_GROUP, FIELD(model), .group = subject_model_options},
    {0},
};

static const struct {
  const char *name, *ending;
} formats[FORMAT_COUNT] = {{"dot", ".dot"}, {"svg", ".svg"}, {"problog", ".pl"}, {"json", ".json"}};

static bool choose_format(const GraphArguments *arguments, bool json, Format *format,
                          Error *error) {
  const char *name = arguments->format, *output = arguments->output;
  *format = 0;
  while (*format < FORMAT_COUNT &&
         !(name ? strcmp(name, formats[*format].name) == 0
                : output && text_ends_with(output, formats[*format].ending)))
    ++*format;
  if (*format == FORMAT_COUNT && name)
    return error_set(error, "--format takes one of dot|svg|problog|json, not '%s'", name);
  if (*format == FORMAT_COUNT)
    *format = json && !output ? FORMAT_JSON : FORMAT_DOT;
  if (json && !output && *format != FORMAT_JSON && !arguments->counts)
    return error_set(error, "--json leaves no room on standard output for %s\nName a file with -o.",
                     name);
  if (arguments->counts && output)
    return error_set(error, "--counts prints a table, and writes no graph\nLeave out -o.");
  return true;
}

static json_t *describe_counts(GraphCounts counts) {
  return json_pack("{sI sI sI sI sI}", "facts", (json_int_t)counts.facts, "methods",
                   (json_int_t)counts.methods, "nodes", (json_int_t)counts.nodes, "edges",
                   (json_int_t)counts.edges, "calls", (json_int_t)counts.calls);
}

static bool print_counts(const Model *model, const char *function, bool as_json, Error *error) {
  static const char *const names[] = {"none", "fold", "prune", "both"};
  GraphCounts counts[COUNT_OF(names)];
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    Graph *graph = graph_new(model, (GraphOptions){function, i & 1, i & 2}, error);
    if (!graph)
      return false;
    counts[i] = graph_count(graph);
    graph_free(graph);
  }
  if (as_json) {
    json_t *rows = json_object();
    for (size_t i = 0; i < COUNT_OF(names); i++)
      json_object_set_new(rows, names[i], describe_counts(counts[i]));
    json_print(json_pack("{si so}", "format", 1, "reductions", rows));
    return true;
  }
  printf("%-10s %8s %8s %8s %8s %8s\n", "reductions", "facts", "methods", "nodes", "edges",
         "calls");
  for (size_t i = 0; i < COUNT_OF(names); i++)
    printf("%-10s %8zu %8zu %8zu %8zu %8zu\n", names[i], counts[i].facts, counts[i].methods,
           counts[i].nodes, counts[i].edges, counts[i].calls);
  return true;
}

static bool run_graphviz(const char *directory, Text *text, Error *error) {
  char *input = text_format("%s/graph.dot", directory),
       *output = text_format("%s/graph.svg", directory);
  Strings arguments = {0};
  strings_add_split(&arguments, "dot -Tsvg", " ");
  Command command = {.arguments = &arguments, .input = input, .output = output};
  Bytes picture = {0};
  int status =
      file_write(input, text->items, text->count, error) ? process_run(&command, error) : -1;
  if (status > 0)
    error_set(error,
              "Graphviz could not draw the graph: dot exited with %d\n"
              "Draw less with --function, or lay out --format dot with another tool.",
              status);
  bool ok = status == 0 && file_read(output, &picture, error);
  text->count = 0;
  text_add_bytes(text, picture.items, picture.count);
  vec_free(&picture);
  strings_free(&arguments);
  free(input);
  free(output);
  return ok;
}

/* Replaces DOT with SVG. */
static bool draw(Text *text, size_t node_count, Error *error) {
  if (node_count > SVG_NODE_LIMIT)
    return error_set(error,
                     "the graph has %zu nodes, and Graphviz draws about %d in good time\n"
                     "Draw less with --function or --entry, or write it with --format dot.",
                     node_count, SVG_NODE_LIMIT);
  char *graphviz = process_find("dot");
  if (!graphviz)
    return error_set(error, "SVG needs Graphviz, and there is no 'dot' in PATH\n"
                            "Install the package graphviz, or use --format dot.");
  free(graphviz);
  char *directory = file_make_temporary_directory(NULL, error);
  bool ok = directory && run_graphviz(directory, text, error);
  if (directory)
    file_remove_tree(directory);
  free(directory);
  return ok;
}

static bool render(const Graph *graph, Wording *wording, Format format, Text *text, Error *error) {
  if (format == FORMAT_PROBLOG)
    graph_add_problog(graph, text);
  else
    graph_add_dot(graph, wording, text);
  return format != FORMAT_SVG || draw(text, graph_count(graph).nodes, error);
}

static bool write_graph(const Graph *graph, Wording *wording, Format format, const char *output,
                        Error *error) {
  if (format == FORMAT_JSON && output)
    return json_write(output, graph_json(graph, wording), error);
  if (format == FORMAT_JSON) {
    json_print(graph_json(graph, wording));
    return true;
  }
  Text text = {0};
  bool ok = render(graph, wording, format, &text, error);
  if (ok && output)
    ok = file_write(output, text.items, text.count, error);
  else if (ok)
    fputs(text.items, stdout);
  vec_free(&text);
  return ok;
}

static bool export(const GraphArguments *arguments, Program *program, const Model *model,
                   Format format, bool json, Error *error) {
  subject_warn_of_no_input(model);
  if (arguments->counts)
    return print_counts(model, arguments->function, json, error);
  GraphOptions choices = {arguments->function, !arguments->no_fold, !arguments->no_prune};
  Graph *graph = graph_new(model, choices, error);
  Wording *wording = subject_wording(program, model);
  bool ok = graph && write_graph(graph, wording, format, arguments->output, error);
  if (ok && json && arguments->output)
    json_print(json_pack("{si so so}", "format", 1, "output", json_text(arguments->output),
                         "counts", describe_counts(graph_count(graph))));
  wording_free(wording);
  graph_free(graph);
  return ok;
}

static Status run(const void *untyped, const Invocation *invocation, Error *error) {
  const GraphArguments *arguments = untyped;
  Format format;
  if (!choose_format(arguments, invocation->json, &format, error))
    return STATUS_USAGE;
  Program *program;
  Status status = subject_open(invocation, &arguments->model, 0, &program, error);
  if (status != STATUS_DONE)
    return status;
  if (!subject_check_output(program, invocation, arguments->output, error)) {
    program_close(program);
    return STATUS_USAGE;
  }
  Model *model = subject_model(program, invocation, &arguments->model, error);
  bool ok = model && export(arguments, program, model, format, invocation->json, error);
  model_free(model);
  program_close(program);
  return ok ? STATUS_DONE : STATUS_FAILED;
}

const CliCommand graph_command = {
    .name = "graph",
    .summary = "export the control-flow graph, with each branch's probability",
    .operands = "-- PROGRAM [ARG]...",
    .description =
        "In a picture, branches that depend on the input are yellow, and the rarer an edge is,\n"
        "the redder and thicker. SVG needs Graphviz. PROGRAM is not run. Its arguments count as\n"
        "input only if one of them is @arg.",
    .options = options,
    .arguments_size = sizeof(GraphArguments),
    .run = run,
};
