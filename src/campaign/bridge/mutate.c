#include "campaign/bridge/mutate.h"

#include <string.h>

/* A free position, or the end, where nothing can break. */
static size_t pick_place(const MaskedInput *input, Random *random) {
  size_t place = input->size;
  for (uint32_t i = 0, seen = 1; i < input->size; i++)
    if (input->is_free[i] && random_one_in(random, ++seen))
      place = i;
  return place;
}

/* Fills `stretch` with at least one byte, mostly few, and returns how many. */
static size_t pick_stretch(const uint8_t *donor, size_t donor_size, Random *random,
                           uint8_t stretch[MUTANT_GROWTH_LIMIT]) {
  size_t size = 1 + random_below(random, 1 + random_below(random, MUTANT_GROWTH_LIMIT));
  if (donor_size >= size && !random_one_in(random, 3)) {
    memcpy(stretch, donor + random_below(random, donor_size - size + 1), size);
    return size;
  }
  size = 1 + size % 2;
  for (size_t i = 0; i < size; i++)
    stretch[i] = (uint8_t)random_next(random);
  return size;
}

size_t mutate_masked(const MaskedInput *input, const uint8_t *donor, size_t donor_size,
                     Random *random, uint8_t mutant[MUTANT_SIZE_LIMIT]) {
  uint8_t stretch[MUTANT_GROWTH_LIMIT];
  size_t place = pick_place(input, random), size = pick_stretch(donor, donor_size, random, stretch);
  memcpy(mutant, input->bytes, input->size);
  if (place == input->size || random_one_in(random, 4)) {
    memcpy(mutant + place, stretch, size);
    memcpy(mutant + place + size, input->bytes + place, input->size - place);
    return input->size + size;
  }
  for (size_t i = 0; i < size && place + i < input->size && input->is_free[place + i]; i++)
    mutant[place + i] = stretch[i];
  return input->size;
}
