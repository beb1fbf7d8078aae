/* The options that choose a search's strategy, and the paths that guide it. */
#pragma once

#include "cli/command.h"
#include "search/guided/guided.h"

typedef enum { STRATEGY_AUTO, STRATEGY_IP, STRATEGY_IIP } Strategy;

typedef struct {
  Strategy strategy;
  const char *kind;
  uint64_t path_count, depth, domain_bits;
  bool keep_infeasible, uses_model;
} StrategyArguments;

/* The rows of an OPTION_GROUP that fills a StrategyArguments. */
extern const Option strategy_options[];

/* Fails on wrong usage. */
bool strategy_check(const StrategyArguments *arguments, Error *error);

/* Ranks the paths to follow. NULL for STRATEGY_AUTO. */
Guided *strategy_guided(const StrategyArguments *arguments, const Model *model);

/* Adds the strategy to run.json and, given guided paths, each path's fate. */
void strategy_describe(const StrategyArguments *arguments, const Guided *guided, json_t *record);

/* Prints a line of a summary, if the record has paths. */
void strategy_print_fates(const json_t *record);
