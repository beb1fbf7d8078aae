/* byway paths -i: the rarest things that a program is known to do. */
#include "cli/paths.h"

#include "base/clock.h"
#include "base/file.h"
#include "options/commands.h"
#include "rarity/decisions.h"
#include "rarity/display.h"
#include "report/sides.h"
#include "report/words.h"
#include "run/variants.h"

enum { DECISIONS_SHOWN = 4, DECISION_BYTES_SHOWN = 14 };

typedef struct {
  PathListing *listing;
  Launch launch;
  InputFiles corpus;
  Strings executables;
  size_t outcome_count;
  Witnesses witnesses;
  Vec(Explanation) explanations; /* one for each witness */
  Strings files;                 /* likewise, with --save */
} Finds;

static bool find_witnesses(Finds *finds, Error *error) {
  const PathsArguments *arguments = finds->listing->arguments;
  RarityOptions options = {
      .program = finds->listing->program, .launch = &finds->launch, .seconds = arguments->seconds};
  Rarity *rarity = rarity_new(options, &finds->corpus, error);
  bool ok = rarity && rarity_rarest(rarity, arguments->count, &finds->witnesses, error);
  if (ok && rarity_was_hurried(rarity))
    subject_notify(
        "time ran short, so rarer paths or shorter witnesses may exist; --time gives more");
  finds->outcome_count = ok ? rarity_outcome_count(rarity) : 0;
  rarity_free(rarity);
  return ok;
}

/* Once a further quarter of the time is used up, the remaining witnesses only get their path. */
static bool explain_witnesses(Finds *finds, Error *error) {
  const PathListing *listing = finds->listing;
  double deadline = clock_seconds() + listing->arguments->seconds / 4;
  Points points = points_index(listing->sites);
  RecorderOptions options = {&finds->launch, finds->executables.items[0], &points, listing->model,
                             PATHS_DEFAULT_DEPTH};
  Recorder *recorder = recorder_start(&options, error);
  bool ok = recorder;
  vec_resize(&finds->explanations, finds->witnesses.count);
  for (size_t i = 0; ok && i < finds->witnesses.count; i++)
    ok = decisions_explain(recorder, &options, &finds->witnesses.items[i],
                           clock_seconds() < deadline ? DECISIONS_SHOWN : 0,
                           &finds->explanations.items[i], error);
  recorder_stop(recorder);
  points_free(&points);
  return ok;
}

static bool save_witnesses(Finds *finds, const char *folder, Error *error) {
  vec_each (witness, &finds->witnesses) {
    const Bytes *input = &witness->input;
    char *path = commands_input_path(folder, input);
    bool ok = commands_save_input(folder, input, error);
    strings_add(&finds->files, path);
    free(path);
    if (!ok)
      return false;
  }
  return true;
}

static json_t *describe_find(const Finds *finds, size_t index) {
  const Witness *witness = &finds->witnesses.items[index];
  const Explanation *explanation = &finds->explanations.items[index];
  json_t *path = paths_describe(finds->listing, &explanation->path), *decisions = json_array();
  json_t *input = display_witness_json(witness);
  json_object_set_new(input, "file",
                      finds->files.count ? json_text(finds->files.items[index]) : json_null());
  vec_each (decision, &explanation->decisions) {
    json_t *object = side_json(finds->listing->model, decision->outcome);
    size_t packing = packed_size(&witness->input); /* offsets are into the content */
    size_t start = MAX(decision->start, packing) - packing,
           end = MAX(decision->end, packing) - packing;
    json_object_update_new(object, json_pack("{sf sI sI}", "bits", decision->bits, "offset",
                                             (json_int_t)start, "size", (json_int_t)(end - start)));
    json_array_append_new(decisions, object);
  }
  json_object_update_new(path, json_pack("{sf sb sf sf so so}", "log2_probability",
                                         -witness->price.bits, "estimate", true, "bits",
                                         witness->price.bits, "weight", witness->price.weight,
                                         "witness", input, "decisions", decisions));
  return path;
}

static void add_decision(Text *text, const PathListing *listing, const Witness *witness,
                         const Decision *decision) {
  size_t size = decision->end - decision->start;
  bool is_option = decision->start < packed_size(&witness->input);
  Text bytes = {0};
  display_add_bytes(&bytes, witness->input.items + decision->start,
                    is_option ? 0 : MIN(size, DECISION_BYTES_SHOWN));
  text_add(&bytes, is_option ? "the options" : size > DECISION_BYTES_SHOWN ? "..." : "");
  char *place = paths_place(listing, decision->outcome);
  text_add(text, "  %4.0f bits for %-17s %s\n", decision->bits, bytes.items, place);
  free(place);
  vec_free(&bytes);
}

/* The line of source, with a pointer to the condition. One that the line does not show, because it
 * lies in a macro, is spelt out. */
static void add_outcome(Text *text, const PathListing *listing, uint32_t outcome) {
  uint32_t number = listing->sites->site_of_outcome.items[outcome];
  Site site = listing->sites->sites.items[number];
  Condition condition = wording_locate(listing->wording, number);
  Citation rule = {0};
  char *side = wording_side_as_written(listing->wording, outcome, &rule);
  char *note = condition.macro
                   ? text_format("%s is %s, in macro %s", condition.text, side, condition.macro)
                   : text_format("%s", side);
  if (condition.column) {
    site.line = condition.line;
    site.column = condition.column;
  }
  display_add_source(text, listing->program, &site, note, 4);
  free(note);
  free(side);
  free(rule.source);
  condition_free(&condition);
}

static void print_find(const Finds *finds, size_t index) {
  const PathListing *listing = finds->listing;
  const Witness *witness = &finds->witnesses.items[index];
  char *place = paths_place(listing, witness->outcome);
  Text text = {0};
  text_add(&text, "\npath %zu: ", index + 1);
  display_add_price(&text, witness->price);
  text_add(&text, ", to %s\n", place);
  add_outcome(&text, listing, witness->outcome);
  display_add_witness(&text, witness, 4);
  vec_each (decision, &finds->explanations.items[index].decisions)
    add_decision(&text, listing, witness, decision);
  fputs(text.items, stdout);
  if (finds->files.count) {
    fputs("    saved as ", stdout);
    word_print(stdout, finds->files.items[index]);
    fputc('\n', stdout);
  }
  vec_free(&text);
  free(place);
}

static void print_finds(const Finds *finds, bool as_json) {
  if (as_json) {
    json_t *paths = json_array();
    for (size_t i = 0; i < finds->witnesses.count; i++)
      json_array_append_new(paths, describe_find(finds, i));
    paths_print_json(finds->listing, paths);
    return;
  }
  printf("%s taken by %s%s\n",
         word_counted((double)finds->outcome_count, "outcome is", "outcomes are").text,
         word_counted((double)finds->corpus.count, "input", "inputs").text,
         finds->witnesses.count ? ". The rarest, with ^ under fixed bytes and ~ under limited ones:"
                                : ".");
  for (size_t i = 0; i < finds->witnesses.count; i++)
    print_find(finds, i);
}

static bool find_corpus(Finds *finds, Error *error) {
  const PathsArguments *arguments = finds->listing->arguments;
  vec_each (path, &arguments->inputs) {
    if (!inputs_find_for(finds->launch.has_options, *path, arguments->limits.max_size,
                         subject_notify, &finds->corpus, error))
      return false;
  }
  return finds->corpus.count ||
         error_set(error, "there are no inputs in '%s'\nMake some with 'byway seeds'.",
                   arguments->inputs.items[0]);
}

static void finds_free(Finds *finds) {
  vec_each (explanation, &finds->explanations)
    explanation_free(explanation);
  vec_free(&finds->explanations);
  witnesses_free(&finds->witnesses);
  strings_free(&finds->files);
  strings_free(&finds->executables);
  inputs_free(&finds->corpus);
  launch_free(&finds->launch);
}

Status paths_list_witnesses(PathListing *listing, const Invocation *invocation, Error *error) {
  const PathsArguments *arguments = listing->arguments;
  Finds finds = {.listing = listing};
  if (!launch_init(&finds.launch, listing->program, &invocation->operands, arguments->limits,
                   error)) {
    finds_free(&finds);
    return STATUS_USAGE;
  }
  const Variant *variants[] = {&variant_recorder, &variant_probe,
                               &variant_tracer}; /* at once is quicker */
  bool ok =
      find_corpus(&finds, error) &&
      (!arguments->save || file_make_directories(arguments->save, error)) &&
      program_build(listing->program, variants, COUNT_OF(variants), &finds.executables, error) &&
      find_witnesses(&finds, error) && explain_witnesses(&finds, error) &&
      (!arguments->save || save_witnesses(&finds, arguments->save, error));
  if (ok)
    print_finds(&finds, invocation->json);
  finds_free(&finds);
  return ok ? STATUS_DONE : STATUS_FAILED;
}
