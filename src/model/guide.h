/* What the model tells a search: how much there is to gain behind an outcome, and how far an
 * outcome is from a target. Both follow an indirect call only to functions whose address can get
 * there. */
#pragma once

#include "model/model.h"

/* Scratch space for reachable_uncovered. It belongs to one thread. */
typedef struct Reachable Reachable;

Reachable *reachable_new(const Model *model);
void reachable_free(Reachable *reachable);

/* Beyond this, more code says little about a branch's worth, and only takes longer to count. */
enum { REACHABLE_LIMIT = 1000 };

/* How many outcomes taking `outcome` opens up, at most REACHABLE_LIMIT: itself if it is not
 * covered, and those of the sites that it leads to, across calls, before a site that has run.
 * `covered` has a byte per outcome. */
uint32_t reachable_uncovered(Reachable *reachable, const uint8_t *covered, uint32_t outcome);

typedef struct {
  const Model *model;
  Indices functions;              /* that it names, */
  Vec(LLVMValueRef) instructions; /* or those of its line; a side has neither */
  /* For each outcome, the fewest sites between it and the target, or MODEL_NONE if there is no way.
   * Returning to a caller and calling through a pointer count as one. So 0 means that a run which
   * takes the outcome is at the target, or gets there if the calls on the way return. */
  Indices distances;
  Indices function_distances; /* likewise from the start of each function */
  uint32_t entry_distance;    /* likewise from the entry: with 0, every run gets there */
} Target;

/* As FILE:LINE:COLUMN:SIDE, with @N after it for the Nth branch at one place. The caller frees it.
 */
char *target_name_outcome(const Sites *sites, uint32_t outcome);

/* `place` is FUNCTION, FILE:LINE or such a name, where FILE may lack leading directories. */
bool target_find(const Model *model, const char *place, Target *target, Error *error);
void target_free(Target *target);
