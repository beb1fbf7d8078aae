/* Gives an input the checksums that a program wants, by tracing it: the first check that fails has
 * the right sum on its other side, which is then stored in the field. */
#pragma once

#include "run/trace.h"
#include "solver/solver.h"

/* The sites that are known to check checksums, each with its passing side. */
typedef Vec(Bypass) Bypasses;

/* NULL if the site is not among them, or has been lifted. */
const Bypass *bypasses_find(const Bypasses *bypasses, uint32_t site);

typedef struct {
  const Sites *sites;
  const Bypasses *bypasses;
  Solver *solver;
  const Trace *trace;
  /* Makes `trace` that of the input. Returns false if it cannot. */
  bool (*record)(void *context, const Bytes *input);
  void *context;
  unsigned limit; /* of checksums in one input */
} Repairer;

typedef enum { REPAIR_UNTRACED, REPAIR_NOT_NEEDED, REPAIR_DONE, REPAIR_FAILED } Repair;

/* Unless it fails, `trace` is then that of the input as it is left. With REPAIR_DONE and
 * REPAIR_FAILED, `*last` is the check that was worked on last. */
Repair repair_checksums(const Repairer *repairer, Bytes *input, const Bypass **last);
