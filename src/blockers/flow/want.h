/* What a side of a branch wants of one value, such as "bit 4 set", "equal to 7" or "not null".
 *
 * A number is accepted if, cut to `width` bits, sign-extended and masked, it lies in the range from
 * `low` to `low + span`, which may wrap round. Every comparison with a constant has that form. An
 * address counts as a number that no other address has, and null as 0. */
#pragma once

#include "sites/sites.h"

typedef struct {
  uint64_t mask, low, span;
  unsigned width;
  const Site *default_of; /* if set, it wants none of this switch's cases, in place of a range */
} Want;

/* A want, and the value that it is wanted of. */
typedef struct {
  LLVMValueRef value;
  Want want;
} Demand;

/* What it takes for a site's outcome number `index`, counting from 0. */
Demand demand_of_outcome(const Site *site, uint32_t index);

/* The same demand, on what the value is cast, masked or compared with a constant from. */
Demand demand_peel(Demand demand);

/* What a demand on a comparison asks of its operand 0 or 1, if the other one is `other`. */
Demand demand_of_operand(Demand comparison, unsigned operand, uint64_t other);

/* That any of `bits` is set in a number of that width. */
Want want_some_bit(uint64_t bits, unsigned width);

bool want_accepts(Want want, uint64_t number);

/* Bits of which one is set in every accepted number; 0 if it accepts 0. */
uint64_t want_needed_bits(Want want);

/* True only if no number satisfies them all. */
bool wants_conflict(const Want *wants, size_t count);

uint64_t want_hash(Want want);

/* Whether the value is a number or an address that is known without running the program. */
bool want_read_constant(LLVMValueRef value, uint64_t *number);
