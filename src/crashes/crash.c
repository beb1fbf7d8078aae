#include "crashes/crash.h"

#include "options/packed.h"

void crash_report_free(CrashReport *report) {
  free(report->cause);
  free(report->plain_cause);
  free(report->fingerprint);
  free(report->sanitizers);
  free(report->note);
  free(report->text);
  *report = (CrashReport){0};
}

void crash_free(Crash *crash) {
  free(crash->path);
  free(crash->was);
  strings_free(&crash->options);
  crash_report_free(&crash->report);
  symptom_free(&crash->symptom);
  symptom_free(&crash->plain);
}

void crashes_free(Crashes *crashes) {
  vec_each (crash, crashes)
    crash_free(crash);
  vec_free(crashes);
}

void crash_note_options(Crash *crash, const Launch *launch, const Bytes *input) {
  strings_free(&crash->options);
  if ((crash->has_options = launch->has_options))
    crash->options = packed_options(input);
}

const char *crash_cause(const Crash *crash) {
  return crash->report.cause ?: crash->symptom.cause;
}

const char *crash_fingerprint(const Crash *crash) {
  return crash->report.fingerprint ?: crash->symptom.fingerprint;
}

bool crash_is_hang(const Crash *crash) {
  return text_starts_with(crash_cause(crash) ?: "", KIND_HANG);
}

Severity crash_severity(const Crash *crash) {
  return crash->symptom.kind    ? crash->symptom.severity
         : crash_is_hang(crash) ? SEVERITY_LOW
                                : SEVERITY_MEDIUM;
}

/* That of a hang or a recursion is in the function that its cause names. */
const Frame *crash_place(const Crash *crash) {
  const Symptom *symptom = &crash->symptom;
  const char *in = symptom->cause ? strstr(symptom->cause, " in ") : NULL;
  vec_each (frame, &symptom->frames)
    if (in && strcmp(in + strlen(" in "), frame->function) == 0)
      return frame;
  return symptom->frames.count ? symptom->frames.items : NULL;
}

Indices crashes_in_order(const Crashes *crashes) {
  Indices order = {0};
  for (Severity rank = 0; rank <= SEVERITY_COUNT; rank++)
    vec_each (crash, crashes)
      if (rank == (crash_is_open(crash) ? crash_severity(crash) : SEVERITY_COUNT))
        vec_push(&order, (uint32_t)(crash - crashes->items));
  return order;
}

const char *crash_verdict_name(CrashVerdict verdict) {
  static const char *const names[] = {[VERDICT_UNCHECKED] = "unchecked",
                                      [VERDICT_NEW] = "new",
                                      [VERDICT_STILL] = "still there",
                                      [VERDICT_CHANGED] = "changed",
                                      [VERDICT_FIXED] = "fixed"};
  return names[verdict];
}

static void set_text(json_t *record, const char *key, const char *text) {
  if (text)
    json_object_set_new(record, key, json_text(text));
}

json_t *crash_describe(const Crash *crash, Program *program) {
  json_t *record = json_object();
  set_text(record, "cause", crash_cause(crash));
  set_text(record, "was", crash->was);
  set_text(record, "verdict", crash_verdict_name(crash->verdict));
  set_text(record, "fingerprint", crash_fingerprint(crash));
  set_text(record, "solved", crash->report.note);
  json_object_set_new(record, "known", json_boolean(crash->is_known));
  if (crash->has_options)
    json_object_set_new(record, "options", json_texts(&crash->options));
  if (!crash_is_open(crash))
    return record;
  set_text(record, "severity", severity_name(crash_severity(crash)));
  json_object_set_new(record, "on_empty_input", json_boolean(crash->is_unconditional));
  const Frame *place = crash_place(crash);
  if (place) {
    set_text(record, "function", place->function);
    set_text(record, "file", place->file);
    set_text(record, "path", program_source_path(program, place->file));
    json_object_set_new(record, "line", json_integer(place->line));
  }
  return record;
}
