/* What the parts of `byway fuzz` share. */
#pragma once

#include "campaign/conventions.h"
#include "campaign/survey.h"
#include "cli/session.h"

typedef struct {
  SearchArguments search;
  EngineKind engine;
  Strings engine_arguments;
  SanitizerArguments sanitizers;
  VerdictArguments verdict;
  const char *seed_time, *task, *attach;
  OddsKind odds;
  bool sanitizes_fuzzer, fails_on_crash, no_solving, no_cmplog, no_report;
} FuzzArguments;

/* What the command line, the files beside the program and Slurm's variables come to. */
typedef struct {
  SearchArguments search; /* owns its `inputs` and `dictionaries` alone */
  CampaignOptions campaign;
  Conventions conventions;
  Strings engine_arguments;
  LabelRequest request;
  LabelChoice choice;
  PatchVerdict patch;
} FuzzPlan;

/* fuzz_plan.c. Free the plan in any case. */
Status fuzz_plan(FuzzPlan *plan, const FuzzArguments *arguments, const Invocation *invocation,
                 Error *error);
void fuzz_plan_free(FuzzPlan *plan);

/* fuzz_patch.c. Without --diff, these do nothing. */
/* Adds "changed" to `record`. */
bool fuzz_patch_measure(const Session *session, json_t *record, Error *error);
void fuzz_patch_print(const Session *session, const json_t *record);

typedef struct {
  double seconds;
  uint64_t runs;
} RunMark;

/* fuzz_screen.c: a screen that is redrawn on a terminal, and otherwise a plain line now and then.
 */
typedef struct {
  const Campaign *campaign;
  const Survey *survey;
  const char *program, *fuzzer;
  bool is_live;
  double next;        /* seconds into the campaign */
  double limit;       /* of the campaign's seconds; 0 for none */
  RunMark marks[2];   /* the older first */
  const char *ending; /* what is being done now that the fuzzing is over; NULL until then */
} FuzzScreen;

FuzzScreen fuzz_screen_new(const Campaign *campaign, const Survey *survey, const char *program,
                           EngineKind engine, double limit);
void fuzz_screen_show(FuzzScreen *screen);

/* Keeps the screen up after the campaign, saying what is being done. */
void fuzz_screen_wind_down(FuzzScreen *screen, const char *activity);
void fuzz_screen_clear(const FuzzScreen *screen);

/* Prints the screen's content on standard output, with where everything is. `record` is the content
 * of run.json. */
void fuzz_screen_conclude(const FuzzScreen *screen, const Session *session, const json_t *record);
