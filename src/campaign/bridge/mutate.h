/* Mutation that keeps the fixed bytes of a masked input. */
#pragma once

#include "abi/masked.h"
#include "base/random.h"

#include <stddef.h>

enum { MUTANT_GROWTH_LIMIT = 32, MUTANT_SIZE_LIMIT = MASKED_SIZE_LIMIT + MUTANT_GROWTH_LIMIT };

/* Writes a mutant, and returns its size. Free bytes are overwritten, or new ones go in front of a
 * free byte or at the end. They are random, or a stretch of `donor`, which may be empty. */
size_t mutate_masked(const MaskedInput *input, const uint8_t *donor, size_t donor_size,
                     Random *random, uint8_t mutant[MUTANT_SIZE_LIMIT]);
