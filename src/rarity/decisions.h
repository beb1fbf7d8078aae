/* Where a witness's bits go: the path that it takes, and the branches that its bytes pay for. A
 * byte pays for the branch at which a run first goes another way when that byte is changed. */
#pragma once

#include "coverage/recorder.h"
#include "rarity/rarity.h"

/* The branches of one line that neighbouring bytes pay for. */
typedef struct {
  uint32_t outcome;  /* that the first of the bytes pays for */
  size_t start, end; /* of the bytes */
  double bits;
} Decision;

typedef struct {
  Path path;               /* as route.h gives it */
  Vec(Decision) decisions; /* the dearest few, in the order of their bytes */
} Explanation;

/* Runs the witness, and for `decision_count` above 0, each of its dear bytes about twice. */
bool decisions_explain(Recorder *recorder, const RecorderOptions *options, const Witness *witness,
                       size_t decision_count, Explanation *explanation, Error *error);
void explanation_free(Explanation *explanation);
