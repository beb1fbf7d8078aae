#include "concolic/places.h"

#include "concolic/events.h"

static uint32_t offset_of(const Trace *trace, const Event *event) {
  if (event->kind == EVENT_TOKEN)
    return event->offset;
  const Node *node = event->kind == EVENT_BRANCH ? trace_node(trace, event->node) : NULL;
  return node && node->last - node->first < sizeof(uint64_t) ? node->first : TRACE_NOWHERE;
}

void places_find(const Trace *trace, ParsePlaces *places, Map *scratch) {
  places->count = 0;
  map_clear(scratch);
  for (size_t i = 0; i < trace->clean_count; i++) {
    const Event *event = &trace->events.items[i];
    uint32_t offset = offset_of(trace, event);
    if (offset >= trace->input.count)
      continue;
    ParsePlace place = {event_parse_state(event), offset, offset};
    uint32_t *number = map_at(scratch, hash_mix(place.state, event->stack));
    ParsePlace *last = *number ? &places->items[*number - 1] : NULL;
    if (last && last->offset == place.offset)
      continue;
    if (last && last->offset < place.offset)
      last->end = place.offset;
    vec_push(places, place);
    *number = (uint32_t)places->count;
  }
}
