#include "search/guided/starts.h"

#include "base/map.h"

#include <pthread.h>

typedef struct {
  Bytes input;
  uint32_t focus;
} Start;

struct Starts {
  pthread_mutex_t lock; /* over all of it */
  Vec(Start) all;
  Indices of_outcome; /* counting from 1 */
};

Starts *starts_new(size_t outcome_count) {
  Starts *starts = memory_new(1, sizeof *starts);
  pthread_mutex_init(&starts->lock, NULL);
  vec_resize(&starts->of_outcome, outcome_count);
  return starts;
}

void starts_free(Starts *starts) {
  vec_each (start, &starts->all)
    vec_free(&start->input);
  vec_free(&starts->all);
  vec_free(&starts->of_outcome);
  pthread_mutex_destroy(&starts->lock);
  free(starts);
}

void starts_add(Starts *starts, const Bytes *input, uint32_t focus, const Findings *findings) {
  Start start = {.focus = focus};
  vec_append(&start.input, input->items, input->count);
  pthread_mutex_lock(&starts->lock);
  vec_push(&starts->all, start);
  vec_each (finding, findings)
    if (finding->point < starts->of_outcome.count && !starts->of_outcome.items[finding->point])
      starts->of_outcome.items[finding->point] = (uint32_t)starts->all.count;
  pthread_mutex_unlock(&starts->lock);
}

void starts_list(Starts *starts, const Indices *outcomes, size_t limit,
                 void take(void *context, const Bytes *input, Origin origin), void *context) {
  Map listed = {0};
  pthread_mutex_lock(&starts->lock);
  for (size_t i = outcomes->count; i-- && listed.count < limit;) {
    uint32_t number = starts->of_outcome.items[outcomes->items[i]];
    const Start *start = number && map_add(&listed, number) ? &starts->all.items[number - 1] : NULL;
    if (start)
      take(context, &start->input, (Origin){.focus = start->focus});
  }
  pthread_mutex_unlock(&starts->lock);
  map_free(&listed);
}
