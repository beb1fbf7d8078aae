/* The path-guided strategies of "Rare-Seed Generation for Fuzzing". Each of the rarest paths is
 * pursued from a random input, by negating the branches on which its run differs from the path. */
#pragma once

#include "base/json.h"
#include "model/paths/paths.h"

typedef enum {
  PURSUIT_IP,  /* Algorithm 1: follows the path in order, and stops where it cannot */
  PURSUIT_IIP, /* Algorithm 2: keeps each negation that raises the overlap with the path */
} PursuitKind;

typedef struct Pursuit Pursuit;

/* Ranks `count` paths. The model must outlive the pursuit, and that the search. */
Pursuit *pursuit_new(const Model *model, PursuitKind kind, PathOptions options, size_t count);
void pursuit_free(Pursuit *pursuit);

/* Takes on paths until none is left or the search halts. */
struct Worker;
void pursuit_work(Pursuit *pursuit, struct Worker *worker);

/* Each path's fate, in the order of `byway paths`. Not while the search is at work. */
json_t *pursuit_describe(const Pursuit *pursuit);
