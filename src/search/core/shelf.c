#include "search/core/shelf.h"

#include "base/vec.h"
#include "search/tuning.h"

#include <pthread.h>

struct Shelf {
  pthread_mutex_t lock;
  Vec(MaskedInput) inputs;
};

Shelf *shelf_new(void) {
  Shelf *shelf = memory_new(1, sizeof *shelf);
  pthread_mutex_init(&shelf->lock, NULL);
  return shelf;
}

void shelf_free(Shelf *shelf) {
  vec_free(&shelf->inputs);
  pthread_mutex_destroy(&shelf->lock);
  free(shelf);
}

void shelf_put(Shelf *shelf, const MaskedInput *input) {
  pthread_mutex_lock(&shelf->lock);
  MaskedInput *least = shelf->inputs.items;
  vec_each (other, &shelf->inputs)
    least = other->mutants < least->mutants ? other : least;
  if (shelf->inputs.count < RARE_SHELF_SIZE)
    vec_push(&shelf->inputs, *input);
  else if (input->mutants >= least->mutants)
    *least = *input;
  pthread_mutex_unlock(&shelf->lock);
}

bool shelf_take(Shelf *shelf, MaskedInput *input) {
  pthread_mutex_lock(&shelf->lock);
  bool has_any = shelf->inputs.count;
  MaskedInput *most = shelf->inputs.items;
  vec_each (other, &shelf->inputs)
    most = other->mutants > most->mutants ? other : most;
  if (has_any) {
    *input = *most;
    *most = vec_pop(&shelf->inputs);
  }
  pthread_mutex_unlock(&shelf->lock);
  return has_any;
}
