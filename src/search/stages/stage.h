/* A stage is one thing that is done with an entry. core/parts.h lists them. */
#pragma once

#include "search/exec/batch.h"
#include "search/exec/tracing.h"
#include "search/mutators/mutation.h"

/* What the stages of all workers have learnt of the input's format. Each part has its own lock. */
typedef struct {
  Tally tries;
  Fragments *fragments;
  atomic_bool has_lengths; /* some trace had a length field */
  struct Journal *journal; /* of the stage `faults`, which makes it and frees it */
  struct Catalog *catalog; /* likewise of the stage `options`, as is the next */
  struct Waits *waits;
} Knowledge;

/* What a stage works with. There is one for each worker. */
typedef struct {
  Runner *runner;
  Knowledge *knowledge;
  Mutation mutation;        /* of the runner's trace */
  double boldness;          /* in trying things again */
  void *states[PART_COUNT]; /* from StageKind.open */
} Stage;

typedef struct {
  EntryPool pool;
  double weight; /* multiplies its share of the time; 0 for 1. Not for a first visit. */
  /* Only a stage of POOL_NEW may change the entry. */
  void (*run)(Stage *stage, Entry *entry);
  /* Sees every entry after its first visit, if the stage has a state. May be NULL. */
  void (*meet)(Stage *stage, const Entry *entry);
  /* Whether this search has a use for the stage; NULL if every search has. */
  bool (*applies)(const Setting *setting);
  /* For a stage with state of its own in each worker; otherwise NULL. */
  bool (*open)(Stage *stage, void **state, Error *error);
  void (*close)(void *state);
} StageKind;

#define DECLARE(id, name, ...) extern const StageKind stage_##name;
STAGES(DECLARE)
#undef DECLARE

/* Close it in any case. */
bool stage_open(Stage *stage, Runner *runner, Knowledge *knowledge, Error *error);
void stage_close(Stage *stage);

/* Lists the stages that are switched on and ask for time of their own. Returns how many. */
size_t stage_list_claims(const Setting *setting, Claim claims[PART_COUNT]);

/* Runs one stage, if it is switched on, and what it has offered. */
void stage_run(Stage *stage, PartId id, Entry *entry);

/* Runs every stage of POOL_NEW, or else of POOL_SAMPLES. */
void stage_run_first(Stage *stage, Entry *entry);

/* A sink that has candidates run. */
Sink stage_sink(Stage *stage);
