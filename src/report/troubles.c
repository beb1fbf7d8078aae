/* Where a corpus's crashes and hangs stopped. */
#include "report/parts.h"

#include "crashes/cause.h"

/* Each hang takes the whole time limit again. */
enum { CRASHES_PLACED = 200, HANGS_PLACED = 4 };

typedef struct {
  const Coverage *coverage;
  Recorder *recorder; /* NULL until wanted, as is the next */
  Symbolizer *symbolizer;
} Placer;

static json_t *describe_place(Placer *placer, const Job *job) {
  const Coverage *coverage = placer->coverage;
  Symptom symptom = symptom_of_job(job);
  placer->symbolizer = placer->symbolizer ?: symbolizer_new(coverage->recorder.executable);
  cause_name(&symptom, placer->symbolizer, coverage->options.program);
  json_t *place = json_null();
  if (symptom.frames.count) {
    place = report_place((Place){symptom.frames.items->file, symptom.frames.items->line});
    report_set(place, "function", json_text(symptom.frames.items->function));
  }
  symptom_free(&symptom);
  return place;
}

static bool place_input(Placer *placer, const Input *input, json_t *entry, Error *error) {
  const Coverage *coverage = placer->coverage;
  Bytes content = {0};
  Recording recording = {0};
  bool is_there = launch_read_input(coverage->options.launch, input->path, &content, &(Error){0}) &&
                  content.count <= coverage->options.launch->limits.max_size;
  bool ok = !is_there ||
            ((placer->recorder = placer->recorder ?: recorder_start(&coverage->recorder, error)) &&
             recorder_run_one(placer->recorder, &content, 0, &recording, error));
  vec_free(&content);
  if (ok && is_there && job_faulted(recording.job))
    report_set(entry, "at", describe_place(placer, recording.job));
  return ok;
}

bool report_place_troubles(const Coverage *coverage, json_t *document, Error *error) {
  Placer placer = {.coverage = coverage};
  size_t crashes = 0, hangs = 0;
  bool ok = true;
  for (uint32_t i = 0; ok && i < coverage->input_count; i++) {
    const Input *input = coverage_input(coverage, i);
    json_t *entry = NULL;
    if (input->ending == ENDING_CRASHED && crashes < CRASHES_PLACED)
      entry = json_array_get(json_object_get(document, "crashes"), crashes++);
    else if (input->ending == ENDING_TIMED_OUT && hangs < HANGS_PLACED)
      entry = json_array_get(json_object_get(document, "hangs"), hangs++);
    ok = !entry || place_input(&placer, input, entry, error);
  }
  recorder_stop(placer.recorder);
  if (placer.symbolizer)
    symbolizer_free(placer.symbolizer);
  return ok;
}
