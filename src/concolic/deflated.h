/* Rewrites the deflate streams of an input as stored blocks, and keeps those sound while candidates
 * change what is in them; see abi/deflate.h. */
#pragma once

#include "run/trace.h"

/* The offset of the data of an EVENT_DEFLATED's stream, if that is stored; otherwise 0. */
size_t deflated_data(const Trace *trace, const Event *event);

/* Makes the candidate the traced input with that stream stored. If it cannot be inflated, its own
 * bytes become its data. Returns the offset of its data, or 0 if it is too long for one block. */
size_t deflated_store(const Trace *trace, const Event *event, uint8_t filler, Bytes *candidate);

/* `candidate` is the traced input with some change: mends the length and the checksum of each
 * stored stream. */
void deflated_seal(const Trace *trace, Bytes *candidate);
