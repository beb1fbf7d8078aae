/* What the libc models share. A model does what the real function does, usually by calling it, and
 * then brings shadows and the trace up to date. It leaves errno as the real function would. */
#pragma once

#include "runtime/trace/shadow.h"

#include <stdio.h>

#define MODEL(name) __byway_##name

/* Defines the model of `name` as that of `original`. */
#define SAME_MODEL(name, original)                                                                 \
  extern __typeof__(MODEL(original)) MODEL(name) __attribute__((alias("__byway_" #original)))

/* The shadow of the model's argument number `index`, whose value is given. */
#define model_argument(index, value)                                                               \
  tracer_checked(__byway_arguments[index][0], (uint64_t)(value) & node_mask(8 * sizeof(value)),    \
                 8 * sizeof(value))

static inline void model_return(NodeId result) {
  __byway_results[0] = result;
}

/* Note that `size` bytes were read from the input at `offset`, or copied from anywhere. */
void __byway_amount(NodeId size, uint32_t offset, uint64_t context);
void __byway_amount_copied(NodeId size, const void *from, uint64_t context);

/* search.c: notes that the text was searched for one of the `count` bytes at `wanted`, and the
 * first was at `found`, which is `size` if there was none. */
void __byway_searched(const void *text, size_t size, size_t found, const void *wanted,
                      size_t count);

/* numbers.c: the node for a number that was read from `size` bytes of the input at `offset`. */
NodeId __byway_numeral(uint32_t offset, size_t size, unsigned base, uint64_t value, unsigned width);

/* The offset in the input of a place in its file; a negative one stays so. */
static inline int64_t model_input_offset(int64_t in_file) {
  return in_file < 0 ? in_file : in_file + __byway_tracer.content_start;
}

/* input.c: where in the input a descriptor or a stream stands; -1 if it reads something else. */
bool __byway_is_input(int descriptor);
int64_t __byway_stream_offset(FILE *stream);
void __byway_streams_reset(void);
/* The node for the input's length less `offset`: what a read that met the end has delivered. */
NodeId __byway_rest_of_input(int64_t offset);
/* Notes that a seek by `distance` went to the offset `reached`. */
void __byway_sought(NodeId distance, int64_t reached);
