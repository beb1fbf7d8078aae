/* The paths of a model: how many there are, their total weight, and the rarest of them. None of
 * these lists the paths, of which a real program has far too many. */
#pragma once

#include "model/model.h"

typedef enum {
  PATHS_II,    /* each call is entered or stepped over */
  PATHS_INTER, /* each call is entered */
  PATHS_INTRA, /* each call is stepped over */
} PathKind;

/* As --kind spells it. */
const char *path_kind_name(PathKind kind);

enum {
  PATHS_DEFAULT_DEPTH = 60, /* as in both papers */
  PATHS_DEPTH_LIMIT = 2000, /* time grows with the square of the depth */
};

typedef struct {
  PathKind kind;
  uint32_t depth;       /* a path is cut after this many outcomes; at least 1 */
  bool keep_infeasible; /* also paths that contradict themselves */
} PathOptions;

typedef struct {
  uint32_t outcome; /* a ModelOutcome's `side` */
  double log2_probability;
  /* The calls that it is inside, outermost first, as a stretch of the path's `calls`. */
  uint32_t first_call, call_count;
} PathBranch;

typedef struct {
  Vec(PathBranch) branches;
  Indices calls; /* for model_call_site */
  double log2_probability;
  uint64_t key; /* a hash of the outcomes and their calls: equal for equal paths */
} Path;

typedef Vec(Path) PathList;

/* Adds an outcome that is taken inside `calls`, outermost first. */
void path_extend(Path *path, uint32_t outcome, double log2_probability, const uint32_t *calls,
                 size_t call_count);
void path_free(Path *path);
void path_list_free(PathList *list);

/* Does not change once it is made, so threads may share it. The model must outlive it. */
typedef struct Paths Paths;

Paths *paths_new(const Model *model, PathOptions options);
/* The paths from another entry: any function. They are intra paths, whatever `options` says. */
Paths *paths_of_function(const Model *model, uint32_t function, PathOptions options);
void paths_free(Paths *paths);

/* How many paths there are, exactly, in decimal. The caller frees it. */
char *paths_count(const Paths *paths);

/* log2 of the sum of 1/P over all paths. For inter paths, that is RP-Coverage's denominator. */
double paths_log2_weight(const Paths *paths);

/* The `count` rarest paths, rarest first. */
PathList paths_rarest(const Paths *paths, size_t count);

/* Whether the path is one of them. */
bool paths_contain(const Paths *paths, const Path *path);
