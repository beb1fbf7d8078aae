/* byway label: writes a C file with labels added, and counts them. */
#include "cli/label_options.h"
#include "cli/subject.h"

#include "base/file.h"
#include "labels/ltest.h"
#include "record/capture.h"
#include "report/words.h"

typedef struct {
  const char *list, *output, *compiler, *write_labels;
  LabelChoiceArguments choice;
  bool keep_all, show, quiet;
} LabelArguments;

#define FIELD(name) .field = offsetof(LabelArguments, name)

static const Option options[] = {
    {.name = "labels",
     .kind = OPTION_TEXT,
     FIELD(list),
     .value = "LIST",
     .fallback = "mcc,wm",
     .help = "the criteria, with commas between"},
    {.name = "output",
     .letter = 'o',
     .kind = OPTION_TEXT,
     FIELD(output),
     .value = "FILE",
     .help = "write the labelled C here, not to standard output"},
    {.name = "cc",
     .kind = OPTION_TEXT,
     FIELD(compiler),
     .value = "COMPILER",
     .help = "preprocess with this, not with $BYWAY_CC or byway's clang"},
    {.kind = OPTION_GROUP, FIELD(choice), .group = label_choice_options},
    {.name = "write-labels",
     .kind = OPTION_TEXT,
     FIELD(write_labels),
     .value = "FILE",
     .help = "write the labels as an LTest .labels file"},
    {.name = "no-prune", FIELD(keep_all), .help = "keep infeasible and repeated labels"},
    {.name = "list",
     FIELD(show),
     .help = "list each label, and why it was pruned, instead of the C"},
    {.name = "quiet", .letter = 'q', FIELD(quiet), .help = "print no counts"},
    {0},
};

typedef struct {
  const LabelArguments *arguments;
  const char *path;
  Strings flags;
  Bytes preprocessed;
  Text labelled;
  LabelTable table;
} Job;

static bool run_compiler(const Job *job, const char *mode, Bytes *output, Error *error) {
  const char *compiler = job->arguments->compiler ?: getenv("BYWAY_CC");
  Strings command = {0};
  if (compiler && file_exists(compiler))
    strings_add(&command, compiler);
  else if (compiler)
    strings_add_split(&command, compiler, " \t");
  if (!command.count)
    strings_add(&command, BYWAY_CLANG);
  strings_add_all(&command, &job->flags);
  /* Under -g3, gcc would leave the definitions of macros in. */
  strings_add_split(&command, "-w -g0 -xc", " ");
  strings_add(&command, mode);
  strings_add_format(&command, "%s%s", *job->path == '-' ? "./" : "", job->path);
  bool ok = capture_run(&command, NULL, NULL, output, error);
  strings_free(&command);
  if (!ok) {
    error_set(error, "cannot compile '%s'\n%s", job->path, error->message);
    error_hint(error, "Flags that it needs, such as -I and -D, go after --.");
  }
  return ok;
}

static bool check_paths(const Job *job, Error *error) {
  if (file_is_same(job->path, job->arguments->output) ||
      file_is_same(job->path, job->arguments->write_labels))
    return error_set(error, "the output would overwrite '%s'\nName another file.", job->path);
  Arguments compiled = arguments_read((char *[]){(char *)job->path, NULL}, false);
  bool is_other = compiled.sources.count && compiled.sources.items[0].kind != RECORD_C;
  arguments_free(&compiled);
  return !is_other || error_set(error, "'%s' is not C, and only C can be labelled", job->path);
}

static bool read_source(void *context, const char *file, Bytes *content) {
  (void)context;
  return file_is_regular(file) && file_read(file, content, &(Error){0});
}

static bool label_file(Job *job, const LabelRequest *request, Error *error) {
  if (!check_paths(job, error) || !file_read(job->path, &job->preprocessed, error))
    return false;
  if (!text_ends_with(job->path, ".i") && !run_compiler(job, "-E", &job->preprocessed, error))
    return false;
  LabelRequest with_sources = *request;
  with_sources.read_source = read_source;
  if (!labels_add(&with_sources, &job->preprocessed, &job->flags, &job->labelled, &job->table,
                  error))
    return false;
  /* What libclang refused may be another compiler's extension, or simply wrong. */
  return !job->table.had_errors || run_compiler(job, "-fsyntax-only", NULL, error);
}

static void list_labels(const LabelTable *table) {
  vec_each (label, &table->labels) {
    Text line = {0};
    text_add(&line, "%s:%u: %td %s: %s", label->file, label->line, label - table->labels.items + 1,
             criteria_name(label->criterion), label->predicate);
    if (*label->mutation)
      text_add(&line, " (mutant: %s)", label->mutation);
    char *reason = label_explain(label);
    if (reason)
      text_add(&line, " [dropped: %s]", reason);
    word_print(stdout, line.items);
    putchar('\n');
    vec_free(&line);
    free(reason);
  }
}

static void print_json(const LabelTable *table) {
  json_t *report = json_pack("{si}", "format", 1), *list = json_array();
  json_object_update_new(report, label_table_summary(table));
  for (size_t i = 0; i < table->labels.count; i++)
    json_array_append_new(list, label_table_describe(table, i));
  json_object_set_new(report, "list", list);
  json_print(report);
}

static bool report(const Job *job, bool json, Error *error) {
  const LabelArguments *arguments = job->arguments;
  const Text *code = &job->labelled;
  bool to_file = arguments->output && strcmp(arguments->output, "-") != 0;
  bool prints_code = !to_file && !json && !arguments->show;
  if ((to_file && !file_write(arguments->output, code->items, code->count, error)) ||
      (arguments->write_labels && !ltest_write(arguments->write_labels, &job->table, NULL, error)))
    return false;
  label_options_warn_skipped(&job->table);
  if (json)
    print_json(&job->table);
  else if (prints_code)
    fwrite(code->items, 1, code->count, stdout);
  else if (arguments->show)
    list_labels(&job->table);
  if (!json && !arguments->quiet)
    label_options_print_counts(&job->table, prints_code ? stderr : stdout);
  return true;
}

static Status run(const void *raw, const Invocation *invocation, Error *error) {
  const LabelArguments *arguments = raw;
  const Strings *operands = &invocation->operands;
  if (!operands->count || invocation->dashes_at > 1) {
    error_set(error, "name one C file to label, and put the compiler's flags after --");
    return STATUS_USAGE;
  }
  Job job = {.arguments = arguments, .path = operands->items[0]};
  for (size_t i = 1; i < operands->count; i++)
    strings_add(&job.flags, operands->items[i]);
  LabelRequest request;
  LabelChoice choice;
  Status status = label_options_read(arguments->list, &arguments->choice, &request, &choice, error);
  request.keep_all = arguments->keep_all;
  if (status == STATUS_DONE &&
      !(label_file(&job, &request, error) && report(&job, invocation->json, error)))
    status = STATUS_FAILED;
  if (status == STATUS_DONE && !arguments->quiet) /* as under byway-cc, one file of many */
    ltest_warn_if_foreign(&choice, &job.table, subject_notify);
  choice_free(&choice);
  strings_free(&job.flags);
  vec_free(&job.preprocessed);
  vec_free(&job.labelled);
  label_table_free(&job.table);
  return status;
}

const CliCommand label_command = {
    .name = "label",
    .summary = "add finer objectives to a C file, as branches that any fuzzer sees",
    .operands = "FILE.c [-- CFLAG...]",
    .description =
        "Preprocesses FILE.c, adds a branch for each label, and counts the labels by criterion.\n"
        "The result behaves as the original does. LIST names criteria:\n"
        "  fc, sc       each function entered; each statement reached\n"
        "  dc, cc, dcc  each decision, each of its atoms, or both: true and false\n"
        "  mcc          every combination of a decision's atoms\n"
        "  gacc         each atom true and false, while it alone decides\n"
        "  limit        each integer comparison at its boundary\n"
        "  abs          each signed operand below zero\n"
        "  aor, ror, cor  each arithmetic, relational or logical operator unlike its mutants\n"
        "  wm, all      abs, aor, ror and cor; everything",
    .options = options,
    .arguments_size = sizeof(LabelArguments),
    .run = run,
};
