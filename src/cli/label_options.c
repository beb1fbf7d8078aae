#include "cli/label_options.h"

#include "base/notify.h"
#include "cli/subject.h"
#include "labels/ltest.h"
#include "report/words.h"

#define FIELD(name) .field = offsetof(LabelChoiceArguments, name)

const Option label_choice_options[] = {
    {.name = "only-file",
     .kind = OPTION_LIST,
     FIELD(files),
     .value = "PATTERN",
     .help = "label only functions in files that match; may be repeated"},
    {.name = "only-function",
     .kind = OPTION_LIST,
     FIELD(functions),
     .value = "PATTERN",
     .help = "label only functions that match; may be repeated"},
    {.name = "diff",
     .kind = OPTION_TEXT,
     FIELD(diff),
     .value = "REVISION|FILE",
     .help = "keep to the lines that 'git diff REVISION', or a patch, changes"},
    {.name = "read-labels",
     .kind = OPTION_TEXT,
     FIELD(read_labels),
     .value = "FILE",
     .help = "leave out what an LTest .labels file calls covered or uncoverable"},
    {0},
};

Status label_options_read(const char *list, const LabelChoiceArguments *arguments,
                          LabelRequest *request, LabelChoice *choice, Error *error) {
  *choice = (LabelChoice){0};
  *request = (LabelRequest){.choice = choice};
  if (!list && (arguments->files.count || arguments->functions.count || arguments->diff ||
                arguments->read_labels)) {
    error_set(error, "there are no labels to choose from\nAdd --labels LIST, such as mcc,wm.");
    return STATUS_USAGE;
  }
  if (list && !criteria_parse(list, &request->criteria, error))
    return STATUS_USAGE;
  strings_add_all(&choice->files, &arguments->files);
  strings_add_all(&choice->functions, &arguments->functions);
  bool ok = (!arguments->diff || choice_read_diff(choice, arguments->diff, error)) &&
            (!arguments->read_labels || ltest_read(arguments->read_labels, choice, error));
  return ok ? STATUS_DONE : STATUS_FAILED;
}

static void print_row(const char *name, LabelCounts counts, FILE *stream) {
  fprintf(stream, "%-9s %8zu %10zu %8zu %8zu %8zu\n", name, counts.total, counts.infeasible,
          counts.repeated, counts.left_out, counts.kept);
}

void label_options_print_counts(const LabelTable *table, FILE *stream) {
  fprintf(stream, "%-9s %8s %10s %8s %8s %8s\n", "criterion", "labels", "infeasible", "repeated",
          "left out", "kept");
  for (Criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
    LabelCounts counts = label_table_count(table, criterion);
    if (counts.total)
      print_row(criteria_name(criterion), counts, stream);
  }
  print_row("total", label_table_count(table, CRITERION_COUNT), stream);
  size_t skipped = label_table_count_skipped(table);
  fprintf(stream, "functions: %zu labelled, %zu skipped\n", table->functions.count - skipped,
          skipped);
  if (!table->functions.count)
    fputs("No function is defined in the code that was chosen.\n", stream);
}

void label_options_warn_skipped(const LabelTable *table) {
  vec_each (function, &table->functions)
    if (function->skipped)
      notify_format(subject_notify, "warning: %s:%u: '%s' is not labelled, as %s", function->file,
                    function->line, function->name, function->skipped);
}

static void print_fraction(const json_t *score) {
  printf("%s of %s", word_count(number_at(score, "covered")).text,
         word_count(number_at(score, "total")).text);
}

void label_options_print_score(json_t *score) {
  if (!score)
    return;
  printf("%-9s ", "Labels");
  print_fraction(score);
  json_t *criteria = json_object_get(score, "criteria"), *each;
  const char *name, *separator = ": ";
  json_object_foreach (criteria, name, each) {
    printf("%s%s ", separator, name);
    print_fraction(each);
    separator = ", ";
  }
  putchar('\n');
}

static void repeat_option(const char *name, const char *value, Strings *command) {
  if (value) {
    strings_add(command, name);
    strings_add(command, value);
  }
}

void label_options_repeat(const char *list, const LabelChoiceArguments *arguments,
                          Strings *command) {
  repeat_option("--labels", list, command);
  vec_each (pattern, &arguments->files)
    repeat_option("--only-file", *pattern, command);
  vec_each (pattern, &arguments->functions)
    repeat_option("--only-function", *pattern, command);
  repeat_option("--diff", arguments->diff, command);
  repeat_option("--read-labels", arguments->read_labels, command);
}
