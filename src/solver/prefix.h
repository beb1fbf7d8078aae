/* The assumptions made so far along one trace.
 *
 * Adding one only files it. Those on a single byte are folded into that byte's set of allowed
 * values when someone asks for it. The others are *links*, which are looked up by their variables.
 */
#pragma once

#include "solver/truth.h"

/* A summary of some variables. Two that share a variable overlap; two that overlap may not. */
typedef struct {
  uint32_t first, last; /* as in a Node */
  bool mixed;
  uint64_t filter; /* one bit for each variable, which others may share */
} Footprint;

#define FOOTPRINT_EMPTY ((Footprint){.first = UINT32_MAX})

void footprint_add(Footprint *footprint, const Node *variable);

typedef struct {
  Goal goal;
  Footprint footprint; /* its filter is 0 until it is first needed */
  uint32_t reach;      /* one past the last byte that this link or any before it uses */
} Link;

typedef struct {
  Goal goal;
  uint32_t next;
} PendingGoal;

typedef struct {
  uint64_t epoch;   /* of any other than the present one, nothing is assumed */
  uint32_t pending; /* heads a list of goals that `allowed` does not yet reflect */
  ByteSet allowed;
} ByteState;

typedef struct {
  TruthTables truth;
  const Node *nodes;
  uint64_t epoch;
  Vec(ByteState) bytes;     /* by offset */
  Vec(PendingGoal) pending; /* 0 ends a list */
  Vec(Link) links;
  uint64_t steps;
} Prefix;

void prefix_free(Prefix *prefix);
void prefix_begin(Prefix *prefix, const Formula *formula);
void prefix_assume(Prefix *prefix, Goal goal);

/* The values of the byte at `offset` that the assumptions on that byte alone allow. */
ByteSet prefix_allowed(Prefix *prefix, uint32_t offset);

/* Replaces `found` with the positions of links that may use the variables, newest first. Where
 * there are many, only the newest and the oldest are given. */
void prefix_find_links(Prefix *prefix, Footprint variables, Indices *found);
