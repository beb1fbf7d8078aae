/* dependence PROGRAM CORPUS [ARG]...: holds the model's input dependence against what tracing sees
 * on a corpus. Prints one JSON object, which also lists the sites on which the two disagree. */
#include "base/file.h"
#include "base/json.h"
#include "model/model.h"
#include "run/inputs.h"
#include "run/trace.h"
#include "run/variants.h"

typedef enum { SITE_UNSEEN, SITE_EXECUTED, SITE_TRACED } Evidence;

static Error error;

static void require(bool ok) {
  if (!ok) {
    error_print(&error, "dependence");
    exit(1);
  }
}

static void observe(const Sites *sites, Executor *probe, Executor *tracer, const Bytes *input,
                    uint8_t *evidence) {
  executor_channel(probe)->probe.list_all = true;
  const Job *job = executor_run_one(probe, input->items, input->count, 0, &error);
  require(job != NULL);
  const Findings *findings = executor_findings(probe, job, (uint32_t)sites->site_of_outcome.count);
  vec_each (finding, findings) {
    uint32_t site = sites->site_of_outcome.items[finding->point];
    evidence[site] = MAX(evidence[site], SITE_EXECUTED);
  }
  Trace trace = {0};
  require(trace_record(&trace, tracer, sites, input->items, input->count, 0, &error));
  vec_each (event, &trace.events) {
    if (event->kind == EVENT_BRANCH)
      evidence[event->site] = SITE_TRACED;
  }
  trace_free(&trace);
}

static void observe_corpus(Program *program, const Strings *command, const char *corpus,
                           uint8_t *evidence) {
  Limits limits = {.timeout_ms = 10000, .max_size = 1 << 20};
  Strings paths = {0};
  InputFiles files = {0};
  Launch launch;
  require(program_build(program, (const Variant *[]){&variant_probe, &variant_tracer}, 2, &paths,
                        &error) &&
          launch_init(&launch, program, command, limits, &error) &&
          inputs_find(corpus, limits.max_size, NULL, &files, &error));
  Executor *executors[2];
  for (size_t i = 0; i < COUNT_OF(executors); i++)
    require((executors[i] = executor_start(
                 (ExecutorOptions){&launch, paths.items[i], .fresh = true}, &error)));
  Bytes input = {0};
  vec_each (file, &files) {
    require(file_read(file->path, &input, &error));
    observe(program_sites(program), executors[0], executors[1], &input, evidence);
  }
  executor_stop(executors[0]);
  executor_stop(executors[1]);
  vec_free(&input);
  inputs_free(&files);
  launch_free(&launch);
  strings_free(&paths);
}

static json_t *compare(const Model *model, const uint8_t *evidence) {
  const Sites *sites = model_sites(model);
  json_t *missed = json_array(), *extra = json_array();
  int counts[SITE_TRACED + 1] = {0};
  for (size_t i = 0; i < sites->sites.count; i++) {
    const Site *site = &sites->sites.items[i];
    bool is_marked = model_outcomes(model)[site->first_outcome].is_dependent;
    counts[evidence[i]]++;
    if (evidence[i] != (is_marked ? SITE_EXECUTED : SITE_TRACED))
      continue;
    char *place = text_format("%s:%u:%u %s", site->file, site->line, site->column,
                              sites->functions.items[site->function].name);
    json_array_append_new(is_marked ? extra : missed, json_text(place));
    free(place);
  }
  return json_pack("{si si so so}", "traced", counts[SITE_TRACED], "untraced",
                   counts[SITE_EXECUTED], "missed", missed, "extra", extra);
}

int main(int count, char **words) {
  require(count >= 3 || error_set(&error, "usage: dependence PROGRAM CORPUS [ARG]..."));
  Strings command = {0};
  for (int i = 1; i < count; i++)
    if (i != 2)
      strings_add(&command, words[i]);
  Program *program = program_open(words[1], &(ProgramOptions){0}, &error);
  require(program != NULL);
  ModelOptions options = {.fixed_arguments = !strings_contain(&command, PLACEHOLDER_ARGUMENT)};
  Model *model = model_new(program_module(program), program_sites(program), &options, &error);
  require(model != NULL);
  uint8_t *evidence = memory_new(program_sites(program)->sites.count, 1);
  observe_corpus(program, &command, words[2], evidence);
  json_print(compare(model, evidence));
  free(evidence);
  model_free(model);
  program_close(program);
  strings_free(&command);
  return 0;
}
