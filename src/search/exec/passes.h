/* For a program that goes over its input in several passes, as an assembler does. Each pass costs
 * about the same, but most of what an input has to show, it shows in the first. So most visits
 * trace only that, and their candidates go on to the other passes only if the first was new. The
 * remaining visits are whole, and tell whether this holds for the program. */
#pragma once

#include "search/exec/runner.h"

/* Decides for the visit that begins, and undoes that at its end. */
void passes_begin_visit(Runner *runner);
void passes_end_visit(Runner *runner);

/* Notes a run that reached a new point. */
void passes_note_find(Runner *runner, const Job *job);
