/* Random mutations, as in AFL. They need no trace, and so reach what tracing loses. */
#include "search/stages/havoc.h"

#include "options/packed.h"
#include "search/tuning.h"

typedef struct {
  Bytes *candidate;
  Random *random;
  const Shared *shared;
  Bytes *donor; /* scratch */
} Havoc;

static size_t any_size(Random *random, size_t limit) {
  size_t size = 1 + (size_t)random_below(random, 2U << random_below(random, HAVOC_SIZE_DOUBLINGS));
  return MIN(limit, size);
}

/* Each of these edits the candidate at `offset`, and returns how many bytes it left there. */

static size_t change_byte(const Havoc *havoc, size_t offset) {
  Random *random = havoc->random;
  uint8_t old = offset < havoc->candidate->count ? havoc->candidate->items[offset] : 0;
  uint8_t any = (uint8_t)random_next(random);
  uint8_t printable = (uint8_t)(' ' + random_below(random, '~' - ' ' + 1));
  uint8_t flipped = (uint8_t)(old ^ 1 << random_below(random, 8));
  uint8_t near = (uint8_t)(old + random_below(random, 2 * HAVOC_STEP_LIMIT + 1) - HAVOC_STEP_LIMIT);
  const uint8_t choices[] = {any, printable, flipped, near};
  size_t removed = !random_one_in(random, HAVOC_INSERT_ODDS);
  candidate_replace(havoc->candidate, offset, removed,
                    &choices[random_below(random, COUNT_OF(choices))], 1);
  return 1;
}

/* A power of two, or just below one. */
static size_t put_boundary(const Havoc *havoc, size_t offset) {
  Random *random = havoc->random;
  size_t size = (size_t)1 << random_below(random, 4);
  uint64_t value = UINT64_C(1) << random_below(random, 8 * size);
  value -= random_below(random, 3);
  bool big_endian = random_one_in(random, 2);
  uint8_t bytes[sizeof value];
  for (size_t i = 0; i < size; i++)
    bytes[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
  candidate_replace(havoc->candidate, offset, size, bytes, size);
  return size;
}

static size_t remove_bytes(const Havoc *havoc, size_t offset) {
  candidate_replace(havoc->candidate, offset, any_size(havoc->random, SIZE_MAX), NULL, 0);
  return 0;
}

static size_t repeat_byte(const Havoc *havoc, size_t offset) {
  size_t count = any_size(havoc->random, SIZE_MAX);
  count <<= random_below(havoc->random, HAVOC_REPEAT_DOUBLINGS);
  candidate_fill(havoc->candidate, offset, offset ? havoc->candidate->items[offset - 1] : 0, count);
  return count;
}

static size_t put_word(const Havoc *havoc, size_t offset) {
  Word word;
  if (!words_pick(havoc->shared->words, havoc->random, &word))
    return change_byte(havoc, offset);
  size_t old_size = candidate_word_size(havoc->candidate, offset);
  if (random_one_in(havoc->random, 2))
    return candidate_insert_apart(havoc->candidate, offset + old_size, word.bytes, word.size) -
           offset;
  const size_t removals[] = {0, word.size, old_size};
  candidate_replace(havoc->candidate, offset,
                    removals[random_below(havoc->random, COUNT_OF(removals))], word.bytes,
                    word.size);
  return word.size;
}

static size_t borrow_bytes(const Havoc *havoc, size_t offset) {
  Random *random = havoc->random;
  Bytes *donor = havoc->donor;
  if (!schedule_sample(havoc->shared->schedule, random, donor) || !donor->count)
    return change_byte(havoc, offset);
  size_t start = random_below(random, donor->count);
  if (offset < donor->count && random_one_in(random, HAVOC_SAME_OFFSET_ODDS))
    start = offset;
  size_t size = donor->count - start;
  if (!random_one_in(random, HAVOC_WHOLE_TAIL_ODDS))
    size = any_size(random, size);
  candidate_replace(havoc->candidate, offset, random_one_in(random, 2) ? size : 0,
                    donor->items + start, size);
  return size;
}

uint32_t havoc_edit(Stage *stage, Bytes *candidate) {
  /* Those that find more are here more often. */
  static size_t (*const edits[])(const Havoc *, size_t) = {
      change_byte, change_byte, change_byte,  put_boundary, remove_bytes, repeat_byte,
      put_word,    put_word,    borrow_bytes, borrow_bytes, borrow_bytes};
  Random *random = &stage->runner->random;
  Havoc havoc = {candidate, random, stage->runner->shared, &stage->mutation.fragment};
  size_t focus = 0, start = packed_size(candidate); /* options have edits of their own */
  for (uint32_t left = 1U << random_below(random, HAVOC_STACK_DOUBLINGS); left; left--) {
    size_t offset = start + random_below(random, candidate->count - start + 1);
    size_t size = edits[random_below(random, COUNT_OF(edits))](&havoc, offset);
    focus = MAX(focus, offset + size);
  }
  return (uint32_t)focus;
}

static void run(Stage *stage, Entry *entry) {
  Bytes *candidate = &stage->mutation.candidate;
  for (int i = 0; i < HAVOC_MUTANTS && !pace_should_stop(&stage->runner->pace); i++) {
    candidate_set(candidate, entry->input.items, entry->input.count);
    uint32_t focus = havoc_edit(stage, candidate);
    batch_offer(stage->runner, candidate, (Origin){.maker = PART_HAVOC, .focus = focus});
  }
}

const StageKind stage_havoc = {.pool = POOL_VISITED, .weight = HAVOC_WEIGHT, .run = run};
