/* Candidates from the events that are neither branches nor tokens: where the input gave a position,
 * an amount or a machine's next state, and where tracing lost a value on its way to a comparison.
 */
#include "search/expansion.h"

static bool offer_value(Expansion *expansion, NodeId node, uint64_t value, bool follow) {
  value &= node_mask(trace_node(expansion->trace, node)->width);
  Change change;
  if (!expansion_solve(expansion, (Goal){node, &value, 1, false}, false, &change))
    return false;
  batch_offer(expansion->worker,
              (Origin){.technique = TECHNIQUE_VALUE, .focus = change.end, .follow = follow});
  return true;
}

static void try_wish(Expansion *expansion, const Event *event, uint64_t key) {
  uint32_t tries;
  bool is_new;
  key = expansion_vary_key(expansion, hash_mix(key, event->size), event->a, &is_new);
  if (expansion_may_try(expansion, key, (Urgency)expansion->is_clean, &tries))
    offer_value(expansion, event->node, event->a, !tries && event->size && expansion->is_clean);
}

/* No branch asks for these, but buffers end at them. */
static void try_extremes(Expansion *expansion, const Event *event, uint64_t key) {
  uint64_t value = trace_node(expansion->trace, event->node)->value;
  const uint64_t extremes[] = {0, value + 1, value - 1, 2 * value + 8, 0xff, 0xffff, INT32_MAX};
  uint32_t tries;
  if (trace_node(expansion->trace, event->node)->mixed)
    return;
  for (size_t i = 0; i < COUNT_OF(extremes); i++)
    if (expansion_may_try(expansion, hash_mix(key, i), URGENCY_LOW, &tries))
      offer_value(expansion, event->node, extremes[i], false);
}

/* An offset that points at bytes which already mean something else cannot be solved through. So
 * what it points at is copied to the end of the input, and it is made to point there. Each input
 * that reached new code has its turn, as the copy shows nothing new until it has been worked on. */
static void try_moving(Expansion *expansion, const Event *event, uint64_t key) {
  enum { ALIGNMENT = 4, MOVED = 64 };
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->trace->input;
  const Node *node = trace_node(expansion->trace, event->node);
  uint32_t tries = 0;
  bool is_due = expansion->manner == MANNER_FIRST && expansion->entry->rank == RANK_POINT;
  if (event->offset >= expansion->cursor || event->a > MOVED || node->mixed ||
      !expansion->is_clean || !(is_due || expansion_may_try(expansion, key, URGENCY_USUAL, &tries)))
    return;
  size_t end = (input->count + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  uint64_t steps = (end - event->offset + event->a - 1) / event->a;
  uint64_t value = (node->value + steps) & node_mask(node->width);
  size_t place = event->offset + steps * event->a;
  Change change;
  if (!expansion_solve(expansion, (Goal){event->node, &value, 1, false}, false, &change))
    return;
  if (worker->candidate.count < place + MOVED)
    candidate_fill(&worker->candidate, SIZE_MAX, 0, place + MOVED - worker->candidate.count);
  memcpy(worker->candidate.items + place, input->items + event->offset,
         MIN(MOVED, input->count - event->offset));
  batch_offer(
      worker,
      (Origin){.technique = TECHNIQUE_VALUE, .focus = (uint32_t)place, .follow = tries < 2});
}

/* A machine that runs on tables takes the same branches wherever it goes, so for each state that it
 * is found in, a byte is tried for each state that can follow. */
static void try_states(Expansion *expansion, const Event *event, uint64_t key) {
  enum { SUCCESSOR_LIMIT = 96 }; /* with more it is a hash */
  Worker *worker = expansion->worker;
  const Node *node = trace_node(expansion->trace, event->node);
  uint32_t tries, focus = expansion->entry->origin.focus;
  if (node->op != NODE_TABLE || !node_is_of_one_byte(node) || !expansion->is_clean ||
      node->first + 1 < focus || node->first > focus + 1 ||
      !expansion_may_try(expansion, hash_mix(key, event->a), URGENCY_LOW, &tries))
    return;
  const uint64_t *next = expansion->trace->tables.items[node->b].entries;
  uint8_t bytes[SUCCESSOR_LIMIT];
  size_t count = 0;
  for (unsigned i = 0, first = tries ? random_below(&worker->random, 256) : ' '; i < 256; i++) {
    uint8_t byte = (uint8_t)(first + i);
    size_t same = 0;
    while (same < count && next[bytes[same]] != next[byte])
      same++;
    if (same == SUCCESSOR_LIMIT)
      return;
    if (same == count)
      bytes[count++] = byte;
  }
  const Bytes *input = &expansion->trace->input;
  for (size_t i = 0; i < count; i++) {
    candidate_set(&worker->candidate, input->items, input->count);
    candidate_replace(&worker->candidate, node->first, tries % 2, &bytes[i], 1);
    expansion_offer(expansion, (Origin){.technique = TECHNIQUE_VALUE, .focus = node->first + 1});
  }
}

static void encode(uint64_t value, size_t size, bool big_endian, uint8_t *bytes) {
  for (size_t i = 0; i < size; i++)
    bytes[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

/* Replaces `found`, if the input has it in just a few places, by `wanted`. */
static void match_operand(Expansion *expansion, uint64_t found, uint64_t wanted, size_t size,
                          bool big_endian) {
  enum { PLACE_LIMIT = 2 };
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->trace->input;
  uint8_t old[sizeof found] = {0};
  size_t places[PLACE_LIMIT + 1], count = 0;
  encode(found, size, big_endian, old);
  for (size_t at = 0; at + size <= input->count && count <= PLACE_LIMIT; at++)
    if (input->items[at] == *old && memcmp(input->items + at, old, size) == 0)
      places[count++] = at;
  for (size_t i = 0; i < count && count <= PLACE_LIMIT; i++) {
    candidate_set(&worker->candidate, input->items, input->count);
    encode(wanted, size, big_endian, worker->candidate.items + places[i]);
    batch_offer(worker, (Origin){.technique = TECHNIQUE_VALUE,
                                 .focus = (uint32_t)(places[i] + size),
                                 .word = (uint32_t)size});
  }
}

static void match_operands(Expansion *expansion, uint64_t found, uint64_t wanted, size_t size) {
  while (size > 1 && !((found | wanted) >> 4 * size))
    size /= 2;
  match_operand(expansion, found, wanted, size, false);
  if (size > 1)
    match_operand(expansion, found, wanted, size, true);
}

/* Small numbers turn up in any input by chance. A site where that is all there is, or that has no
 * side left to take, is no longer watched. */
static void try_operands(Expansion *expansion, const Event *event) {
  enum { LOOK_LIMIT = 48, CASE_LIMIT = 32, SMALL = 8 };
  Worker *worker = expansion->worker;
  Search *search = worker->search;
  const Site *site = &search->sites->sites.items[event->site];
  uint64_t key = hash_mix(EVENT_OPERANDS, event->site);
  tally_add(&search->tries, key);
  if (!memchr(search->covered + site->first_outcome, false, site->outcome_count) ||
      tally_get(&search->tries, key) > LOOK_LIMIT) {
    executor_channel(worker->tracer)->trace.watched[event->site % WATCH_LIMIT] = false;
    return;
  }
  for (uint32_t side = 1; site->is_switch && side < MIN(site->outcome_count, CASE_LIMIT); side++)
    if (!search->covered[site->first_outcome + side] && event->a > SMALL)
      match_operands(expansion, event->a, site->cases[side - 1], event->size);
  if (site->is_switch || event->a == event->b)
    return;
  int step = (int)random_below(&worker->random, 3) - 1; /* for < and > */
  for (int turn = 0; turn < 2; turn++) {
    uint64_t found = turn ? event->b : event->a, wanted = turn ? event->a : event->b;
    if (found <= SMALL)
      continue;
    match_operands(expansion, found, wanted, event->size);
    if (step)
      match_operands(expansion, found, wanted + (uint64_t)step, event->size);
  }
}

void values_try(Expansion *expansion, const Event *event) {
  uint64_t key = hash_mix(event->kind, event->context);
  if (event->kind == EVENT_HIDDEN_COMPARE)
    try_wish(expansion, event, key);
  else if (event->kind == EVENT_OPERANDS)
    try_operands(expansion, event);
  else if (event->kind == EVENT_STATE)
    try_states(expansion, event, key);
  else
    try_extremes(expansion, event, key);
  if (event->kind == EVENT_POSITION)
    try_moving(expansion, event, key);
}
