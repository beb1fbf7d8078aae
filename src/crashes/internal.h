/* What the parts of the store share. */
#pragma once

#include "base/map.h"
#include "crashes/known.h"
#include "crashes/store.h"

#include <pthread.h>

/* An input that waits to be looked into. */
typedef struct {
  Bytes input;
  Sha1 name;
  bool has_crashed; /* and is in pending/; otherwise it is only under suspicion */
  CrashHints hints;
  char *note; /* may be NULL */
  Finder finder;
  double seconds;
} Lead;

struct CrashStore {
  CrashStoreOptions options;

  pthread_mutex_t work_lock; /* held while inputs run; it comes before the other */
  Replayer *replayer;
  Crashes crashes;
  Known known;
  Map crash_of_key;  /* by the key of a sanitizer's symptom: its crash from 1, or 0 for none */
  Map tries;         /* of screened inputs, by such a key */
  Map way_points;    /* by a crash's path, alone and with each point that its inputs reach */
  Map screened;      /* the hashes of the inputs that were screened in a fresh process */
  Symptoms on_empty; /* what the empty input shows, once `has_run_empty` */
  bool has_run_empty;
  double overtime; /* seconds spent on leads after a deadline or an interrupt */
  bool has_copied; /* the build with sanitizers into the output folder */

  pthread_mutex_t lock; /* never held for long */
  Vec(Lead) leads;
  Map taken; /* by the hash of a name: 1 if it was suspected, and 2 once it has crashed */
  InputList samples;
  Finder finder;
  double started;
  CrashCounts counts;
  json_t *description;
};

/* queue.c */
/* Queues a copy of the lead's input and note. One that has crashed goes to pending/ first. */
bool queue_add(CrashStore *store, Lead lead, Error *error);
void queue_free(CrashStore *store);

/* triage.c. These are called under the work lock. */
/* Keeps whatever is new in the lead, and shortens that until `deadline`. */
bool triage_examine(CrashStore *store, const Lead *lead, double deadline, Error *error);
bool triage_is_unconditional(CrashStore *store, const Symptom *symptom);

/* store.c, likewise. */
/* Writes a crash's report from its symptom, and then its input. */
bool store_write(CrashStore *store, Crash *crash, const Bytes *input, Replayer *replayer,
                 Error *error);
bool store_keep_sanitized(CrashStore *store, const Replayer *replayer, Error *error);
/* Adds an input to a folder that is made when it is first needed. */
bool store_add_input(const CrashStore *store, const char *folder, const Bytes *input, Error *error);
/* The paths of the inputs in a subfolder that byway named. */
Strings store_list_inputs(const CrashStore *store, const char *folder);
/* Brings the counts and the description up to date with the crashes. */
void store_publish(CrashStore *store);

/* resume.c */
bool resume_store(CrashStore *store, Error *error);
