#include "corpus/minimise.h"

#include "options/packed.h"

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

static void minimise_bytes(Bytes *input, Oracle *oracle, void *context) {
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

/* A name stays whole, though many programs would take a part of it. With 1 wherever that will do,
 * inputs come to share their commands. */
static void add_value_cuts(const char *word, uint32_t offset, Cuts *cuts) {
  const char *equals = strchr(word, '=');
  bool is_joined = !packed_is_value(word) && !equals;
  const char *value = packed_is_value(word) ? word : equals ? equals + 1 : word + 2;
  uint32_t start = offset + (uint32_t)(value - word), size = (uint32_t)strlen(value);
  if (!size || (is_joined && word[1] == '-') || strcmp(value, "1") == 0)
    return;
  vec_push(cuts, (Cut){start, size, '1'});
  if (size > 1)
    vec_push(cuts, (Cut){start + size - 1, 1, 0});
  if (size > 1 && !is_joined)
    vec_push(cuts, (Cut){start, 1, 0});
  if (size > 3)
    vec_push(cuts, (Cut){start + size - size / 2, size / 2, 0});
}

void minimise_add_option_cuts(const Bytes *input, Cuts *cuts) {
  Strings options = packed_options(input);
  uint32_t starts[OPTIONS_WORD_LIMIT + 1] = {OPTIONS_MARK_SIZE};
  for (size_t i = 0; i < options.count; i++) {
    starts[i + 1] = starts[i] + (uint32_t)strlen(options.items[i]) + 2;
    add_value_cuts(options.items[i], starts[i], cuts);
  }
  for (size_t i = 0; i < options.count; i++) {
    size_t size = packed_phrase_size(&options, i);
    if (size < options.count)
      vec_push(cuts, (Cut){starts[i], starts[i + size] - starts[i], 0});
    if (size > 1)
      vec_push(cuts, (Cut){starts[i], starts[i + 1] - starts[i], 0});
  }
  if (options.count)
    vec_push(cuts, (Cut){0, (uint32_t)packed_size(input), 0});
  strings_free(&options);
}

typedef struct {
  Asking asking;
  const Strings *options;
  Bytes packed;
} Packing;

static Trial ask_if_whole(void *context, const Bytes *candidate) {
  const Asking *asking = context;
  return packed_is_broken(candidate) ? TRIAL_LOST : asking->oracle(asking->context, candidate);
}

static Trial ask_with_options(void *context, const Bytes *content) {
  Packing *packing = context;
  packed_make(&packing->packed, packing->options, *content);
  return packing->asking.oracle(packing->asking.context, &packing->packed);
}

void minimise_options(Bytes *input, Oracle *oracle, void *context) {
  Asking asking = {ask_if_whole, &(Asking){oracle, context, false}, false};
  Minimiser minimiser = {.input = input, .context = &asking, .judge = ask_oracle};
  Cuts cuts = {0};
  do {
    cuts.count = 0;
    minimise_add_option_cuts(input, &cuts);
  } while (cuts.count && minimise_by_one(&minimiser, &cuts));
  vec_free(&cuts);
}

void minimise(Bytes *input, Oracle *oracle, void *context) {
  minimise_options(input, oracle, context);
  Strings options = packed_options(input);
  Packing packing = {{oracle, context, false}, &options, {0}};
  Bytes content = {0}, view = packed_content(input);
  vec_append(&content, view.items, view.count);
  minimise_bytes(&content, ask_with_options, &packing);
  packed_make(input, &options, content);
  vec_free(&content);
  vec_free(&packing.packed);
  strings_free(&options);
}
