/* One thing that went wrong in one run: a sanitizer's report, a fatal signal or a hang.
 *
 * A symptom is first known by its addresses, which is cheap. Naming it (cause.h) adds what it takes
 * symbols and sources to know. A zeroed one, whose `kind` is NULL, stands for none. */
#pragma once

#include "abi/channel.h"
#include "crashes/symbolizer.h"

/* The worst comes first. */
typedef enum {
  SEVERITY_CRITICAL, /* memory was corrupted, or control went astray */
  SEVERITY_HIGH,     /* memory was read that should not be */
  SEVERITY_MEDIUM,   /* the program died, and no more: a null pointer, an abort, a full stack */
  SEVERITY_LOW,      /* a hang or a leak */
  SEVERITY_NOTE,     /* undefined behaviour that touches no memory out of bounds */
  SEVERITY_COUNT
} Severity;

#define KIND_HANG "hang"
#define KIND_LEAK "memory-leak"

typedef struct {
  char *kind; /* the sanitizer's word, or "SIGSEGV", "stack overflow" or KIND_HANG */
  Severity severity;
  bool is_fatal;     /* otherwise the run went on: undefined behaviour, or a leak */
  unsigned traits;   /* as in a Job */
  char *log;         /* the sanitizer's report, without symbols; NULL if no sanitizer saw it */
  Indices addresses; /* of the stack, innermost first */
  Indices entered;   /* of a hang: the functions that were called again while it lasted */
  uint64_t key;      /* of the kind and the top addresses; it holds for one build */

  /* Once it is named. */
  Frames frames;     /* those with lines */
  char *cause;       /* one line */
  char *fingerprint; /* the same after lines have moved */
  uint64_t identity; /* equal for symptoms that count as one finding */
} Symptom;

typedef Vec(Symptom) Symptoms;

/* What a run of a variant showed: none, unless it crashed or hung. */
Symptom symptom_of_job(const Job *job);

/* Its `key`, which costs no allocation. */
uint64_t symptom_key_of_job(const Job *job);

/* A key from the kind and the top addresses. Of a full stack, from where it recurses. */
uint64_t symptom_key(const Symptom *symptom);

static inline bool symptom_is_hang(const Symptom *symptom) {
  return symptom->kind && strcmp(symptom->kind, KIND_HANG) == 0;
}

Symptom symptom_copy(const Symptom *symptom);
void symptom_free(Symptom *symptom);

Symptom *symptoms_find(const Symptoms *symptoms, uint64_t key);

/* The fatal one, or NULL. */
Symptom *symptoms_fatal(const Symptoms *symptoms);
void symptoms_free(Symptoms *symptoms);

/* As in JSON; and what it means, for a report. */
const char *severity_name(Severity severity);
const char *severity_meaning(Severity severity);
