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

/* In a model of WRAPPED_FUNCTIONS: the real function, which has that type. */
#define model_wrapped(Type) ((__typeof__(Type) *)__byway_wrapped)

static inline void model_return(NodeId result) {
  __byway_results[0] = result;
}

/* Note that `size` bytes were read from the input at `offset`, or copied from anywhere. */
void __byway_amount(NodeId size, uint32_t offset, uint64_t context);
void __byway_amount_copied(NodeId size, const void *from, uint64_t context);

void __byway_filled(uint8_t *address, size_t size, NodeId byte, NodeId amount, uint64_t context);

/* The models that others build on. */
int MODEL(strcmp)(const char *a, const char *b);
int MODEL(strcasecmp)(const char *a, const char *b);
size_t MODEL(strlen)(const char *text);
size_t MODEL(strcspn)(const char *text, const char *rejected);
char *MODEL(strstr)(const char *text, const char *wanted);
long MODEL(strtol)(const char *text, char **end_out, int base);
unsigned long MODEL(strtoul)(const char *text, char **end_out, int base);
double MODEL(strtod)(const char *text, char **end_out);

/* lost.c: notes that the input went into the function of this name, and out of sight. */
void __byway_lost(const char *name);

/* relay.c: notes that a stretch of the input was written somewhere from where it may come back. */
void __byway_sent(uint32_t offset, size_t size);
/* Gives bytes that were read from something other than the input their shadows. Returns their
 * offset if they are all one stretch of it, and otherwise -1. */
int64_t __byway_received(void *buffer, size_t size);

/* Whether the input has come back up to its end. */
bool __byway_was_all_received(void);

/* search.c: passes on a token that was split off, after noting that a separator could have ended it
 * sooner, and that another token could follow the input's last. */
char *__byway_split_off(char *token, const char *separators);

/* Notes that the text was searched for one of the `count` bytes at `wanted`, and the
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
int64_t __byway_descriptor_offset(int descriptor);
int64_t __byway_stream_offset(FILE *stream);
void __byway_streams_reset(void);
/* Whether any pointer is to a FILE, or to the very path that the program was given. */
bool __byway_is_stream(const void *pointer);
bool __byway_is_input_path(const char *pointer);
/* Whether a path names the input's file, or a copy. */
bool __byway_names_input(const char *path);
/* For the rest of the run, the descriptor's file is a copy of the input. */
void __byway_add_input_file(int descriptor);
/* After a read of `got` bytes into several buffers, from `offset` of the input or else -1. */
struct iovec;
void __byway_parts_read(ssize_t got, const struct iovec *parts, size_t count, int64_t offset);
/* Notes that a read of `size` bytes at `offset` met the end of the input, and no result shows it.
 */
void __byway_more_wanted(int64_t offset, size_t size);
/* The node for the input's length less `offset`: what a read that met the end has delivered. */
NodeId __byway_rest_of_input(int64_t offset);
/* Notes that a seek by `distance` went to the offset `reached`. */
void __byway_sought(NodeId distance, int64_t reached);
