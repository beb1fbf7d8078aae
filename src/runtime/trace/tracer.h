/* The tracer's core, as its operators and the libc models use it.
 *
 * Each value in the program has a shadow: the node that computes it from the input, or NODE_NONE.
 * Shadows go stale wherever uninstrumented code is at work, so a node keeps its value, and is
 * believed only while the program's value equals it. Threads share the trace without locks: a race
 * can garble it, which the tool detects, but cannot make the runtime write out of bounds. */
#pragma once

#include "runtime/guest/guest.h"

/* Shadows in transit between a caller and its callee. */
extern _Thread_local NodeId __byway_arguments[ARGUMENT_LIMIT][PART_LIMIT];
extern _Thread_local NodeId __byway_results[PART_LIMIT];
extern _Thread_local uint32_t __byway_argument_classes; /* see ArgumentClass */
extern _Thread_local void *__byway_wrapped;             /* see WRAPPED_FUNCTIONS */

typedef struct {
  TraceArea *area; /* NULL until the first run, when no shadow is set yet */
  const uint8_t *input;
  uint32_t input_size;
  uint32_t content_start; /* offsets are into the input, which may start with options */
  uint32_t serial;        /* of the run, in this process */
  uint32_t node_base;     /* how many nodes earlier runs made; see shadow.h */
  uint32_t cursor;        /* one past the input byte that was read last; kept only for checks */
} Tracer;

extern Tracer __byway_tracer;

static inline const Node *tracer_node(NodeId id) {
  return &__byway_tracer.area->nodes[id % NODE_LIMIT];
}

/* `id` if it still stands for `value`, else NODE_NONE. */
static inline NodeId tracer_checked(NodeId id, uint64_t value, unsigned width) {
  return id && id < __byway_tracer.area->node_count && tracer_node(id)->value == value &&
                 tracer_node(id)->width == width
             ? id
             : NODE_NONE;
}

/* nodes.c. Each returns NODE_NONE if an operand is that, or the trace is full. */
void __byway_nodes_reset(void);
NodeId __byway_leaf(Node leaf);
NodeId __byway_constant(uint64_t value, unsigned width);
NodeId __byway_input_byte(uint64_t offset);
NodeId __byway_input_length(void);
NodeId __byway_content_length(void);
NodeId __byway_apply(NodeOp op, unsigned width, unsigned detail, NodeId a, uint32_t b);
NodeId __byway_resize(NodeId id, unsigned width, bool is_signed);
/* A node plus, minus, times or divided by a number. */
NodeId __byway_apply_number(NodeOp op, NodeId a, uint64_t number);

/* events.c. The event's context and stack are filled in from `context`. */
void __byway_record(Event event, uint64_t context);
void __byway_record_text(Event event, const void *text, size_t size, uint64_t context);

/* tables.c */
/* The number of a table with these entries; TRACE_NOWHERE if there is no room. */
uint32_t __byway_table_add(uint64_t key, const NodeTable *table);
uint32_t __byway_table_find(uint64_t key);
/* The `size` bytes at `address`, which `place` computes, as a function of the input. */
NodeId __byway_look_up(NodeId place, const void *address, unsigned size);
/* How many of the `size` bytes at `address` can be read, given that `known` can. */
size_t __byway_readable(const void *address, size_t size, const void *known);

/* tokens.c */
typedef struct {
  const uint8_t *a, *b;
  size_t limit;   /* no more bytes than this are compared */
  bool is_string; /* nor any after a NUL */
} Comparison;

/* Notes that two texts were compared, and found to differ at index `mismatch`. */
void __byway_texts_differ(Comparison comparison, size_t mismatch, uint64_t context);

/* keys.c */
typedef struct {
  const char *first;
  size_t size, count; /* of one slot, and of slots */
} Slots;

/* Writes the keys of a hash table to `keys`, each ended by a NUL. Returns their size in all. */
size_t __byway_keys_read(Slots slots, char *keys, size_t room);

/* Finds the entry behind a slot that has stored the value of `hash`, and gives that its shadow. */
void __byway_keys_mark_hash(const char *slot, size_t size, NodeId hash);

/* lookups.c */
/* Notes that the `size` bytes of the input at `offset` were looked up in a hash table, and
 * returns whether they are one of its keys. */
bool __byway_name_looked_up(uint32_t offset, uint32_t size, Slots slots, uint64_t context);
/* Does so if the index `id`, which led to the `size` bytes at `address`, is a hash of a text. */
void __byway_slot_indexed(NodeId id, const void *address, uint32_t size, bool holds_numbers,
                          uint64_t context);
/* Whether that was the last call's address, in a table that is too large for a machine's. */
bool __byway_is_hashed(const void *address);

/* models/input.c */
void __byway_files_reset(void);

/* runtime/check, in variants with RUNTIME_CHECKS: its part in each of the observer's calls. */
size_t __byway_checks_start(void);
void __byway_checks_begin(Job *job);
void __byway_checks_delivered(const void *copy, size_t size, NodeId size_node);
bool __byway_checks_are_worn(void);
