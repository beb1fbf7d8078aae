/* Each file here is a harness for some of byway's own readers. scripts/fuzz-readers runs them. */
#pragma once

#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Reads bytes that a reader pointed at, so that ASan judges the pointer. */
static inline void fuzz_touch(const void *data, size_t size) {
  for (size_t index = 0; index < size; index++)
    (void)((const volatile uint8_t *)data)[index];
}
