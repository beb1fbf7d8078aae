/* Random mutations, as a fuzzer makes them. They need no trace, and reach what tracing loses. */
#include "search/internal.h"
#include "solver/candidate.h"

enum { MUTANT_COUNT = 96 };

bool havoc_pick_word(Worker *worker, Word *word) {
  Search *search = worker->search;
  const Dictionary *given = search->options.words;
  const Dictionary *dictionary = given && given->words.count && random_one_in(&worker->random, 2)
                                     ? given
                                 : random_one_in(&worker->random, 2) ? &search->solved
                                                                     : &search->literals;
  pthread_mutex_lock(&search->lock);
  size_t count = dictionary->words.count;
  if (count)
    *word = dictionary->words.items[random_below(&worker->random, count)];
  pthread_mutex_unlock(&search->lock);
  return count;
}

static size_t any_size(Random *random, size_t limit) {
  size_t size = 1 + (size_t)random_below(random, 2U << random_below(random, 6));
  return MIN(limit, size);
}

/* Each of these edits the candidate at `offset`, and returns how many bytes it left there. */

static size_t change_byte(Worker *worker, size_t offset) {
  Random *random = &worker->random;
  uint8_t old = offset < worker->candidate.count ? worker->candidate.items[offset] : 0;
  const uint8_t choices[] = {
      (uint8_t)random_next(random), (uint8_t)(' ' + random_below(random, '~' - ' ' + 1)),
      (uint8_t)(old ^ 1 << random_below(random, 8)), (uint8_t)(old + random_below(random, 17) - 8)};
  candidate_replace(&worker->candidate, offset, !random_one_in(random, 4),
                    &choices[random_below(random, COUNT_OF(choices))], 1);
  return 1;
}

static size_t put_boundary(Worker *worker, size_t offset) {
  Random *random = &worker->random;
  size_t size = (size_t)1 << random_below(random, 4);
  uint64_t value = (UINT64_C(1) << random_below(random, 8 * size)) - random_below(random, 3);
  bool big_endian = random_one_in(random, 2);
  uint8_t bytes[sizeof value];
  for (size_t i = 0; i < size; i++)
    bytes[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
  candidate_replace(&worker->candidate, offset, size, bytes, size);
  return size;
}

static size_t remove_bytes(Worker *worker, size_t offset) {
  candidate_replace(&worker->candidate, offset, any_size(&worker->random, SIZE_MAX), NULL, 0);
  return 0;
}

static size_t repeat_byte(Worker *worker, size_t offset) {
  size_t count = any_size(&worker->random, SIZE_MAX) << random_below(&worker->random, 4);
  candidate_fill(&worker->candidate, offset, offset ? worker->candidate.items[offset - 1] : 0,
                 count);
  return count;
}

static size_t put_word(Worker *worker, size_t offset) {
  Word word;
  if (!havoc_pick_word(worker, &word))
    return change_byte(worker, offset);
  if (random_one_in(&worker->random, 2)) {
    size_t end = offset + candidate_word_size(&worker->candidate, offset);
    return candidate_insert_apart(&worker->candidate, end, word.bytes, word.size) - offset;
  }
  const size_t removals[] = {0, word.size, candidate_word_size(&worker->candidate, offset)};
  candidate_replace(&worker->candidate, offset,
                    removals[random_below(&worker->random, COUNT_OF(removals))], word.bytes,
                    word.size);
  return word.size;
}

static size_t borrow_bytes(Worker *worker, size_t offset) {
  Random *random = &worker->random;
  const Entry *donor = schedule_sample(worker);
  if (!donor || !donor->input.count)
    return change_byte(worker, offset);
  size_t start = random_below(random, donor->input.count);
  if (offset < donor->input.count && random_one_in(random, 4))
    start = offset; /* the same field of a binary format */
  size_t size = donor->input.count - start;
  if (!random_one_in(random, 3))
    size = any_size(random, size);
  candidate_replace(&worker->candidate, offset, random_one_in(random, 2) ? size : 0,
                    donor->input.items + start, size);
  return size;
}

void havoc_entry(Worker *worker, const Entry *entry) {
  static size_t (*const edits[])(Worker *, size_t) = {
      change_byte, change_byte, change_byte,  put_boundary, remove_bytes, repeat_byte,
      put_word,    put_word,    borrow_bytes, borrow_bytes, borrow_bytes};
  Random *random = &worker->random;
  for (int i = 0; i < MUTANT_COUNT && !worker_should_stop(worker); i++) {
    size_t focus = 0;
    candidate_set(&worker->candidate, entry->input.items, entry->input.count);
    for (uint32_t left = 1U << random_below(random, 3); left; left--) {
      size_t offset = random_below(random, worker->candidate.count + 1);
      size_t size = edits[random_below(random, COUNT_OF(edits))](worker, offset);
      focus = MAX(focus, offset + size);
    }
    batch_offer(worker, (Origin){.technique = TECHNIQUE_HAVOC, .focus = (uint32_t)focus});
  }
}
