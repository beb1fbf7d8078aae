/* Lists the stretches of any item of a grammar, rarest first, and only as far as it is asked to. */
#pragma once

#include "base/map.h"
#include "model/paths/grammar.h"

/* One stretch of an item: a rule, the length of its left side, and the rank of each side. */
typedef struct {
  double bits;
  uint32_t rule, left_length, left_rank, right_rank;
} Choice;

typedef struct {
  const Grammar *grammar;
  double *most_bits; /* by item */
  Vec(struct Agenda *) agendas;
  Map agenda_of_item;   /* counted from 1 */
  uint32_t *next_ranks; /* by length: how many of the paths ranking_next has given */
  Indices calls;        /* that the stretch being spelt out is inside */
} Ranking;

Ranking ranking_new(const Grammar *grammar);
void ranking_free(Ranking *ranking);

/* Adds the outcomes of an item's stretch to `path`, inside the ranking's `calls`. */
void ranking_spell(Ranking *ranking, Symbol symbol, uint32_t length, uint32_t rank, Path *path);

/* Gives the next rarest path; false once there is none. */
bool ranking_next(Ranking *ranking, Path *path);
