#include "program/uncalled.h"

#include "base/notify.h"
#include "base/process.h"
#include "program/internal.h"
#include "program/memo.h"
#include "program/symbol_graph.h"

enum { BEST_CALLS = 5 };

typedef struct {
  Program *program;
  Vec(RecordFrame) frames;
  Vec(uint8_t *) copies; /* of the members' records; frames point into these */
  Map checksums;
  Bytes *bitcodes; /* one for each frame; empty if it does not compile */
} Library;

static void add_frame(Library *library, const RecordFrame *frame) {
  if ((frame->kind == RECORD_C || frame->kind == RECORD_CXX) &&
      map_add(&library->checksums, frame->checksum))
    vec_push(&library->frames, *frame);
}

static void add_member(void *context, Binary member) {
  Library *library = context;
  Binary records = binary_records(member);
  RecordFrames frames = {0};
  if (!records.size)
    return;
  vec_push(&library->copies, memory_copy(records.data, records.size));
  record_split(vec_last(&library->copies), records.size, "", &frames, &(Error){0});
  vec_each (frame, &frames)
    add_frame(library, frame);
  vec_free(&frames);
}

/* An archive that is gone, like a member that does not compile, only makes the list shorter. */
static void gather_frames(Library *library) {
  vec_each (unit, &library->program->units)
    add_frame(library, &unit->frame);
  vec_each (reserve, &library->program->reserves) {
    Binary archive;
    if (binary_open(reserve->path, &archive, &(Error){0}))
      binary_each_member(archive, reserve->path, add_member, library);
    binary_close(&archive);
  }
}

static bool compile_frame(void *context, size_t index, Error *error) {
  const Library *library = context;
  Record record;
  if (!record_unpack(&library->frames.items[index], &record, error) ||
      !unit_plain_bitcode(library->program, &record, &library->bitcodes[index], error))
    vec_free(&library->bitcodes[index]);
  record_free(&record);
  return true;
}

static bool build_graph(Library *library, SymbolGraph *graph, Error *error) {
  Program *program = library->program;
  size_t count = library->frames.count;
  if (count > program->units.count + 1)
    notify_format(program->notify,
                  "compiling %zu units that the link left out, to list their functions",
                  count - program->units.count);
  library->bitcodes = memory_new(count, sizeof(Bytes));
  bool ok = sources_load(program, error) &&
            process_in_parallel(count, program->jobs, compile_frame, library, error);
  for (Bytes *bitcode = library->bitcodes; bitcode < library->bitcodes + count; bitcode++) {
    Workspace workspace;
    workspace_open(&workspace);
    LLVMModuleRef unit = bitcode->count ? bitcode_read(&workspace, bitcode, &(Error){0}) : NULL;
    if (unit)
      symbol_graph_add(graph, unit);
    workspace_close(&workspace);
    vec_free(bitcode);
  }
  free(library->bitcodes);
  return ok;
}

typedef struct {
  const SymbolGraph *graph;
  bool *is_called;
  uint32_t *visited, walk; /* for each symbol, the last walk that reached it */
  Indices reached;
} Walker;

/* Counts the outcomes of what is not called yet, and leaves its symbols in `reached`. */
static uint32_t walk_from(Walker *walker, uint32_t start) {
  uint32_t outcomes = 0;
  walker->reached.count = 0;
  walker->visited[start] = ++walker->walk;
  vec_push(&walker->reached, start);
  for (size_t i = 0; i < walker->reached.count; i++) {
    const GraphSymbol *symbol = &walker->graph->symbols.items[walker->reached.items[i]];
    outcomes += symbol->outcomes;
    vec_each (used, &symbol->uses) {
      if (walker->visited[*used] != walker->walk && !walker->is_called[*used])
        vec_push(&walker->reached, *used);
      walker->visited[*used] = walker->walk;
    }
  }
  return outcomes;
}

/* Greedily, as for a set cover. `symbols` has the number of each of the functions. */
static void choose_calls(Walker *walker, const Indices *symbols, UncalledFunctions *functions) {
  for (unsigned round = 0; round < BEST_CALLS; round++) {
    uint32_t best = 0, most = 0;
    for (uint32_t i = 0; i < functions->count; i++) {
      if (!functions->items[i].is_public || functions->items[i].behind <= most ||
          walker->is_called[symbols->items[i]])
        continue;
      uint32_t gain = walk_from(walker, symbols->items[i]);
      best = gain > most ? i : best;
      most = MAX(most, gain);
    }
    if (!most)
      return;
    functions->items[best].opens = walk_from(walker, symbols->items[best]);
    vec_each (symbol, &walker->reached)
      walker->is_called[*symbol] = true;
  }
}

static int compare_functions(const void *first, const void *second) {
  const UncalledFunction *a = first, *b = second;
  if (a->opens != b->opens)
    return a->opens > b->opens ? -1 : 1;
  if (a->behind != b->behind)
    return a->behind > b->behind ? -1 : 1;
  return strcmp(a->name, b->name) ?: strcmp(a->file, b->file);
}

static uint64_t place_key(const char *name, const char *file, uint32_t line) {
  return hash_add_text(hash_add_text(line, name), file);
}

static void list_functions(const Program *program, const SymbolGraph *graph,
                           UncalledFunctions *functions) {
  Map places = {0}; /* of what is in the program; then also of what is listed, as headers repeat */
  Indices numbers = {0};
  Walker walker = {graph, memory_new(graph->symbols.count + 1, sizeof(bool)),
                   .visited = memory_new(graph->symbols.count + 1, sizeof(uint32_t))};
  vec_each (function, &program->sites->functions)
    map_add(&places, place_key(function->name, function->file, function->line));
  for (uint32_t i = 0; i < graph->symbols.count; i++) {
    const GraphSymbol *symbol = &graph->symbols.items[i];
    walker.is_called[i] =
        symbol->name && map_find(&places, place_key(symbol->name, symbol->file, symbol->line));
  }
  for (uint32_t i = 0; i < graph->symbols.count; i++) {
    const GraphSymbol *symbol = &graph->symbols.items[i];
    if (!symbol->name || !map_add(&places, place_key(symbol->name, symbol->file, symbol->line)))
      continue;
    vec_push(&numbers, i);
    vec_push(functions, (UncalledFunction){text_copy(symbol->name), text_copy(symbol->file),
                                           symbol->line, symbol->is_public, symbol->outcomes,
                                           .behind = walk_from(&walker, i)});
  }
  choose_calls(&walker, &numbers, functions);
  vec_sort(functions, compare_functions);
  free(walker.is_called);
  free(walker.visited);
  vec_free(&walker.reached);
  vec_free(&numbers);
  map_free(&places);
}

static void remember(const Program *program, uint64_t key, const UncalledFunctions *functions) {
  Bytes entry = {0};
  memo_put(&entry, &functions->count, sizeof functions->count);
  vec_each (function, functions) {
    UncalledFunction figures = *function;
    figures.name = figures.file = NULL;
    memo_put(&entry, &figures, sizeof figures);
    memo_put(&entry, function->name, strlen(function->name) + 1);
    memo_put(&entry, function->file, strlen(function->file) + 1);
  }
  memo_store(program, key, &entry);
  vec_free(&entry);
}

static bool recall(const Program *program, uint64_t key, UncalledFunctions *functions) {
  Bytes entry = {0};
  bool is_known = memo_find(program, key, &entry);
  const uint8_t *at = entry.items;
  size_t count = 0;
  if (is_known)
    memo_take(&at, &count, sizeof count);
  vec_resize(functions, count);
  vec_each (function, functions) {
    memo_take(&at, function, sizeof *function);
    function->name = text_copy((const char *)at);
    function->file = text_copy((const char *)at + strlen(function->name) + 1);
    at += strlen(function->name) + strlen(function->file) + 2;
  }
  vec_free(&entry);
  return is_known;
}

bool uncalled_find(Program *program, UncalledFunctions *functions, Error *error) {
  Library library = {.program = program};
  SymbolGraph graph = {0};
  gather_frames(&library);
  uint64_t key = hash_text("uncalled functions");
  vec_each (frame, &library.frames)
    key = hash_mix(key, frame->checksum);
  bool ok = recall(program, key, functions);
  if (!ok && (ok = build_graph(&library, &graph, error))) {
    list_functions(program, &graph, functions);
    remember(program, key, functions);
  }
  symbol_graph_free(&graph);
  vec_each (copy, &library.copies)
    free(*copy);
  vec_free(&library.copies);
  vec_free(&library.frames);
  map_free(&library.checksums);
  return ok;
}

void uncalled_free(UncalledFunctions *functions) {
  vec_each (function, functions) {
    free(function->name);
    free(function->file);
  }
  vec_free(functions);
}
