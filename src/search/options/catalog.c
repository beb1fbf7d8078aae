#include "search/options/catalog.h"

#include "base/hash.h"
#include "base/map.h"
#include "search/tuning.h"

#include <pthread.h>
#include <stdio.h>

typedef struct {
  char *text;
  Vec(Strings) phrases; /* none of which stop the program, unless all do */
  bool stops;
  uint32_t offered; /* phrases, of which those are a sample */
  uint32_t tries, wins;
  Indices readers;
  Map is_reader, conditions; /* by site, and by condition_of */
  uint32_t blocked; /* readers with a covered and an uncovered outcome, when last counted */
} Name;

struct Catalog {
  const Sites *sites;
  const _Atomic uint8_t *covered;
  pthread_mutex_t lock;
  Vec(DeclaredOption) proposals;
  size_t next_proposal;
  Map proposed, asked; /* by hash */
  Vec(Name) names;
  uint32_t picks;
};

Catalog *catalog_new(const Sites *sites, const _Atomic uint8_t *covered) {
  Catalog *catalog = memory_new(1, sizeof *catalog);
  catalog->sites = sites;
  catalog->covered = covered;
  pthread_mutex_init(&catalog->lock, NULL);
  return catalog;
}

static void forget_phrases(Name *name) {
  vec_each (phrase, &name->phrases)
    strings_free(phrase);
  vec_free(&name->phrases);
  name->offered = 0;
}

void catalog_free(Catalog *catalog) {
  if (!catalog)
    return;
  vec_each (name, &catalog->names) {
    forget_phrases(name);
    vec_free(&name->readers);
    map_free(&name->is_reader);
    map_free(&name->conditions);
    free(name->text);
  }
  vec_free(&catalog->names);
  vec_free(&catalog->proposals);
  map_free(&catalog->proposed);
  map_free(&catalog->asked);
  pthread_mutex_destroy(&catalog->lock);
  free(catalog);
}

void catalog_propose(Catalog *catalog, const char *name, OptionForm form) {
  DeclaredOption proposal = {.form = (uint8_t)form};
  snprintf(proposal.name, sizeof proposal.name, "%s", name);
  pthread_mutex_lock(&catalog->lock);
  uint32_t *was = map_at(&catalog->proposed, hash_text(name));
  uint32_t standing = form == OPTION_IS_UNDECLARED ? 1 : 2; /* a subcommand may declare it later */
  if (*was < standing && form != OPTION_IS_ALIAS)
    vec_push(&catalog->proposals, proposal);
  *was = MAX(*was, standing);
  pthread_mutex_unlock(&catalog->lock);
}

bool catalog_next_proposal(Catalog *catalog, DeclaredOption *proposal) {
  pthread_mutex_lock(&catalog->lock);
  bool has_one = catalog->next_proposal < catalog->proposals.count;
  if (has_one)
    *proposal = catalog->proposals.items[catalog->next_proposal++];
  pthread_mutex_unlock(&catalog->lock);
  return has_one;
}

bool catalog_is_new(Catalog *catalog, const Strings *phrase) {
  pthread_mutex_lock(&catalog->lock);
  bool is_new = map_add(&catalog->asked, hash_add_texts(0, phrase));
  pthread_mutex_unlock(&catalog->lock);
  return is_new;
}

/* The longest name that a word starts with, as -f for -felf; or NULL. */
static Name *find_name(const Catalog *catalog, const char *word) {
  Name *best = NULL;
  vec_each (name, &catalog->names) {
    size_t size = strlen(name->text);
    if (text_starts_with(word, name->text) && (!best || size > strlen(best->text)) &&
        (!word[size] || word[size] == '=' || (size > 1 && *word == '-' && word[1] != '-')))
      best = name;
  }
  return best;
}

static Name *name_of_phrase(Catalog *catalog, Phrase phrase) {
  const char *word = phrase.name ?: phrase.words->items[0];
  Name *name = find_name(catalog, word);
  if (name && (!phrase.name || strcmp(name->text, phrase.name) == 0))
    return name;
  vec_push(&catalog->names, (Name){.text = memory_copy(word, strcspn(word, "=")), .stops = true});
  return &vec_last(&catalog->names);
}

/* The atoms of one condition are sites of their own, mostly on one line. */
static uint64_t condition_of(const Catalog *catalog, uint32_t number) {
  const Site *site = &catalog->sites->sites.items[number];
  return hash_mix(site->function, site->line);
}

static bool is_blocked(const Catalog *catalog, uint32_t number) {
  const Site *site = &catalog->sites->sites.items[number];
  uint32_t covered = 0;
  for (uint32_t side = 0; side < site->outcome_count; side++)
    covered += catalog->covered[site->first_outcome + side];
  return covered && covered < site->outcome_count;
}

static void count_blocked(const Catalog *catalog, Name *name) {
  name->blocked = 0;
  vec_each (site, &name->readers)
    name->blocked += is_blocked(catalog, *site);
}

static void add_readers(const Catalog *catalog, Name *name, const Indices *readers) {
  vec_each (site, readers) {
    map_add(&name->conditions, condition_of(catalog, *site));
    if (map_add(&name->is_reader, *site))
      vec_push(&name->readers, *site);
  }
  count_blocked(catalog, name);
}

/* Beyond the limit, the first half stays and the rest takes turns. */
static void keep_phrase(Name *name, const Strings *words) {
  enum { HALF = OPTIONS_PHRASES_PER_NAME / 2 };
  size_t place = name->offered < 2 * HALF ? name->offered : HALF + name->offered % HALF;
  if (name->offered++ < 2 * HALF)
    vec_push(&name->phrases, (Strings){0});
  strings_free(&name->phrases.items[place]);
  strings_add_all(&name->phrases.items[place], words);
}

void catalog_add(Catalog *catalog, Phrase phrase) {
  pthread_mutex_lock(&catalog->lock);
  Name *name = name_of_phrase(catalog, phrase);
  if (name->stops && !phrase.stops)
    forget_phrases(name);
  name->stops &= phrase.stops;
  if (name->stops == phrase.stops)
    keep_phrase(name, phrase.words);
  if (!phrase.stops)
    add_readers(catalog, name, phrase.readers);
  pthread_mutex_unlock(&catalog->lock);
}

void catalog_credit(Catalog *catalog, const char *word) {
  pthread_mutex_lock(&catalog->lock);
  Name *name = find_name(catalog, word);
  if (name)
    name->wins++;
  pthread_mutex_unlock(&catalog->lock);
}

size_t catalog_name_size(Catalog *catalog, const char *word) {
  pthread_mutex_lock(&catalog->lock);
  const Name *name = find_name(catalog, word);
  size_t size = name ? strlen(name->text) : strcspn(word, "=");
  pthread_mutex_unlock(&catalog->lock);
  return size;
}

static double weigh(const Name *name) {
  double yield = (1.0 + name->wins) / (OPTIONS_PRIOR_TRIES + name->tries);
  return yield * (1 + MIN(name->blocked, OPTIONS_BLOCKED_LIMIT)) *
         (name->stops ? OPTIONS_STOPPER_WEIGHT : 1);
}

typedef bool Filter(const Catalog *catalog, const Name *name, const void *context);

/* Under the lock. `is_eligible` may be NULL. */
static bool pick(Catalog *catalog, Random *random, Filter *is_eligible, const void *context,
                 Strings *words) {
  if (++catalog->picks % OPTIONS_PICKS_PER_COUNT == 0)
    vec_each (name, &catalog->names)
      count_blocked(catalog, name);
  Name *chosen = NULL;
  double total = 0;
  vec_each (name, &catalog->names) {
    if (is_eligible && !is_eligible(catalog, name, context))
      continue;
    double weight = weigh(name);
    total += weight;
    if ((double)random_next(random) * 0x1p-64 * total <= weight)
      chosen = name;
  }
  if (!chosen)
    return false;
  chosen->tries++;
  strings_add_all(words, &chosen->phrases.items[random_below(random, chosen->phrases.count)]);
  return true;
}

bool catalog_pick(Catalog *catalog, Random *random, Strings *words) {
  pthread_mutex_lock(&catalog->lock);
  bool has_one = pick(catalog, random, NULL, NULL, words);
  pthread_mutex_unlock(&catalog->lock);
  return has_one;
}

static bool is_tested_in(const Catalog *catalog, const Name *name, const void *site) {
  return map_find(&name->conditions, condition_of(catalog, *(const uint32_t *)site));
}

bool catalog_pick_awaited(Catalog *catalog, Random *random, uint32_t site, Strings *words) {
  if (!is_blocked(catalog, site))
    return false;
  pthread_mutex_lock(&catalog->lock);
  bool has_one = pick(catalog, random, is_tested_in, &site, words);
  pthread_mutex_unlock(&catalog->lock);
  return has_one;
}

typedef struct {
  const Name *first;
  uint32_t site;
} Meeting;

static bool meets(const Catalog *catalog, const Name *name, const void *context) {
  const Meeting *meeting = context;
  return name != meeting->first && is_tested_in(catalog, name, &meeting->site);
}

bool catalog_pick_partner(Catalog *catalog, Random *random, const char *word, Strings *words) {
  pthread_mutex_lock(&catalog->lock);
  Meeting meeting = {.first = find_name(catalog, word)};
  const Indices *readers = meeting.first ? &meeting.first->readers : &(Indices){0};
  bool has_one = false;
  for (size_t i = 0; !has_one && i < MIN(readers->count, OPTIONS_PARTNER_ATTEMPTS); i++) {
    meeting.site = readers->items[random_below(random, readers->count)];
    has_one = pick(catalog, random, meets, &meeting, words);
  }
  pthread_mutex_unlock(&catalog->lock);
  return has_one;
}

void catalog_list_names(Catalog *catalog, Strings *names) {
  pthread_mutex_lock(&catalog->lock);
  vec_each (name, &catalog->names)
    if (!name->stops && *name->text == '-' && name->text[strspn(name->text, "-")])
      strings_add(names, name->text);
  pthread_mutex_unlock(&catalog->lock);
}
