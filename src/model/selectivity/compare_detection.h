/* Finds out whether a call compares some text with a constant string, by running the callee, libc's
 * or the program's own, on the string and on near misses. */
#pragma once

#include "model/structure.h"

typedef struct {
  uint32_t length; /* how many of the string's bytes must match; at least 1 */
  /* What the call returns for the string itself, and with one byte lower or higher. */
  uint64_t if_equal, if_lower, if_higher;
} DetectedCompare;

bool compare_detect(const Model *model, LLVMValueRef call, DetectedCompare *compare);
