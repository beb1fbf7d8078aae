/* Pieces of input, filed by the parse state at which they begin (see concolic/places.h). This is a
 * grammar of sorts, learnt from traces, much as Grimoire learns one from coverage. Threads may
 * share the collection. */
#pragma once

#include "base/random.h"
#include "base/vec.h"

typedef enum {
  FRAGMENT_TURN = 0,   /* what one turn of a parser's loop consumed */
  FRAGMENT_TAIL = 1,   /* all that followed in a valid input: a way to finish */
  FRAGMENT_DETOUR = 2, /* all that followed in an input that reached a new point, which may go
                          differently after another beginning */
  FRAGMENT_PATH = 3,   /* the size of a name, that name, a separator, and a key of its table */
  FRAGMENT_KEY = 4,    /* a text that a name was compared with; its state is the context */
} FragmentKind;

typedef struct Fragments Fragments;

Fragments *fragments_new(void);
void fragments_free(Fragments *fragments);

/* Files a copy of the input's bytes from `start` to `end`, unless they were filed lately or are too
 * many. Of many fragments, a random sample is kept. */
void fragments_add(Fragments *fragments, uint64_t state, FragmentKind kind, const Bytes *input,
                   size_t start, size_t end, Random *random);

/* Copies one at random. Returns false if there is none. */
bool fragments_pick(Fragments *fragments, uint64_t state, FragmentKind kind, Random *random,
                    Bytes *fragment);

/* Lets those that were filed be filed again. */
void fragments_restart(Fragments *fragments);
