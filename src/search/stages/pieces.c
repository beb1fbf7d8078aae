#include "search/stages/pieces.h"

#include "search/tuning.h"
#include "solver/candidate.h"

static Cut between(uint32_t start, uint32_t end) {
  return (Cut){start, end - start, 0};
}

/* Unit number i lies from bounds[i] to bounds[i + 1]. Frees the bounds. */
static void add_groups(Indices *bounds, Pieces *pieces) {
  size_t units = bounds->count ? bounds->count - 1 : 0, groups = MIN(units, CARVE_GROUPS);
  for (size_t group = 0; groups > 1 && group < groups; group++) {
    uint32_t start = bounds->items[units * group / groups];
    uint32_t end = bounds->items[units * (group + 1) / groups];
    vec_push(pieces, (Piece){{between(bounds->items[0], start), between(end, vec_last(bounds))}});
    if (groups > 2)
      vec_push(pieces, (Piece){{between(start, end)}});
  }
  vec_free(bounds);
}

void pieces_add_lines(const Bytes *input, Pieces *pieces) {
  if (memchr(input->items, '\0', input->count))
    return;
  Indices bounds = {0};
  for (uint32_t at = 0; at <= input->count; at++)
    if (!at || at == input->count || input->items[at - 1] == '\n')
      vec_push(&bounds, at);
  add_groups(&bounds, pieces);
}

static uint32_t size_of_unit(const ParsePlace *place) {
  return place->end - place->offset >= CARVE_LEAST_TURN ? place->end - place->offset : 0;
}

/* Each branch in a loop sees its turns, but only the first sees them begin where they do. */
static const ParsePlace *find_main_loop(const ParsePlaces *places) {
  Map consumed = {0};
  uint32_t most = 0;
  vec_each (place, places) {
    uint32_t sum = *map_at(&consumed, place->state) += size_of_unit(place);
    most = MAX(most, sum);
  }
  const ParsePlace *first = NULL;
  vec_each (place, places)
    if (!first && most && map_get(&consumed, place->state) >= CARVE_LOOP_SHARE * most)
      first = place;
  map_free(&consumed);
  return first;
}

void pieces_add_turns(const ParsePlaces *places, Pieces *pieces) {
  const ParsePlace *first = find_main_loop(places);
  Indices bounds = {0};
  vec_each (place, places)
    if (first && place->state == first->state &&
        (!bounds.count || place->offset > vec_last(&bounds)))
      vec_push(&bounds, place->offset);
  add_groups(&bounds, pieces);
}

void pieces_add_blocks(size_t size, Pieces *pieces) {
  Indices bounds = {0};
  for (size_t i = 0; i <= CARVE_GROUPS; i++)
    vec_push(&bounds, (uint32_t)(size * i / CARVE_GROUPS));
  add_groups(&bounds, pieces);
}

static void add_beginnings_of(uint32_t start, uint32_t end, Pieces *pieces) {
  for (uint32_t kept = (end - start) / 2; kept >= CARVE_LEAST_TURN; kept /= CARVE_GROUPS)
    vec_push(pieces, (Piece){{between(start + kept, end)}});
}

void pieces_add_beginnings(size_t size, const Spans *spans, Pieces *pieces) {
  add_beginnings_of(0, (uint32_t)size, pieces);
  vec_each (span, spans)
    if (span->end - span->start > size / CARVE_GROUPS)
      add_beginnings_of(span->start, span->end, pieces);
}

void piece_take(Piece piece, const Bytes *input, const Spans *spans, Bytes *candidate) {
  candidate_set(candidate, input->items, input->count);
  for (size_t i = 0; i < COUNT_OF(piece.cuts); i++)
    lengths_shrink(spans, candidate, piece.cuts[i].offset, piece.cuts[i].size);
  for (size_t i = COUNT_OF(piece.cuts); i--;)
    candidate_replace(candidate, piece.cuts[i].offset, piece.cuts[i].size, NULL, 0);
}
