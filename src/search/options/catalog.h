/* The options that a search knows of, and what each has been worth. Threads may share it.
 *
 * A *name* such as -w has *phrases* such as "-w 80". A phrase *stops* the program if that then ends
 * without a look at its input, as after --help or a value that it refuses. */
#pragma once

#include "abi/options.h"
#include "base/random.h"
#include "sites/sites.h"

#include <stdatomic.h>

typedef struct Catalog Catalog;

/* `covered` has a flag for each outcome. Both must outlive the catalog. */
Catalog *catalog_new(const Sites *sites, const _Atomic uint8_t *covered);
void catalog_free(Catalog *catalog);

/* Has a name tried, unless it was proposed before. */
void catalog_propose(Catalog *catalog, const char *name, OptionForm form);

/* Takes the next name to try. */
bool catalog_next_proposal(Catalog *catalog, DeclaredOption *proposal);

/* Whether the phrase has not been asked about before. */
bool catalog_is_new(Catalog *catalog, const Strings *phrase);

typedef struct {
  const Strings *words;
  const char *name; /* NULL to have it told from the first word */
  bool stops;
  const Indices *readers; /* the sites that test what it sets */
} Phrase;

void catalog_add(Catalog *catalog, Phrase phrase);

/* A seed needed the phrase that starts with `word`. */
void catalog_credit(Catalog *catalog, const char *word);

/* How much of a phrase's first word is its name. */
size_t catalog_name_size(Catalog *catalog, const char *word);

/* These add a phrase's words to `words`, or return false. The first favours the names that have led
 * to most seeds for their tries, and those that uncovered branches wait on. The second picks one
 * whose variables are tested in one condition with those of the phrase that starts with `word`. */
bool catalog_pick(Catalog *catalog, Random *random, Strings *words);
bool catalog_pick_partner(Catalog *catalog, Random *random, const char *word, Strings *words);

/* Likewise one that the condition at `site` waits on, while that has an uncovered outcome. */
bool catalog_pick_awaited(Catalog *catalog, Random *random, uint32_t site, Strings *words);

/* Adds the names that have a phrase which does not stop the program. */
void catalog_list_names(Catalog *catalog, Strings *names);
