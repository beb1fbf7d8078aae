#include "search/options/exemplars.h"

void exemplars_free(Exemplars *exemplars) {
  for (size_t i = 0; i < COUNT_OF(exemplars->places); i++)
    vec_free(&exemplars->places[i].content);
}

static bool holds(const Exemplars *exemplars, Bytes content) {
  for (size_t i = 0; i < COUNT_OF(exemplars->places); i++) {
    const Bytes *held = &exemplars->places[i].content;
    if (held->count == content.count && memcmp(held->items, content.items, content.count) == 0)
      return true;
  }
  return false;
}

void exemplars_consider(Exemplars *exemplars, Bytes content, uint32_t breadth, bool is_given) {
  Exemplar *first = exemplars->places + (is_given ? 0 : OPTIONS_GIVEN_EXEMPLARS), *least = first;
  for (size_t i = 1; i < (is_given ? OPTIONS_GIVEN_EXEMPLARS : OPTIONS_FOUND_EXEMPLARS); i++)
    least = first[i].breadth < least->breadth ? &first[i] : least;
  if (breadth <= least->breadth || !content.count || holds(exemplars, content))
    return;
  least->breadth = breadth;
  least->content.count = 0;
  vec_append(&least->content, content.items, content.count);
}

void exemplars_list(const Exemplars *exemplars, InputList *contents) {
  for (size_t i = 0; i < COUNT_OF(exemplars->places); i++)
    if (exemplars->places[i].breadth)
      input_list_add(contents, exemplars->places[i].content.items,
                     exemplars->places[i].content.count);
}
