#include "coverage/opened.h"

#include "base/hash.h"
#include "options/packed.h"

typedef struct {
  bool is_taken;
  uint32_t first;  /* input */
  Indices options; /* that every input so far has had */
} Need;

typedef struct {
  const Coverage *coverage;
  OpenedByOptions *options;
  Map numbers; /* of the options, from 1 */
  Need *needs; /* by side */
} NeedTally;

static bool has_index(const Indices *indices, uint32_t wanted) {
  vec_each (index, indices)
    if (*index == wanted)
      return true;
  return false;
}

static Indices number_options(NeedTally *tally, const Strings *words) {
  Indices numbers = {0};
  for (size_t first = 0; first < words->count; first += packed_phrase_size(words, first)) {
    char *name = memory_copy(words->items[first], strcspn(words->items[first], "="));
    uint32_t *number = map_at(&tally->numbers, hash_text(name));
    if (!*number) {
      vec_push(tally->options, (OpenedBy){.name = text_copy(name)});
      *number = (uint32_t)tally->options->count;
    }
    if (!has_index(&numbers, *number - 1)) {
      vec_push(&numbers, *number - 1);
      tally->options->items[*number - 1].inputs++;
    }
    free(name);
  }
  return numbers;
}

static void narrow(Need *need, uint32_t input, const Indices *options) {
  if (!need->is_taken) {
    *need = (Need){true, input, {0}};
    vec_append(&need->options, options->items, options->count);
  }
  size_t count = 0;
  vec_each (option, &need->options)
    if (has_index(options, *option))
      need->options.items[count++] = *option;
  need->options.count = count;
}

static void note_run(NeedTally *tally, uint32_t input, const Bytes *packed, const uint8_t *marks) {
  const Coverage *coverage = tally->coverage;
  Strings words = packed_options(packed);
  Indices options = number_options(tally, &words);
  for (uint32_t outcome = 0; outcome < coverage->points.first_function; outcome++)
    if (marks[outcome] == MARK_REACHED)
      narrow(&tally->needs[coverage->outcomes[outcome].side], input, &options);
  vec_free(&options);
  strings_free(&words);
}

static bool read_input(const Coverage *coverage, uint32_t number, Bytes *input) {
  const Launch *launch = coverage->options.launch;
  return coverage_input(coverage, number)->ending != ENDING_NONE &&
         launch_read_input(launch, coverage_input(coverage, number)->path, input, &(Error){0}) &&
         input->count <= launch->limits.max_size;
}

static void choose_example(const NeedTally *tally, OpenedBy *option) {
  Map counts = {0};
  uint32_t best = 0;
  vec_each (side, &option->sides) {
    uint32_t input = tally->needs[*side].first, count = ++*map_at(&counts, input);
    best = count > map_get(&counts, best) ? input : best;
  }
  Bytes input = {0};
  if (option->sides.count && read_input(tally->coverage, best, &input))
    option->example = packed_options(&input);
  vec_free(&input);
  map_free(&counts);
}

static int most_first(const void *first, const void *second) {
  const OpenedBy *a = first, *b = second;
  return a->sides.count != b->sides.count ? (a->sides.count < b->sides.count ? 1 : -1)
                                          : strcmp(a->name, b->name);
}

static void conclude(NeedTally *tally) {
  for (uint32_t side = 0; side < tally->coverage->points.first_function; side++) {
    vec_each (option, &tally->needs[side].options)
      if (coverage_counts_outcome(tally->coverage, side))
        vec_push(&tally->options->items[*option].sides, side);
    vec_free(&tally->needs[side].options);
  }
  vec_each (option, tally->options)
    choose_example(tally, option);
  vec_sort(tally->options, most_first);
}

bool opened_measure(const Coverage *coverage, OpenedByOptions *options, Error *error) {
  NeedTally tally = {coverage, options,
                     .needs = memory_new(coverage->points.first_function + 1, sizeof(Need))};
  Recorder *recorder = recorder_start(&coverage->recorder, error);
  Bytes input = {0};
  bool ok = recorder;
  for (uint32_t number = 0; ok && number < coverage->input_count; number++) {
    Recording recording;
    if (read_input(coverage, number, &input) &&
        (ok = recorder_run_one(recorder, &input, 0, &recording, error)))
      note_run(&tally, number, &input, recording.marks);
  }
  conclude(&tally);
  recorder_stop(recorder);
  vec_free(&input);
  map_free(&tally.numbers);
  free(tally.needs);
  return ok;
}

void opened_free(OpenedByOptions *options) {
  vec_each (option, options) {
    free(option->name);
    vec_free(&option->sides);
    strings_free(&option->example);
  }
  vec_free(options);
}
