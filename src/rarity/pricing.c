/* First finds the stretches of the input that can hold anything, by halving. Then tries values in
 * each byte that is left: all of them, or one from each class of characters. */
#include "rarity/pricing.h"

#include "base/random.h"
#include "options/packed.h"

#include <ctype.h>
#include <math.h>

enum {
  BYTE_VALUES = UINT8_MAX + 1,
  SHORT_STRETCH = 32, /* up to this, an input has too few free bytes for halving to pay */
  SMALLEST_HALF = 4,
  USUAL_LENGTH = 64, /* a random input has n bytes or more with a chance of this over n */
};

typedef struct {
  size_t start, end;
} Stretch;

typedef Vec(Stretch) Stretches;

/* A value to try in a byte, and how many of the 255 others it stands for. */
typedef struct {
  uint8_t value;
  unsigned weight;
} Sample;

typedef Vec(Sample) Samples;

/* Bytes that all cost what the one byte among them that was tried does. */
typedef struct {
  Stretch bytes;
  unsigned *kept; /* by outcome of the request: the weight of the samples that kept it */
} Tally;

typedef struct {
  Runner *runner;
  PriceRequest request;
  Bytes changed; /* a copy of the input, to change and to put back */
  Random random;
  Samples samples;
  Vec(Tally) tallies; /* a later one overrules an earlier */
  unsigned *kept;     /* of the last of them */
} Pricing;

static bool keeps_all(const Pricing *pricing) {
  vec_each (outcome, pricing->request.outcomes) {
    if (!runner_took(pricing->runner, *outcome))
      return false;
  }
  return true;
}

/* Between them, the two tries flip every bit. */
static bool is_free(Pricing *pricing, Stretch stretch) {
  uint8_t *bytes = pricing->changed.items;
  for (size_t i = stretch.start; i < stretch.end; i++)
    bytes[i] ^= (uint8_t)(1 + random_below(&pricing->random, UINT8_MAX - 1));
  runner_run_one(pricing->runner, pricing->request.mode, &pricing->changed);
  bool is_kept = keeps_all(pricing);
  for (size_t i = stretch.start; i < stretch.end; i++)
    bytes[i] = (uint8_t)~bytes[i];
  if (is_kept)
    runner_run_one(pricing->runner, pricing->request.mode, &pricing->changed);
  memcpy(bytes, pricing->request.input->items, pricing->changed.count);
  return is_kept && keeps_all(pricing);
}

/* Returns the stretches that are not free. Takes at most a quarter of the runs. */
static Stretches find_bound_stretches(Pricing *pricing) {
  Stretches bound = {0}, halves = {0};
  size_t size = pricing->changed.count, runs = pricing->request.run_limit / 4;
  vec_push(&bound, (Stretch){0, size});
  for (size_t length = size; size > SHORT_STRETCH && length > SMALLEST_HALF; length /= 2) {
    if (2 * bound.count > runs)
      break;
    runs -= 2 * bound.count;
    halves.count = 0;
    vec_each (stretch, &bound) {
      size_t middle = stretch->start + (stretch->end - stretch->start) / 2;
      const Stretch two[] = {{stretch->start, middle}, {middle, stretch->end}};
      for (size_t i = 0; i < COUNT_OF(two); i++)
        if (!is_free(pricing, two[i]))
          vec_push(&halves, two[i]);
    }
    bound.count = 0;
    vec_append(&bound, halves.items, halves.count);
  }
  vec_free(&halves);
  return bound;
}

/* Runs the input with each of the samples at `position`, and adds their weights to `kept`. */
static void try_samples(Pricing *pricing, size_t position) {
  const Indices *outcomes = pricing->request.outcomes;
  const Samples *samples = &pricing->samples;
  for (size_t first = 0, end = 0; first < samples->count; first = end) {
    runner_begin(pricing->runner, pricing->request.mode);
    for (; end < samples->count; end++) {
      pricing->changed.items[position] = samples->items[end].value;
      if (!runner_add(pricing->runner, &pricing->changed))
        break;
    }
    for (uint32_t run = 0, count = runner_run(pricing->runner); run < count; run++) {
      runner_read(pricing->runner, run);
      for (size_t i = 0; i < outcomes->count; i++)
        if (runner_took(pricing->runner, outcomes->items[i]))
          pricing->kept[i] += samples->items[first + run].weight;
    }
  }
  pricing->changed.items[position] = pricing->request.input->items[position];
  pricing->samples.count = 0;
}

/* Programs tend to treat the values of one class alike. */
enum { ZERO, CONTROL, BLANK, DIGIT, UPPER, LOWER, PUNCTUATION, CONTINUING, LEADING, CLASS_COUNT };

static unsigned class_of(int value) {
  if (value >= 0x80)
    return value >= 0xc0 ? LEADING : CONTINUING; /* in UTF-8 */
  if (isalnum(value))
    return isdigit(value) ? DIGIT : isupper(value) ? UPPER : LOWER;
  return ispunct(value) ? PUNCTUATION : isspace(value) ? BLANK : value ? CONTROL : ZERO;
}

/* Draws one value from each class, among those that are not `tried`. */
static void sample_classes(Pricing *pricing, const bool *tried) {
  Sample classes[CLASS_COUNT] = {0};
  for (int value = 0; value < BYTE_VALUES; value++) {
    Sample *drawn = &classes[class_of(value)];
    if (!tried[value] && random_one_in(&pricing->random, ++drawn->weight))
      drawn->value = (uint8_t)value;
  }
  vec_append(&pricing->samples, classes, CLASS_COUNT);
}

/* Most bytes are fixed or free. Four values tell: both neighbours, and two that between them flip
 * every bit. Only the other bytes get a sample from each class. */
static void sample_byte(Pricing *pricing, size_t position) {
  uint8_t own = pricing->changed.items[position];
  const uint8_t first[] = {own + 1, own - 1, own ^ 0x26, own ^ 0xd9};
  bool tried[BYTE_VALUES] = {0}, is_fixed = true, is_free = true;
  tried[own] = true;
  for (size_t i = 0; i < COUNT_OF(first); i++) {
    vec_push(&pricing->samples, (Sample){first[i], 1});
    tried[first[i]] = true;
  }
  try_samples(pricing, position);
  for (size_t i = 0; i < pricing->request.outcomes->count; i++) {
    is_fixed &= pricing->kept[i] == 0;
    is_free &= pricing->kept[i] == COUNT_OF(first);
  }
  for (size_t i = 0; is_free && i < pricing->request.outcomes->count; i++)
    pricing->kept[i] = BYTE_VALUES - 1;
  if (is_fixed || is_free)
    return;
  sample_classes(pricing, tried);
  try_samples(pricing, position);
}

static void count_byte(Pricing *pricing, size_t position) {
  for (int value = 0; value < BYTE_VALUES; value++)
    if (value != pricing->changed.items[position])
      vec_push(&pricing->samples, (Sample){(uint8_t)value, 1});
  try_samples(pricing, position);
}

Price pricing_sum(const Bytes *input, const double *byte_bits) {
  uint8_t is_paid[BYTE_VALUES * BYTE_VALUES / 8] = {0}; /* a bit for each pair of bytes */
  double length_bits = log2(fmax(1, (double)input->count / USUAL_LENGTH));
  Price price = {length_bits, length_bits};
  for (size_t i = 0; i < input->count; i++) {
    double bits = byte_bits ? byte_bits[i] : 8;
    unsigned pair = i ? (unsigned)input->items[i - 1] << 8 | input->items[i] : 0;
    price.bits += bits;
    if (!(is_paid[pair / 8] >> pair % 8 & 1))
      price.weight += bits;
    if (i && bits >= 1)
      is_paid[pair / 8] |= (uint8_t)(1 << pair % 8);
  }
  return price;
}

static void tally_bytes(Pricing *pricing, Stretch bytes, bool is_exact) {
  pricing->kept = memory_new(pricing->request.outcomes->count, sizeof *pricing->kept);
  vec_push(&pricing->tallies, (Tally){bytes, pricing->kept});
  (is_exact ? count_byte : sample_byte)(pricing, bytes.start);
}

static void tally_stretches(Pricing *pricing, const Stretches *bound) {
  size_t size = 0, limit = pricing->request.run_limit;
  vec_each (stretch, bound)
    size += stretch->end - stretch->start;
  size_t stride = 1 + size * PRICING_RUNS_PER_BYTE / (limit + 1);
  vec_each (stretch, bound) {
    for (size_t start = stretch->start; start < stretch->end; start += stride)
      tally_bytes(pricing, (Stretch){start, MIN(start + stride, stretch->end)},
                  size * (BYTE_VALUES - 1) <= limit);
  }
}

/* The bytes around options are byway's own. */
static void waive_packing(const Bytes *input, double *bits) {
  for (size_t i = packed_size(input); i--;)
    bits[i] = options_allow_byte(input->items[i]) ? bits[i] : 0;
}

static double *sum_up(const Pricing *pricing, Price *prices) {
  size_t size = pricing->changed.count, dearest = 0;
  double *bits = memory_new(size + 1, sizeof *bits), *result = memory_new(size + 1, sizeof *bits);
  for (size_t outcome = 0; outcome < pricing->request.outcomes->count; outcome++) {
    vec_each (tally, &pricing->tallies) {
      for (size_t i = tally->bytes.start; i < tally->bytes.end; i++)
        bits[i] = log2(BYTE_VALUES / (1.0 + tally->kept[outcome]));
    }
    waive_packing(pricing->request.input, bits);
    prices[outcome] = pricing_sum(pricing->request.input, bits);
    if (outcome == 0 || prices[outcome].weight > prices[dearest].weight) {
      dearest = outcome;
      memcpy(result, bits, size * sizeof *bits);
    }
  }
  free(bits);
  return result;
}

double *pricing_measure(Runner *runner, PriceRequest request, const Indices *fields,
                        Price *prices) {
  Pricing pricing = {.runner = runner, .request = request};
  vec_append(&pricing.changed, request.input->items, request.input->count);
  Stretches bound = find_bound_stretches(&pricing);
  tally_stretches(&pricing, &bound);
  pricing.request.mode.fresh = true;
  vec_each (position, fields)
    tally_bytes(&pricing, (Stretch){*position, *position + 1}, false);
  double *byte_bits = sum_up(&pricing, prices);
  vec_each (tally, &pricing.tallies)
    free(tally->kept);
  vec_free(&pricing.tallies);
  vec_free(&bound);
  vec_free(&pricing.changed);
  vec_free(&pricing.samples);
  return byte_bits;
}
