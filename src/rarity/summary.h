/* The rarest finds of a folder of inputs, in a few lines. */
#pragma once

#include "run/launch.h"

/* Up to `count` of them, found in about `seconds`; "" if there is none, and
 * NULL on error. The caller frees the text. */
char *rarity_summary(Program *program, const Launch *launch, const char *folder, size_t count,
                     double seconds, Error *error);
