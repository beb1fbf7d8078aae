/* Keeps a run's closest visits; see abi/check.h.
 *
 * This folder is compiled twice: for the checker, and with RUNTIME_TRACES for the checking tracer.
 * As in the tracer, threads can garble the records but cannot make it write out of bounds. */
#pragma once

#include "runtime/check/objects.h"
#include "runtime/trace/shadow.h"

enum { CHECK_SLOT_BITS = 16 };

typedef struct {
  Job *job;            /* NULL until the first run */
  uint32_t first, end; /* the run's records */
  uint32_t access_limit;
  bool has_faulted;
  bool has_overwritten; /* memory that is in use, so the process is of no further use */
  /* The allocation or release that the program is about to call for; heap.c clears them. */
  uint64_t operation;
  NodeId size_node;
  uint32_t slots[1 << CHECK_SLOT_BITS]; /* by key: a record that may be the key's */
} Checks;

extern Checks __byway_checks;

/* Appends a record; NULL if there is no room. */
CheckRecord *__byway_check_add(const CheckRecord *visit);

/* Keeps a visit if it is its key's closest so far, or is due as a sample. */
void __byway_check_note(CheckRecord *visit);

/* The run's closest visit with that key; NULL if there is none. */
static inline CheckRecord *checks_closest(uint64_t operation, uint32_t origin, bool is_falling) {
  const Checks *checks = &__byway_checks;
  uint32_t index =
      checks->slots[check_key_of(operation, origin, is_falling) >> (64 - CHECK_SLOT_BITS)];
  CheckRecord *check = &__byway_channel->trace.checks[index % CHECK_LIMIT];
  return index - checks->first < checks->end - checks->first && check->operation == operation &&
                 check->origin == origin && check->is_falling == is_falling
             ? check
             : NULL;
}

static inline uint32_t checks_origin(uint64_t operation) {
  return (uint32_t)(check_key_of(operation, 0, false) >> 32);
}

static inline uint32_t checks_cursor(void) {
  return RUNTIME_TRACES ? __byway_tracer.cursor : 0;
}

/* `id` if it stands for `value`, at whatever width. */
static inline NodeId checks_node(NodeId id, uint64_t value) {
  return RUNTIME_TRACES && id ? tracer_checked(id, value, tracer_node(id)->width) : NODE_NONE;
}
