#include "crashes/symptom.h"

#include "base/hash.h"

#include <signal.h>

enum {
  JOB_KEY_FRAMES = 3, /* as many as a cause can name */
  LOG_KEY_FRAMES = 6, /* a sanitizer's own come first */
};

/* Where a recursion ran out of stack is chance. The least of the frames that recur is not. */
static uint64_t hash_stack(uint64_t key, unsigned traits, const uint32_t *addresses, size_t count,
                           size_t limit) {
  uint32_t least = UINT32_MAX;
  for (size_t i = 0; traits & TRAIT_STACK_OVERFLOW && i < count; i++)
    for (size_t j = 0; j < i; j++)
      least = addresses[i] && addresses[i] == addresses[j] ? MIN(least, addresses[i]) : least;
  if (least != UINT32_MAX)
    return hash_mix(key, least);
  for (size_t i = 0; i < MIN(count, limit); i++)
    key = hash_mix(key, addresses[i]);
  return key;
}

uint64_t symptom_key(const Symptom *symptom) {
  return hash_stack(hash_text(symptom->kind), symptom->traits, symptom->addresses.items,
                    symptom->addresses.count, LOG_KEY_FRAMES);
}

uint64_t symptom_key_of_job(const Job *job) {
  return hash_stack(hash_mix(job->ending, job->code), job->traits, job->frames, FRAME_LIMIT,
                    JOB_KEY_FRAMES);
}

static Severity rate_signal(const Job *job) {
  if (job->traits & TRAIT_SMASHED)
    return SEVERITY_CRITICAL;
  if (job->traits & (TRAIT_NULL | TRAIT_STACK_OVERFLOW) ||
      (job->code != SIGSEGV && job->code != SIGBUS))
    return SEVERITY_MEDIUM;
  return job->traits & (TRAIT_WRITE | TRAIT_WILD_JUMP) ? SEVERITY_CRITICAL : SEVERITY_HIGH;
}

Symptom symptom_of_job(const Job *job) {
  if (job->ending != ENDING_CRASHED && job->ending != ENDING_TIMED_OUT)
    return (Symptom){0};
  bool is_hang = job->ending == ENDING_TIMED_OUT;
  Symptom symptom = {.kind = is_hang ? text_copy(KIND_HANG)
                             : job->traits & TRAIT_STACK_OVERFLOW
                                 ? text_copy("stack overflow")
                                 : text_format("SIG%s", sigabbrev_np(job->code) ?: "?"),
                     .severity = is_hang ? SEVERITY_LOW : rate_signal(job),
                     .is_fatal = true,
                     .traits = job->traits,
                     .key = symptom_key_of_job(job)};
  for (size_t i = 0; i < FRAME_LIMIT && job->frames[i]; i++)
    vec_push(&symptom.addresses, job->frames[i]);
  return symptom;
}

static char *copy_text(const char *text) {
  return text ? text_copy(text) : NULL;
}

Symptom symptom_copy(const Symptom *symptom) {
  Symptom copy = {.kind = copy_text(symptom->kind),
                  .severity = symptom->severity,
                  .is_fatal = symptom->is_fatal,
                  .traits = symptom->traits,
                  .log = copy_text(symptom->log),
                  .key = symptom->key,
                  .cause = copy_text(symptom->cause),
                  .fingerprint = copy_text(symptom->fingerprint),
                  .identity = symptom->identity};
  vec_append(&copy.addresses, symptom->addresses.items, symptom->addresses.count);
  vec_append(&copy.entered, symptom->entered.items, symptom->entered.count);
  vec_each (frame, &symptom->frames)
    frames_add(&copy.frames, frame);
  return copy;
}

void symptom_free(Symptom *symptom) {
  free(symptom->kind);
  free(symptom->log);
  free(symptom->cause);
  free(symptom->fingerprint);
  vec_free(&symptom->addresses);
  vec_free(&symptom->entered);
  frames_free(&symptom->frames);
  *symptom = (Symptom){0};
}

Symptom *symptoms_find(const Symptoms *symptoms, uint64_t key) {
  vec_each (symptom, symptoms)
    if (symptom->key == key)
      return symptom;
  return NULL;
}

Symptom *symptoms_fatal(const Symptoms *symptoms) {
  vec_each (symptom, symptoms)
    if (symptom->is_fatal)
      return symptom;
  return NULL;
}

void symptoms_free(Symptoms *symptoms) {
  vec_each (symptom, symptoms)
    symptom_free(symptom);
  vec_free(symptoms);
}

static const struct {
  const char *name, *meaning;
} severities[SEVERITY_COUNT] = {
    [SEVERITY_CRITICAL] = {"critical", "it corrupts memory, or jumps to a bad address"},
    [SEVERITY_HIGH] = {"high", "it reads or indexes memory that it should not"},
    [SEVERITY_MEDIUM] = {"medium", "it ends the program, with no sign of corrupted memory"},
    [SEVERITY_LOW] = {"low", "it wastes time or memory"},
    [SEVERITY_NOTE] = {"note", "undefined behaviour, with no access out of bounds"},
};

const char *severity_name(Severity severity) {
  return severities[severity].name;
}

const char *severity_meaning(Severity severity) {
  return severities[severity].meaning;
}
