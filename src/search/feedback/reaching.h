/* The search's targets, and which seed has reached each.
 *
 * The probe sees only branches, and a call between the last of them and a target may not return.
 * So the recorder has the last word on a line or a function. Threads may share a Reaching. */
#pragma once

#include "search/core/setting.h"

typedef struct Reaching Reaching;

/* Takes the setting's targets, and builds the recorder if one of them needs it. */
Reaching *reaching_new(const Setting *setting, Error *error);
void reaching_free(Reaching *reaching);

/* Turns to other targets, which are all sides of branches. Not while the search is at work. */
void reaching_aim(Reaching *reaching, const Target *targets, size_t count);

/* From a point to the nearest target, or MODEL_NONE. */
uint32_t reaching_distance(const Reaching *reaching, uint32_t point);

/* Whether `outcome` is nearer than `other` to some target that is not reached yet. */
bool reaching_is_nearer(const Reaching *reaching, uint32_t outcome, uint32_t other);

/* Lists the targets, of those not yet reached, that an input with these points reaches. */
bool reaching_test(Reaching *reaching, const Bytes *input, const Indices *points, Indices *targets,
                   Error *error);
void reaching_credit(Reaching *reaching, const Indices *targets, uint32_t seed);

/* The number of the seed that reached a target, or MODEL_NONE. */
uint32_t reaching_seed(const Reaching *reaching, size_t target);
size_t reaching_count(const Reaching *reaching);

/* Whether there are targets, and all are reached. */
bool reaching_is_done(const Reaching *reaching);
