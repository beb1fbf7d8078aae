/* Corpora measured as the command line asks. `byway cov` and `byway faults` start here. */
#pragma once

#include "cli/subject.h"
#include "coverage/coverage.h"

typedef struct {
  Strings inputs;
  ModelArguments model;
  uint64_t depth, jobs;
  bool keep_infeasible;
  Limits limits;
} ReplayArguments;

/* The rows of an OPTION_GROUP that fills a ReplayArguments. */
extern const Option replay_options[];

typedef struct {
  Corpora corpora;
  Program *program;
  Launch launch;
  Model *model;
  Coverage *coverage; /* has measured nothing yet */
} Replay;

/* Finds the inputs, and opens the program. Close it in any case. */
Status replay_open(Replay *replay, const ReplayArguments *arguments, const Invocation *invocation,
                   Error *error);
void replay_close(Replay *replay);

/* The options among the limits that differ from their defaults, to repeat in another command. */
Strings replay_limit_flags(const Limits *limits);
