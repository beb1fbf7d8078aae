/* Shortens an input while it keeps some property. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>

typedef enum { TRIAL_KEPT, TRIAL_LOST, TRIAL_NO_MORE } Trial;

typedef Trial Oracle(void *context, const Bytes *candidate);

/* Unless the oracle calls a halt, no single byte of the result can be spared. */
void minimise(Bytes *input, Oracle *oracle, void *context);
