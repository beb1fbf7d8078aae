/* Gives a name that the program looked up in a table the text of each key of that table.
 *
 * The tracer reads the keys out of a table that was filled at run time. One that was compiled in is
 * recognised by a key that the name was compared with; from then on, its hash is known by that. */
#include "search/mutators/mutator.h"

#include "search/tuning.h"

static const char *next_key(Keys keys, const char *key) {
  key += strlen(key) + 1;
  return key < keys.texts + keys.size ? key : keys.texts;
}

static const char *any_key(Keys keys, Random *random) {
  const char *key = keys.texts + random_below(random, keys.size);
  while (key > keys.texts && key[-1])
    key--;
  return key;
}

/* The key that the event's name is; NULL if it is none. */
static const char *find_name(const Trace *trace, const Event *event, Keys keys) {
  for (const char *key = keys.texts; key < keys.texts + keys.size; key += strlen(key) + 1)
    if (!strncasecmp(key, (const char *)trace->input.items + event->offset, event->size) &&
        strlen(key) == event->size)
      return key;
  return NULL;
}

/* Whether the input has just got to new code. */
static bool is_promising(const Mutation *mutation) {
  return mutation->pass == PASS_FIRST && mutation->entry->is_seed && mutation->is_clean;
}

static void offer_text(Mutation *mutation, uint32_t start, uint32_t end, const void *text,
                       size_t size, bool is_step) {
  candidate_replace(mutation_copy_input(mutation), start, end - start, text, size);
  mutation_offer_edited(mutation, (Origin){.focus = start + (uint32_t)size,
                                           .word = (uint32_t)size,
                                           .is_keyword = true,
                                           .is_step = is_step,
                                           .is_parsed = mutation->is_clean});
}

static void offer_key(Mutation *mutation, const Event *event, const char *key, bool is_step) {
  offer_text(mutation, event->offset, event->offset + event->size, key, strlen(key), is_step);
}

static Keys keys_read(const Trace *trace, const Event *lookup) {
  return (Keys){(const char *)trace_text(trace, lookup), lookup->b};
}

static bool is_small(const Event *lookup) {
  return lookup->b >= KEY_TINY_TABLE && lookup->b <= KEY_SMALL_TABLE;
}

/* If this look-up found a table in which the next name is looked up, as in `list.merge`: that
 * look-up. Otherwise NULL. */
static const Event *qualified_by(const Trace *trace, const Event *event) {
  const Event *next = event + 1, *end = trace->events.items + trace->clean_count;
  while (next < end && next - event < KEY_PATH_REACH &&
         (next->kind != EVENT_LOOKUP || next->offset == event->offset))
    next++;
  return next < end && next->kind == EVENT_LOOKUP && is_small(event) && is_small(next) &&
                 next->offset == event->offset + event->size + 1 && next->a != event->a &&
                 find_name(trace, event, keys_read(trace, event))
             ? next
             : NULL;
}

/* The byte behind a name tells much of how it is used. Another qualifier shows nothing new until
 * the name behind it fits, so its first tries are steps. */
static void try_keys(Mutation *mutation, const Event *event, Keys keys, bool qualifies) {
  const Bytes *input = &mutation->trace->input;
  const char *first = any_key(keys, mutation->means.random), *key = first;
  size_t end = event->offset + event->size;
  uint64_t use = end < input->count && keys.size <= KEY_SMALL_TABLE ? input->items[end] : 0;
  uint64_t family = qualifies ? EVENT_LOOKUP : mutator_key(event) + use;
  Urgency urgency = !mutation->is_clean ? URGENCY_LOW : qualifies ? URGENCY_HIGH : URGENCY_USUAL;
  for (unsigned looks = 0, offers = 0; looks < KEY_LOOKS && offers < KEY_OFFERS; looks++) {
    uint32_t tries;
    if (mutation_may_try(mutation, hash_add_text(family, key), urgency, 1, &tries)) {
      offer_key(mutation, event, key, qualifies && tries < KEY_QUALIFIER_STEPS);
      offers++;
    }
    if ((key = next_key(keys, key)) == first)
      break;
  }
}

/* What got somewhere with one key is likely to with its like, which tend to be its neighbours. */
static void try_siblings(Mutation *mutation, const Event *event, Keys keys, const char *name) {
  const char *key = name;
  if (keys.size > KEY_SMALL_TABLE && random_one_in(mutation->means.random, 2))
    key = any_key(keys, mutation->means.random);
  const char *first = key;
  for (unsigned i = 0; i < KEY_SIBLINGS && (key = next_key(keys, key)) != first; i++)
    offer_key(mutation, event, key, false);
}

/* The shelves of pairs: all that were seen, of which many are wrong guesses, and those that led to
 * new code. */
enum { PATHS_SEEN, PATHS_PROVEN = 1 << 8 };

static void file_path(Mutation *mutation, uint64_t shelf, const Event *qualifier, const char *key) {
  Bytes *path = &mutation->fragment;
  path->count = 0;
  vec_push(path, (uint8_t)qualifier->size);
  vec_append(path, mutation->trace->input.items + qualifier->offset, qualifier->size + 1);
  vec_append(path, key, strlen(key));
  fragments_add(mutation->means.fragments, shelf, FRAGMENT_PATH, path, 0, path->count,
                mutation->means.random);
}

/* Files the qualifier with each key of the table that it led to. Returns whether the name is one.
 */
static bool file_paths(Mutation *mutation, const Event *qualifier, const Event *event) {
  Keys keys = keys_read(mutation->trace, event);
  const char *name = find_name(mutation->trace, event, keys);
  for (const char *key = keys.texts; key < keys.texts + keys.size; key += strlen(key) + 1)
    file_path(mutation, PATHS_SEEN, qualifier, key);
  if (name && is_promising(mutation))
    file_path(mutation, PATHS_PROVEN, qualifier, name);
  return name;
}

/* Puts pairs that were filed in the place of the names from `first` to `last`, which may be one. */
static void try_paths(Mutation *mutation, const Event *first, const Event *last, unsigned count) {
  Bytes *path = &mutation->fragment;
  while (count--) {
    if (!mutation_pick_fragment(mutation, count % 3 ? PATHS_PROVEN : PATHS_SEEN, FRAGMENT_PATH))
      continue;
    if (first != last && count % KEY_OTHER_SEPARATOR_EVERY)
      path->items[1 + path->items[0]] = mutation->trace->input.items[last->offset - 1];
    offer_text(mutation, first->offset, last->offset + last->size, path->items + 1, path->count - 1,
               false);
  }
}

/* The look-up in a table of numbers that chose the text of a token; NULL if there was none. */
static const Event *lookup_before(const Trace *trace, const Event *token) {
  for (const Event *event = token; event > trace->events.items && token - event < KEY_LOOKUP_REACH;)
    if ((--event)->kind == EVENT_LOOKUP && event->offset == token->offset)
      return event->site ? event : NULL;
  return NULL;
}

/* Whether the name was compared with another text right before or after, as in a plain search. */
static bool is_one_of_many(const Trace *trace, const Event *token) {
  const Event *first = token - MIN(token - trace->events.items, KEY_SEARCH_REACH);
  const Event *last = token + MIN(&vec_last(&trace->events) - token, KEY_SEARCH_REACH);
  for (const Event *event = first; event <= last; event++)
    if (event != token && event->kind == EVENT_TOKEN && event->offset == token->offset &&
        event->context == token->context)
      return true;
  return false;
}

static Keys keys_of_token(Mutation *mutation, const Event *token) {
  const Trace *trace = mutation->trace;
  Words *words = mutation->means.words;
  if (token->offset == TRACE_NOWHERE || !token->size || token->b < 2 ||
      is_one_of_many(trace, token))
    return (Keys){0};
  const Event *lookup = lookup_before(trace, token);
  if (!lookup && !token->is_whole)
    return (Keys){0};
  return words_table_with(words, trace_text(trace, token), token->b, lookup ? lookup->site : 0);
}

/* A search in a tree or a sorted array compares a name with a few keys only. So each one that shows
 * is filed, and each search tries those that others have shown. */
static void try_keys_met(Mutation *mutation, const Event *token) {
  const Trace *trace = mutation->trace;
  Bytes *key = &mutation->fragment;
  if (!token->is_whole || !token->size || token->b < 2 || !mutation->is_clean ||
      memmem(trace->input.items, trace->input.count, trace_text(trace, token), token->b))
    return;
  candidate_set(key, trace_text(trace, token), token->b);
  fragments_add(mutation->means.fragments, token->context, FRAGMENT_KEY, key, 0, key->count,
                mutation->means.random);
  uint64_t search = hash_mix(token->context, token->offset);
  unsigned count = is_promising(mutation) ? KEY_MET : KEY_FEW_PATHS;
  if (!is_one_of_many(trace, token) || !map_add(&mutation->searches, search))
    return;
  while (count-- && mutation_pick_fragment(mutation, token->context, FRAGMENT_KEY))
    offer_text(mutation, token->offset, token->offset + token->size, key->items, key->count, false);
}

static void mutate_lookup(Mutation *mutation, const Event *event) {
  const Trace *trace = mutation->trace;
  Keys keys = event->site ? words_table_behind(mutation->means.words, event->site)
                          : keys_read(trace, event);
  if (!keys.size)
    return;
  const Event *qualified = qualified_by(trace, event);
  try_keys(mutation, event, keys, qualified);
  if (qualified) {
    bool is_known = file_paths(mutation, event, qualified);
    bool is_new = mutation->pass == PASS_FIRST && rank_is_urgent(mutation->entry->rank);
    try_paths(mutation, event, qualified,
              !is_known ? KEY_FEW_PATHS
              : is_new  ? 2 * KEY_PATHS
                        : KEY_PATHS);
  }
  const char *name = is_promising(mutation) && (event->site || is_small(event))
                         ? find_name(trace, event, keys)
                         : NULL;
  if (name)
    try_siblings(mutation, event, keys, name);
  if (name && !qualified && !event->site)
    try_paths(mutation, event, event, KEY_PATHS);
}

static void mutate(Mutation *mutation, const Event *event) {
  Keys keys = event->kind == EVENT_TOKEN ? keys_of_token(mutation, event) : (Keys){0};
  if (keys.size)
    try_keys(mutation, event, keys, false);
  if (event->kind == EVENT_LOOKUP)
    mutate_lookup(mutation, event);
  else
    try_keys_met(mutation, event);
}

const Mutator mutator_lookup = {.event_kinds = EVENT_BIT(EVENT_LOOKUP) | EVENT_BIT(EVENT_TOKEN),
                                .mutate = mutate};
