/* Checksums in witnesses.
 *
 * Under a checksum no byte can change or go, so every byte would seem fixed. The persistent probe
 * therefore bypasses the program's checksums. An input that it approves is *sealed*, by storing the
 * right sums in it, before a fresh process confirms it. Only the stored sums then cost bits. */
#pragma once

#include "concolic/repair.h"

typedef struct {
  const Sites *sites;
  Strings executables;
  Executor *tracer;
  Solver *solver;
  Trace trace;
  Bypasses bypasses;
} Seals;

bool seals_start(Seals *seals, Program *program, const Launch *launch, Error *error);
void seals_stop(Seals *seals);

/* Notes the checksums that the input passes. */
void seals_learn(Seals *seals, const Bytes *input);

/* From now on, the probe passes those whatever the input. */
void seals_bypass(const Seals *seals, Executor *probe);

/* Returns whether that changed the input. */
bool seals_repair(Seals *seals, Bytes *input);

/* Adds the positions of the bytes that store a checksum which the input passes. */
void seals_find_fields(Seals *seals, const Bytes *input, Indices *positions);
