/* What a search is asked to do, and the numbering of its program's points (see abi/probe.h). None
 * of it changes once the search is made. */
#pragma once

#include "corpus/dictionary.h"
#include "corpus/output.h"
#include "crashes/store.h"
#include "model/guide.h"
#include "run/launch.h"
#include "search/core/parts.h"

#include <signal.h>

/* What the pointers refer to must outlive the search. */
typedef struct {
  Program *program;
  const Strings *executables; /* from search_build */
  const Launch *launch;
  Output *output;           /* with NULL, seeds stay in memory */
  CrashStore *crashes;      /* with NULL, crashes are not kept */
  const Dictionary *words;  /* the user's; may be NULL */
  const Model *model;       /* may be NULL */
  const Model *fault_model; /* says which faults are rarest, and nothing else; may be NULL */
  const Target *targets;    /* to steer towards */
  size_t target_count;
  struct Guided *guided;                    /* paths to follow, in place of the usual search */
  void (*notify)(const char *message);      /* may be NULL */
  const volatile sig_atomic_t *interrupted; /* ends whatever is at work; may be NULL */
  unsigned jobs;
  uint64_t seed;
  PartSet disabled;
  bool repeatable;       /* let no decision depend on a clock */
  bool solves_faults;    /* aim at the faults themselves, besides coverage */
  bool keeps_to_targets; /* go on when every target is reached */
  bool keeps_pieces;     /* of large samples, as seeds that may take their place */
  bool keeps_leads;      /* for search_take_leads */
} SearchOptions;

enum { VARIANT_PROBE, VARIANT_TRACER }; /* in `executables` */

typedef struct {
  SearchOptions options;
  const Sites *sites;
  uint32_t outcome_count;
  uint32_t first_status; /* the point of exit status 0 */
  uint32_t point_count;  /* also the point that the entries of tables share */
  bool *is_branch;       /* for each point: it is an outcome of the program's own, and no label */
  size_t branch_count;
} Setting;

Setting setting_new(const SearchOptions *options, const Sites *sites);
void setting_free(Setting *setting);

static inline bool setting_uses(const Setting *setting, PartId part) {
  return !setting->options.disabled.has[part];
}

static inline size_t setting_max_size(const Setting *setting) {
  return setting->options.launch->limits.max_size;
}

static inline bool setting_is_interrupted(const Setting *setting) {
  return setting->options.interrupted && *setting->options.interrupted;
}

/* A label with a site of its own (see program/labelled.h) decides nothing: it constrains no later
 * answer, and once it is covered it is not new in any context, nor worth another try. */
static inline bool setting_is_label(const Setting *setting, uint32_t point) {
  return point < setting->outcome_count && !setting->is_branch[point];
}

/* For each point, itself, or else the first case of its switch that leads to the same code. The
 * caller frees the array. */
uint32_t *setting_find_sides(const Setting *setting);

/* As FILE:LINE:COLUMN FUNCTION SIDE, FILE:LINE FUNCTION entered, exit STATUS, or FILE:LINE FUNCTION
 * label NUMBER CRITERION PREDICATE. The caller frees it. */
char *setting_name_point(const Setting *setting, uint32_t point);
