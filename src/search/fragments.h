/* Pieces of input, filed by where a parser stood when it came to them.
 *
 * A *label* is a branch on the input in one calling context. What a parser consumed between two
 * visits of a label is one turn of its loop (an attribute, a statement, a chunk), and will fit
 * wherever that label is visited again. What followed a label in a valid input is a way to finish.
 * What followed it in any input that reached a new point is a detour, which may go differently
 * after another beginning. This is a grammar of sorts, learnt from traces. */
#pragma once

#include "base/map.h"
#include "base/random.h"
#include "run/trace.h"

typedef enum { FRAGMENT_TURN, FRAGMENT_TAIL, FRAGMENT_DETOUR } FragmentKind;

/* A visit of a label, before any message of failure. */
typedef struct {
  uint64_t label;
  uint32_t offset;
  uint32_t end; /* of the turn that starts here; the offset itself if none does */
} Place;

typedef Vec(Place) Places;

typedef struct {
  const uint8_t *bytes;
  uint32_t size;
} Fragment;

/* A zeroed one is empty. */
typedef struct {
  Vec(struct Shelf) shelves;
  Map shelf_numbers; /* by label and kind, counting from 1 */
} Fragments;

uint64_t fragments_label(const Event *event);

/* Lists the places in a trace, in order. `scratch` is overwritten. */
void fragments_find_places(const Trace *trace, Places *places, Map *scratch);

/* The bytes must outlive the collection. A full shelf keeps a random sample. */
void fragments_add(Fragments *fragments, uint64_t label, FragmentKind kind, Fragment fragment,
                   Random *random);

/* Returns false if there is none. */
bool fragments_pick(const Fragments *fragments, uint64_t label, FragmentKind kind, Random *random,
                    Fragment *fragment);

void fragments_free(Fragments *fragments);
