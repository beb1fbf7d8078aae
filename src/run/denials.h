/* Tells the user what confinement kept a program from, and how to allow it. Such a program often
 * gives up before it has looked at its input, and its runs then show nothing. */
#pragma once

#include "abi/channel.h"
#include "base/error.h"

/* Threads may share it. */
typedef struct Denials Denials;

/* `notify` may be NULL. */
Denials *denials_new(const char *program, void (*notify)(const char *message));
void denials_free(Denials *denials);

/* Takes what a variant has noted, and tells of the first of each kind. */
void denials_collect(Denials *denials, Denial *noted);

/* Adds to the error of a program that never read its input. */
void denials_add_hint(Denials *denials, Error *error);
