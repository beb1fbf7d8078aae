/* A guided path, laid out for comparing runs with it.
 *
 * The probe tells which of the path's outcomes a run takes. A trace tells where to act, but holds
 * only the branches that data flows to. Its events are aligned with the path by their site and by
 * the calls that they are inside, since one helper compares every keyword of a parser. */
#pragma once

#include "model/paths/paths.h"
#include "search/mutators/mutation.h"

/* How much of the path one run takes. Each outcome counts once, or a spinning loop would add up. */
typedef struct {
  uint32_t overlap;  /* distinct outcomes */
  uint32_t prefix;   /* of those, the ones before the first that it misses */
  uint32_t arrivals; /* of the path's sites, the ones that it comes to, whichever side it takes */
} Match;

typedef struct {
  const Model *model;
  Indices sides; /* the distinct ones, in order */
  Map places;    /* of each side among those, plus one */
  Map contexts;  /* the sites of the path in their contexts: the side there, plus one */
  Map visits;    /* the sites of the path: the number of the last match whose run came there */
  uint32_t matches;
  Bytes is_taken; /* for each place, by the last run that was matched */
} Course;

/* It reads the program's bitcode, so only one thread may call it at a time. */
Course course_new(const Model *model, const Path *path);
void course_free(Course *course);

/* The outcomes that a run which is near the path takes: each of its sides in order, after another
 * of the same site. */
Indices course_neighbours(const Course *course);

/* `findings` lists every feature of a run. */
Match course_match(Course *course, const Findings *findings);

/* What the path asks of a branch: to solve for its own side there, and to leave a branch alone that
 * has that side already. Elsewhere it has no advice. With a `limit`, it presses only the sides at
 * places below that. */
Advice course_advise(const Course *course, const Trace *trace, const Event *branch,
                     uint32_t outcome, uint32_t limit);
