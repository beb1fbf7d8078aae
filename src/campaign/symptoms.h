/* Reads what the sanitizers printed during one run. */
#pragma once

#include "base/text.h"

typedef struct {
  /* Of its kind and the addresses of its top frames. It needs no symbols, and is finer than the
   * cause. */
  uint64_t key;
  /* One line: the kind, and the top frames that are the program's own. Without symbols, the kind.
   */
  char *cause;
  char *site;    /* the part of the cause that names the top frame; may be empty */
  bool is_fatal; /* otherwise undefined behaviour, after which the run went on */
} Symptom;

typedef Vec(Symptom) Symptoms;

/* In order. Only the last can be fatal. The program must have been linked at a fixed address. */
Symptoms symptoms_parse(const char *log);
void symptoms_free(Symptoms *symptoms);

const Symptom *symptoms_find(const Symptoms *symptoms, uint64_t key);

/* The fatal one, or NULL. */
const Symptom *symptoms_fatal(const Symptoms *symptoms);
