#include "rarity/reference.h"

#include "base/hash.h"
#include "program/memo.h"

static size_t size_of_prices(const RarityOptions *options) {
  return program_sites(options->program)->site_of_outcome.count * sizeof(Price);
}

/* The first argument is only the program's name. */
static uint64_t key_of(const RarityOptions *options, const InputFiles *corpus) {
  const Launch *launch = options->launch;
  uint64_t key = hash_add_text(hash_bytes(&options->seconds, sizeof(double)), "reference");
  key = hash_mix(hash_mix(key, launch->limits.timeout_ms), launch->limits.memory_mb);
  key = hash_add_text(hash_mix(key, launch->limits.max_size), launch->limits.extension ?: "");
  for (size_t i = 1; i < launch->arguments.count; i++)
    key = hash_add_text(key, launch->arguments.items[i]);
  Bytes content = {0};
  vec_each (file, corpus) {
    if (launch_read_input(launch, file->path, &content, &(Error){0}))
      key = hash_mix(key, hash_bytes(content.items, content.count));
  }
  vec_free(&content);
  return key;
}

static void put_witnesses(Bytes *entry, const Witnesses *witnesses) {
  vec_each (witness, witnesses) {
    memo_put(entry, witness, sizeof *witness);
    memo_put(entry, witness->input.items, witness->input.count);
    memo_put(entry, witness->byte_bits.items, witness->input.count * sizeof(double));
  }
}

static void take_witnesses(const Bytes *entry, Witnesses *witnesses) {
  for (const uint8_t *at = entry->items; at < entry->items + entry->count;) {
    Witness stored;
    memo_take(&at, &stored, sizeof stored);
    Witness witness = {.outcome = stored.outcome, .price = stored.price};
    vec_resize(&witness.input, stored.input.count);
    vec_resize(&witness.byte_bits, stored.input.count);
    memo_take(&at, witness.input.items, witness.input.count);
    memo_take(&at, witness.byte_bits.items, witness.input.count * sizeof(double));
    vec_push(witnesses, witness);
  }
}

static bool find_prices(Reference *reference, const RarityOptions *options,
                        const InputFiles *corpus, uint64_t key, Error *error) {
  Bytes entry = {0};
  bool ok = true;
  if (memo_find(options->program, key, &entry)) {
    const uint8_t *at = entry.items;
    memo_take(&at, &reference->was_hurried, sizeof reference->was_hurried);
    memo_take(&at, reference->prices, size_of_prices(options));
  } else {
    Rarity *rarity = rarity_new(*options, corpus, error);
    if ((ok = rarity && rarity_price_all(rarity, reference->prices, error))) {
      reference->was_hurried = rarity_was_hurried(rarity);
      entry.count = 0;
      memo_put(&entry, &reference->was_hurried, sizeof reference->was_hurried);
      memo_put(&entry, reference->prices, size_of_prices(options));
      memo_store(options->program, key, &entry);
    }
    rarity_free(rarity);
  }
  vec_free(&entry);
  return ok;
}

static bool find_rarest(Reference *reference, const RarityOptions *options,
                        const InputFiles *corpus, uint64_t key, size_t count, Error *error) {
  Bytes entry = {0};
  bool ok = true;
  if (memo_find(options->program, key, &entry)) {
    take_witnesses(&entry, &reference->rarest);
  } else {
    Rarity *rarity = rarity_new(*options, corpus, error);
    if ((ok = rarity && rarity_rarest(rarity, count, &reference->rarest, error))) {
      entry.count = 0;
      put_witnesses(&entry, &reference->rarest);
      memo_store(options->program, key, &entry);
    }
    rarity_free(rarity);
  }
  vec_free(&entry);
  return ok;
}

/* The two are worked out apart, so that the prices do not depend on how many are listed. */
bool reference_price(Reference *reference, RarityOptions options, const InputFiles *corpus,
                     size_t witness_count, Error *error) {
  *reference = (Reference){.prices = memory_new(size_of_prices(&options) + 1, 1)};
  uint64_t key = key_of(&options, corpus);
  return find_prices(reference, &options, corpus, key, error) &&
         (!witness_count || find_rarest(reference, &options, corpus, hash_mix(key, witness_count),
                                        witness_count, error));
}

void reference_free(Reference *reference) {
  free(reference->prices);
  witnesses_free(&reference->rarest);
}
