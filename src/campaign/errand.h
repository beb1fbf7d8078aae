/* Work that may have to be given up halfway, such as a build that fills the cache. It runs in a
 * fork, so only its files last. No other thread may be at work. */
#pragma once

#include "base/error.h"

typedef enum { ERRAND_DONE, ERRAND_FAILED, ERRAND_GIVEN_UP } ErrandResult;

/* `goes_on` is asked a few times a second. */
ErrandResult errand_run(bool (*task)(void *context, Error *error), bool (*goes_on)(void *context),
                        void *context, Error *error);
