/* The inside of a Rarity: for each outcome, the shortest input that is known to take it.
 *
 * Every run is offered to all the outcomes that it takes, so minimising for one outcome shortens
 * the inputs of many. Most outcomes end up sharing their witness, and the runs that price it. */
#pragma once

#include "base/map.h"
#include "rarity/pricing.h"
#include "rarity/seals.h"

/* How many of the corpus's inputs are kept for an outcome, to minimise from. */
enum { START_LIMIT = 3 };

/* In a limit of runs, one in a fresh process counts as this many. */
enum { RUNS_PER_FORK = 4 };

/* How far an input has been shortened. */
typedef enum { FINISH_NONE, FINISH_MINIMAL, FINISH_NO_DETOURS } Finish;

/* An input that is, or may become, the witness of some outcomes. */
typedef struct {
  Bytes input;
  uint64_t serial;       /* tells it from every other, also from those that were freed */
  uint32_t holders;      /* it is freed when none is left */
  uint32_t cpu_limit_ms; /* for runs of its changed copies */
  uint64_t effort;       /* of one run, as runner_effort gives it without a fork */
  double most_weight;    /* that it could have */
  Finish finish[2];      /* for the outcomes that have it, by their `needs_fresh` */
  bool is_checked;       /* those have been confirmed, and their `needs_fresh` is known */
  double *byte_bits;     /* once it is priced */
} Candidate;

typedef struct {
  Candidate *shortest;            /* NULL if the outcome has no witness */
  Candidate *confirmed;           /* the shortest that took it in a fresh process */
  Candidate *starts[START_LIMIT]; /* the corpus's shortest, in order */
  bool needs_fresh;               /* earlier runs in a process decide whether it is taken */
  bool is_priced;                 /* by `shortest` */
  bool has_tried_starts;
  uint32_t order; /* its place among the outcomes that `shortest` takes */
  Price price;
} Account;

struct Rarity {
  RarityOptions options;
  Runner runner;
  Seals seals;
  Account *accounts; /* by outcome */
  Indices outcomes;  /* that the corpus takes */
  Map tried;         /* hashes of the inputs that have been offered */
  uint64_t candidate_count;
  double started;
  bool was_hurried;
};

/* ledger.c */

/* Runs an input of the corpus. */
void ledger_add_start(Rarity *rarity, const Bytes *input);
void ledger_free(Rarity *rarity);

/* Confirms it for the outcomes that have it. Any that it fails gets another `shortest`, or none. */
void ledger_check(Rarity *rarity, Candidate *checked);

/* Whether the outcome's `shortest` is minimal and confirmed, and so a witness. */
bool ledger_has_witness(const Rarity *rarity, uint32_t outcome);

/* Takes one step towards that. Minimising stops once `time_share` of the time is used. */
void ledger_refine(Rarity *rarity, uint32_t outcome, double time_share);

/* Runs the runner's batch. Each input goes to the outcomes for which it is the best yet: the
 * shortest, and among long ones of one size, the most repetitive. */
void ledger_run_and_offer(Rarity *rarity);

/* Whether `share` of the time is used, or the probe has failed. Notes that work was cut short. */
bool ledger_is_late(Rarity *rarity, double share);

/* shorten.c: these raise the finish of the outcome's `shortest`, unless time runs out. */
void shorten_to_minimal(Rarity *rarity, uint32_t outcome, double time_share);
void shorten_thoroughly(Rarity *rarity, uint32_t outcome, double time_share);

/* rarity.c */

/* Prices the outcome's `shortest`, for every outcome that has it. */
void rarity_price(Rarity *rarity, uint32_t outcome, size_t run_limit);

/* As pricing_measure, for an input that may hold checksums. */
double *rarity_measure(Rarity *rarity, PriceRequest request, Price *prices);

/* The runs to allow for pricing a candidate: enough to be exact if `effort` pays for that. */
size_t rarity_run_limit(const Candidate *candidate, bool fresh, uint64_t effort);

static inline RunMode ledger_mode(const Account *account) {
  return (RunMode){account->needs_fresh, account->shortest->cpu_limit_ms};
}

static inline Finish ledger_finish(const Account *account) {
  return account->shortest->finish[account->needs_fresh];
}
