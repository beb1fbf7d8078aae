/* The assignments over which a condition is counted: a set of values for each variable of a cone.
 */
#pragma once

#include "expr/cone.h"
#include "solver/counter.h"

typedef struct {
  NodeId variable; /* in the cone */
  unsigned width;
  /* If `count` is not 0, the values are listed in the space, from position `start`. Otherwise they
   * are all that `bits` bits can hold, extended as `is_signed` says. */
  uint32_t start, count;
  unsigned bits;
  bool is_signed;
} Axis;

typedef struct {
  Vec(Axis) axes;       /* in the order of the cone's variables */
  Vec(uint64_t) values; /* each axis's are distinct and sorted */
} Space;

void space_free(Space *space);

/* `domains` name their variables by ids in the cone's source. */
void space_set(Space *space, const Cone *cone, const Domain *domains, size_t domain_count);

uint64_t space_hash(const Space *space);
void space_size(const Space *space, mpz_t size);

/* The greatest index of a value on the axis, and the value at an index. */
uint64_t space_last_index(const Axis *axis);
uint64_t space_value(const Space *space, const Axis *axis, uint64_t index);
