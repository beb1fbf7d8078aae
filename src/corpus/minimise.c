#include "corpus/minimise.h"

/* Tries the input without each block, from its end, where most can be spared. Returns false if the
 * oracle called a halt. */
static bool remove_blocks(Bytes *input, size_t block, Oracle *oracle, void *context) {
  Bytes candidate = {0};
  Trial trial = TRIAL_LOST;
  for (size_t end = input->count; end && trial != TRIAL_NO_MORE;) {
    size_t start = end - MIN(block, end);
    candidate.count = 0;
    vec_append(&candidate, input->items, start);
    vec_append(&candidate, input->items + end, input->count - end);
    trial = oracle(context, &candidate);
    if (trial == TRIAL_KEPT) {
      input->count = 0;
      vec_append(input, candidate.items, candidate.count);
    }
    end = start;
  }
  vec_free(&candidate);
  return trial != TRIAL_NO_MORE;
}

void minimise(Bytes *input, Oracle *oracle, void *context) {
  for (size_t before = SIZE_MAX; input->count < before;) {
    before = input->count;
    for (size_t block = (before + 1) / 2; block; block /= 2)
      if (!remove_blocks(input, block, oracle, context))
        return;
  }
}
