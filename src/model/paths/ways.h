/* The likeliest way from the entry to each outcome, and its price in model bits.
 *
 * A way lists input-dependent outcomes, each with the calls that it is inside, and ends in its own.
 * It steps over calls, and no depth cuts it. But a side that tests a result, a state or a parameter
 * also takes in the way to the code that gives the value (see needs.h). So a way is a part of a
 * run, with gaps, and the branches that it took in may have come earlier than their place says. No
 * outcome is on a way twice. */
#pragma once

#include "model/paths/paths.h"

/* Does not change once it is made, so threads may share it. The model must outlive it. */
typedef struct Ways Ways;

Ways *ways_new(const Model *model);
void ways_free(Ways *ways);

const Model *ways_model(const Ways *ways);

/* -log2 of the way's probability; INFINITY if the outcome has no way. */
double ways_bits(const Ways *ways, uint32_t outcome);

/* Whether every way needs something that no input seems to bring about, such as a failed allocation
 * or a value that no code gives. That is a guess, not a proof. */
bool ways_is_doubtful(const Ways *ways, uint32_t outcome);

/* Empty if the outcome has no way. It ends in the outcome even if that is independent. */
Path ways_path(const Ways *ways, uint32_t outcome);

/* The ways of the `count` rarest dependent outcomes, rarest first. Near copies and doubtful ones
 * are taken only once there are no others. With a depth of 0, a way may have any length; intra
 * paths are those of the entry's own outcomes. */
PathList ways_rarest(const Ways *ways, PathOptions options, size_t count);
