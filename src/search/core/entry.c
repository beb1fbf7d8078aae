#include "search/core/entry.h"

const RankTraits rank_traits[RANK_COUNT] = {
    [RANK_POINT] = {.place = 0, .is_urgent = true, .gives_fragments = true},
    [RANK_PROGRESS] = {.place = 1, .is_urgent = true, .gives_fragments = true},
    [RANK_CONTEXT] = {.place = 2, .gives_fragments = true},
    [RANK_TABLE] = {.place = 3},
    [RANK_REST] = {.place = 4},
    [RANK_NONE] = {.place = 5},
};

Entry *entry_new(Entry model, const uint8_t *input, size_t size) {
  model.input = (Bytes){0};
  vec_append(&model.input, input, size);
  /* Functions are listed as they were entered, so the last of a kind lies deepest. */
  vec_each (feature, &model.new_features)
    if (feature->map == model.new_features.items[0].map)
      model.witnessed = *feature;
  return memory_copy(&model, sizeof model);
}

void entry_free(Entry *entry) {
  vec_free(&entry->input);
  vec_free(&entry->new_features);
  vec_free(&entry->beside);
  free(entry);
}
