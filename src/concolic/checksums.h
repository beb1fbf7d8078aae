/* Recognises a branch that checks a checksum: it tests for equality, with a *sum* over many bytes
 * on one side, and usually on the other a *field*, which is a number as the input stores it. */
#pragma once

#include "run/trace.h"

typedef struct {
  NodeId field, sum; /* the sum is a constant if a library that is not traced computed it */
  bool agrees;
} Check;

/* Reads an EVENT_BRANCH that may be such a check; one trace cannot tell for sure. With `is_known`
 * the site is one for checksums, so even a sum over few bytes will do. */
bool checksum_read(const Trace *trace, const Event *event, bool is_known, Check *check);

/* Whether the branch is surely one, as many bytes were added or scrambled into what it compares.
 * The event is one of the trace's, and either EVENT_BRANCH or EVENT_OPERANDS. */
bool checksum_is_certain(const Trace *trace, const Event *event);
