/* What the checker and the checking tracer record of the operations that can fault.
 *
 * Both know where each object of the program starts and ends. For each operation and each object
 * that it works on, they keep the visit that came *closest* to a fault. The checking tracer adds
 * how the input bears on that, and keeps some other visits as *samples*. */
#pragma once

#include "abi/node.h"

typedef enum {
  CHECK_READ,
  CHECK_WRITE,
  CHECK_POINTER, /* made by an index and handed on; never a fault by itself */
  CHECK_DIVISION,
  CHECK_SIGNED_DIVISION,
  CHECK_ALLOCATION, /* likewise */
  CHECK_RELEASE,    /* of a heap block, by free or realloc */
  CHECK_KIND_COUNT
} CheckKind;

typedef enum { OBJECT_NONE, OBJECT_HEAP, OBJECT_STACK, OBJECT_GLOBAL, OBJECT_INPUT } ObjectKind;

typedef enum {
  CHECK_FAULT_NONE,
  CHECK_FAULT_BOUNDS, /* it left its object */
  CHECK_FAULT_FREED,  /* its object was gone */
  CHECK_FAULT_DIVISION,
} CheckFault;

enum { OPERATION_FIELD_BITS = 20, OPERATION_KIND_BITS = 4 };

/* Names an operation alike in both variants. From the top: its function's number in Sites, its
 * line, its place in the function, and its CheckKind. */
static inline uint64_t check_operation(uint32_t function, uint32_t line, uint32_t place,
                                       CheckKind kind) {
  uint64_t mask = node_mask(OPERATION_FIELD_BITS);
  uint64_t where = ((function & mask) << OPERATION_FIELD_BITS | (line & mask))
                   << OPERATION_FIELD_BITS;
  return (where | (place & mask)) << OPERATION_KIND_BITS | kind;
}

typedef struct {
  uint64_t operation; /* from check_operation */
  uint32_t origin;    /* tells objects apart by where they were made */
  uint8_t object;     /* an ObjectKind */
  uint8_t fault;      /* a CheckFault */
  uint8_t is_first_fault : 1;
  uint8_t is_sample : 1;
  uint8_t is_falling : 1; /* it steps towards its object's start, so that is the end that counts */
  int64_t offset;         /* into the object; of a division, the dividend */
  uint64_t size;          /* of the access or the allocation; of a division, the divisor */
  uint64_t room;          /* the object's size; of a division, its width in bits */
  uint64_t headroom;      /* the bytes left in the object, or the divisor's distance from zero */
  int64_t last_offset;    /* of the latest visit */

  /* The rest is the checking tracer's. A cursor is one past the input byte that was read last. */
  NodeId address_node; /* differs from `offset` by a constant */
  NodeId size_node, room_node;
  uint32_t event; /* how many came before it */
  uint32_t visits;
  uint32_t cursor, earlier_cursor; /* now, and when it came closest before the cursor moved */
  uint32_t birth_cursor;           /* when the object was made */
  uint32_t step;                   /* how much closer it came than before; 0 on a first visit */
} CheckRecord;

enum { CHECK_LIMIT = 1 << 18 }; /* in a batch; a job's are named like a probe's findings */

static inline CheckKind check_kind(const CheckRecord *check) {
  return (CheckKind)(check->operation & node_mask(OPERATION_KIND_BITS));
}

static inline uint32_t check_function(const CheckRecord *check) {
  return (uint32_t)(check->operation >> (2 * OPERATION_FIELD_BITS + OPERATION_KIND_BITS));
}

static inline uint32_t check_line(const CheckRecord *check) {
  return (uint32_t)(check->operation >> (OPERATION_FIELD_BITS + OPERATION_KIND_BITS) &
                    node_mask(OPERATION_FIELD_BITS));
}

static inline bool check_is_access(const CheckRecord *check) {
  return check_kind(check) <= CHECK_POINTER;
}

static inline bool check_is_division(const CheckRecord *check) {
  return check_kind(check) == CHECK_DIVISION || check_kind(check) == CHECK_SIGNED_DIVISION;
}

/* What has one closest visit in a run: an operation, on objects of one origin, in one direction. */
static inline uint64_t check_key_of(uint64_t operation, uint32_t origin, bool is_falling) {
  return (operation ^ (origin * 2ULL + is_falling) * 0xd6e8feb86659fd93) * 0x9e3779b97f4a7c15;
}

static inline uint64_t check_key(const CheckRecord *check) {
  return check_key_of(check->operation, check->origin, check->is_falling);
}

/* Every object is followed by so many bytes that belong to no other, so that a pointer that has
 * just left it still leads back to it. Objects start at multiples of CHECK_ALIGNMENT. */
enum { CHECK_PADDING = 32, CHECK_ALIGNMENT = 16 };

/* The instrumentation lists the program's variables as __byway_globals, up to one that is NULL. */
typedef struct {
  const char *start;
  uint64_t size;
  uint64_t is_text; /* a string literal */
} CheckedGlobal;
