/* What kind of number a value is, judging by its origins: one of some constants, bits of the input,
 * a count or a numeral. This shapes probabilities and never a proof, so it may err either way. */
#pragma once

#include "model/cfg/roots.h"

/* Where a value has origins of several kinds, the later kind here stands for it. */
typedef enum {
  HOLDS_CONSTANTS,
  HOLDS_WORD,    /* more than 8 bits of the input as they are, such as a magic number */
  HOLDS_COUNT,   /* a length, an offset or a counter */
  HOLDS_NUMERAL, /* a number of any size: one that is built up digit by digit, or unknown */
  HOLDS_BYTE,    /* up to 8 bits of the input */
} HoldingKind;

typedef struct {
  HoldingKind kind;
  unsigned width; /* of its type */
  unsigned bits;  /* of a word or a byte */
  bool is_signed;
  Vec(uint64_t) constants; /* that are among its origins, without repeats */
  bool is_open;            /* it also has origins that are out of sight */
  bool is_in_memory;       /* it passes through a field, which a read could also fill */
} Holding;

/* A zeroed one, given its index, is ready. */
typedef struct {
  const OriginIndex *index;
  Vec(Holding *) known;
  Map number_of_value;    /* in `known`, counted from 1 */
  Map verdict_on_address; /* whether it points to the input */
  unsigned depth;
} Holdings;

/* The result lasts as long as `holdings`. */
const Holding *holding_of(Holdings *holdings, LLVMValueRef value);
void holdings_free(Holdings *holdings);
