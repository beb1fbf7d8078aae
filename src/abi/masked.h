/* An input that takes a rare outcome, with FairFuzz's mask: the bytes that can change while it
 * still does. The search measures these, and the bridge mutates them inside the fuzzer. */
#pragma once

#include <stdint.h>

enum { MASKED_SIZE_LIMIT = 1024 }; /* the search has trimmed them, so few are longer */

typedef struct {
  uint32_t size;
  uint32_t mutants; /* how many it is worth: more, the rarer it is */
  uint8_t bytes[MASKED_SIZE_LIMIT];
  uint8_t is_free[MASKED_SIZE_LIMIT];
} MaskedInput;
