/* The names that may be options of a program, from the program itself. */
#pragma once

#include "abi/options.h"
#include "sites/sites.h"

/* Adds each letter and digit, and what looks like an option in the program's texts, whether it
 * compares those with its arguments or prints them as help. Most are no options. A name that
 * is in no text is left to the solver, which sees what an unknown option is compared with. */
void names_guess(LLVMModuleRef module, Strings *names);

/* The same for one text. */
void names_find_in(const char *text, Strings *names);

/* Whether there is any sign that a program has options: a parser of libc, such a text, or a branch
 * that looks for a dash. */
bool names_may_exist(LLVMModuleRef module, const Sites *sites);
