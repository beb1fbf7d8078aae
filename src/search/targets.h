/* Whether a seed is at a target. The probe sees only branches, and a call between the last of them
 * and the target may not return, so the recorder has the last word on a line or a function. */
#pragma once

#include "search/internal.h"

/* Builds the recorder, if there are targets. */
bool targets_open(Search *search, Error *error);
void targets_close(Search *search);

/* The numbers of the targets, of those not yet reached, that an input with these points reaches. */
Indices targets_reached_by(Search *search, const Bytes *input, const Indices *points);
