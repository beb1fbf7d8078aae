/* Which branches wait on which options, by the variables that the options set.
 *
 * The code that takes an option in sets some variables, and branches elsewhere test them. Variables
 * are told apart by their name, or by their field of a struct. That is only a hint, but it picks
 * out the few options that are worth trying at a branch from among hundreds. */
#pragma once

#include "sites/sites.h"

typedef struct Waits Waits;

/* `sites` and their module must outlive the result, which threads may share. */
Waits *waits_new(const Sites *sites);
void waits_free(Waits *waits);

/* Adds the sites that test a variable which is set straight after `outcome`. One may come twice. */
void waits_add_readers(const Waits *waits, uint32_t outcome, Indices *readers);
