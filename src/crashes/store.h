/* The one store of crashes and hangs: an input and a report for each cause, in the output folder.
 *
 * An input that crashed is written to pending/ at once, and looked into when there is time. It then
 * becomes a new crash, another way to an old one, or is set aside as unconfirmed. Nothing counts
 * until a fresh process has shown it. docs/crashes.md has the whole picture.
 *
 * Any thread may call these functions. */
#pragma once

#include "corpus/input_list.h"
#include "corpus/output.h"
#include "crashes/crash.h"
#include "crashes/replayer.h"

/* What the pointers refer to must outlive the store. */
typedef struct {
  ReplayerOptions replay;
  const Output *output;
  const Strings *known;                /* what --known names; may be NULL */
  void (*notify)(const char *message); /* may be NULL */
  /* A campaign settles the store between its turns, and has crashes shortened and credited. */
  bool is_in_campaign;
} CrashStoreOptions;

typedef struct CrashStore CrashStore;

/* Runs the crashes that the folder holds on today's program, and brings their reports up to date.
 */
CrashStore *crashes_open(CrashStoreOptions options, Error *error);
void crashes_close(CrashStore *store);

/* What the finder knows of a crashing input. */
typedef struct {
  bool is_other_way;  /* it alone takes some outcome, so it is kept even if its cause is not new */
  bool lacked_memory; /* an allocation had failed */
} CrashHints;

/* Takes an input that crashed some build. */
bool crashes_submit(CrashStore *store, const Bytes *input, CrashHints hints, Error *error);

/* Takes an input that may have a fault which only the sanitizers see. `note` says how it was
 * solved for, and a finding is credited to FINDER_FAULTS. */
void crashes_suspect(CrashStore *store, const uint8_t *input, size_t size, const char *note);

/* Takes an input with nothing against it, to be screened if there is time. */
void crashes_sample(CrashStore *store, const uint8_t *input, size_t size);
bool crashes_wants_samples(CrashStore *store);

/* Hands over up to `limit` of the samples, the newest first. */
InputList crashes_take_samples(CrashStore *store, size_t limit);

/* Gives an input that ran long the whole time limit, and keeps it if it hangs in a new place.
 * `*has_ended` tells whether it came to an end without a fault. */
bool crashes_try_slow(CrashStore *store, const Bytes *input, bool *has_ended, Error *error);

/* Looks into what was taken. Shortening ends by `deadline` on the clock, or at an interrupt, and
 * the rest a second later; what is left then stays pending. */
bool crashes_settle(CrashStore *store, double deadline, Error *error);

/* Settles, unless a campaign does that. */
bool crashes_keep_up(CrashStore *store, Error *error);

/* Runs inputs that seemed sound under the sanitizers, and takes those that show anything new. */
bool crashes_screen(CrashStore *store, const InputList *inputs, SanitizedMode mode, Error *error);

/* What is taken from now on was found by `finder`, in a campaign that began at `started` by the
 * clock, or that has not yet begun if that is 0. */
void crashes_credit(CrashStore *store, Finder finder, double started);

/* Of the open findings, unless it says otherwise. */
typedef struct {
  size_t crashes, hangs;
  size_t fatal;   /* crashes that are more than undefined behaviour or a leak */
  size_t failing; /* crashes that are not known */
  size_t by[FINDER_COUNT];
  size_t fixed;
  size_t pending, unconfirmed; /* inputs */
  size_t short_of_memory;      /* of the unconfirmed */
  uint64_t screened;
} CrashCounts;

/* These two never wait for a run. */
CrashCounts crashes_count(CrashStore *store);
/* {"crashes", "hangs", "fixed"}: lists for run.json, the most severe first. */
json_t *crashes_describe(CrashStore *store);

/* Adds those lists and their counts to the content of run.json. */
void crashes_add_to_record(CrashStore *store, json_t *record);

/* All findings, fixed ones too. Only while no other thread uses the store. */
const Crashes *crashes_list(const CrashStore *store);

/* Whether the input makes a harness end its process, as by calling exit. */
bool crashes_leaves_process(CrashStore *store, const Bytes *input);
