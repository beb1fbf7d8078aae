/* Runs a corpus, and prices all that it takes. */
#include "base/clock.h"
#include "rarity/ledger.h"

#include <math.h>

/* What an exact price may take, as runner_effort counts it: some 10 ms. */
enum { EXACT_EFFORT = 500000 };

/* Enough to sample every byte of a witness of 100. */
enum { SAMPLING_RUN_LIMIT = 800 };

/* Of the time. Pricing takes a little longer than minimising. */
static const double minimising_share = 0.45;

void witnesses_free(Witnesses *witnesses) {
  vec_each (witness, witnesses) {
    vec_free(&witness->input);
    vec_free(&witness->byte_bits);
  }
  vec_free(witnesses);
}

static bool read_input(const Rarity *rarity, const InputFile *file, Bytes *input) {
  return launch_read_input(rarity->options.launch, file->path, input, &(Error){0}) &&
         input->count <= rarity->options.launch->limits.max_size;
}

/* An input that takes many outcomes has got past the checksums. So of each eighth of the corpus,
 * the one that takes most is searched for them. */
static void run_corpus(Rarity *rarity, const InputFiles *corpus) {
  enum { TRACED_INPUTS = 8 };
  Bytes input = {0}, deepest = {0};
  size_t most = 0, stretch = corpus->count / TRACED_INPUTS + 1;
  double end = clock_seconds() + (rarity->options.corpus_seconds ?: INFINITY);
  for (size_t i = 0; i < corpus->count && clock_seconds() < end; i++) {
    if (read_input(rarity, &corpus->items[i], &input)) {
      ledger_add_start(rarity, &input);
      if (rarity->runner.taken.count > most) {
        most = rarity->runner.taken.count;
        deepest.count = 0;
        vec_append(&deepest, input.items, input.count);
      }
    }
    if (most && ((i + 1) % stretch == 0 || i + 1 == corpus->count)) {
      seals_learn(&rarity->seals, &deepest);
      most = 0;
    }
  }
  seals_bypass(&rarity->seals, rarity->runner.persistent);
  vec_free(&input);
  vec_free(&deepest);
}

Rarity *rarity_new(RarityOptions options, const InputFiles *corpus, Error *error) {
  Rarity *rarity = memory_new(1, sizeof *rarity);
  rarity->options = options;
  rarity->accounts =
      memory_new(program_sites(options.program)->site_of_outcome.count + 1, sizeof(Account));
  if (!runner_start(&rarity->runner, options.program, options.launch, error) ||
      !seals_start(&rarity->seals, options.program, options.launch, error)) {
    rarity_free(rarity);
    return NULL;
  }
  run_corpus(rarity, corpus);
  rarity->started = clock_seconds();
  return rarity;
}

void rarity_free(Rarity *rarity) {
  if (!rarity)
    return;
  ledger_free(rarity);
  seals_stop(&rarity->seals);
  runner_stop(&rarity->runner);
  free(rarity);
}

size_t rarity_outcome_count(const Rarity *rarity) {
  return rarity->outcomes.count;
}

bool rarity_was_hurried(const Rarity *rarity) {
  return rarity->was_hurried;
}

size_t rarity_run_limit(const Candidate *candidate, bool fresh, uint64_t effort) {
  return MAX(SAMPLING_RUN_LIMIT / (fresh ? RUNS_PER_FORK : 1),
             effort / (candidate->effort + (fresh ? EFFORT_OF_FORK : 0)));
}

double *rarity_measure(Rarity *rarity, PriceRequest request, Price *prices) {
  Indices fields = {0};
  seals_find_fields(&rarity->seals, request.input, &fields);
  double *byte_bits = pricing_measure(&rarity->runner, request, &fields, prices);
  vec_free(&fields);
  return byte_bits;
}

void rarity_price(Rarity *rarity, uint32_t outcome, size_t run_limit) {
  const Account *first = &rarity->accounts[outcome];
  Candidate *candidate = first->shortest;
  Indices sharing = {0};
  vec_each (other, &rarity->outcomes) {
    const Account *account = &rarity->accounts[*other];
    if (account->shortest == candidate && account->needs_fresh == first->needs_fresh)
      vec_push(&sharing, *other);
  }
  Price *prices = memory_new(sharing.count, sizeof *prices);
  free(candidate->byte_bits);
  candidate->byte_bits = rarity_measure(
      rarity, (PriceRequest){&candidate->input, &sharing, ledger_mode(first), run_limit}, prices);
  for (size_t i = 0; i < sharing.count; i++) {
    rarity->accounts[sharing.items[i]].price = prices[i];
    rarity->accounts[sharing.items[i]].is_priced = true;
  }
  free(prices);
  vec_free(&sharing);
}

static size_t size_of(const Rarity *rarity, uint32_t outcome) {
  const Candidate *shortest = rarity->accounts[outcome].shortest;
  return shortest ? shortest->input.count : 0;
}

static int shortest_first(const void *first, const void *second, void *rarity) {
  uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  size_t size_a = size_of(rarity, a), size_b = size_of(rarity, b);
  return size_a != size_b ? (size_a > size_b) - (size_a < size_b) : (a > b) - (a < b);
}

static void sort_outcomes(Rarity *rarity) {
  if (rarity->outcomes.count)
    qsort_r(rarity->outcomes.items, rarity->outcomes.count, sizeof(uint32_t), shortest_first,
            rarity);
}

static bool lacks_witness(const Rarity *rarity, uint32_t outcome) {
  return rarity->accounts[outcome].shortest && !ledger_has_witness(rarity, outcome);
}

/* Work on one outcome can give a shorter input to one that was done, hence the further passes. */
static void find_witnesses(Rarity *rarity) {
  for (bool is_done = false; !is_done;) {
    is_done = true;
    sort_outcomes(rarity);
    vec_each (outcome, &rarity->outcomes) {
      for (; lacks_witness(rarity, *outcome) && !ledger_is_late(rarity, minimising_share);
           is_done = false)
        ledger_refine(rarity, *outcome, minimising_share);
    }
  }
}

static size_t count_unpriced_bytes(const Rarity *rarity) {
  Map counted = {0};
  size_t bytes = 0;
  vec_each (outcome, &rarity->outcomes) {
    const Account *account = &rarity->accounts[*outcome];
    if (account->shortest && !account->is_priced &&
        map_add(&counted, map_pointer_key(account->shortest)))
      bytes += account->shortest->input.count;
  }
  map_free(&counted);
  return bytes;
}

/* Where time is short, each witness gets its share of the runs that are likely to fit. */
static void price_witnesses(Rarity *rarity) {
  double start = clock_seconds(), end = rarity->started + rarity->options.seconds;
  double bytes_left = (double)count_unpriced_bytes(rarity);
  uint64_t first_reading = rarity->runner.reading;
  vec_each (outcome, &rarity->outcomes) {
    const Account *account = &rarity->accounts[*outcome];
    if (!account->shortest || account->is_priced || ledger_is_late(rarity, 1))
      continue;
    if (!account->shortest->is_checked)
      ledger_check(rarity, account->shortest);
    if (!account->shortest || !account->shortest->is_checked)
      continue;
    double now = clock_seconds(), size = (double)account->shortest->input.count;
    double runs = (double)(rarity->runner.reading - first_reading);
    double runs_per_byte = runs / (now - start) * (end - now) / fmax(1, bytes_left);
    size_t limit = rarity_run_limit(account->shortest, account->needs_fresh, EXACT_EFFORT);
    if (runs > SAMPLING_RUN_LIMIT && runs_per_byte < PRICING_RUNS_PER_BYTE) {
      limit = MIN(limit, (size_t)fmax(PRICING_RUNS_PER_BYTE, runs_per_byte * size));
      rarity->was_hurried = true;
    }
    rarity_price(rarity, *outcome, limit);
    bytes_left -= size;
  }
}

/* What there was no time to price is given the mean share of the most that it could cost. */
static void guess_the_rest(Rarity *rarity) {
  double weight = 1, most = 1;
  vec_each (outcome, &rarity->outcomes) {
    const Account *account = &rarity->accounts[*outcome];
    weight += account->is_priced ? account->price.weight : 0;
    most += account->is_priced ? account->shortest->most_weight : 0;
  }
  vec_each (outcome, &rarity->outcomes) {
    Account *account = &rarity->accounts[*outcome];
    if (!account->shortest || account->is_priced)
      continue;
    Price price = pricing_sum(&account->shortest->input, NULL);
    account->price = (Price){price.bits * weight / most, price.weight * weight / most};
  }
}

bool rarity_price_all(Rarity *rarity, Price *prices, Error *error) {
  find_witnesses(rarity);
  price_witnesses(rarity);
  guess_the_rest(rarity);
  for (size_t outcome = 0; outcome < rarity->runner.first_alike.count; outcome++) {
    const Account *account = &rarity->accounts[rarity->runner.first_alike.items[outcome]];
    prices[outcome] = account->shortest ? account->price : (Price){NAN, NAN};
  }
  return runner_check(&rarity->runner, error);
}
