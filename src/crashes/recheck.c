/* An input may show several symptoms, and on real programs the same harmless ones come with nearly
 * every input. So each report first claims the symptom that it describes. Only then is it asked of
 * the other inputs whether anything is wrong with them that no report stands for. */
#include "crashes/recheck.h"

#include "base/map.h"
#include "crashes/cause.h"
#include "options/commands.h"

bool recheck_can_see(const Replayer *replayer, const CrashReport *report) {
  const ReplayerOptions *options = replayer_options(replayer);
  Strings needed = {0}, present = {0};
  strings_add_split(&needed, report->sanitizers ?: "", ",");
  strings_add_split(&present, options->sanitizers ?: "", ",");
  strings_add(&present, options->seeks_leaks ? "leak" : "");
  bool can_see = true;
  vec_each (name, &needed)
    can_see &= strings_contain(&present, *name);
  strings_free(&present);
  strings_free(&needed);
  return can_see;
}

bool recheck_read_input(const Launch *launch, const char *path, Bytes *input, Error *error) {
  return commands_read_input(path, input, error) &&
         (launch->has_options || !packed_size(input) ||
          error_set(error,
                    "'%s' was found with options that byway chose\n"
                    "Put @options among the arguments, where it was then.",
                    path));
}

/* All that an input shows, named. A fatal symptom is the last. */
static Symptoms observe(Replayer *replayer, const Crash *crash, const Bytes *input) {
  Symptom plain = crash_is_hang(crash) ? replayer_plain(replayer, input) : (Symptom){0};
  Symptoms symptoms = symptom_is_hang(&plain) ? (Symptoms){0} : replayer_sanitize(replayer, input);
  vec_each (symptom, &symptoms)
    replayer_name(replayer, symptom);
  Symptom *fatal = symptoms_fatal(&symptoms);
  if (!crash_is_hang(crash) && (!fatal || !fatal->frames.count || fatal->traits & TRAIT_WILD_JUMP))
    plain = replayer_plain(replayer, input);
  if (plain.kind && replayer_choose(fatal, &plain) == &plain) {
    if (fatal)
      symptom_free(&vec_pop(&symptoms));
    vec_push(&symptoms, plain);
  } else {
    symptom_free(&plain);
  }
  return symptoms;
}

/* How well a symptom fits a report; 0 for not at all. A function may have undefined behaviour of
 * one kind in many lines, so for that the fingerprint is believed. */
static int rate_fit(const CrashReport *report, const Symptom *symptom) {
  const char *cause = symptom->log ? report->cause : report->plain_cause ?: report->cause;
  if (report->fingerprint && strcmp(report->fingerprint, symptom->fingerprint) == 0)
    return 3;
  if (cause_has_same_place(cause, symptom->cause))
    return 2;
  return cause_is_alike(cause, symptom->cause) && (symptom->is_fatal || !report->fingerprint);
}

/* A sanitizer may stop a run before it comes to where the plain program crashes. */
static bool crashes_as_reported(Replayer *replayer, const Crash *crash, const Bytes *input) {
  Symptom plain = replayer_plain(replayer, input);
  bool is_same = plain.kind && rate_fit(&crash->report, &plain);
  symptom_free(&plain);
  return is_same;
}

static const Symptom *find_reported(Replayer *replayer, const Crash *crash, const Bytes *input,
                                    const Symptoms *symptoms) {
  const Symptom *best = NULL, *fatal = symptoms_fatal(symptoms);
  int best_fit = 0;
  vec_each (symptom, symptoms) {
    bool is_outdone = fatal && fatal->log && symptom != fatal; /* by what is now worse */
    int fit = is_outdone ? 0 : rate_fit(&crash->report, symptom);
    best = fit > best_fit ? symptom : best;
    best_fit = MAX(fit, best_fit);
  }
  if (!best && fatal && fatal->log && !crash->report.sanitizers &&
      crashes_as_reported(replayer, crash, input))
    return fatal;
  return best;
}

static void conclude(Crash *crash, CrashVerdict verdict, const Symptom *symptom) {
  crash->verdict = verdict;
  crash->symptom = symptom ? symptom_copy(symptom) : (Symptom){0};
  crash->was = crash->report.cause ? text_copy(crash->report.cause) : NULL;
}

static void judge_unmatched(Crash *crash, const Symptoms *symptoms, const Map *claimed) {
  const Symptom *worst = symptoms_fatal(symptoms);
  vec_each (symptom, symptoms)
    if (!map_find(claimed, symptom->identity) &&
        (!worst || (!worst->is_fatal && symptom->severity < worst->severity)))
      worst = symptom;
  conclude(crash,
           !worst                ? VERDICT_FIXED
           : crash->report.cause ? VERDICT_CHANGED
                                 : VERDICT_NEW,
           worst);
}

typedef struct {
  Crash *crash;
  Symptoms symptoms;
} Unmatched;

bool recheck_crashes(Crashes *crashes, Replayer *replayer, Error *error) {
  Vec(Unmatched) unmatched = {0};
  Map claimed = {0};
  Bytes input = {0};
  vec_each (crash, crashes) {
    if (crash->verdict == VERDICT_UNCHECKED && !replayer_is_interrupted(replayer) &&
        recheck_read_input(replayer_options(replayer)->launch, crash->path, &input, &(Error){0}) &&
        input.count <= replayer_options(replayer)->launch->limits.max_size) {
      crash_note_options(crash, replayer_options(replayer)->launch, &input);
      Symptoms symptoms = observe(replayer, crash, &input);
      const Symptom *same =
          crash->report.cause ? find_reported(replayer, crash, &input, &symptoms) : NULL;
      if (same)
        conclude(crash, VERDICT_STILL, same);
      if (!same && recheck_can_see(replayer, &crash->report))
        vec_push(&unmatched, (Unmatched){crash, symptoms});
      else
        symptoms_free(&symptoms);
    }
    if (crash->verdict == VERDICT_STILL)
      map_add(&claimed, crash->symptom.identity);
  }
  bool ok = replayer_check(replayer, error);
  vec_each (entry, &unmatched) {
    if (ok)
      judge_unmatched(entry->crash, &entry->symptoms, &claimed);
    symptoms_free(&entry->symptoms);
  }
  vec_free(&unmatched);
  map_free(&claimed);
  vec_free(&input);
  return ok;
}

void recheck_add_plain(Crash *crash, const Bytes *input, Replayer *replayer) {
  if (!crash->symptom.log || !crash->symptom.is_fatal || crash->plain.kind)
    return;
  crash->plain = replayer_plain(replayer, input);
  if (symptom_is_hang(&crash->plain))
    symptom_free(&crash->plain);
}
