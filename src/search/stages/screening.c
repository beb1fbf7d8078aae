#include "search/stages/screening.h"

#include "options/packed.h"
#include "search/exec/batch.h"
#include "search/exec/tracing.h"
#include "search/options/names.h"
#include "search/tuning.h"
#include "solver/candidate.h"

/* The ways in which an option may take its values, the simplest first. */
typedef enum {
  SHAPE_BARE,
  SHAPE_ONE_VALUE,
  SHAPE_JOINED,
  SHAPE_TWO_VALUES,
  SHAPE_WORD_VALUE,
  SHAPE_COUNT
} Shape;

/* In one of the first so many, any option goes another way than an unknown one does. */
enum { TELLING_SHAPES = SHAPE_JOINED + 1 };

/* Options that no program has, by their number of dashes. */
static const char *const unknown_names[] = {"Qq", "-}", "--qq"};

struct Screening {
  Runner *runner;
  Catalog *catalog;
  const Waits *waits;
  bool has_begun;
  uint32_t declared_count; /* that were proposed */
  /* The set of edges that an unknown option takes. */
  uint32_t unknown[COUNT_OF(unknown_names)][TELLING_SHAPES];
  Map usual; /* the outcomes that a run without options takes */
  Bytes input;
};

Screening *screening_new(Runner *runner, Catalog *catalog, const Waits *waits) {
  Screening *screening = memory_new(1, sizeof *screening);
  *screening = (Screening){.runner = runner, .catalog = catalog, .waits = waits};
  return screening;
}

void screening_free(Screening *screening) {
  map_free(&screening->usual);
  vec_free(&screening->input);
  free(screening);
}

static size_t count_dashes(const char *name) {
  return MIN(strspn(name, "-"), COUNT_OF(unknown_names) - 1);
}

static Strings make_phrase(const char *name, Shape shape) {
  Strings words = {0};
  strings_add_format(&words, "%s%s", name,
                     shape != SHAPE_JOINED     ? ""
                     : count_dashes(name) == 2 ? "=1"
                                               : "1");
  if (shape == SHAPE_ONE_VALUE || shape == SHAPE_TWO_VALUES)
    strings_add(&words, "1");
  if (shape == SHAPE_TWO_VALUES || shape == SHAPE_WORD_VALUE)
    strings_add(&words, shape == SHAPE_TWO_VALUES ? "1" : "a");
  return words;
}

static bool fits(DeclaredOption option, Shape shape) {
  Shape with_value = count_dashes(option.name) == 2 ? SHAPE_JOINED : SHAPE_ONE_VALUE;
  switch (option.form) {
  case OPTION_TAKES_NOTHING:
    return shape == SHAPE_BARE;
  case OPTION_TAKES_VALUE:
    return shape == with_value || shape == SHAPE_WORD_VALUE;
  case OPTION_MAY_TAKE_VALUE:
    return shape == SHAPE_BARE || shape == SHAPE_JOINED;
  default:
    return true;
  }
}

/* Runs what was added to the probe's batch, and leaves what has been seen as it is. */
static void run_unseen(Runner *runner) {
  ProbeArea *area = &executor_channel(runner->probe)->probe;
  Error error;
  area->list_all = true;
  if (!executor_run(runner->probe, pace_quick_limit_ms(&runner->pace), &error))
    control_fail(&runner->shared->control, &error);
  area->list_all = false;
  for (uint32_t i = 0; i < executor_count(runner->probe); i++)
    pace_count_run(&runner->pace, executor_job(runner->probe, i));
}

static void find_edge_sets(Screening *screening, const char *name, uint32_t sets[TELLING_SHAPES]) {
  Executor *probe = screening->runner->probe;
  batch_flush(screening->runner);
  for (Shape shape = 0; shape < (Shape)TELLING_SHAPES; shape++) {
    Strings words = make_phrase(name, shape);
    packed_make(&screening->input, &words, (Bytes){0});
    strings_free(&words);
    executor_add(probe, screening->input.items, screening->input.count);
  }
  run_unseen(screening->runner);
  for (uint32_t shape = 0; shape < TELLING_SHAPES; shape++)
    sets[shape] = executor_job(probe, shape)->edge_set;
  executor_clear(probe);
}

/* The outcomes that `screening->input` takes. */
static Indices find_outcomes(Screening *screening) {
  Runner *runner = screening->runner;
  Indices outcomes = {0};
  batch_flush(runner);
  executor_add(runner->probe, screening->input.items, screening->input.count);
  run_unseen(runner);
  const Findings *findings = executor_findings(runner->probe, executor_job(runner->probe, 0),
                                               runner->setting->outcome_count);
  vec_each (finding, findings)
    vec_push(&outcomes, finding->point);
  executor_clear(runner->probe);
  return outcomes;
}

static void note_usual(Screening *screening) {
  Indices outcomes = find_outcomes(screening);
  vec_each (outcome, &outcomes)
    map_add(&screening->usual, *outcome);
  vec_free(&outcomes);
}

/* The program has written the table, so none of it is trusted. */
static void propose_declared(Screening *screening) {
  const DeclaredOptions *declared = &executor_channel(screening->runner->probe)->declared;
  while (screening->declared_count < MIN(declared->count, DECLARED_LIMIT)) {
    DeclaredOption option = declared->options[screening->declared_count++];
    option.name[sizeof option.name - 1] = '\0';
    if (*option.name == '-' && option.form < OPTION_IS_UNDECLARED)
      catalog_propose(screening->catalog, option.name, option.form);
  }
}

static void begin(Screening *screening) {
  screening->has_begun = true;
  screening->input.count = 0;
  note_usual(screening);
  for (size_t dashes = 1; dashes < COUNT_OF(unknown_names); dashes++) {
    find_edge_sets(screening, unknown_names[dashes], screening->unknown[dashes]);
    note_usual(screening);
  }
  propose_declared(screening);
  Strings names = {0};
  names_guess(program_module(screening->runner->setting->options.program), &names);
  vec_each (name, &names)
    catalog_propose(screening->catalog, *name, OPTION_IS_UNDECLARED);
  strings_free(&names);
}

static void offer(Screening *screening, const Strings *words, Bytes content, bool is_step) {
  if (packed_make(&screening->input, words, content))
    batch_offer(screening->runner, &screening->input,
                (Origin){.maker = PART_OPTIONS,
                         .focus = (uint32_t)packed_size(&screening->input),
                         .is_step = is_step});
}

static void offer_with_exemplars(Screening *screening, const Strings *words) {
  InputList contents = {0};
  exemplars_list(&screening->runner->exemplars, &contents);
  vec_each (content, &contents)
    offer(screening, words, *content, false);
  input_list_free(&contents);
}

typedef Vec(Strings) Phrases;

/* Adds the traced phrase with each text that the program compared the whole of its value with. The
 * solver would come to those too, but in a slow program only after many other entries. */
static void read_keywords(const Trace *trace, const char *name, Phrases *phrases) {
  size_t end = trace->input.count - 3; /* of the last word */
  Bytes input = {0};
  vec_each (event, &trace->events) {
    if (event->kind != EVENT_TOKEN || !event->b || event->offset + event->size != end ||
        event->offset < OPTIONS_MARK_SIZE + strlen(name) || phrases->count == OPTIONS_KEYWORD_LIMIT)
      continue;
    candidate_set(&input, trace->input.items, trace->input.count);
    candidate_replace(&input, event->offset, event->size, trace_text(trace, event), event->b);
    if (packed_size(&input) == input.count)
      vec_push(phrases, packed_options(&input));
  }
  vec_free(&input);
}

/* Returns whether the phrase stops the program. If the tracer has never seen the program read, it
 * can only tell that by a failure. `keywords` may be NULL, as may `name` then. */
static bool add_phrase(Screening *screening, const Strings *words, const char *name,
                       Phrases *keywords) {
  Runner *runner = screening->runner;
  if (!packed_make(&screening->input, words, (Bytes){0}) ||
      !tracing_record(runner, &screening->input))
    return true;
  const Trace *trace = &runner->trace;
  bool stops = job_faulted(&trace->job) ||
               (runner->shared->input_was_read ? !trace->input_was_read : trace->job.code);
  if (keywords)
    read_keywords(trace, name, keywords);
  Indices outcomes = stops ? (Indices){0} : find_outcomes(screening), readers = {0};
  vec_each (outcome, &outcomes)
    if (!map_find(&screening->usual, *outcome))
      waits_add_readers(screening->waits, *outcome, &readers);
  catalog_add(screening->catalog, (Phrase){words, name, stops, &readers});
  vec_free(&readers);
  vec_free(&outcomes);
  if (!stops)
    offer_with_exemplars(screening, words);
  return stops;
}

void screening_try_phrase(Screening *screening, const Strings *words) {
  if (catalog_is_new(screening->catalog, words))
    add_phrase(screening, words, NULL, NULL);
}

static bool is_unknown(Screening *screening, const char *name) {
  uint32_t sets[TELLING_SHAPES];
  find_edge_sets(screening, name, sets);
  return memcmp(sets, screening->unknown[count_dashes(name)], sizeof sets) == 0;
}

/* The first shape that the program goes on from is traced with the content even if it shows nothing
 * new, as its value may have to agree with that. */
static void try_name(Screening *screening, DeclaredOption option, Bytes content) {
  if (option.form == OPTION_IS_UNDECLARED && is_unknown(screening, option.name))
    return;
  bool stops = true;
  Phrases keywords = {0};
  for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
    if (!fits(option, shape))
      continue;
    Strings words = make_phrase(option.name, shape);
    bool goes_on = stops && catalog_is_new(screening->catalog, &words) &&
                   !(stops = add_phrase(screening, &words, option.name, &keywords));
    offer(screening, &words, content, goes_on && shape != SHAPE_BARE);
    strings_free(&words);
  }
  vec_each (words, &keywords) {
    if (!screening->runner->shared->control.halt && catalog_is_new(screening->catalog, words))
      add_phrase(screening, words, option.name, NULL);
    strings_free(words);
  }
  vec_free(&keywords);
}

void screening_try_names(Screening *screening, Bytes content) {
  Runner *runner = screening->runner;
  if (!screening->has_begun) {
    begin(screening);
    /* The solver goes on from these, to what the program compares its arguments with. */
    for (size_t dashes = 0; dashes < COUNT_OF(unknown_names); dashes++)
      offer(screening, &(Strings){(char **)&unknown_names[dashes], 1, 1}, content, true);
  }
  propose_declared(screening);
  DeclaredOption option;
  while (!runner->shared->control.halt && catalog_next_proposal(screening->catalog, &option))
    try_name(screening, option, content);
}
