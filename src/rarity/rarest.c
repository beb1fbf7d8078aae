/* Finds the witnesses of greatest weight, best first.
 *
 * An outcome cannot weigh more than its shortest input would with every byte fixed. So the work
 * always goes to the outcome that could weigh most: minimise, confirm, price, polish. If nothing is
 * left to do for that one, it is the next in the list. */
#include "base/hash.h"
#include "rarity/ledger.h"

#include <ctype.h>

/* What the exact price of a listed witness may take, as runner_effort counts it: some 0.2 s. */
enum { LISTED_EFFORT = 10000000 };

enum { TIDY_LIMIT = 256 }; /* bytes: a longer witness is not read, but saved */

/* The shares of the time after which each kind of work stops. */
static const double minimising_share = 0.6, polishing_share = 0.88, pricing_share = 0.93;

/* A witness is a near copy if it has this share of its bits in common with one that is listed. */
static const double near_copy_share = 2.0 / 3;

/* An outcome that depends on earlier runs is slow to work on, and is often a mere accident, such as
 * a collision under a random hash. At first it counts for only this share of its weight. */
static const double fresh_discount = 0.5;

typedef enum { STANDING_OPEN, STANDING_HELD_BACK, STANDING_DONE } Standing;

typedef struct {
  Rarity *rarity;
  const Sites *sites;
  Witnesses *listed;
  bool holds_back;
  Standing *standings; /* by outcome */
  Map functions;       /* of the listed outcomes */
  Map triples;         /* of bytes, each with the number of a listed witness that has it */
} Selection;

static uint32_t function_of(const Selection *selection, uint32_t outcome) {
  return selection->sites->sites.items[selection->sites->site_of_outcome.items[outcome]].function;
}

/* Returns SITES_NONE if no outcome is left. */
static uint32_t most_promising(Selection *selection) {
  Rarity *rarity = selection->rarity;
  bool may_minimise = !ledger_is_late(rarity, minimising_share);
  bool may_price = !ledger_is_late(rarity, pricing_share);
  uint32_t best = SITES_NONE;
  double most = 0;
  vec_each (outcome, &rarity->outcomes) {
    const Account *account = &rarity->accounts[*outcome];
    if (!account->shortest || selection->standings[*outcome] >= STANDING_HELD_BACK)
      continue;
    double weight = account->is_priced ? account->price.weight : account->shortest->most_weight;
    if (account->needs_fresh && selection->holds_back)
      weight *= fresh_discount;
    bool is_minimal = ledger_finish(account) != FINISH_NONE;
    if (weight > most && (account->is_priced || (is_minimal ? may_price : may_minimise))) {
      best = *outcome;
      most = weight;
    }
  }
  return best;
}

/* Of the outcomes that share a witness and its price, the first that is taken leads to the rest. */
static uint32_t first_taken(const Selection *selection, uint32_t outcome) {
  const Account *accounts = selection->rarity->accounts, *own = &accounts[outcome];
  vec_each (other, &selection->rarity->outcomes) {
    const Account *account = &accounts[*other];
    if (account->shortest == own->shortest && account->is_priced &&
        selection->standings[*other] < STANDING_HELD_BACK &&
        account->price.weight > own->price.weight - 1 && account->order < accounts[outcome].order)
      outcome = *other;
  }
  return outcome;
}

static void set_sharing(Selection *selection, const Candidate *candidate, Standing standing) {
  vec_each (outcome, &selection->rarity->outcomes) {
    if (selection->rarity->accounts[*outcome].shortest == candidate)
      selection->standings[*outcome] = MAX(standing, selection->standings[*outcome]);
  }
}

static uint64_t triple_key(const Bytes *input, size_t position, size_t listed) {
  size_t start = position - MIN(position, 2);
  return hash_mix(hash_bytes(input->items + start, position + 1 - start), listed);
}

static bool is_near_copy(const Selection *selection, uint32_t outcome) {
  const Candidate *candidate = selection->rarity->accounts[outcome].shortest;
  for (size_t listed = 0; listed < selection->listed->count; listed++) {
    double shared = 0, all = 0;
    for (size_t i = 0; i < candidate->input.count; i++) {
      all += candidate->byte_bits[i];
      if (map_find(&selection->triples, triple_key(&candidate->input, i, listed)))
        shared += candidate->byte_bits[i];
    }
    if (shared > near_copy_share * all)
      return true;
  }
  return map_find(&selection->functions, function_of(selection, outcome));
}

/* A witness that is mostly repeats is about a size, such as that at which a buffer grows. */
static bool is_held_back(const Selection *selection, uint32_t outcome) {
  Price price = selection->rarity->accounts[outcome].price;
  return selection->holds_back &&
         (price.bits > 2 * price.weight || is_near_copy(selection, outcome));
}

static bool is_confirmed(Rarity *rarity, uint32_t outcome, const Bytes *input) {
  runner_run_one(&rarity->runner, (RunMode){.fresh = true}, input);
  return runner_took(&rarity->runner, outcome);
}

/* Puts readable bytes in the place of others, where the outcome allows it. */
static void tidy(Rarity *rarity, uint32_t outcome, Bytes *input) {
  for (size_t i = 0; input->count <= TIDY_LIMIT && i < input->count; i++) {
    uint8_t own = input->items[i];
    for (const char *other = "a0 "; *other && !isprint(input->items[i]); other++) {
      input->items[i] = (uint8_t)*other;
      runner_run_one(&rarity->runner, ledger_mode(&rarity->accounts[outcome]), input);
      if (!runner_took(&rarity->runner, outcome))
        input->items[i] = own;
    }
  }
}

static bool is_listed(const Selection *selection, const Bytes *input) {
  vec_each (witness, selection->listed) {
    if (witness->input.count == input->count &&
        memcmp(witness->input.items, input->items, input->count) == 0)
      return true;
  }
  return false;
}

static void list(Selection *selection, uint32_t outcome) {
  Rarity *rarity = selection->rarity;
  Account *account = &rarity->accounts[outcome];
  const Bytes *input = &account->shortest->input;
  for (size_t i = 0; i < input->count; i++)
    map_add(&selection->triples, triple_key(input, i, selection->listed->count));
  map_add(&selection->functions, function_of(selection, outcome));
  set_sharing(selection, account->shortest, STANDING_DONE);

  Witness witness = {.outcome = outcome, .price = account->price};
  vec_append(&witness.input, input->items, input->count);
  vec_append(&witness.byte_bits, account->shortest->byte_bits, input->count);
  vec_push(selection->listed, witness);
}

/* Makes a listed witness readable, and its price exact if that is cheap enough. */
static void finish(Rarity *rarity, Witness *witness) {
  const Account *account = &rarity->accounts[witness->outcome];
  Bytes untidy = {0};
  vec_append(&untidy, witness->input.items, witness->input.count);
  tidy(rarity, witness->outcome, &witness->input);
  if (!is_confirmed(rarity, witness->outcome, &witness->input))
    seals_repair(&rarity->seals, &witness->input);
  if (witness->input.count != untidy.count ||
      !is_confirmed(rarity, witness->outcome, &witness->input)) {
    witness->input.count = 0;
    vec_append(&witness->input, untidy.items, untidy.count);
  }
  vec_free(&untidy);
  PriceRequest request = {&witness->input, &(Indices){&witness->outcome, 1, 1},
                          ledger_mode(account),
                          rarity_run_limit(account->shortest, account->needs_fresh, LISTED_EFFORT)};
  double *byte_bits = rarity_measure(rarity, request, &witness->price);
  memcpy(witness->byte_bits.items, byte_bits, witness->input.count * sizeof *byte_bits);
  free(byte_bits);
}

static void advance(Selection *selection, uint32_t outcome) {
  Rarity *rarity = selection->rarity;
  const Account *account = &rarity->accounts[outcome];
  if (!account->is_priced && !ledger_has_witness(rarity, outcome)) {
    ledger_refine(rarity, outcome, minimising_share);
    return;
  }
  if (!account->is_priced) {
    rarity_price(rarity, outcome, rarity_run_limit(account->shortest, account->needs_fresh, 0));
    return;
  }
  outcome = first_taken(selection, outcome);
  account = &rarity->accounts[outcome];
  if (is_listed(selection, &account->shortest->input))
    set_sharing(selection, account->shortest, STANDING_DONE);
  else if (is_held_back(selection, outcome))
    set_sharing(selection, account->shortest, STANDING_HELD_BACK);
  else if (ledger_finish(account) != FINISH_NO_DETOURS && !ledger_is_late(rarity, polishing_share))
    shorten_thoroughly(rarity, outcome, polishing_share);
  else
    list(selection, outcome);
}

static void select_up_to(Selection *selection, size_t count) {
  for (uint32_t outcome;
       selection->listed->count < count && (outcome = most_promising(selection)) != SITES_NONE;)
    advance(selection, outcome);
}

static int heaviest_first(const void *first, const void *second) {
  const Witness *a = first, *b = second;
  if (a->price.weight != b->price.weight)
    return a->price.weight < b->price.weight ? 1 : -1;
  return (a->outcome > b->outcome) - (a->outcome < b->outcome);
}

bool rarity_rarest(Rarity *rarity, size_t count, Witnesses *witnesses, Error *error) {
  const Sites *sites = program_sites(rarity->options.program);
  Selection selection = {rarity, sites, witnesses, true,
                         .standings =
                             memory_new(sites->site_of_outcome.count + 1, sizeof(Standing))};
  select_up_to(&selection, count);
  selection.holds_back = false;
  vec_each (outcome, &rarity->outcomes) {
    if (selection.standings[*outcome] == STANDING_HELD_BACK)
      selection.standings[*outcome] = STANDING_OPEN;
  }
  select_up_to(&selection, count);
  for (size_t i = 0; i < witnesses->count && !ledger_is_late(rarity, 1); i++)
    finish(rarity, &witnesses->items[i]);
  vec_sort(witnesses, heaviest_first);
  free(selection.standings);
  map_free(&selection.functions);
  map_free(&selection.triples);
  return runner_check(&rarity->runner, error);
}
