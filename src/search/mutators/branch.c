/* Candidates that take the other sides of a branch, by solving its condition. */
#include "search/mutators/mutator.h"

#include "concolic/goals.h"
#include "search/tuning.h"

/* Where one byte decides, the answer may begin a new token, for which the old tail is wrong. Each
 * of these gives the candidate, which ends with that byte, another tail; or returns false. */

static bool keep_tail(Mutation *mutation, const Event *event, uint32_t offset) {
  const Bytes *input = &mutation->trace->input;
  (void)event;
  vec_append(&mutation->candidate, input->items + offset + 1, input->count - offset - 1);
  return true;
}

static bool shift_tail(Mutation *mutation, const Event *event, uint32_t offset) {
  const Bytes *input = &mutation->trace->input;
  (void)event;
  vec_append(&mutation->candidate, input->items + offset, input->count - offset);
  return true;
}

static bool fill_tail(Mutation *mutation, const Event *event, uint32_t offset) {
  (void)event;
  candidate_fill(&mutation->candidate, offset + 1, mutation->filler, FILLER_SIZE);
  return true;
}

/* With what followed that byte, in that state, in a valid input. */
static bool borrow_tail(Mutation *mutation, const Event *event, uint32_t offset) {
  uint64_t state = hash_mix(event_parse_state(event), mutation->candidate.items[offset]);
  if (!mutation_pick_fragment(mutation, state, FRAGMENT_TAIL))
    return false;
  candidate_replace(&mutation->candidate, offset, SIZE_MAX, mutation->fragment.items,
                    mutation->fragment.count);
  return true;
}

static void offer_with_tails(Mutation *mutation, const Event *event, uint32_t offset, Origin origin,
                             bool every_way) {
  static bool (*const tails[])(Mutation *, const Event *, uint32_t) = {keep_tail, shift_tail,
                                                                       fill_tail, borrow_tail};
  uint8_t byte = mutation->candidate.items[offset];
  size_t only = random_below(mutation->means.random, COUNT_OF(tails));
  origin.is_parsed = mutation->is_clean;
  for (size_t i = 0; i < COUNT_OF(tails); i++, origin.is_step = false) {
    if (!every_way && i != only)
      continue;
    candidate_set(&mutation->candidate, mutation->trace->input.items, offset);
    vec_push(&mutation->candidate, byte);
    if (tails[i](mutation, event, offset))
      mutation_offer_edited(mutation, origin);
  }
}

/* If the answer, in the candidate, has changed a length: offers it with what that measures
 * resized. */
static void offer_resized(Mutation *mutation, Origin origin) {
  Bytes answer = mutation->candidate;
  mutation->candidate = (Bytes){0};
  origin.focus = (uint32_t)lengths_resize(&mutation->spans, &mutation->trace->input, &answer,
                                          mutation->filler, &mutation->candidate);
  if (origin.focus)
    mutation_offer(mutation, origin);
  vec_free(&mutation->candidate);
  mutation->candidate = answer;
}

/* A number that the input must hold as it is, in either byte order, is a word for the dictionary.
 */
static void note_magic(const Node *node, uint64_t value, const Bytes *candidate, Change *change,
                       Origin *origin) {
  uint32_t size = node->last - node->first + 1;
  if (size < 2 || size > sizeof value || value <= UINT8_MAX || change->start < node->first ||
      change->end > node->last + 1 || !candidate_holds(candidate->items + node->first, size, value))
    return;
  *change = (Change){node->first, node->last + 1, false};
  origin->word = size;
}

static void offer_answer(Mutation *mutation, const Event *event, const Node *constant,
                         Change change, Origin origin, bool every_way) {
  const Node *node = trace_node(mutation->trace, event->node);
  offer_resized(mutation, origin);
  if (constant && !change.is_resized)
    note_magic(node, constant->value, &mutation->candidate, &change, &origin);
  origin.focus = change.end;
  if (!change.is_resized && change.end - change.start == 1 && node_is_of_one_byte(node))
    offer_with_tails(mutation, event, change.start, origin, every_way);
  else
    mutation_offer(mutation, origin);
}

static Advice advise(const Mutation *mutation, const Event *event, uint32_t outcome) {
  const Frontier *frontier = mutation->means.frontier;
  if (mutation->sink.advise)
    return mutation->sink.advise(mutation->sink.context, event, outcome);
  bool is_asked_for = mutation->entry->pressed == outcome + 1 ||
                      reaching_distance(frontier->reaching, outcome) == 0;
  return is_asked_for && !frontier_is_covered(frontier, outcome) ? ADVICE_PRESS : ADVICE_NONE;
}

/* The operators of an expression. A side that one way of computing its value rules out, such as a
 * field of four bits, may be open to the next, which must not find the tries used up. */
static uint64_t shape_of(const Trace *trace, NodeId id, unsigned depth) {
  const Node *node = trace_node(trace, id);
  unsigned arity = depth ? node_arity(node->op) : 0;
  uint64_t shape = hash_mix(node->op, arity ? shape_of(trace, node->a, depth - 1) : 0);
  return arity == 2 ? hash_mix(shape, shape_of(trace, node->b, depth - 1)) : shape;
}

static void try_side(Mutation *mutation, const Event *event, uint32_t side, uint32_t taken) {
  const Sites *sites = mutation->means.setting->sites;
  Frontier *frontier = mutation->means.frontier;
  uint32_t first = sites->sites.items[event->site].first_outcome, outcome = first + side, tries;
  Advice advice = advise(mutation, event, outcome);
  if (advice == ADVICE_LEAVE)
    return;
  const Node *constant = event_missed_constant(mutation->trace, sites, event);
  uint64_t key = hash_mix(outcome, event->context);
  Origin origin = {0};
  if (constant) /* a look-up in a table: each entry leads on, though all take one branch */
    key = mutation_key_for_value(mutation, key, constant->value, &origin.is_step);
  origin.is_step &= mutation->is_clean;

  bool is_uncovered = !frontier_is_covered(frontier, outcome);
  if (is_uncovered && !origin.is_step)
    key = hash_mix(key, shape_of(mutation->trace, event->node, SHAPE_DEPTH));
  Urgency urgency = frontier_urgency(frontier, outcome, first + taken, mutation->is_clean);
  double keenness = 1 + frontier_score(frontier, outcome) / DOUBLING_FRONTIER_BITS;
  if (!mutation_may_try(mutation, key, urgency, keenness, &tries) && advice != ADVICE_PRESS)
    return;
  /* What is no entry gets no second visit, in which another tail could have its turn. */
  bool every_way = (mutation->is_clean && !tries) ||
                   (advice == ADVICE_PRESS && mutation->pass == PASS_LOOKAHEAD);
  Change change;
  if (mutation_solve(mutation, goal_of_branch(sites, event, side), is_uncovered, &change) &&
      (!mutation_has_grown_much(mutation) || (is_uncovered && tries < MUCH_GROWTH_TRIES)))
    offer_answer(mutation, event, constant, change, origin, every_way);
}

static void mutate(Mutation *mutation, const Event *event) {
  const Sites *sites = mutation->means.setting->sites;
  if (bypasses_find(mutation->means.bypasses, event->site))
    return;
  uint32_t taken = trace_side(mutation->trace, sites, event);
  for (uint32_t side = 0; side < sites->sites.items[event->site].outcome_count; side++)
    if (side != taken)
      try_side(mutation, event, side, taken);
}

const Mutator mutator_branch = {.event_kinds = EVENT_BIT(EVENT_BRANCH), .mutate = mutate};
