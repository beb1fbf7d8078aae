#include "report/changed.h"

#include "program/source_text.h"
#include "report/parts.h"
#include "report/words.h"

/* The point that decides whether a changed line ran, or POINTS_NONE if it holds no code. */
static uint32_t find_point(const Coverage *coverage, const ChangedLine *change) {
  uint32_t source = coverage_find_source(coverage, change->file);
  return source == POINTS_NONE
             ? POINTS_NONE
             : coverage_line_point(coverage, &coverage->sources.items[source], change->line);
}

/* The side of the blocker that keeps inputs from a point, or SITES_NONE. A line such as a
 * function's first has the point of that function's entry. */
static uint32_t find_gate(const Coverage *coverage, const Blockers *blockers, uint32_t point) {
  const Points *points = &coverage->points;
  if (point < points->first_function)
    return SITES_NONE;
  bool is_line = point >= points->first_line;
  uint32_t function =
      is_line ? points_line(points, point)->function : point - points->first_function;
  each_block (block, coverage->sites->functions.items[function].value)
    each_instruction (instruction, block)
      if (!is_line || points_line_of(points, instruction) == point)
        return blockers_gate(blockers, instruction);
  return SITES_NONE;
}

/* Puts the blockers with these sides first, and returns how many they are. */
static size_t bring_forward(Blockers *blockers, const Indices *sides) {
  size_t count = 0;
  vec_each (side, sides) {
    for (size_t i = count; i < blockers->count; i++) {
      Blocker blocker = blockers->items[i];
      if (blocker.side == *side) {
        blockers->items[i] = blockers->items[count];
        blockers->items[count++] = blocker;
      }
    }
  }
  return count;
}

/* A document that describes each of the blockers, and explains those with these sides. */
static json_t *describe_gates(const Coverage *coverage, Blockers *blockers, const Indices *sides,
                              const ReportOptions *options, Error *error) {
  ReportOptions wanted = {.command = options->command,
                          .run_flags = options->run_flags,
                          .blockers = blockers,
                          .blocker_count =
                              MIN(bring_forward(blockers, sides), options->blocker_count)};
  json_t *document = json_object();
  if (blockers_explain(coverage, blockers, wanted.blocker_count, error) &&
      report_add_obstacles(coverage, &wanted, document, error))
    return document;
  json_decref(document);
  return NULL;
}

static json_t *find_blocker(const json_t *gates, uint32_t side) {
  static const char *const lists[] = {"blockers", "other_blockers", "set_aside"};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    each_item (blocker, json_object_get(gates, lists[i]))
      if (number_at(blocker, "outcome") == side)
        return json_deep_copy(blocker);
  return json_null();
}

static json_t *describe_line(const Coverage *coverage, const ChangedLine *change, bool is_covered) {
  Strings text =
      source_text_lines(coverage->options.program, change->file, change->line, change->line);
  json_t *line = json_pack("{so si sb sn so}", "file", json_text(change->file), "line",
                           (int)change->line, "covered", is_covered, "blocker", "source",
                           text.count ? json_text(text.items[0]) : json_null());
  strings_free(&text);
  return line;
}

static bool add_blockers(const Coverage *coverage, json_t *lines, const Indices *points,
                         const ReportOptions *options, Error *error) {
  Blockers blockers = blockers_find(coverage);
  Indices sides = {0};
  vec_each (point, points)
    vec_push(&sides,
             coverage_hits(coverage, *point) ? SITES_NONE : find_gate(coverage, &blockers, *point));
  json_t *gates = describe_gates(coverage, &blockers, &sides, options, error);
  for (size_t i = 0; gates && i < sides.count; i++)
    if (sides.items[i] != SITES_NONE)
      report_set(json_array_get(lines, i), "blocker", find_blocker(gates, sides.items[i]));
  json_decref(gates);
  vec_free(&sides);
  blockers_free(&blockers);
  return gates;
}

json_t *report_changed(const Coverage *coverage, const ChangedLines *changes,
                       const ReportOptions *options, Error *error) {
  json_t *lines = json_array();
  Indices points = {0};
  size_t covered = 0, without_code = 0;
  vec_each (change, changes) {
    uint32_t point = change->only_follows ? POINTS_NONE : find_point(coverage, change);
    without_code += !change->only_follows && point == POINTS_NONE;
    if (point == POINTS_NONE)
      continue;
    covered += coverage_hits(coverage, point) > 0;
    vec_push(&points, point);
    json_array_append_new(lines, describe_line(coverage, change, coverage_hits(coverage, point)));
  }
  json_t *changed =
      json_pack("{sI sI sI so}", "covered", (json_int_t)covered, "total", (json_int_t)points.count,
                "without_code", (json_int_t)without_code, "lines", lines);
  bool ok = covered == points.count || add_blockers(coverage, lines, &points, options, error);
  vec_free(&points);
  if (ok)
    return changed;
  json_decref(changed);
  return NULL;
}

static bool is_covered(const json_t *line) {
  return json_is_true(json_object_get(line, "covered"));
}

/* As "a.c:3-5, 9; b.c:1", where a range passes over lines that hold no code. */
static void print_covered(const json_t *lines, FILE *stream) {
  enum { GAP = 2 };
  const json_t *first = NULL, *last = NULL;
  for (size_t i = 0; i <= json_array_size(lines); i++) {
    const json_t *line = json_array_get(lines, i);
    if (line && !is_covered(line))
      continue;
    bool is_same_file = line && last && !strcmp(string_at(line, "file"), string_at(last, "file"));
    if (is_same_file && last == json_array_get(lines, i - 1) &&
        number_at(line, "line") - number_at(last, "line") <= GAP) {
      last = line;
      continue;
    }
    if (first != last)
      fprintf(stream, "-%.0f", number_at(last, "line"));
    if (is_same_file) {
      fprintf(stream, ", %.0f", number_at(line, "line"));
    } else if (line) {
      fprintf(stream, "%s%-9s ", last ? "\n" : "", last ? "" : "Ran");
      word_print_place(stream, line);
    }
    first = last = line ?: last;
  }
  if (last)
    fputc('\n', stream);
}

static void print_remark(const char *text, FILE *stream) {
  if (!*text)
    return;
  fprintf(stream, "%9s   ", "");
  word_print(stream, text);
  fputc('\n', stream);
}

static void print_blocker(const json_t *blocker, FILE *stream) {
  fprintf(stream, "%9s   ", "");
  if (json_is_null(blocker)) {
    fputs("No branch that ran leads there.\n", stream);
    return;
  }
  fputs("blocked at ", stream);
  word_print_place(stream, blocker);
  fputs(": `", stream);
  word_print(stream, string_at(blocker, "condition"));
  fputs("` is never ", stream);
  word_print(stream, string_at(blocker, "never"));
  fputc('\n', stream);
  print_remark(string_at(blocker, "explanation"), stream);
  print_remark(string_at(blocker, "remedy"), stream);
}

/* Lines behind one blocker are listed together, and the blocker after them. */
static void print_missed(const json_t *lines, FILE *stream) {
  enum { SHOWN = 60 };
  const json_t *blocker = NULL;
  size_t count = 0;
  each_item (line, lines) {
    if (is_covered(line) || count++ >= SHOWN)
      continue;
    if (blocker && !json_equal(blocker, json_object_get(line, "blocker")))
      print_blocker(blocker, stream);
    blocker = json_object_get(line, "blocker");
    fprintf(stream, "%-9s ", count == 1 ? "Not run" : "");
    word_print_place(stream, line);
    fputs("  ", stream);
    word_print(stream, string_at(line, "source") + strspn(string_at(line, "source"), " \t"));
    fputc('\n', stream);
  }
  if (blocker)
    print_blocker(blocker, stream);
  if (count > SHOWN)
    fprintf(stream, "%9s and %zu more, which --json lists\n", "", count - SHOWN);
}

void report_print_changed(const json_t *changed, FILE *stream) {
  double total = number_at(changed, "total"), without_code = number_at(changed, "without_code");
  if (total)
    fprintf(stream, "%-9s %s of %s ran", "Changed", word_count(number_at(changed, "covered")).text,
            word_counted(total, "changed line", "changed lines").text);
  else
    fprintf(stream, "%-9s no line that the program can run", "Changed");
  if (without_code)
    fprintf(stream, "; %s no code, or none that the entry can reach",
            word_counted(without_code, "line has", "lines have").text);
  fputc('\n', stream);
  print_covered(json_object_get(changed, "lines"), stream);
  print_missed(json_object_get(changed, "lines"), stream);
}
