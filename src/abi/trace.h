/* What the tracer records of one run: expressions, and events that use them. */
#pragma once

#include "abi/check.h"

typedef enum {
  EVENT_BRANCH,         /* `site` branched on `node` */
  EVENT_TOKEN,          /* the `size` input bytes at `offset` were compared with a text, and differ;
                           with TRACE_NOWHERE, the text was compared with an empty one */
  EVENT_HIDDEN_COMPARE, /* `node` was compared with the value `a` out of any site's sight, and
                 differs; `size` says which byte of a text it is, counting from 1 */
  EVENT_POSITION, /* `node` chose a place in memory or in the file, `a` bytes apart per step. If the
                     place holds input, `offset` says which byte. */
  EVENT_AMOUNT,   /* `node` was the size of a copy or a read; if of the input, from `offset` on */
  EVENT_STATE,    /* `node` came from a table, by an index that earlier bytes have a part in */
  EVENT_OPERANDS, /* the watched `site` compared `a` and `b`, of `size` bytes, neither one traced */
  EVENT_MESSAGE,  /* the program issued a message of failure */
  EVENT_LOST,     /* input went into the function that the text names, which has no model */
  EVENT_LOOKUP,   /* a hash of the `size` input bytes at `offset` indexed a table. Its keys are the
                     text, each ended by a NUL; or it holds numbers, and `site` is its address. */
  EVENT_DEFLATED, /* a library was given `size` bytes at `offset` to inflate; `a` is their
                     DeflateWrapping */
  EVENT_TEXT_BYTE, /* only in a pursuit: byte number `size` of a decoded text, counting from 1, was
                      compared with `a`. With `is_whole` it is the first to differ. `node` may be
                      none; `offset` is the last that the text has used, and `b` tells texts apart.
                    */
  EVENT_KIND_COUNT
} EventKind;

#define TRACE_NOWHERE UINT32_MAX /* as an offset */

typedef struct {
  uint8_t kind;     /* an EventKind */
  uint8_t is_whole; /* a token that the program had already cut out of the input */
  uint32_t site;
  NodeId node;
  uint32_t offset, size;
  uint32_t context; /* hash of the last two call sites */
  uint32_t stack;   /* hash of all of them */
  uint64_t a, b;    /* a text is the `b` bytes at `a` in TraceArea.texts */
} Event;

/* A run that fills one of these goes on, recording no more of that kind. */
enum {
  NODE_LIMIT = 1 << 20,
  EVENT_LIMIT = 1 << 16,
  TABLE_LIMIT = 512,
  TEXT_LIMIT = 1 << 18,
  WATCH_LIMIT = 1 << 20,
  TOKEN_LIMIT = 128,    /* bytes in one text */
  KEYS_LIMIT = 1 << 15, /* but for the keys of a table */
};

enum { DIGEST_LIMIT = 64 }; /* bytes in the longest checksum that is repaired */

/* Beside one site's number plus one, what may be pursued; see concolic/quarry.h. */
#define PURSUED_ALL UINT32_MAX
#define PURSUED_TEXTS (UINT32_MAX - 1)

typedef struct {
  /* Set by the tool, by site modulo the limit. A label is traced so many more times. */
  uint8_t watched[WATCH_LIMIT];
  /* Set by the tool: a checker ends a run whose Job.breadth, its count of accesses, comes to this.
   * 0 for no limit. */
  uint32_t access_limit;
  uint32_t pursued; /* set by the tool; 0 for nothing */
  uint32_t input_was_read;
  uint32_t node_count, event_count, table_count, text_size;
  Node nodes[NODE_LIMIT];
  Event events[EVENT_LIMIT];
  NodeTable tables[TABLE_LIMIT];
  uint8_t texts[TEXT_LIMIT];
  CheckRecord checks[CHECK_LIMIT]; /* only variants that check write here */
} TraceArea;

/* The first argument of the tracer's calls for operators: a node's op, its operands' width, its own
 * width and its detail, a byte each. */
static inline uint32_t trace_operator(NodeOp op, unsigned from, unsigned to, unsigned detail) {
  return op | from << 8 | to << 16 | detail << 24;
}

/* The first argument of the call for an index: a hash that tells this indexing from others, the
 * bytes per step, and whether the address is only ever read from. */
static inline uint64_t trace_indexing(uint32_t where, uint64_t scale, bool only_read) {
  return (uint64_t)where << 32 | (uint32_t)scale << 1 | only_read;
}

/* Shadows of arguments and results travel in thread-local arrays of these sizes. A value has up to
 * two parts: the halves of a 128-bit integer, or the fields of a small struct. */
enum { ARGUMENT_LIMIT = 16, PART_LIMIT = 2 };

/* Where an argument of a variadic call goes. __byway_argument_classes has two bits for each. */
typedef enum { CLASS_INTEGER, CLASS_REAL, CLASS_LONG_DOUBLE, CLASS_OTHER } ArgumentClass;
