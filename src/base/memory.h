/* Allocation that returns zeroed memory or stops the tool. Release with free(). */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));

/* Like realloc: the added part is not zeroed. */
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* A copy of `size` bytes, followed by a NUL so that text stays text. */
void *memory_copy(const void *source, size_t size) __attribute__((returns_nonnull));

_Noreturn void memory_exhausted(void);
