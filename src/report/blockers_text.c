/* Blockers and unreached functions, for a terminal. */
#include "report/report.h"

#include "model/guide.h"
#include "report/words.h"

enum { EXCERPT_WIDTH = 88, INDENT = 4 };

static bool is_inside_character(char byte) {
  return (byte & 0xc0) == 0x80;
}

static int count_characters(const char *text, size_t size) {
  int count = 0;
  for (size_t i = 0; i < size; i++)
    count += !is_inside_character(text[i]);
  return count;
}

static const json_t *span_of(const json_t *blocker) {
  const json_t *span = json_object_get(blocker, "span");
  return json_is_object(span) ? span : NULL;
}

/* The line without its indentation, or the part of a long one around the atom, underlined. */
static void print_excerpt(const json_t *blocker, int indent, FILE *stream) {
  const json_t *span = span_of(blocker);
  const char *line = string_at(blocker, "source");
  bool is_marked = span && number_at(span, "line") == number_at(blocker, "line");
  size_t length = strlen(line), start = strspn(line, " \t");
  size_t first = is_marked ? MAX(start, MIN((size_t)number_at(span, "column") - 1, length)) : start;
  if (first - start > EXCERPT_WIDTH - 20)
    start = first - EXCERPT_WIDTH / 2;
  while (start && is_inside_character(line[start]))
    start--;
  size_t end = MIN(length, start + EXCERPT_WIDTH);
  while (is_inside_character(line[end]))
    end++;
  size_t last = number_at(span, "end") > 0 ? MIN((size_t)number_at(span, "end") - 1, end) : end;
  char *part = memory_copy(line + start, end - start);
  fprintf(stream, "%*s", indent, "");
  word_print(stream, part);
  fprintf(stream, "\n%*s^", indent + count_characters(line + start, first - start), "");
  for (int i = is_marked && last > first ? count_characters(line + first, last - first) : 0; i > 1;
       i--)
    fputc('~', stream);
  free(part);
}

static void print_label(const char *label, int indent, FILE *stream) {
  fprintf(stream, "%*s%-11s ", indent, "", label);
}

static void print_field(const char *label, const char *text, int indent, FILE *stream) {
  if (!*text)
    return;
  print_label(label, indent, stream);
  word_print(stream, text);
  fputc('\n', stream);
}

static void print_cited(const char *label, const json_t *place, const char *text, int indent,
                        FILE *stream) {
  if (!place)
    return;
  print_label(label, indent, stream);
  word_print_place(stream, place);
  fputs(*text ? ": " : "", stream);
  word_print(stream, text + strspn(text, " \t"));
  fputc('\n', stream);
}

static void print_heading(const json_t *blocker, size_t rank, int indent, FILE *stream) {
  const json_t *span = span_of(blocker);
  double behind = number_at(blocker, "behind");
  fprintf(stream, "\n%*zu. ", indent - 2, rank);
  word_print_file(stream, string_at(blocker, "file"));
  fprintf(stream, ":%.0f", number_at(span ?: blocker, "line"));
  if (span)
    fprintf(stream, ":%.0f", number_at(span, "column"));
  fputs(" in ", stream);
  word_print(stream, string_at(blocker, "function"));
  fprintf(stream, ": %s%s behind it, %s\n", behind >= REACHABLE_LIMIT ? "at least " : "",
          word_counted(behind, "outcome", "outcomes").text,
          word_counted(number_at(blocker, "rarity"), "bit", "bits").text);
}

static void print_solution_options(const json_t *options, int indent, FILE *stream) {
  Text line = {0};
  each_item (word, options) {
    text_add(&line, "%s", line.count ? " " : "");
    text_add_shell_word(&line, json_string_value(word));
  }
  print_field("with", line.items ?: "", indent, stream);
  vec_free(&line);
}

static void print_blocker(const json_t *blocker, size_t rank, FILE *stream) {
  const json_t *solution = json_object_get(blocker, "solution");
  const json_t *macro = json_object_get(blocker, "macro"), *rule = json_object_get(blocker, "rule");
  int indent = json_object_get(blocker, "waits_on") ? 2 * INDENT : INDENT;
  print_heading(blocker, rank, indent, stream);
  print_excerpt(blocker, indent + 2, stream);
  fputs(" never ", stream);
  word_print(stream, string_at(blocker, "never"));
  fputc('\n', stream);
  if (!strstr(string_at(blocker, "source"), string_at(blocker, "condition")))
    print_field("tests", string_at(blocker, "condition"), indent, stream);
  print_cited("in macro", macro, string_at(macro, "name"), indent, stream);
  print_cited("rule", rule, string_at(rule, "source"), indent, stream);
  print_field(string_at(blocker, "reason"), string_at(blocker, "explanation"), indent, stream);
  each_item (fact, json_object_get(blocker, "evidence"))
    print_cited("", fact, string_at(fact, "text"), indent, stream);
  print_field("to lift it", string_at(blocker, "remedy"), indent, stream);
  if (solution) {
    print_label("solution", indent, stream);
    fprintf(stream, "\"%s\"\n", string_at(solution, "preview"));
    print_solution_options(json_object_get(solution, "options"), indent, stream);
    print_field("saved as", string_at(solution, "file"), indent, stream);
  } else if (*string_at(blocker, "command")) {
    print_field("closest", string_at(blocker, "closest"), indent, stream);
    print_field("attack", string_at(blocker, "command"), indent, stream);
  }
}

static void print_unreached(const json_t *functions, FILE *stream) {
  double outcomes = 0, public = 0;
  each_item (function, functions) {
    outcomes += number_at(function, "outcomes");
    public += json_is_true(json_object_get(function, "public"));
  }
  if (!public)
    return;
  fprintf(stream, "\nNothing calls %s (%s public), so the totals leave out their %s.\n",
          word_counted((double)json_array_size(functions), "function", "functions").text,
          word_count(public).text, word_counted(outcomes, "outcome", "outcomes").text);
  each_item (function, functions) {
    if (number_at(function, "opens") <= 0)
      continue;
    fprintf(stream, "%s%9s  ", function_index ? "" : "These calls would open most:\n",
            word_count(number_at(function, "opens")).text);
    word_print(stream, string_at(function, "function"));
    fputs(" at ", stream);
    word_print_place(stream, function);
    fputc('\n', stream);
  }
}

void report_print_blockers(const json_t *document, FILE *stream) {
  const json_t *blockers = json_object_get(document, "blockers");
  const json_t *aside = json_object_get(document, "set_aside_count");
  print_unreached(json_object_get(document, "unreached"), stream);
  if (json_array_size(blockers))
    fprintf(stream, "\nBlockers, %zu of %s:\n", json_array_size(blockers),
            word_count(number_at(document, "blocker_count")).text);
  each_item (blocker, blockers)
    print_blocker(blocker, blocker_index + 1, stream);
  if (number_at(aside, "infeasible") + number_at(aside, "allocation") > 0)
    fprintf(stream, "\nSet aside: %s infeasible, and %s that only a failed allocation takes.\n",
            word_count(number_at(aside, "infeasible")).text,
            word_count(number_at(aside, "allocation")).text);
}
