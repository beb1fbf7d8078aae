/* Candidates that take the other sides of a branch. */
#include "concolic/variations.h"
#include "search/checksums.h"
#include "search/expansion.h"
#include "search/labels.h"

/* If a comparison for equality with a number has failed, that number's node. */
static const Node *missed_constant(const Trace *trace, const Node *node) {
  bool asks_equal = node->detail == RELATION_EQUAL;
  if (node->op == NODE_FCMP || !node_is_equality(node) || node->mixed || node->value == asks_equal)
    return NULL;
  const Node *a = trace_node(trace, node->a), *b = trace_node(trace, node->b);
  return b->op == NODE_CONSTANT ? b : a->op == NODE_CONSTANT ? a : NULL;
}

uint64_t flips_slot(const Trace *trace, const Sites *sites, const Event *event) {
  const Node *node = trace_node(trace, event->node);
  uint64_t slot = fragments_label(event);
  if (sites->sites.items[event->site].is_switch)
    return slot;
  const Node *constant = missed_constant(trace, node);
  return constant ? hash_mix(slot, constant->value) : slot + 2 * node->value;
}

void flips_assume(Worker *worker, const Event *event) {
  const Sites *sites = worker->search->sites;
  uint32_t side = trace_side(&worker->trace, sites, event);
  if (!checksums_is_bypassed(worker, event->site))
    solver_assume(worker->solver,
                  variations_side_goal(&sites->sites.items[event->site], event->node, side));
}

static bool is_nearer_a_target(const Search *search, uint32_t outcome, uint32_t taken) {
  for (size_t i = 0; i < search->options.target_count; i++) {
    const uint32_t *distances = search->options.targets[i].distances.items;
    if (!search->target_seeds.items[i] && distances[outcome] < distances[taken])
      return true;
  }
  return false;
}

static Urgency urgency_of(const Expansion *expansion, uint32_t outcome, uint32_t taken) {
  const Search *search = expansion->worker->search;
  if (labels_is_label(search, outcome))
    return labels_is_rare(search, outcome) ? URGENCY_HIGH : URGENCY_USUAL;
  bool is_wanted = !(search->maps[outcome] & 1 << (expansion->is_clean ? SEEN_CLEAN : SEEN_ANY)) ||
                   is_nearer_a_target(search, outcome, taken);
  return (Urgency)(is_wanted + expansion->is_clean);
}

/* Where one byte decides, the answer may be a new token, for which the old tail is wrong. */
typedef enum { TAIL_KEPT, TAIL_MOVED, TAIL_FILLER, TAIL_BORROWED, TAIL_COUNT } Tail;

static bool vary_tail(Expansion *expansion, const Event *event, uint32_t offset, uint8_t byte,
                      Tail tail) {
  Worker *worker = expansion->worker;
  const Bytes *input = &expansion->trace->input;
  candidate_set(&worker->candidate, input->items, tail <= TAIL_MOVED ? input->count : offset);
  candidate_replace(&worker->candidate, offset, tail == TAIL_KEPT, &byte, 1);
  if (tail == TAIL_FILLER)
    candidate_fill(&worker->candidate, offset + 1, expansion->filler, FILLER_SIZE);
  return tail != TAIL_BORROWED ||
         splice_finish(worker, hash_mix(fragments_label(event), byte), offset);
}

static void offer_answer(Expansion *expansion, const Event *event, Change change, Origin origin,
                         bool every_way) {
  Worker *worker = expansion->worker;
  origin.focus = change.end;
  if (change.is_resized || change.end - change.start != 1 ||
      !node_is_of_one_byte(trace_node(expansion->trace, event->node))) {
    batch_offer(worker, origin);
    return;
  }
  uint8_t byte = worker->candidate.items[change.start];
  Tail only = (Tail)random_below(&worker->random, TAIL_COUNT);
  for (Tail tail = 0; tail < TAIL_COUNT; tail++) {
    if ((every_way || tail == only) && vary_tail(expansion, event, change.start, byte, tail))
      expansion_offer(expansion, origin);
    origin.follow = false;
  }
}

/* If the answer, in the candidate, has changed a length: offers it with what that measures resized.
 */
static void offer_resized(Expansion *expansion, Origin origin) {
  Worker *worker = expansion->worker;
  Bytes answer = worker->candidate;
  worker->candidate = (Bytes){0};
  origin.focus = (uint32_t)lengths_resize(&worker->spans, &expansion->trace->input, &answer,
                                          expansion->filler, &worker->candidate);
  if (origin.focus)
    batch_offer(worker, origin);
  vec_free(&worker->candidate);
  worker->candidate = answer;
}

/* A number that the input must hold as it is, in either byte order, goes in the dictionary. */
static void note_magic(const Node *node, uint64_t value, const Bytes *candidate, Change *change,
                       Origin *origin) {
  uint32_t size = node->last - node->first + 1;
  if (size < 2 || size > sizeof value || value <= UINT8_MAX || change->start < node->first ||
      change->end > node->last + 1 || !candidate_holds(candidate->items + node->first, size, value))
    return;
  *change = (Change){node->first, node->last + 1, false};
  origin->word = size;
}

static void try_side(Expansion *expansion, const Event *event, uint32_t side, uint32_t taken) {
  enum { DOUBLING_PROSPECT = 8 };
  Worker *worker = expansion->worker;
  const Site *site = &worker->search->sites->sites.items[event->site];
  const Node *node = trace_node(expansion->trace, event->node);
  const Node *constant = site->is_switch ? NULL : missed_constant(expansion->trace, node);
  uint32_t outcome = site->first_outcome + side, tries;
  uint64_t key = hash_mix(outcome, event->context);
  Origin origin = {.technique = TECHNIQUE_BRANCH};
  if (constant) /* a look-up in a table: each entry leads on, though all take one branch */
    key = expansion_vary_key(expansion, key, constant->value, &origin.follow);
  origin.follow &= expansion->is_clean;
  Urgency urgency = urgency_of(expansion, outcome, site->first_outcome + taken);
  bool is_uncovered = !worker->search->covered[outcome];
  Change change;
  bool is_pressed = is_uncovered && expansion->entry->pressed == outcome + 1;
  expansion->keenness = 1 + prospect_of(worker, outcome) / DOUBLING_PROSPECT;
  bool may_try = expansion_may_try(expansion, key, urgency, &tries);
  expansion->keenness = 1;
  if ((!may_try && !is_pressed) ||
      !expansion_solve(expansion, variations_side_goal(site, event->node, side), is_uncovered,
                       &change) ||
      (expansion_has_grown_much(expansion) && (!is_uncovered || tries > 1)))
    return;
  offer_resized(expansion, origin);
  if (constant && !change.is_resized)
    note_magic(node, constant->value, &worker->candidate, &change, &origin);
  offer_answer(expansion, event, change, origin, expansion->is_clean && !tries);
}

void flips_try(Expansion *expansion, const Event *event) {
  const Sites *sites = expansion->worker->search->sites;
  uint32_t taken = trace_side(expansion->trace, sites, event);
  if (checksums_is_bypassed(expansion->worker, event->site))
    return;
  for (uint32_t side = 0; side < sites->sites.items[event->site].outcome_count; side++)
    if (side != taken)
      try_side(expansion, event, side, taken);
}
