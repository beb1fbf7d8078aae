/* Holds the rarest of the masked inputs until a fuzzer is ready for one. Threads may share it. */
#pragma once

#include "abi/masked.h"

#include <stdbool.h>

typedef struct Shelf Shelf;

Shelf *shelf_new(void);
void shelf_free(Shelf *shelf);

/* On a full shelf, it takes the place of the one that is worth least, if it is worth as much. */
void shelf_put(Shelf *shelf, const MaskedInput *input);

/* Removes the one that is worth most. False if there is none. */
bool shelf_take(Shelf *shelf, MaskedInput *input);
