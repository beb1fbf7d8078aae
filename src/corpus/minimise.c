#include "corpus/minimise.h"

#include <assert.h>

typedef Vec(Shortened) Candidates;

static Shortened copy_of(const Bytes *input, uint32_t mark) {
  Shortened copy = {.mark = mark};
  vec_append(&copy.input, input->items, input->count);
  return copy;
}

static Shortened with_cut(const Minimiser *minimiser, const Bytes *input, uint32_t mark, Cut cut) {
  assert(cut.size && cut.offset + cut.size <= input->count);
  Shortened result = copy_of(input, mark);
  uint8_t *bytes = result.input.items;
  if (cut.stand_in) {
    bytes[cut.offset++] = cut.stand_in;
    cut.size--;
  }
  if (minimiser->prepare)
    minimiser->prepare(minimiser->context, &result.input, cut.offset, cut.size);
  uint32_t end = cut.offset + cut.size;
  memmove(bytes + cut.offset, bytes + end, input->count - end);
  result.input.count -= cut.size;
  if (mark > cut.offset)
    result.mark = MAX(mark, end) - cut.size;
  return result;
}

static void free_candidates(Candidates *candidates) {
  vec_each (candidate, candidates)
    vec_free(&candidate->input);
  vec_free(candidates);
}

/* Makes the shortest candidate that was kept the input, and frees them all. */
static bool adopt_shortest(Minimiser *minimiser, Candidates *candidates) {
  const Shortened *best = NULL;
  vec_each (candidate, candidates)
    if (candidate->is_kept && (!best || candidate->input.count <= best->input.count))
      best = candidate;
  if (best) {
    minimiser->input->count = 0;
    vec_append(minimiser->input, best->input.items, best->input.count);
    minimiser->mark = best->mark;
    minimiser->adopted = (size_t)(best - candidates->items);
  }
  free_candidates(candidates);
  return best;
}

static Candidates try_each(Minimiser *minimiser, const Cuts *cuts) {
  Candidates candidates = {0};
  vec_each (cut, cuts)
    vec_push(&candidates, with_cut(minimiser, minimiser->input, minimiser->mark, *cut));
  minimiser->judge(minimiser->context, candidates.items, candidates.count);
  return candidates;
}

bool minimise_by_one(Minimiser *minimiser, const Cuts *cuts) {
  Candidates candidates = try_each(minimiser, cuts);
  return adopt_shortest(minimiser, &candidates);
}

static bool overlaps(const Cuts *cuts, Cut cut) {
  vec_each (other, cuts)
    if (cut.offset < other->offset + other->size && other->offset < cut.offset + cut.size)
      return true;
  return false;
}

static int later_first(const void *first, const void *second) {
  const Cut *a = first, *b = second;
  return (a->offset < b->offset) - (a->offset > b->offset);
}

/* Tries the last cut, the last two, and so on: from the end, so that offsets stay as they are. */
static Candidates try_together(Minimiser *minimiser, Cuts *cuts) {
  Candidates candidates = {0};
  Shortened last = {.input = *minimiser->input, .mark = minimiser->mark};
  vec_sort(cuts, later_first);
  vec_each (cut, cuts) {
    last = with_cut(minimiser, &last.input, last.mark, *cut);
    vec_push(&candidates, last);
  }
  minimiser->judge(minimiser->context, candidates.items, candidates.count);
  return candidates;
}

bool minimise_by_many(Minimiser *minimiser, const Cuts *cuts) {
  Candidates candidates = try_each(minimiser, cuts);
  Cuts borne = {0};
  for (size_t i = 0; i < candidates.count; i++)
    if (candidates.items[i].is_kept && !overlaps(&borne, cuts->items[i]))
      vec_push(&borne, cuts->items[i]);
  if (borne.count > 1) {
    free_candidates(&candidates);
    candidates = try_together(minimiser, &borne);
  }
  vec_free(&borne);
  return adopt_shortest(minimiser, &candidates);
}

typedef struct {
  Oracle *oracle;
  void *context;
  bool has_halted;
} Asking;

static void ask_oracle(void *context, Shortened *candidates, size_t count) {
  Asking *asking = context;
  for (size_t i = 0; i < count && !asking->has_halted; i++) {
    Trial trial = asking->oracle(asking->context, &candidates[i].input);
    candidates[i].is_kept = trial == TRIAL_KEPT;
    asking->has_halted = trial == TRIAL_NO_MORE;
  }
}

/* Finds by bisection how much of the end can go, so that even an oracle that allows few trials
 * gets the exact length where only the length matters. */
static void cut_tail(Minimiser *minimiser, const Asking *asking) {
  for (uint32_t needed = 0; needed < minimiser->input->count && !asking->has_halted;) {
    uint32_t size = (uint32_t)minimiser->input->count, middle = needed + (size - needed) / 2;
    Cut cut = {.offset = middle, .size = size - middle};
    if (!minimise_by_one(minimiser, &(Cuts){&cut, 1, 1}))
      needed = middle + 1;
  }
}

void minimise(Bytes *input, Oracle *oracle, void *context) {
  Asking asking = {oracle, context, false};
  Minimiser minimiser = {.input = input, .context = &asking, .judge = ask_oracle};
  cut_tail(&minimiser, &asking);
  for (size_t before = SIZE_MAX; input->count < before;) {
    before = input->count;
    for (uint32_t block = (uint32_t)(before + 1) / 2; block; block /= 2) {
      /* From the end, where most can be spared. */
      for (uint32_t end = (uint32_t)input->count; end; end -= MIN(block, end)) {
        Cut cut = {.offset = end - MIN(block, end), .size = MIN(block, end)};
        minimise_by_one(&minimiser, &(Cuts){&cut, 1, 1});
        if (asking.has_halted)
          return;
      }
    }
  }
}
