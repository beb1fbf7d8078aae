/* A campaign: byway's search and an unmodified fuzzer, taking turns on the same cores.
 *
 * The search goes first, for seeds. Then come rounds of a few seconds, which the two share by what
 * each has lately found. After every turn each gets the other's finds, and the sanitizers get them
 * all. When neither finds new branches any more, labels become a third side. docs/fuzzing.md has
 * the whole picture. */
#pragma once

#include "campaign/balance.h"
#include "campaign/engine.h"
#include "campaign/odds.h"
#include "campaign/peers.h"
#include "crashes/store.h"
#include "labels/labels.h"

/* What the pointers refer to must outlive the campaign. */
typedef struct {
  Search *search;          /* that has a store of crashes, and has imported `given` */
  const InputFiles *given; /* the user's corpus */
  const Model *model;
  EngineKind engine;
  const Strings *engine_arguments;
  bool uses_cmplog;
  const char *sanitizers; /* as after -fsanitize=; NULL for none */
  bool sanitizes_fuzzer;  /* as well as the replays */
  double seed_seconds;    /* before the fuzzer starts; below 0 for as long as seeds come fast */
  bool solves_alongside;
  OddsKind odds;
  const LabelRequest *labels; /* for the second phase; NULL for none */
  bool insists_on_labels;     /* however long they take to build */
  bool judges_patch;          /* the search's targets and the labels are a patch's lines */
  Peers *peers;               /* may be NULL */
  Portion portion;            /* of the work that it shares with its peers */
} CampaignOptions;

typedef struct Campaign Campaign;

/* Tells in a moment whether the fuzzer, its compiler and the sanitizers are installed. */
bool campaign_check_tools(const CampaignOptions *options, Error *error);

/* Builds what is needed, and takes up the given corpus and what an earlier campaign left. */
Campaign *campaign_new(const CampaignOptions *options, Error *error);
void campaign_free(Campaign *campaign);

typedef struct {
  double seconds;     /* 0 for no limit */
  uint64_t runs;      /* of all sides together; 0 for no limit */
  bool ends_at_crash; /* that is not known */
  /* Called a few times a second. It may ask for the status, and no more. */
  void (*tick)(void *context);
  /* Called between rounds, when nothing else is at work. */
  bool (*interval)(void *context, Error *error);
  void *context;
} CampaignBudget;

/* Runs until the budget is spent, every target is reached or the user interrupts. Even after a
 * failure, what was found has been put in order. */
bool campaign_run(Campaign *campaign, CampaignBudget budget, Error *error);

typedef enum { PHASE_SEEDS, PHASE_FUZZING, PHASE_LABELLING, PHASE_LABELS, PHASE_COUNT } Phase;

/* What a finder was the first to find. */
typedef struct {
  size_t outcomes, seeds, crashes;
  uint64_t runs;
  double seconds;
  bool takes_part;
} Contribution;

typedef struct {
  Phase phase;
  double seconds, last_find;
  uint64_t runs, replays;
  size_t seeds, crashes, hangs;
  size_t outcomes_covered, outcome_count;
  size_t labels_covered, label_count;
  size_t targets_reached;
  unsigned restarts;
  Contribution by[FINDER_COUNT];
} CampaignStatus;

CampaignStatus campaign_status(const Campaign *campaign);
CrashStore *campaign_crashes(const Campaign *campaign);

/* A file that was written to seeds/. */
typedef struct {
  Sha1 name;
  uint32_t size;
  Finder finder;
  double seconds;
  bool is_dropped; /* since, as redundant */
} Find;

typedef Vec(Find) Finds;

/* In the order found. */
const Finds *campaign_finds(const Campaign *campaign);

/* Makes `record`, which describes the campaign's search, describe the whole campaign. */
void campaign_describe(const Campaign *campaign, json_t *record);
