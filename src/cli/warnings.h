/* Remembers what a command has warned of on standard error, for those who read only its JSON or its
 * exit status. */
#pragma once

#include "base/json.h"

/* Hears of each message, from any thread. News of progress is no warning. */
void warnings_note(const char *message);

json_t *warnings_describe(void);

/* If some of the program's code is out of sight, says that `option` takes no account of it. */
void warnings_say_if_blind(const char *option);
