#include "coverage/lines.h"

#include "coverage/neighbours.h"

void lines_set(Listing *source, uint32_t number, SourceLine line) {
  while (source->lines.count <= number)
    vec_push(&source->lines, (SourceLine){.point = POINTS_NONE});
  source->lines.items[number] = line;
}

uint32_t lines_point(const Listing *source, uint32_t number) {
  return number < source->lines.count ? source->lines.items[number].point : POINTS_NONE;
}

static int compare_starts(const void *first, const void *second) {
  const FunctionStart *a = first, *b = second;
  if (a->line != b->line)
    return a->line < b->line ? -1 : 1;
  return (a->entry.function > b->entry.function) - (a->entry.function < b->entry.function);
}

static void add_neighbours(Listing *source, const Sites *sites, const Points *points) {
  FunctionStarts starts = {0};
  for (uint32_t i = 0; i < sites->functions.count; i++) {
    const SiteFunction *function = &sites->functions.items[i];
    if (function->line && strcmp(function->file, source->name) == 0)
      vec_push(&starts, (FunctionStart){function->line, {points->first_function + i, i}});
  }
  vec_sort(&starts, compare_starts);
  neighbours_add(source, &starts);
  vec_free(&starts);
}

Sources lines_find(Program *program, const Points *points) {
  enum { LINE_LIMIT = 1 << 24 }; /* #line can name any number */
  Sources sources = {0};
  vec_resize(&sources, points->files.count);
  for (size_t i = 0; i < sources.count; i++) {
    const char *name = points->files.items[i];
    sources.items[i] =
        (Listing){name, program_source_path(program, name), .text = program_source(program, name)};
  }
  for (uint32_t point = points->first_line; point < points->count; point++) {
    const CodeLine *line = points_line(points, point);
    if (line->number < LINE_LIMIT)
      lines_set(&sources.items[line->file], line->number, (SourceLine){point, line->function});
  }
  vec_each (source, &sources)
    if (source->text)
      add_neighbours(source, program_sites(program), points);
  return sources;
}

void lines_free(Sources *sources) {
  vec_each (source, sources)
    vec_free(&source->lines);
  vec_free(sources);
}
