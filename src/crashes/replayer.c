#include "crashes/replayer.h"

#include "base/clock.h"
#include "corpus/minimise.h"
#include "crashes/cause.h"
#include "crashes/sanitizer_log.h"
#include "program/fuzzer.h"
#include "run/executor.h"
#include "run/variants.h"

/* A variant, which is built and started when it is first needed. */
typedef struct {
  const Variant *variant;
  Strings executable;
  Executor *executor;
  Symbolizer *symbolizer;
} Build;

struct Replayer {
  ReplayerOptions options;
  const char *executable; /* these three are NULL without sanitizers */
  Sanitized *sanitized;
  Symbolizer *symbolizer;
  Build probe, unoptimised;
  bool has_failed;
  Error error;
};

Replayer *replayer_new(ReplayerOptions options, Error *error) {
  FuzzerBuild build = {.kind = FUZZER_REPLAY, .sanitizers = options.sanitizers};
  const char *executable = options.sanitizers ? fuzzer_build(options.program, &build, error) : NULL;
  if (options.sanitizers && !executable) {
    error_hint(error, "That was its build with sanitizers. To do without: --sanitize none");
    return NULL;
  }
  Replayer *replayer = memory_new(1, sizeof *replayer);
  replayer->options = options;
  replayer->probe.variant = &variant_probe;
  replayer->unoptimised.variant = &variant_tracer;
  if (executable) {
    replayer->executable = executable;
    replayer->sanitized = sanitized_new(executable, options.launch, options.seeks_leaks);
    replayer->symbolizer = symbolizer_new(executable);
  }
  return replayer;
}

static void close_build(Build *build) {
  executor_stop(build->executor);
  symbolizer_free(build->symbolizer);
  strings_free(&build->executable);
}

void replayer_free(Replayer *replayer) {
  if (!replayer)
    return;
  close_build(&replayer->probe);
  close_build(&replayer->unoptimised);
  sanitized_free(replayer->sanitized);
  symbolizer_free(replayer->symbolizer);
  free(replayer);
}

bool replayer_check(const Replayer *replayer, Error *error) {
  if (replayer->has_failed)
    *error = replayer->error;
  return !replayer->has_failed;
}

const ReplayerOptions *replayer_options(const Replayer *replayer) {
  return &replayer->options;
}

bool replayer_is_interrupted(const Replayer *replayer) {
  return replayer->options.interrupted && *replayer->options.interrupted;
}

const char *replayer_executable(const Replayer *replayer) {
  return replayer->executable;
}

void replayer_screen(Replayer *replayer, SanitizedMode mode, const Bytes *inputs, size_t count,
                     Symptoms *results) {
  Strings logs = {0};
  if (replayer->sanitized && !replayer->has_failed)
    replayer->has_failed =
        !sanitized_run(replayer->sanitized, mode, inputs, count, &logs, &replayer->error);
  for (size_t i = 0; i < count; i++)
    results[i] = sanitizer_log_read(i < logs.count ? logs.items[i] : "");
  strings_free(&logs);
}

Symptoms replayer_sanitize(Replayer *replayer, const Bytes *input) {
  Symptoms symptoms;
  replayer_screen(replayer, SANITIZED_FRESH, input, 1, &symptoms);
  return symptoms;
}

static bool open_build(Replayer *replayer, Build *build) {
  if (build->executor)
    return true;
  if (!program_build(replayer->options.program, &build->variant, 1, &build->executable,
                     &replayer->error))
    return false;
  build->symbolizer = symbolizer_new(build->executable.items[0]);
  build->executor = executor_start((ExecutorOptions){.launch = replayer->options.launch,
                                                     .executable = build->executable.items[0],
                                                     .fresh = true,
                                                     .studies_hangs = true},
                                   &replayer->error);
  return build->executor;
}

/* NULL after a failure. */
static const Job *run(Replayer *replayer, Build *build, const Bytes *input) {
  const Job *job = NULL;
  if (!replayer->has_failed && open_build(replayer, build)) {
    if (build == &replayer->probe)
      executor_channel(build->executor)->probe.list_all = true;
    job = executor_run_one(build->executor, input->items, input->count, 0, &replayer->error);
  }
  replayer->has_failed = !job;
  return job;
}

Job replayer_probe(Replayer *replayer, const Bytes *input, Indices *points) {
  const Job *job = run(replayer, &replayer->probe, input);
  const Sites *sites = program_sites(replayer->options.program);
  size_t point_count = sites->site_of_outcome.count + sites->functions.count + EXIT_STATUS_COUNT;
  if (job && points) {
    const Findings *findings =
        executor_findings(replayer->probe.executor, job, (uint32_t)point_count);
    vec_each (finding, findings)
      vec_push(points, finding->point);
  }
  return job ? *job : (Job){0};
}

/* A smashed stack shows when its function returns, and the probe has inlined many into one. */
static bool name_unoptimised(Replayer *replayer, const Bytes *input, Symptom *symptom) {
  const Job *job = run(replayer, &replayer->unoptimised, input);
  if (!job || job->ending != ENDING_CRASHED || !job->frames[0])
    return false;
  symptom->addresses.count = 0;
  for (size_t i = 0; i < FRAME_LIMIT && job->frames[i]; i++)
    vec_push(&symptom->addresses, job->frames[i]);
  cause_name(symptom, replayer->unoptimised.symbolizer, replayer->options.program);
  return true;
}

Symptom replayer_plain(Replayer *replayer, const Bytes *input) {
  Indices points = {0};
  Job job = replayer_probe(replayer, input, &points);
  Symptom symptom = symptom_of_job(&job);
  size_t outcome_count = program_sites(replayer->options.program)->site_of_outcome.count;
  vec_each (point, &points)
    if (symptom_is_hang(&symptom) && *point >= outcome_count)
      vec_push(&symptom.entered, (uint32_t)(*point - outcome_count));
  vec_free(&points);
  if (!(symptom.traits & TRAIT_SMASHED) || !name_unoptimised(replayer, input, &symptom))
    cause_name(&symptom, replayer->probe.symbolizer, replayer->options.program);
  return symptom;
}

void replayer_name(Replayer *replayer, Symptom *symptom) {
  cause_name(symptom, replayer->symbolizer, replayer->options.program);
}

void replayer_add_evidence(Replayer *replayer, const Symptom *symptom, Text *text) {
  if (symptom->log) {
    sanitizer_log_add(text, symptom->log, replayer->symbolizer);
    return;
  }
  vec_each (frame, &symptom->frames)
    text_add(text, "  #%td %s at %s:%u\n", frame - symptom->frames.items, frame->function,
             frame->file, frame->line);
}

/* After a call through a bad pointer, a sanitizer has no stack or leaves out the caller. */
const Symptom *replayer_choose(const Symptom *sanitized, const Symptom *plain) {
  if (!sanitized || !sanitized->kind)
    return plain;
  bool is_lost = !sanitized->frames.count || sanitized->traits & TRAIT_WILD_JUMP;
  return is_lost && plain->frames.count && !symptom_is_hang(plain) ? plain : sanitized;
}

typedef struct {
  Replayer *replayer;
  const Symptom *symptom, *plain;
  double deadline;
} Shortening;

static bool keeps_plain(Replayer *replayer, const Symptom *plain, const Bytes *candidate) {
  Symptom now = replayer_plain(replayer, candidate);
  bool is_kept = now.kind && now.identity == plain->identity;
  symptom_free(&now);
  return is_kept;
}

static bool keeps_sanitized(Replayer *replayer, const Symptom *symptom, const Bytes *candidate) {
  Symptoms now = replayer_sanitize(replayer, candidate);
  const Symptom *same = symptoms_find(&now, symptom->key);
  bool is_kept =
      same && same->severity == symptom->severity && (symptom->is_fatal || !symptoms_fatal(&now));
  symptoms_free(&now);
  return is_kept;
}

static Trial shows_the_same(void *context, const Bytes *candidate) {
  const Shortening *wanted = context;
  Replayer *replayer = wanted->replayer;
  if (replayer->has_failed || clock_seconds() > wanted->deadline ||
      replayer_is_interrupted(replayer))
    return TRIAL_NO_MORE;
  return (!wanted->plain->kind || keeps_plain(replayer, wanted->plain, candidate)) &&
                 (!wanted->symptom->log || keeps_sanitized(replayer, wanted->symptom, candidate))
             ? TRIAL_KEPT
             : TRIAL_LOST;
}

void replayer_shorten(Replayer *replayer, Bytes *input, const Symptom *symptom,
                      const Symptom *plain, double deadline) {
  Shortening wanted = {replayer, symptom, symptom->log ? plain : symptom, deadline};
  minimise(input, shows_the_same, &wanted);
}

void replayer_shorten_options(Replayer *replayer, Bytes *input, const Symptom *symptom,
                              const Symptom *plain, double deadline) {
  Shortening wanted = {replayer, symptom, symptom->log ? plain : symptom, deadline};
  minimise_options(input, shows_the_same, &wanted);
}
