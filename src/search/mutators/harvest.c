#include "search/mutators/harvest.h"

#include "concolic/names.h"
#include "search/tuning.h"

static void file(Mutation *mutation, uint64_t state, FragmentKind kind, size_t start, size_t end) {
  fragments_add(mutation->means.fragments, state, kind, &mutation->entry->input, start, end,
                mutation->means.random);
}

void harvest_fragments(Mutation *mutation) {
  const Entry *entry = mutation->entry;
  size_t size = entry->input.count;
  vec_each (place, &mutation->places) {
    if (place->end > place->offset + 1)
      file(mutation, place->state, FRAGMENT_TURN, place->offset, place->end);
    if (entry->rank == RANK_POINT && place->offset < entry->origin.focus)
      file(mutation, place->state, FRAGMENT_DETOUR, place->offset, size);
    if (entry->is_valid) { /* also by its first byte, for the branch mutator */
      uint64_t with_byte = hash_mix(place->state, entry->input.items[place->offset]);
      file(mutation, place->state, FRAGMENT_TAIL, place->offset, size);
      file(mutation, with_byte, FRAGMENT_TAIL, place->offset, size);
    }
  }
}

void harvest_last_turns(Mutation *mutation, uint32_t end) {
  vec_each (place, &mutation->places)
    if (place->end == end && place->offset + 1 < end)
      file(mutation, place->state, FRAGMENT_TURN, place->offset, end);
}

/* A keyword is a row of bytes that one call matches, each at a later site than the one before. */
void harvest_keywords(Mutation *mutation) {
  const Trace *trace = mutation->trace;
  const Sites *sites = mutation->means.setting->sites;
  uint32_t start = 0, end = 0, stack = 0, site = 0;
  for (size_t i = 0; i <= trace->clean_count; i++) {
    const Event *event = i < trace->clean_count ? &trace->events.items[i] : NULL;
    uint32_t offset = event ? names_matched_offset(trace, sites, event) : TRACE_NOWHERE;
    if (event && offset == end && event->stack == stack && event->site > site) {
      end++;
      site = event->site;
      continue;
    }
    if (end - start >= KEYWORD_LEAST_SIZE)
      words_add_solved(mutation->means.words, trace->input.items + start, end - start, true);
    start = end = 0;
    if (event && offset != TRACE_NOWHERE) {
      start = offset;
      end = offset + 1;
      stack = event->stack;
      site = event->site;
    }
  }
}
