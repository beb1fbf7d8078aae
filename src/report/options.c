#include "report/options.h"

#include "coverage/opened.h"
#include "report/parts.h"
#include "report/words.h"

enum { FUNCTIONS_NAMED = 3, OPTIONS_PRINTED = 12, TOP_BLOCKERS = 10 };

/* The functions in which most of the sides lie. */
static json_t *describe_functions(const Coverage *coverage, const Indices *sides) {
  uint32_t *counts = memory_new(coverage->sites->functions.count + 1, sizeof *counts);
  vec_each (side, sides)
    counts[coverage_site_of(coverage, *side)->function]++;
  json_t *list = json_array();
  while (json_array_size(list) < FUNCTIONS_NAMED) {
    size_t best = 0;
    for (size_t i = 1; i < coverage->sites->functions.count; i++)
      best = counts[i] > counts[best] ? i : best;
    if (!counts[best])
      break;
    const SiteFunction *function = &coverage->sites->functions.items[best];
    json_t *object = report_place((Place){function->file, function->line});
    report_set(object, "function", json_text(function->name));
    report_set(object, "branches", json_integer(counts[best]));
    json_array_append_new(list, object);
    counts[best] = 0;
  }
  free(counts);
  return list;
}

bool report_add_options(const Coverage *coverage, json_t *document, Error *error) {
  if (!coverage->options.launch->has_options)
    return true;
  OpenedByOptions options = {0};
  bool ok = opened_measure(coverage, &options, error);
  json_t *list = json_array();
  vec_each (option, &options)
    if (option->sides.count)
      json_array_append_new(list, json_pack("{so sI sI so so}", "option", json_text(option->name),
                                            "inputs", (json_int_t)option->inputs, "branches",
                                            (json_int_t)option->sides.count, "functions",
                                            describe_functions(coverage, &option->sides), "example",
                                            json_texts(&option->example)));
  report_set(document, "options", list);
  opened_free(&options);
  return ok;
}

static void print_option(const json_t *option, FILE *stream) {
  Text line = {0};
  text_add(&line, "%8s  %-20s", word_count(number_at(option, "branches")).text,
           string_at(option, "option"));
  each_item (function, json_object_get(option, "functions"))
    text_add(&line, "%s%s", function_index ? ", " : "  ", string_at(function, "function"));
  word_print(stream, line.items);
  fputc('\n', stream);
  vec_free(&line);
}

void report_print_options(const json_t *document, FILE *stream) {
  const json_t *options = json_object_get(document, "options");
  size_t count = json_array_size(options);
  if (count)
    fprintf(stream, "\n%8s  %-20s  %s\n", "Branches", "taken only with", "mostly in");
  for (size_t i = 0; i < MIN(count, OPTIONS_PRINTED); i++)
    print_option(json_array_get(options, i), stream);
  if (count > OPTIONS_PRINTED)
    fprintf(stream, "%8s  and %zu more, which --html and --json list\n", "",
            count - OPTIONS_PRINTED);
}

/* Those that the environment or the harness decides are no more for the input to pass than for an
 * option, so they count for neither. */
OptionBlockers report_count_option_blockers(const Blockers *blockers) {
  OptionBlockers top = {0};
  for (size_t i = 0; i < blockers->count && top.count < TOP_BLOCKERS; i++) {
    const Reason *reason = blockers->items[i].judgement.reason ?: blockers->items[i].suspected;
    bool is_option = reason && strcmp(reason->name, "option") == 0;
    top.options += is_option;
    top.count += is_option || !reason || !reason->is_beyond_input;
  }
  return top;
}

void report_suggest_options(OptionBlockers blockers, const Strings *command, FILE *stream) {
  if (2 * blockers.options <= blockers.count || launch_wants_options(command))
    return;
  Strings words = {0};
  vec_each (word, command) {
    strings_add(&words, *word);
    if (word == command->items)
      strings_add(&words, PLACEHOLDER_OPTIONS);
  }
  char *line = strings_as_command(&words);
  fprintf(stream, "\nOptions keep most of the rest out of reach. To have byway choose those too, "
                  "run it on:\n  ");
  word_print(stream, line);
  fputc('\n', stream);
  free(line);
  strings_free(&words);
}
