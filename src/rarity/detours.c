#include "rarity/detours.h"

enum {
  LONGEST_REMOVED = 32, /* but for the start of the input, of which any amount is tried */
  LONGEST_REPLACED = 6, /* a keyword, or a character of UTF-8 with its neighbours */
};

/* A name, a number and two separators. */
static const uint8_t fillers[] = {'a', '0', ' ', '\n'};

typedef struct {
  Bytes *input;
  Oracle *oracle;
  void *context;
  Bytes candidate;
  bool is_halted;
} Attempts;

/* `filler` may be NULL. */
static bool replace(Attempts *attempts, size_t start, size_t length, const uint8_t *filler) {
  Bytes *input = attempts->input, *candidate = &attempts->candidate;
  if (attempts->is_halted)
    return false;
  candidate->count = 0;
  vec_append(candidate, input->items, start);
  vec_append(candidate, filler, filler != NULL);
  vec_append(candidate, input->items + start + length, input->count - start - length);
  Trial trial = attempts->oracle(attempts->context, candidate);
  attempts->is_halted = trial == TRIAL_NO_MORE;
  if (trial != TRIAL_KEPT)
    return false;
  input->count = 0;
  vec_append(input, candidate->items, candidate->count);
  return true;
}

/* The longest stretch first. */
static bool shorten_at(Attempts *attempts, size_t start) {
  size_t rest = attempts->input->count - start;
  for (size_t length = start ? MIN(rest, LONGEST_REMOVED) : rest; length > 1; length--) {
    if (replace(attempts, start, length, NULL))
      return true;
    for (size_t i = 0; length <= LONGEST_REPLACED && i < COUNT_OF(fillers); i++)
      if (replace(attempts, start, length, &fillers[i]))
        return true;
  }
  return false;
}

void detours_remove(Bytes *input, Oracle *oracle, void *context) {
  Attempts attempts = {.input = input, .oracle = oracle, .context = context};
  for (size_t before = SIZE_MAX; input->count < before && !attempts.is_halted;) {
    before = input->count;
    for (size_t start = 0; start < input->count && !attempts.is_halted;)
      start += !shorten_at(&attempts, start);
    if (input->count < before && !attempts.is_halted)
      minimise(input, oracle, context);
  }
  vec_free(&attempts.candidate);
}
