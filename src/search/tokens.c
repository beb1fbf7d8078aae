/* Candidates that have the text with which the program compared a stretch of the input. */
#include "concolic/names.h"
#include "search/expansion.h"

enum { PACKED_SIZE = 64 }; /* a longer text is more likely many keywords than one */

static bool stands_alone(const Bytes *input, size_t offset, size_t size) {
  return (!offset || !candidate_is_word_byte(input->items[offset - 1])) &&
         (offset + size == input->count || !candidate_is_word_byte(input->items[offset + size]));
}

/* A name is often written more than once: where it opens and closes, or is declared and used.
 * Returns how many there were, and moves `*focus` along. */
static size_t replace_everywhere(Bytes *candidate, const Bytes *input, const Event *event,
                                 const uint8_t *text, uint32_t *focus) {
  const uint8_t *old = input->items + event->offset;
  size_t count = 0;
  candidate->count = 0;
  for (size_t at = 0; at < input->count;) {
    if (at + event->size > input->count || memcmp(input->items + at, old, event->size) != 0 ||
        !stands_alone(input, at, event->size)) {
      vec_push(candidate, input->items[at++]);
      continue;
    }
    vec_append(candidate, text, event->b);
    if (at == event->offset)
      *focus = (uint32_t)candidate->count;
    at += event->size;
    count++;
  }
  return count;
}

static void offer_in_place(Expansion *expansion, const Event *event, size_t removed,
                           Origin origin) {
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->trace->input;
  candidate_set(&worker->candidate, input->items, input->count);
  candidate_replace(&worker->candidate, event->offset, removed, trace_text(expansion->trace, event),
                    event->b);
  if (removed == SIZE_MAX)
    candidate_fill(&worker->candidate, SIZE_MAX, expansion->filler, FILLER_SIZE);
  expansion_offer(expansion, origin);
}

static void offer_whole(Expansion *expansion, const Event *event, Origin origin) {
  Worker *worker = expansion->worker;
  const Trace *trace = expansion->trace;
  Origin everywhere = origin;
  if (event->size && event->offset + event->size <= trace->input.count &&
      replace_everywhere(&worker->candidate, &trace->input, event, trace_text(trace, event),
                         &everywhere.focus) > 1)
    expansion_offer(expansion, everywhere);
  offer_in_place(expansion, event, event->size, origin);
}

/* The text need not end where the program's keyword does: some are packed with nothing between. */
static void offer_beginning(Expansion *expansion, const Event *event, size_t size, Origin origin) {
  Event shortened = *event;
  shortened.b = origin.word = (uint32_t)size;
  origin.focus = event->offset + (uint32_t)size;
  offer_in_place(expansion, &shortened, size, origin);
}

/* The program found no token where it last looked. One that is added may need a space before it. */
static void offer_absent(Expansion *expansion, const Event *event, Origin origin) {
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->trace->input;
  size_t offset = expansion->last_byte;
  offset += offset + 1 == input->count && random_one_in(&worker->random, 2);
  for (size_t spaces = 0; spaces < 2; spaces++) {
    candidate_set(&worker->candidate, input->items, input->count);
    candidate_replace(&worker->candidate, offset, 0, trace_text(expansion->trace, event), event->b);
    candidate_fill(&worker->candidate, offset, ' ', spaces);
    origin.focus = (uint32_t)(offset + spaces + event->b);
    expansion_offer(expansion, origin);
  }
}

/* Where the old token ends is not known: there may be none, or it may be a field of fixed size. */
static void offer_partial(Expansion *expansion, const Event *event, Origin origin, bool every_way) {
  size_t word = candidate_word_size(&expansion->trace->input, event->offset);
  size_t removals[] = {event->b, word, 0, SIZE_MAX};
  uint32_t only = random_below(&expansion->worker->random, COUNT_OF(removals));
  if (word > 1 && word < event->b)
    offer_beginning(expansion, event, word, origin);
  if (event->b > PACKED_SIZE && !every_way)
    return;
  origin.word = event->b > PACKED_SIZE ? 0 : origin.word;
  for (uint32_t i = 0; i < COUNT_OF(removals); i++) {
    if (every_way || i == only)
      offer_in_place(expansion, event, removals[i], origin);
    origin.follow = false;
  }
}

void tokens_try(Expansion *expansion, const Event *event) {
  const Bytes *input = &expansion->trace->input;
  const uint8_t *text = trace_text(expansion->trace, event);
  Origin origin = {.technique = TECHNIQUE_TOKEN, .focus = event->offset + (uint32_t)event->b};
  uint64_t key = hash_mix(event->offset == TRACE_NOWHERE, event->context);
  /* Two names of the input were compared, rather than one with a keyword. */
  bool is_own = event->b && event->is_whole && memmem(input->items, input->count, text, event->b);
  if (!is_own) {
    key = expansion_vary_key(expansion, key, hash_bytes(text, event->b), &origin.follow);
    origin.word = (uint32_t)event->b;
  }
  origin.follow &= expansion->is_clean && event->b > 1 && event->offset != TRACE_NOWHERE;
  uint32_t tries;
  if (!expansion_may_try(expansion, key, expansion->is_clean ? URGENCY_USUAL : URGENCY_LOW, &tries))
    return;
  if (event->offset == TRACE_NOWHERE)
    offer_absent(expansion, event, origin);
  else if (event->is_whole)
    offer_whole(expansion, event, origin);
  else
    offer_partial(expansion, event, origin, tries < 2);
}

/* A name is declared in one place and used in another, and programs find the one by a hash of the
 * other, which no solver inverts. So one name is simply given the text of each other one. */
void tokens_rename(Expansion *expansion) {
  enum { PAIR_LIMIT = 6 };
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->trace->input;
  Names names;
  names_find(expansion->trace, worker->search->sites, &names);
  if (names.count < 2)
    return;
  const Name *old = &names.items[random_below(&worker->random, names.count)];
  for (size_t i = 0; expansion->manner != MANNER_AGAIN && i < names.count; i++)
    if (names.items[i].offset <= expansion->entry->origin.focus)
      old = &names.items[i];
  size_t first = random_below(&worker->random, names.count);
  for (size_t i = 0; i < MIN(names.count, PAIR_LIMIT); i++) {
    Name other = names.items[(first + i) % names.count];
    candidate_set(&worker->candidate, input->items, input->count);
    candidate_replace(&worker->candidate, old->offset, old->size, input->items + other.offset,
                      other.size);
    expansion_offer(expansion,
                    (Origin){.technique = TECHNIQUE_NAME, .focus = old->offset + other.size});
  }
}

void tokens_collect(Expansion *expansion) {
  enum { SHORTEST = 3 };
  Search *search = expansion->worker->search;
  const Trace *trace = expansion->trace;
  uint32_t start = 0, end = 0, stack = 0, site = 0;
  pthread_mutex_lock(&search->lock);
  for (size_t i = 0; i <= trace->clean_count; i++) {
    const Event *event = i < trace->clean_count ? &trace->events.items[i] : NULL;
    uint32_t offset = event ? names_matched_offset(trace, search->sites, event) : TRACE_NOWHERE;
    if (event && offset == end && event->stack == stack && event->site > site) {
      end++;
      site = event->site;
      continue;
    }
    if (end - start >= SHORTEST)
      dictionary_add(&search->solved, trace->input.items + start, end - start, true);
    start = end = 0;
    if (event && offset != TRACE_NOWHERE) {
      start = offset;
      end = offset + 1;
      stack = event->stack;
      site = event->site;
    }
  }
  pthread_mutex_unlock(&search->lock);
}
