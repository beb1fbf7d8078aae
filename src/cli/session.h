/* A search as the command line asks for it: its options, all that it needs opened, and its record.
 * Every command that searches starts here. */
#pragma once

#include "cli/crash_options.h"
#include "cli/label_options.h"
#include "cli/patch_verdict.h"
#include "cli/strategy.h"
#include "cli/subject.h"
#include "search/search.h"

typedef struct {
  Strings inputs, dictionaries, targets, disabled;
  const char *output;
  double seconds;
  uint64_t runs, jobs, seed;
  Limits limits;
  StrategyArguments strategy;
  const char *labels;
  LabelChoiceArguments choice;

  /* These are no options of its own, but what a command sets. */
  bool is_in_campaign;             /* see CrashStoreOptions */
  bool reports_rarity;             /* the model must be exact */
  const char *archive;             /* a zip of more inputs; may be NULL */
  SanitizerArguments sanitizers;   /* zeroed for none */
  const VerdictArguments *verdict; /* may be NULL */
  PatchVerdict *patch;             /* whose lines to work on; may be NULL */
} SearchArguments;

/* The rows of an OPTION_GROUP that fills a SearchArguments. */
extern const Option session_options[];

typedef struct {
  const SearchArguments *arguments;
  const Invocation *invocation;
  LabelRequest request;
  LabelChoice choice;
  Program *program; /* with the labels, if any were asked for */
  Strings executables;
  Launch launch;
  Model *model;
  Guided *guided;
  Vec(Target) targets; /* the user's, and then the patch's */
  PartSet disabled;
  Dictionary words;
  InputFiles inputs;
  Output *output;
  CrashStore *crashes;
  const volatile sig_atomic_t *interrupted;
  Search *search;
} Session;

/* Checks what the user gave, builds the variants, and reads the corpora. Close it in any case. */
Status session_open(Session *session, const SearchArguments *arguments,
                    const Invocation *invocation, Error *error);
void session_close(Session *session);

/* Removes the files that were unpacked from the archive, once they have been read. */
void session_forget_archive(const Session *session);

/* The limits that the user set, or else the default. */
Budget session_budget(const Session *session);

/* The content of run.json. */
json_t *session_describe(const Session *session);

/* Whether each target that the user named was reached. */
bool session_has_reached_targets(const Session *session);

/* Prints a line of a summary for each of those. */
void session_print_targets(const Session *session);
