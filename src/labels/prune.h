/* Drops labels that no run can cover, and labels that are covered exactly when an earlier one is.
 * Only a proof drops a label. Proofs assume that the program's own behaviour is defined. */
#pragma once

#include "labels/point.h"
#include "labels/table.h"

typedef struct Pruner Pruner;

Pruner *prune_new(void);
void prune_free(Pruner *pruner);

/* Sets the state of the labels of one function's points. */
void prune_points(Pruner *pruner, const Points *points, LabelTable *table);
