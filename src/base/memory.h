/* Allocation that returns zeroed memory or stops the tool. Release with free(). */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each argument is evaluated once, and in order. The serial number lets uses nest. */
#define MIN(a, b) CHOOSE(a, <, b, __COUNTER__)
#define MAX(a, b) CHOOSE(a, >, b, __COUNTER__)
#define CHOOSE(a, beats, b, serial) CHOOSE_NUMBERED(a, beats, b, serial)
#define CHOOSE_NUMBERED(a, beats, b, serial)                                                       \
  ({                                                                                               \
    __typeof__(1 ? (a) : (b)) first##serial = (a), second##serial = (b);                           \
    first##serial beats second##serial ? first##serial : second##serial;                           \
  })

void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));

/* Like realloc: the added part is not zeroed. */
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* A copy of `size` bytes, followed by a NUL so that text stays text. */
void *memory_copy(const void *source, size_t size) __attribute__((returns_nonnull));

_Noreturn void memory_exhausted(void);
