/* Work that may have to be given up halfway, such as a build that fills the cache. It runs in a
 * fork, so only its files last. No other thread may be at work. */
#pragma once

#include "base/error.h"

typedef enum { TASK_DONE, TASK_FAILED, TASK_CANCELLED } TaskResult;

/* `goes_on` is asked a few times a second. */
TaskResult task_run(bool (*task)(void *context, Error *error), bool (*goes_on)(void *context),
                    void *context, Error *error);
