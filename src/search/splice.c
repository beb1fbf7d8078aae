/* Candidates put together from fragments; see fragments.h. These find what no single flip does: a
 * second attribute, a declaration before its use, the end of a deeply nested input. */
#include "search/expansion.h"

enum { FRAGMENT_LIMIT = 512 };                /* bytes */
enum { ENRICHMENTS = 256, COMPLETIONS = 12 }; /* candidates in one visit */

static void file_fragment(Worker *worker, uint64_t label, FragmentKind kind, Fragment fragment) {
  Search *search = worker->search;
  if (fragment.size <= FRAGMENT_LIMIT &&
      sieve_add(&search->filed, hash_mix(label + kind, hash_bytes(fragment.bytes, fragment.size))))
    fragments_add(&search->fragments, label, kind, fragment, &worker->random);
}

void splice_harvest(Expansion *expansion) {
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->entry->input;
  bool is_valid = expansion->entry->is_valid;
  pthread_mutex_lock(&worker->search->lock);
  vec_each (place, &worker->places) {
    const uint8_t *bytes = input->items + place->offset;
    Fragment tail = {bytes, (uint32_t)input->count - place->offset};
    if (place->end > place->offset + 1)
      file_fragment(worker, place->label, FRAGMENT_TURN,
                    (Fragment){bytes, place->end - place->offset});
    if (expansion->entry->rank == RANK_POINT && place->offset < expansion->entry->origin.focus)
      file_fragment(worker, place->label, FRAGMENT_DETOUR, tail);
    if (is_valid) {
      file_fragment(worker, place->label, FRAGMENT_TAIL, tail);
      file_fragment(worker, hash_mix(place->label, *bytes), FRAGMENT_TAIL, tail);
    }
  }
  pthread_mutex_unlock(&worker->search->lock);
}

static bool pick(Worker *worker, uint64_t label, FragmentKind kind, Fragment *fragment) {
  Search *search = worker->search;
  pthread_mutex_lock(&search->lock);
  bool found = fragments_pick(&search->fragments, label, kind, &worker->random, fragment);
  pthread_mutex_unlock(&search->lock);
  return found;
}

bool splice_finish(Worker *worker, uint64_t label, size_t offset) {
  Fragment tail;
  if (!pick(worker, label, FRAGMENT_TAIL, &tail))
    return false;
  candidate_replace(&worker->candidate, offset, SIZE_MAX, tail.bytes, tail.size);
  return true;
}

static const Place *any_place(Worker *worker) {
  return &worker->places.items[random_below(&worker->random, worker->places.count)];
}

/* Each of these edits the candidate, and returns where the change ends; 0 if it found nothing to
 * do. */

static size_t insert_turn(Worker *worker) {
  const Place *place = any_place(worker);
  Fragment turn;
  if (!pick(worker, place->label, FRAGMENT_TURN, &turn))
    return 0;
  size_t removed = random_one_in(&worker->random, 4) ? place->end - place->offset : 0;
  candidate_replace(&worker->candidate, place->offset, removed, turn.bytes, turn.size);
  return place->offset + turn.size;
}

static size_t repeat_turn(Worker *worker) {
  enum { GROWTH_LIMIT = 4096 };
  const Place *place = any_place(worker);
  const Bytes *input = &worker->trace.input;
  size_t size = place->end - place->offset, times = 1;
  if (size < 2 && !(size && random_one_in(&worker->random, 16)))
    return 0;
  if (size == 1 || random_one_in(&worker->random, 8))
    times = (size_t)2 << random_below(&worker->random, 9);
  times = MIN(times, GROWTH_LIMIT / size + 1);
  worker->candidate.count = place->end;
  for (size_t i = 0; i < times; i++)
    vec_append(&worker->candidate, input->items + place->offset, size);
  vec_append(&worker->candidate, input->items + place->end, input->count - place->end);
  return place->end + times * size;
}

static size_t remove_turn(Worker *worker) {
  const Place *place = any_place(worker);
  if (place->end < place->offset + 2)
    return 0;
  candidate_replace(&worker->candidate, place->offset, place->end - place->offset, NULL, 0);
  return MAX(place->offset, 1);
}

/* Near where the program stopped being content, for an input that is not valid. */
static size_t borrow_tail(Worker *worker) {
  enum { NEAR = 48 };
  const Places *places = &worker->places;
  const Place *place = any_place(worker);
  if (!random_one_in(&worker->random, 4))
    place = &vec_last(places) - random_below(&worker->random, MIN(places->count, NEAR));
  return splice_finish(worker, place->label, place->offset) ? worker->candidate.count : 0;
}

static size_t borrow_detour(Worker *worker) {
  const Place *place = any_place(worker);
  Fragment detour;
  if (!pick(worker, place->label, FRAGMENT_DETOUR, &detour))
    return 0;
  candidate_replace(&worker->candidate, place->offset, SIZE_MAX, detour.bytes, detour.size);
  return worker->candidate.count;
}

static size_t start_of_any_word(Worker *worker, const Bytes *input) {
  size_t offset = any_place(worker)->offset;
  while (offset && candidate_is_word_byte(input->items[offset]) &&
         candidate_is_word_byte(input->items[offset - 1]))
    offset--;
  return offset;
}

/* By another word of the input, as names must agree, or by one that the program knows. */
static size_t replace_word(Worker *worker) {
  Bytes *input = &worker->trace.input;
  size_t offset = start_of_any_word(worker, input), other = start_of_any_word(worker, input);
  size_t size = candidate_word_size(input, offset);
  Word word = {input->items + other, (uint32_t)candidate_word_size(input, other), false};
  if (!size || (random_one_in(&worker->random, 2) && !havoc_pick_word(worker, &word)) || !word.size)
    return 0;
  candidate_replace(&worker->candidate, offset, size, word.bytes, word.size);
  return offset + word.size;
}

/* A keyword, where the program stopped being content or between any two tokens. */
static size_t insert_word(Worker *worker) {
  Bytes *candidate = &worker->candidate;
  size_t offset = start_of_any_word(worker, candidate);
  if (random_one_in(&worker->random, 2)) {
    offset = vec_last(&worker->places).offset;
    offset += candidate_word_size(candidate, offset);
    if (random_one_in(&worker->random, 2))
      candidate->count = offset;
  }
  Word word;
  if (!havoc_pick_word(worker, &word))
    return 0;
  return candidate_insert_apart(candidate, offset, word.bytes, word.size);
}

void splice_try(Expansion *expansion, unsigned count) {
  enum { ATTEMPTS = 12 };
  static size_t (*const edits[])(Worker *) = {
      insert_turn,   insert_turn,   insert_turn,  insert_turn, borrow_tail,
      borrow_tail,   replace_word,  repeat_turn,  remove_turn, insert_word,
      borrow_detour, borrow_detour, borrow_detour};
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->trace->input;
  for (unsigned i = 0; i < count && worker->places.count && !worker_should_stop(worker); i++) {
    size_t (*edit)(Worker *) = edits[random_below(&worker->random, COUNT_OF(edits))];
    size_t focus = 0;
    candidate_set(&worker->candidate, input->items, input->count);
    for (int attempt = 0; attempt < ATTEMPTS && !focus; attempt++)
      focus = edit(worker);
    if (focus)
      expansion_offer(expansion, (Origin){.technique = TECHNIQUE_SPLICE, .focus = (uint32_t)focus});
  }
}

void splice_enrich(Expansion *expansion) {
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->trace->input;
  for (int i = 0; i < ENRICHMENTS && worker->places.count && !worker_should_stop(worker); i++) {
    candidate_set(&worker->candidate, input->items, input->count);
    size_t focus = i % 2 ? insert_turn(worker) : borrow_detour(worker);
    if (focus)
      expansion_offer(expansion, (Origin){.technique = TECHNIQUE_SPLICE, .focus = (uint32_t)focus});
  }
}

void splice_complete(Expansion *expansion, uint32_t end) {
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->trace->input;
  Places *places = &worker->places;
  fragments_find_places(expansion->trace, places, &worker->slots);
  size_t count = 0;
  pthread_mutex_lock(&worker->search->lock);
  vec_each (place, places) {
    /* A turn that only now is seen to be over. */
    if (expansion->manner == MANNER_FIRST && place->end == end && place->offset + 1 < end)
      file_fragment(worker, place->label, FRAGMENT_TURN,
                    (Fragment){expansion->entry->input.items + place->offset, end - place->offset});
    if (place->offset == end)
      places->items[count++] = *place;
  }
  pthread_mutex_unlock(&worker->search->lock);
  places->count = count;
  for (int i = 0; count && i < COMPLETIONS; i++) {
    const Place *place = any_place(worker);
    Fragment fragment;
    if (!pick(worker, place->label, i % 3 == 2 ? FRAGMENT_DETOUR : FRAGMENT_TAIL, &fragment))
      continue;
    candidate_set(&worker->candidate, input->items, end);
    vec_append(&worker->candidate, fragment.bytes, fragment.size);
    expansion_offer(expansion,
                    (Origin){.technique = TECHNIQUE_SPLICE, .focus = end + fragment.size});
  }
}
