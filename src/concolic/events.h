/* What an event of a trace says about the input. */
#pragma once

#include "base/hash.h"
#include "run/trace.h"

/* One past the last byte that an event is about; 0 if it is about none. */
uint32_t event_reach(const Trace *trace, const Event *event);

/* If the event is a comparison for equality with a number, and failed: that number's node. */
const Node *event_missed_constant(const Trace *trace, const Sites *sites, const Event *event);

/* A *parse state* is a branch on the input in one calling context. A parser that comes to the same
 * state twice expects the same things there. */
static inline uint64_t event_parse_state(const Event *event) {
  return hash_mix(event->site, event->context);
}

static inline bool event_is_at(const Event *event, uint32_t site) {
  return (event->kind == EVENT_BRANCH || event->kind == EVENT_OPERANDS) && event->site == site;
}
