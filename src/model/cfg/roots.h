/* Where a value first comes from: its origins, and theirs, as far as they are only copied or
 * converted between integers. That ends at constants, arithmetic and external calls, and at each
 * value that may have more origins than are known. */
#pragma once

#include "model/cfg/origins.h"

typedef struct {
  LLVMValueRef value, giver; /* as in an Origin */
  unsigned width;            /* the fewest bits that it had on the way, */
  bool is_signed;            /* and how it was extended from those */
  bool is_implied;           /* it is the zero that a field is taken to start with */
} Root;

typedef Vec(Root) Roots;

/* Adds the roots of a value. Returns false if it gave up after `limit` values. */
bool roots_find(const OriginIndex *index, LLVMValueRef value, size_t limit, Roots *roots);

/* What becomes of a number on the way from a root; and of the root, an integer constant. */
uint64_t root_convert(Root root, uint64_t number);
uint64_t root_constant(Root root);
