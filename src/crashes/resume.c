/* Takes up what an earlier run left. The program may have been built again since, so no report is
 * believed until its input has run: a stale one would go on failing jobs, and hide a new crash at
 * its place. No file of a crash is ever removed. */
#include "crashes/internal.h"

#include "base/file.h"
#include "base/notify.h"
#include "crashes/cause.h"
#include "crashes/recheck.h"
#include "crashes/report.h"

static bool queue_files(CrashStore *store, const Strings *paths, bool has_crashed, Error *error) {
  Lead lead = {.has_crashed = has_crashed};
  bool ok = true;
  vec_each (path, paths)
    ok = ok && (!launch_read_input(store->options.replay.launch, *path, &lead.input, &(Error){0}) ||
                queue_add(store, lead, error));
  vec_free(&lead.input);
  return ok;
}

/* An input that once hung and now crashes is in both folders, with one report. */
static void recall_folder(CrashStore *store, const char *folder, Map *seen) {
  Strings paths = store_list_inputs(store, folder);
  Bytes report = {0};
  vec_each (path, &paths) {
    char *report_path = output_report_path(store->options.output, file_name(*path));
    if (map_add(seen, hash_text(file_name(*path))) && file_read(report_path, &report, &(Error){0}))
      crash_report_read((const char *)report.items, *path, &store->crashes);
    free(report_path);
  }
  vec_free(&report);
  strings_free(&paths);
}

/* A report stays as it is for as long as it is right, whichever release wrote it. */
static bool is_out_of_date(const Crash *crash) {
  const CrashReport *report = &crash->report;
  const Symptom *symptom = &crash->symptom;
  if (crash->verdict != VERDICT_STILL)
    return crash->verdict == VERDICT_CHANGED;
  if (!symptom->log != !report->sanitizers)
    return symptom->log; /* a sanitizer has more to say */
  if (report->fingerprint)
    return strcmp(report->cause, symptom->cause) != 0 ||
           strcmp(report->fingerprint, symptom->fingerprint) != 0;
  return strstr(report->cause, " at ") && !cause_has_same_place(report->cause, symptom->cause);
}

static bool refresh(CrashStore *store, Crash *crash, Replayer *replayer, Error *error) {
  Bytes input = {0};
  bool ok = launch_read_input(store->options.replay.launch, crash->path, &input, error);
  if (ok)
    recheck_add_plain(crash, &input, replayer);
  crash->is_unconditional = triage_is_unconditional(store, &crash->symptom);
  ok = ok && (!crash->symptom.log || store_keep_sanitized(store, replayer, error)) &&
       (!is_out_of_date(crash) || store_write(store, crash, &input, replayer, error));
  vec_free(&input);
  return ok;
}

static bool recheck_with(CrashStore *store, Replayer *replayer, Error *error) {
  Indices unchecked = {0};
  vec_each (crash, &store->crashes)
    if (crash->verdict == VERDICT_UNCHECKED)
      vec_push(&unchecked, (uint32_t)(crash - store->crashes.items));
  bool ok = recheck_crashes(&store->crashes, replayer, error);
  vec_each (index, &unchecked) {
    Crash *crash = &store->crashes.items[*index];
    ok = ok && (!crash->symptom.kind || refresh(store, crash, replayer, error));
  }
  vec_free(&unchecked);
  return ok;
}

/* Only the sanitizers that found a crash can say that it is fixed, though this run has others. */
static void recheck_with_own_sanitizers(CrashStore *store) {
  Strings tried = {0};
  vec_each (crash, &store->crashes) {
    const char *needed = crash->report.sanitizers;
    if (crash->verdict != VERDICT_UNCHECKED || recheck_can_see(store->replayer, &crash->report) ||
        strings_contain(&tried, needed))
      continue;
    strings_add(&tried, needed);
    ReplayerOptions options = store->options.replay;
    options.sanitizers = vec_last(&tried);
    options.seeks_leaks = strstr(needed, "leak");
    Error error;
    Replayer *replayer = replayer_new(options, &error);
    if (!replayer || !recheck_with(store, replayer, &error))
      notify_format(store->options.notify,
                    "cannot check the crashes that -fsanitize=%s found: %.*s", options.sanitizers,
                    (int)strcspn(error.message, "\n"), error.message);
    replayer_free(replayer);
  }
  store->has_copied = false; /* new reports need this run's own build */
  strings_free(&tried);
}

/* A fix may close one way to a crash and leave another. */
static bool take_up_ways(CrashStore *store, Crash *crash, Error *error) {
  char *folder = text_format(OUTPUT_WAYS "/%s", file_name(crash->path));
  Strings paths = store_list_inputs(store, folder);
  crash->way_count = paths.count;
  bool ok = (crash->verdict != VERDICT_FIXED && crash->verdict != VERDICT_CHANGED) ||
            queue_files(store, &paths, false, error);
  strings_free(&paths);
  free(folder);
  return ok;
}

bool resume_store(CrashStore *store, Error *error) {
  Map seen = {0};
  recall_folder(store, OUTPUT_CRASHES, &seen);
  recall_folder(store, OUTPUT_HANGS, &seen);
  map_free(&seen);
  if (!recheck_with(store, store->replayer, error))
    return false;
  recheck_with_own_sanitizers(store);
  Strings pending = store_list_inputs(store, OUTPUT_PENDING);
  bool ok = queue_files(store, &pending, true, error);
  vec_each (crash, &store->crashes)
    ok = ok && take_up_ways(store, crash, error);
  strings_free(&pending);
  store_publish(store);
  return ok;
}
