/* Candidates that have the text with which the program compared a stretch of the input. */
#include "search/mutators/mutator.h"

#include "search/tuning.h"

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

static void offer_in_place(Mutation *mutation, const Event *event, size_t removed, Origin origin) {
  candidate_replace(mutation_copy_input(mutation), event->offset, removed,
                    trace_text(mutation->trace, event), event->b);
  if (removed == SIZE_MAX)
    candidate_fill(&mutation->candidate, SIZE_MAX, mutation->filler, FILLER_SIZE);
  mutation_offer_edited(mutation, origin);
}

static void offer_whole(Mutation *mutation, const Event *event, Origin origin) {
  const Trace *trace = mutation->trace;
  Origin everywhere = origin;
  if (event->size && event->offset + event->size <= trace->input.count &&
      replace_everywhere(&mutation->candidate, &trace->input, event, trace_text(trace, event),
                         &everywhere.focus) > 1)
    mutation_offer_edited(mutation, everywhere);
  offer_in_place(mutation, event, event->size, origin);
}

/* The text need not end where the program's keyword does: some are packed with nothing between. */
static void offer_beginning(Mutation *mutation, const Event *event, size_t size, Origin origin) {
  Event shortened = *event;
  shortened.b = origin.word = (uint32_t)size;
  origin.focus = event->offset + (uint32_t)size;
  offer_in_place(mutation, &shortened, size, origin);
}

/* The program found no token where it last looked. One that is added may need a space before it. */
static void offer_absent(Mutation *mutation, const Event *event, Origin origin) {
  const Bytes *input = &mutation->trace->input;
  size_t offset = mutation->last_byte;
  offset += offset + 1 == input->count && random_one_in(mutation->means.random, 2);
  for (size_t spaces = 0; spaces < 2; spaces++) {
    mutation_copy_input(mutation);
    candidate_replace(&mutation->candidate, offset, 0, trace_text(mutation->trace, event),
                      event->b);
    candidate_fill(&mutation->candidate, offset, ' ', spaces);
    origin.focus = (uint32_t)(offset + spaces + event->b);
    mutation_offer_edited(mutation, origin);
  }
}

/* Where the old token ends is not known: there may be none, or it may be a field of fixed size. */
static void offer_partial(Mutation *mutation, const Event *event, Origin origin, bool every_way) {
  size_t word = candidate_word_size(&mutation->trace->input, event->offset);
  size_t removals[] = {event->b, word, 0, SIZE_MAX};
  uint32_t only = random_below(mutation->means.random, COUNT_OF(removals));
  if (word > 1 && word < event->b)
    offer_beginning(mutation, event, word, origin);
  if (event->b > TOKEN_PACKED_SIZE && !every_way)
    return;
  origin.word = event->b > TOKEN_PACKED_SIZE ? 0 : origin.word;
  for (uint32_t i = 0; i < COUNT_OF(removals); i++) {
    if (every_way || i == only)
      offer_in_place(mutation, event, removals[i], origin);
    origin.is_step = false;
  }
}

static void mutate(Mutation *mutation, const Event *event) {
  const Bytes *input = &mutation->trace->input;
  const uint8_t *text = trace_text(mutation->trace, event);
  Origin origin = {.focus = event->offset + (uint32_t)event->b,
                   .is_keyword = true,
                   .is_parsed = mutation->is_clean};
  uint64_t key = hash_mix(event->offset == TRACE_NOWHERE, event->context);
  /* Two names of the input were compared, rather than one with a keyword. */
  bool is_own = event->b && event->is_whole && memmem(input->items, input->count, text, event->b);
  if (!is_own) {
    key = mutation_key_for_value(mutation, key, hash_bytes(text, event->b), &origin.is_step);
    origin.word = (uint32_t)event->b;
  }
  origin.is_step &= mutation->is_clean && event->b > 1 && event->offset != TRACE_NOWHERE;
  uint32_t tries;
  if (!mutation_may_try(mutation, key, mutation->is_clean ? URGENCY_USUAL : URGENCY_LOW, 1, &tries))
    return;
  if (event->offset == TRACE_NOWHERE)
    offer_absent(mutation, event, origin);
  else if (event->is_whole)
    offer_whole(mutation, event, origin);
  else
    offer_partial(mutation, event, origin, tries < TOKEN_THOROUGH_TRIES);
}

const Mutator mutator_token = {.event_kinds = EVENT_BIT(EVENT_TOKEN), .mutate = mutate};
