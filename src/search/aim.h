/* The search, aimed at one side of a branch after another. It writes nothing, and with equal
 * questions it gives equal answers. What it learns of the format carries over from side to side,
 * and every run counts for every side. */
#pragma once

#include "corpus/input_list.h"
#include "search/search.h"

typedef struct Aim Aim;

typedef struct {
  InputList starts;  /* are worked on, and so is what comes of them */
  InputList guesses; /* only if they show something new */
  uint64_t runs;
  double
      seconds; /* a limit for programs that are slow, at which answers are no longer repeatable */
} AimTask;

/* Of the options it takes the program, its executables and launch, and the model. It
 * studies the task's `starts`, which it sorts. */
Aim *aim_start(const SearchOptions *options, AimTask *task, Error *error);
void aim_stop(Aim *aim);

typedef struct {
  uint64_t runs;
  bool is_exhausted; /* nothing was left to try */
} AimEffort;

/* Works until the target is reached or the task's limit is met. The target is a side of a branch,
 * and must outlive the next call or aim_stop. */
bool aim_at(Aim *aim, const Target *side, const AimTask *task, AimEffort *effort, Error *error);

/* Copies the shortest input so far that takes the outcome and ends normally, if there is one. */
bool aim_solution(const Aim *aim, uint32_t outcome, Bytes *input);

/* The inputs since the last call that crashed or hung at a point where none had before. */
InputList aim_take_faulting(Aim *aim);
