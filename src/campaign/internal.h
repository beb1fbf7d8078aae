/* What the parts of a campaign share. */
#pragma once

#include "campaign/campaign.h"
#include "program/fuzzer.h"

/* The longest round: a blocker that the fuzzer comes to is solved and handed back within two. */
#define ROUND_SECONDS 4.0

/* A search, and how much of what it holds has been passed on. */
typedef struct {
  Search *search; /* NULL if there is none yet */
  size_t seed_count;
} Party;

/* The second phase. */
typedef struct {
  Program *program;
  Model *model;
  Strings executables;
  Party party;
  bool *wanted; /* by label: whether the fuzzer gets it */
  size_t covered, count;
  bool was_tried;
  size_t start_count; /* that focus_on_patch has chosen, */
  Map times_taken;    /* and how often each, by its number in the plain search */
} Labels;

typedef struct {
  Strings options;
  bool stops;     /* the program before it looks at its input */
  double finds;   /* lately */
  double seconds; /* of the fuzzer's */
} FuzzedCommand;

/* Under @options: the commands that the fuzzer takes in turn. */
typedef struct {
  Vec(FuzzedCommand) commands;
  Map numbers; /* by the hash of the options, from 1 */
  size_t current;
  size_t find_count;                   /* of the campaign's, that were counted */
  double counted_seconds, stint_began; /* of all the fuzzer's */
  uint64_t runs_before;                /* the fuzzer's, when it was last handed a command */
} CommandTurns;

struct Campaign {
  CampaignOptions options;
  const SearchOptions *setting; /* the search's */
  CampaignBudget budget;
  Party own;
  Labels labels;
  Engine *engine;         /* NULL if no fuzzer can run the program */
  const char *executable; /* the fuzzer's */
  EngineStatus retired;   /* of a fuzzer that was given up */
  unsigned exit_count;    /* how often the harness has ended libFuzzer by calling exit */
  Odds *odds;
  Balance balance;
  CommandTurns turns;

  Phase phase;
  Finds finds;
  Map found;               /* the names of those */
  size_t outcomes_covered; /* and credited to a finder */
  size_t outcomes_by[FINDER_COUNT];
  double started, ended; /* by the clock; 0 before */
  double last_find;      /* these are seconds into the campaign */
  double seeding_seconds;
  double lead_seconds; /* spent on screening leads and samples */
};

/* campaign.c */
double campaign_seconds(const Campaign *campaign);
FuzzerBuild campaign_fuzzer_build(const CampaignOptions *options);

/* rounds.c. Shows the status of a Campaign, and tells whether to go on. */
bool rounds_tick(void *context);

/* gather.c */
/* Credits the crashes from here on to `finder`. */
void gather_credit(Campaign *campaign, Finder finder);
/* Passes on what the searches have gained, as found by `finder`. */
bool gather_searches(Campaign *campaign, Finder finder, Error *error);
bool gather_fuzzer(Campaign *campaign, Error *error);
bool gather_peers(Campaign *campaign, Error *error);
bool gather_given(Campaign *campaign, Error *error);
/* Screens more of the searches' leads and samples under the sanitizers, if there is time for that.
 */
bool gather_leads(Campaign *campaign, Error *error);
/* Removes redundant seeds, and writes the dictionary. */
bool gather_minimise(Campaign *campaign, Error *error);
/* Has the fuzzer start from all seeds and words, with `executable`, when it is next resumed. */
bool gather_for_fuzzer(Campaign *campaign, const char *executable, Error *error);

/* turns.c */
/* Starts the fuzzer on another command if it is time to. */
bool turns_consider(Campaign *campaign, Error *error);
/* The commands that it has had, and for how long. */
json_t *turns_describe(const Campaign *campaign);
void turns_close(CommandTurns *turns);

/* second_phase.c */
/* Starts the second phase if it is time to. */
bool second_phase_consider(Campaign *campaign, Error *error);
void second_phase_count(Labels *labels);
void second_phase_close(Labels *labels);

/* focus.c: before a turn of the labelled search. It does nothing unless a patch is judged. */
bool focus_on_patch(Campaign *campaign, Error *error);
