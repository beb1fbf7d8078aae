/* Decides what an input shows that is new, and keeps that. The sanitizers' word counts first. What
 * crashes only without them is judged by the probe. */
#include "crashes/internal.h"

#include "base/clock.h"
#include "base/file.h"
#include "crashes/recheck.h"
#include "options/packed.h"

#include <stdio.h>
#include <unistd.h>

enum {
  TRIES_PER_KEY = 3,      /* a fault that needed earlier runs may later come by itself */
  UNCONFIRMED_LIMIT = 20, /* files from one run; a leak can make one out of every input */
};

typedef struct {
  CrashStore *store;
  const Lead *lead;
  double deadline; /* for shortening */
  Error *error;
} Triage;

bool triage_is_unconditional(CrashStore *store, const Symptom *symptom) {
  if (!symptom->log)
    return false;
  if (!store->has_run_empty) {
    store->has_run_empty = true;
    store->on_empty = replayer_sanitize(store->replayer, &(Bytes){0});
  }
  vec_each (other, &store->on_empty) {
    replayer_name(store->replayer, other);
    if (other->identity == symptom->identity)
      return true;
  }
  return false;
}

static bool is_at_same_line(const Symptom *a, const Symptom *b) {
  return a->frames.count && b->frames.count && a->frames.items->line == b->frames.items->line &&
         strcmp(a->frames.items->file, b->frames.items->file) == 0;
}

/* Undefined behaviour on the line of a crash, such as an index out of bounds, is that crash. */
static bool stands_for(const Crash *crash, const Symptom *symptom) {
  if (crash->verdict == VERDICT_UNCHECKED)
    return strcmp(crash->report.cause, symptom->cause) == 0;
  return crash_is_open(crash) &&
         (crash->symptom.identity == symptom->identity ||
          (!symptom->log && crash->plain.identity == symptom->identity) ||
          (!symptom->is_fatal && symptom->severity != SEVERITY_LOW && crash->symptom.is_fatal &&
           !crash_is_hang(crash) && is_at_same_line(&crash->symptom, symptom)));
}

/* From 1; 0 if the symptom is new. */
static uint32_t find_crash(const CrashStore *store, const Symptom *symptom) {
  vec_each (crash, &store->crashes)
    if (stands_for(crash, symptom))
      return (uint32_t)(crash - store->crashes.items) + 1;
  return 0;
}

/* Options are always cut, and whatever the deadline: the report says that the crash needs them. */
static void shorten(const Triage *triage, Crash *crash, Bytes *input) {
  /* Some programs have undefined behaviour in dozens of places. */
  const double most = crash->symptom.is_fatal ? 3 : 1;
  Replayer *replayer = triage->store->replayer;
  const CrashStoreOptions *options = &triage->store->options;
  if (options->replay.launch->has_options)
    replayer_shorten_options(replayer, input, &crash->symptom, &crash->plain,
                             clock_seconds() + most);
  if (options->is_in_campaign && !symptom_is_hang(&crash->symptom))
    replayer_shorten(replayer, input, &crash->symptom, &crash->plain,
                     MIN(triage->deadline, clock_seconds() + most));
}

/* The report must tell of the input that is kept, whose sizes and offsets differ. */
static void renew_log(Replayer *replayer, Crash *crash, const Bytes *input) {
  Symptoms again = crash->symptom.log ? replayer_sanitize(replayer, input) : (Symptoms){0};
  Symptom *same = symptoms_find(&again, crash->symptom.key);
  if (same) {
    free(crash->symptom.log);
    crash->symptom.log = text_copy(same->log);
  }
  symptoms_free(&again);
}

/* Whether a crash without sanitizers is known as a bug of its own, which they too see at its line.
 * An input that meets another fault on the way there need not keep it. */
static bool is_own_bug(const CrashStore *store, const Symptom *plain) {
  vec_each (crash, &store->crashes)
    if (crash->plain.kind && crash->plain.identity == plain->identity &&
        is_at_same_line(&crash->symptom, plain))
      return true;
  return false;
}

/* `plain` is how the same run ends without sanitizers; it may be none. */
static bool add_crash(const Triage *triage, const Symptom *symptom, const Symptom *plain) {
  CrashStore *store = triage->store;
  const Lead *lead = triage->lead;
  Crash crash = {.verdict = VERDICT_NEW,
                 .symptom = symptom_copy(symptom),
                 .plain = symptom->log && !symptom_is_hang(plain) && !is_own_bug(store, plain)
                              ? symptom_copy(plain)
                              : (Symptom){0},
                 .report = {.note = lead->note && symptom->severity != SEVERITY_NOTE
                                        ? text_copy(lead->note)
                                        : NULL},
                 .is_unconditional = triage_is_unconditional(store, symptom),
                 .is_credited = true,
                 .finder = lead->finder,
                 .seconds = lead->seconds};
  Bytes input = {0};
  vec_append(&input, lead->input.items, lead->input.count);
  shorten(triage, &crash, &input);
  if (input.count != lead->input.count)
    renew_log(store->replayer, &crash, &input);
  vec_push(&store->crashes, crash);
  bool ok = store_write(store, &vec_last(&store->crashes), &input, store->replayer, triage->error);
  store_publish(store);
  vec_free(&input);
  return ok;
}

/* Notes the points that an input reaches on its way to a crash, and tells whether any is new. */
static bool note_way(CrashStore *store, const Crash *crash, const Bytes *input) {
  Indices points = {0};
  bool is_new = false;
  replayer_probe(store->replayer, input, &points);
  vec_each (point, &points)
    is_new |= map_add(&store->way_points, hash_mix(hash_text(crash->path), *point));
  vec_free(&points);
  return is_new;
}

/* The finder knows nothing of the ways that earlier runs kept. */
static void note_kept_ways(CrashStore *store, const Crash *crash, const char *folder) {
  if (!map_add(&store->way_points, hash_text(crash->path)))
    return;
  Strings paths = store_list_inputs(store, folder);
  Bytes input = {0};
  strings_add(&paths, crash->path);
  vec_each (path, &paths)
    if (launch_read_input(store->options.replay.launch, *path, &input, &(Error){0}) &&
        input.count <= store->options.replay.launch->limits.max_size)
      note_way(store, crash, &input);
  vec_free(&input);
  strings_free(&paths);
}

static bool shares_input(const CrashStore *store, const char *path) {
  vec_each (crash, &store->crashes)
    if (strcmp(crash->path, path) == 0)
      return true;
  return false;
}

static void remove_superseded(const CrashStore *store, const char *path, const Crash *crash) {
  const Output *output = store->options.output;
  Sha1 name;
  snprintf(name.hex, sizeof name.hex, "%s", file_name(path));
  char *report = output_report_path(output, name.hex);
  char *old_ways = output_input_path(output, OUTPUT_WAYS, name.hex);
  char *ways = output_input_path(output, OUTPUT_WAYS, file_name(crash->path));
  output_remove_input(output, OUTPUT_CRASHES, &name);
  unlink(report);
  rename(old_ways, ways);
  free(ways);
  free(old_ways);
  free(report);
}

/* The lead shows without options what this run has so far only seen with some. */
static bool supersede(const Triage *triage, Crash *crash) {
  CrashStore *store = triage->store;
  char *path = text_copy(crash->path);
  Bytes input = {0};
  vec_append(&input, triage->lead->input.items, triage->lead->input.count);
  symptom_free(&crash->plain);
  recheck_add_plain(crash, &input, store->replayer);
  shorten(triage, crash, &input);
  renew_log(store->replayer, crash, &input);
  bool ok = store_write(store, crash, &input, store->replayer, triage->error);
  if (ok && !shares_input(store, path))
    remove_superseded(store, path, crash);
  store_publish(store);
  vec_free(&input);
  free(path);
  return ok;
}

static bool add_way(const Triage *triage, Crash *crash) {
  CrashStore *store = triage->store;
  const Lead *lead = triage->lead;
  if (crash->options.count && !packed_size(&lead->input) && crash->verdict == VERDICT_NEW &&
      !crash_is_hang(crash))
    return supersede(triage, crash);
  if (!lead->hints.is_other_way)
    return true;
  char *folder = text_format(OUTPUT_WAYS "/%s", file_name(crash->path));
  note_kept_ways(store, crash, folder);
  bool is_new = note_way(store, crash, &lead->input);
  bool ok = !is_new || store_add_input(store, folder, &lead->input, triage->error);
  crash->way_count += is_new;
  if (is_new)
    store_publish(store);
  free(folder);
  return ok;
}

static bool keep(const Triage *triage, const Symptom *symptom, const Symptom *plain) {
  CrashStore *store = triage->store;
  uint32_t number = find_crash(store, symptom);
  bool ok = !number ? add_crash(triage, symptom, plain)
                    : !symptom->is_fatal || add_way(triage, &store->crashes.items[number - 1]);
  if (symptom->log)
    *map_at(&store->crash_of_key, symptom->key) = number ?: (uint32_t)store->crashes.count;
  return ok;
}

static bool set_aside(const Triage *triage) {
  CrashStore *store = triage->store;
  pthread_mutex_lock(&store->lock);
  size_t count = ++store->counts.unconfirmed;
  store->counts.short_of_memory += triage->lead->hints.lacked_memory;
  pthread_mutex_unlock(&store->lock);
  return count > UNCONFIRMED_LIMIT ||
         store_add_input(store, OUTPUT_UNCONFIRMED, &triage->lead->input, triage->error);
}

static bool keep_harmless(const Triage *triage, Symptoms *symptoms) {
  CrashStore *store = triage->store;
  vec_each (symptom, symptoms) {
    if (map_find(&store->crash_of_key, symptom->key))
      continue;
    replayer_name(store->replayer, symptom);
    if (!keep(triage, symptom, &(Symptom){0}))
      return false;
  }
  return true;
}

/* Before a fatal symptom, undefined behaviour is mostly its first sign. */
static bool keep_all(const Triage *triage, Symptoms *symptoms) {
  CrashStore *store = triage->store;
  Symptom *fatal = symptoms_fatal(symptoms);
  uint32_t number = fatal ? map_get(&store->crash_of_key, fatal->key) : 0;
  if (number && !(fatal->traits & TRAIT_WILD_JUMP))
    return add_way(triage, &store->crashes.items[number - 1]);
  bool needs_probe = fatal || triage->lead->has_crashed || !store->options.replay.sanitizers;
  Symptom plain =
      needs_probe ? replayer_plain(store->replayer, &triage->lead->input) : (Symptom){0};
  if (fatal)
    replayer_name(store->replayer, fatal);
  const Symptom *chosen = replayer_choose(fatal, &plain);
  bool ok = replayer_check(store->replayer, triage->error) &&
            (chosen->kind ? keep(triage, chosen, &plain)
                          : !triage->lead->has_crashed || set_aside(triage)) &&
            (fatal || keep_harmless(triage, symptoms));
  symptom_free(&plain);
  return ok;
}

bool triage_examine(CrashStore *store, const Lead *lead, double deadline, Error *error) {
  Symptoms symptoms = replayer_sanitize(store->replayer, &lead->input);
  bool ok = keep_all(&(Triage){store, lead, deadline, error}, &symptoms) &&
            replayer_check(store->replayer, error);
  symptoms_free(&symptoms);
  return ok;
}

bool crashes_try_slow(CrashStore *store, const Bytes *input, bool *has_ended, Error *error) {
  pthread_mutex_lock(&store->work_lock);
  Symptom symptom = replayer_plain(store->replayer, input);
  pthread_mutex_lock(&store->lock);
  Lead lead = {.input = *input,
               .finder = store->finder,
               .seconds = store->started ? clock_seconds() - store->started : 0};
  pthread_mutex_unlock(&store->lock);
  bool ok = replayer_check(store->replayer, error) &&
            (symptom_is_hang(&symptom)
                 ? keep(&(Triage){store, &lead, 0, error}, &symptom, &(Symptom){0})
                 : !symptom.kind || crashes_submit(store, input, (CrashHints){0}, error));
  pthread_mutex_unlock(&store->work_lock);
  *has_ended = ok && !symptom.kind;
  symptom_free(&symptom);
  return ok;
}

static bool is_worth_a_look(CrashStore *store, const Symptoms *symptoms) {
  bool is_worth = false;
  vec_each (symptom, symptoms)
    if (!map_find(&store->crash_of_key, symptom->key) &&
        (symptom->is_fatal || !symptoms_fatal(symptoms)))
      is_worth |= (*map_at(&store->tries, symptom->key))++ < TRIES_PER_KEY;
  return is_worth;
}

static bool screen(CrashStore *store, const InputList *inputs, SanitizedMode mode, Error *error) {
  Symptoms *results = memory_new(inputs->count + 1, sizeof *results);
  replayer_screen(store->replayer, mode, inputs->items, inputs->count, results);
  bool ok = replayer_check(store->replayer, error);
  for (size_t i = 0; i < inputs->count; i++) {
    Lead lead = {.input = inputs->items[i], .has_crashed = symptoms_fatal(&results[i])};
    ok = ok && (!is_worth_a_look(store, &results[i]) || queue_add(store, lead, error));
    symptoms_free(&results[i]);
  }
  free(results);
  pthread_mutex_lock(&store->lock);
  store->counts.screened += inputs->count;
  pthread_mutex_unlock(&store->lock);
  return ok;
}

bool crashes_screen(CrashStore *store, const InputList *inputs, SanitizedMode mode, Error *error) {
  if (!store->options.replay.sanitizers)
    return true;
  InputList unseen = {0}; /* owns no input */
  pthread_mutex_lock(&store->work_lock);
  vec_each (input, inputs)
    if (mode == SANITIZED_QUICK ||
        map_add(&store->screened, hash_bytes(input->items, input->count)))
      vec_push(&unseen, *input);
  bool ok = screen(store, &unseen, mode, error);
  pthread_mutex_unlock(&store->work_lock);
  vec_free(&unseen);
  return ok;
}

bool crashes_leaves_process(CrashStore *store, const Bytes *input) {
  if (input->count > store->options.replay.launch->limits.max_size)
    return false;
  pthread_mutex_lock(&store->work_lock);
  Job job = replayer_probe(store->replayer, input, NULL);
  pthread_mutex_unlock(&store->work_lock);
  return job.ending == ENDING_EXITED && job.traits & TRAIT_LEFT;
}
