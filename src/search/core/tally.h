/* Two tables of fixed size that threads share without locks. Both may forget, and may rarely
 * mistake one key for another; the search then tries something twice, or not at all. Keys are
 * hashes. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Counts up to TALLY_LIMIT by key. */
typedef struct {
  _Atomic uint32_t *slots;
} Tally;

enum { TALLY_LIMIT = UINT16_MAX };

Tally tally_new(void);
void tally_free(Tally *tally);
uint32_t tally_get(const Tally *tally, uint64_t key);
void tally_add(Tally *tally, uint64_t key);
void tally_clear(Tally *tally);

/* Remembers the keys that came lately: some millions. */
typedef struct {
  _Atomic uint16_t *marks;
} Sieve;

Sieve sieve_new(void);
void sieve_free(Sieve *sieve);

/* Adds `key`, and tells whether it is new. */
bool sieve_add(Sieve *sieve, uint64_t key);
void sieve_clear(Sieve *sieve);
