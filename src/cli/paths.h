/* What the parts of `byway paths` share. */
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "cli/subject.h"
#include "model/paths/paths.h"
#include "run/launch.h"

typedef struct {
  uint64_t count, depth; /* a depth of 0 is the default */
  PathKind kind;
  bool exact, keep_infeasible;
  ModelArguments model;

  Strings inputs;
  const char *save;
  double seconds;
  Limits limits;
} PathsArguments;

typedef struct {
  const PathsArguments *arguments;
  Program *program;
  const Model *model;
  const Sites *sites;
  Wording *wording;

  /* What many branches share is described once, which keeps a long list within memory. */
  json_t *described; /* an array */
  Map positions;     /* in it, counted from 1 */
} PathListing;

/* paths_print.c */

PathOptions paths_options(const PathsArguments *arguments);

/* "FILE:LINE:COLUMN FUNCTION", safe for a terminal. The caller frees it. */
char *paths_place(const PathListing *listing, uint32_t outcome);

/* Unless the listing is --exact, the object names the path's last branch as its `outcome`. */
json_t *paths_describe(PathListing *listing, const Path *path);

/* Prints the whole result, and releases `paths`, an array. */
void paths_print_json(const PathListing *listing, json_t *paths);
void paths_print_text(const PathListing *listing, const PathList *paths);

/* paths_witnesses.c: lists the rarest paths that the inputs take. */
Status paths_list_witnesses(PathListing *listing, const Invocation *invocation, Error *error);
