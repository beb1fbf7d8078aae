/* Keeps the traces of a labelled program short: they show only labels that are still to be
 * covered. */
#pragma once

#include "search/exec/runner.h"

/* Chooses the labels that the runner's next trace is to show. */
void open_labels_wake(Runner *runner);

/* Removes from its trace the events of labels in which there is nothing to solve for. */
void open_labels_sift(Runner *runner);
