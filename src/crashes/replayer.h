/* Runs single inputs in fresh processes to see what is wrong with them: under the sanitizers, and
 * in the probe, which stands for the program without any.
 *
 * A failure to run sticks. From then on nothing is seen, and replayer_check reports it. A Replayer
 * is used by one thread at a time. */
#pragma once

#include "crashes/sanitized.h"
#include "crashes/symptom.h"

#include <signal.h>

/* What the pointers refer to must outlive the Replayer. */
typedef struct {
  Program *program;
  const Launch *launch;
  const char *sanitizers; /* as after -fsanitize=; NULL for none */
  bool seeks_leaks;
  const volatile sig_atomic_t *interrupted; /* may be NULL */
} ReplayerOptions;

typedef struct Replayer Replayer;

/* Makes the build with sanitizers. The probe is built when it is first needed. */
Replayer *replayer_new(ReplayerOptions options, Error *error);
void replayer_free(Replayer *replayer);

bool replayer_check(const Replayer *replayer, Error *error);
const ReplayerOptions *replayer_options(const Replayer *replayer);
bool replayer_is_interrupted(const Replayer *replayer);

/* The build with sanitizers, or NULL. */
const char *replayer_executable(const Replayer *replayer);

/* What the sanitizers say of each input, unnamed. `results` has room for `count`. */
void replayer_screen(Replayer *replayer, SanitizedMode mode, const Bytes *inputs, size_t count,
                     Symptoms *results);
Symptoms replayer_sanitize(Replayer *replayer, const Bytes *input);

/* Runs the probe. Adds the points that the input reaches to `points`, which may be NULL. */
Job replayer_probe(Replayer *replayer, const Bytes *input, Indices *points);

/* How the input crashes or hangs in the probe, named; none if it does not. */
Symptom replayer_plain(Replayer *replayer, const Bytes *input);

/* Names a symptom that the sanitizers showed. */
void replayer_name(Replayer *replayer, Symptom *symptom);

/* Adds a named symptom's stack, or the sanitizer's whole report. */
void replayer_add_evidence(Replayer *replayer, const Symptom *symptom, Text *text);

/* Of what the sanitizers and the probe saw of one crash, the better account. Either may be none. */
const Symptom *replayer_choose(const Symptom *sanitized, const Symptom *plain);

/* Shortens an input until `deadline` by the clock. It keeps `symptom`; and `plain`, unless that is
 * none, as users will first try the program that they have. */
void replayer_shorten(Replayer *replayer, Bytes *input, const Symptom *symptom,
                      const Symptom *plain, double deadline);

/* Likewise, but only the options that are packed in it. */
void replayer_shorten_options(Replayer *replayer, Bytes *input, const Symptom *symptom,
                              const Symptom *plain, double deadline);
