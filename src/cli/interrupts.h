/* Lets a command end in good order when it is told to stop. */
#pragma once

#include <signal.h>

/* From now on, Ctrl-C and SIGTERM set the flag that is returned. Another one, over a second
 * later, ends the tool. */
const volatile sig_atomic_t *interrupts_catch(void);

/* The same flag, for what is set up while a signal may still end the tool at once. */
const volatile sig_atomic_t *interrupts_flag(void);
