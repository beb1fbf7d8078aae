/* Tells by running the program which names are its options, what values they take, and whether it
 * goes on to its input after them. Trials have no content, and so are short. */
#pragma once

#include "search/exec/runner.h"
#include "search/options/catalog.h"
#include "search/options/waits.h"

/* One for each worker. The pointers must outlive it. */
typedef struct Screening Screening;

Screening *screening_new(Runner *runner, Catalog *catalog, const Waits *waits);
void screening_free(Screening *screening);

/* Tries the names that have been proposed, however long that takes: nothing else pays as well. Each
 * option is also offered with `content` in every shape, and with the runner's exemplars in those
 * that go on. */
void screening_try_names(Screening *screening, Bytes content);

/* Adds a phrase to the catalog, unless it was tried before. */
void screening_try_phrase(Screening *screening, const Strings *words);
