#include "search/fragments.h"

#include "base/hash.h"

enum { SHELF_LIMIT = 512 };

typedef struct Shelf {
  Vec(Fragment) fragments;
} Shelf;

uint64_t fragments_label(const Event *event) {
  return hash_mix(event->site, event->context);
}

static uint32_t offset_of(const Trace *trace, const Event *event) {
  if (event->kind == EVENT_TOKEN)
    return event->offset;
  const Node *node = event->kind == EVENT_BRANCH ? trace_node(trace, event->node) : NULL;
  return node && node->last - node->first < sizeof(uint64_t) ? node->first : TRACE_NOWHERE;
}

void fragments_find_places(const Trace *trace, Places *places, Map *scratch) {
  places->count = 0;
  map_clear(scratch);
  for (size_t i = 0; i < trace->clean_count; i++) {
    const Event *event = &trace->events.items[i];
    uint32_t offset = offset_of(trace, event);
    if (offset >= trace->input.count)
      continue;
    Place place = {fragments_label(event), offset, offset};
    uint32_t *number = map_at(scratch, hash_mix(place.label, event->stack));
    Place *last = *number ? &places->items[*number - 1] : NULL;
    if (last && last->offset == place.offset)
      continue;
    if (last && last->offset < place.offset)
      last->end = place.offset;
    vec_push(places, place);
    *number = (uint32_t)places->count;
  }
}

void fragments_add(Fragments *fragments, uint64_t label, FragmentKind kind, Fragment fragment,
                   Random *random) {
  uint32_t *number = map_at(&fragments->shelf_numbers, label + kind);
  if (!*number) {
    vec_push(&fragments->shelves, (Shelf){0});
    *number = (uint32_t)fragments->shelves.count;
  }
  Shelf *shelf = &fragments->shelves.items[*number - 1];
  if (shelf->fragments.count < SHELF_LIMIT)
    vec_push(&shelf->fragments, fragment);
  else
    shelf->fragments.items[random_below(random, SHELF_LIMIT)] = fragment;
}

bool fragments_pick(const Fragments *fragments, uint64_t label, FragmentKind kind, Random *random,
                    Fragment *fragment) {
  uint32_t number = map_get(&fragments->shelf_numbers, label + kind);
  if (!number)
    return false;
  const Shelf *shelf = &fragments->shelves.items[number - 1];
  *fragment = shelf->fragments.items[random_below(random, shelf->fragments.count)];
  return true;
}

void fragments_free(Fragments *fragments) {
  vec_each (shelf, &fragments->shelves)
    vec_free(&shelf->fragments);
  vec_free(&fragments->shelves);
  map_free(&fragments->shelf_numbers);
}
