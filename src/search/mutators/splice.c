/* Candidates put together from fragments. These find what no single branch leads to: a second
 * attribute, a declaration before its use, the end of a deeply nested input. */
#include "search/mutators/splice.h"

#include "search/mutators/mutator.h"
#include "search/tuning.h"

#include <assert.h>

static const ParsePlace *any_place(const Mutation *mutation) {
  assert(mutation->places.count);
  return &mutation->places.items[random_below(mutation->means.random, mutation->places.count)];
}

static size_t put_fragment(Mutation *mutation, size_t offset, size_t removed) {
  candidate_replace(&mutation->candidate, offset, removed, mutation->fragment.items,
                    mutation->fragment.count);
  return offset + mutation->fragment.count;
}

size_t splice_insert_turn(Mutation *mutation) {
  const ParsePlace *place = any_place(mutation);
  if (!mutation_pick_fragment(mutation, place->state, FRAGMENT_TURN))
    return 0;
  bool replaces = random_one_in(mutation->means.random, SPLICE_REPLACING_ODDS);
  return put_fragment(mutation, place->offset, replaces ? place->end - place->offset : 0);
}

static size_t repeat_turn(Mutation *mutation) {
  Random *random = mutation->means.random;
  const ParsePlace *place = any_place(mutation);
  const Bytes *input = &mutation->trace->input;
  size_t size = place->end - place->offset, times = 1;
  if (size < 2 && !(size && random_one_in(random, REPEAT_BYTE_ODDS)))
    return 0;
  if (size == 1 || random_one_in(random, REPEAT_OFTEN_ODDS))
    times = (size_t)2 << random_below(random, REPEAT_DOUBLINGS);
  times = MIN(times, REPEAT_GROWTH_LIMIT / size + 1);
  mutation->candidate.count = place->end;
  for (size_t i = 0; i < times; i++)
    vec_append(&mutation->candidate, input->items + place->offset, size);
  vec_append(&mutation->candidate, input->items + place->end, input->count - place->end);
  return place->end + times * size;
}

size_t splice_double_turn(Mutation *mutation) {
  const ParsePlace *place = any_place(mutation);
  candidate_replace(&mutation->candidate, place->end, 0,
                    mutation->trace->input.items + place->offset, place->end - place->offset);
  return place->end > place->offset ? 2 * place->end - place->offset : 0;
}

size_t splice_remove_turn(Mutation *mutation) {
  const ParsePlace *place = any_place(mutation);
  if (place->end < place->offset + 2)
    return 0;
  candidate_replace(&mutation->candidate, place->offset, place->end - place->offset, NULL, 0);
  return MAX(place->offset, 1);
}

/* Ends the input as a valid one ended, mostly from near where the program gave up. */
static size_t borrow_tail(Mutation *mutation) {
  Random *random = mutation->means.random;
  const ParsePlaces *places = &mutation->places;
  const ParsePlace *place = any_place(mutation);
  if (!random_one_in(random, TAIL_ANYWHERE_ODDS))
    place = &vec_last(places) - random_below(random, MIN(places->count, TAIL_NEAR_PLACES));
  return mutation_pick_fragment(mutation, place->state, FRAGMENT_TAIL)
             ? put_fragment(mutation, place->offset, SIZE_MAX)
             : 0;
}

size_t splice_borrow_detour(Mutation *mutation) {
  const ParsePlace *place = any_place(mutation);
  return mutation_pick_fragment(mutation, place->state, FRAGMENT_DETOUR)
             ? put_fragment(mutation, place->offset, SIZE_MAX)
             : 0;
}

static size_t start_of_any_word(const Mutation *mutation) {
  const uint8_t *input = mutation->trace->input.items;
  size_t offset = any_place(mutation)->offset;
  while (offset && candidate_is_word_byte(input[offset]) &&
         candidate_is_word_byte(input[offset - 1]))
    offset--;
  return offset;
}

/* By another word of the input, as names must agree, or by one that the program knows. */
static size_t replace_word(Mutation *mutation) {
  const Means *means = &mutation->means;
  const Bytes *input = &mutation->trace->input;
  size_t offset = start_of_any_word(mutation), other = start_of_any_word(mutation);
  size_t size = candidate_word_size(input, offset);
  Word word = {input->items + other, (uint32_t)candidate_word_size(input, other), false};
  if (!size ||
      (random_one_in(means->random, 2) && !words_pick(means->words, means->random, &word)) ||
      !word.size)
    return 0;
  candidate_replace(&mutation->candidate, offset, size, word.bytes, word.size);
  return offset + word.size;
}

/* A keyword, where the program gave up or between any two tokens. */
static size_t insert_word(Mutation *mutation) {
  const Means *means = &mutation->means;
  Bytes *candidate = &mutation->candidate;
  size_t offset = start_of_any_word(mutation);
  if (random_one_in(means->random, 2)) {
    offset = vec_last(&mutation->places).offset;
    offset += candidate_word_size(candidate, offset);
    if (random_one_in(means->random, 2))
      candidate->count = offset;
  }
  Word word;
  if (!words_pick(means->words, means->random, &word))
    return 0;
  return candidate_insert_apart(candidate, offset, word.bytes, word.size);
}

static void mutate_whole(Mutation *mutation) {
  /* Those that find more are here more often. */
  static size_t (*const edits[])(Mutation *) = {
      splice_insert_turn,  splice_insert_turn, splice_insert_turn,   splice_insert_turn,
      borrow_tail,         borrow_tail,        replace_word,         repeat_turn,
      splice_remove_turn,  insert_word,        splice_borrow_detour, splice_borrow_detour,
      splice_borrow_detour};
  unsigned count = mutation->pass == PASS_FIRST ? FIRST_SPLICES : LATER_SPLICES;
  for (unsigned i = 0;
       i < count && mutation->places.count && !pace_should_stop(mutation->means.pace); i++) {
    size_t (*edit)(Mutation *) = edits[random_below(mutation->means.random, COUNT_OF(edits))];
    size_t focus = 0;
    mutation_copy_input(mutation);
    for (int attempt = 0; attempt < SPLICE_ATTEMPTS && !focus; attempt++)
      focus = edit(mutation);
    if (focus)
      mutation_offer_edited(mutation, (Origin){.focus = (uint32_t)focus});
  }
}

const Mutator mutator_splice = {.mutate_whole = mutate_whole};
