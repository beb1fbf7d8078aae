/* What reports need to know of all of a model's paths. Working them out can take longer than
 * running a corpus, so the answers are cached, and the paths are only built when one is missing. */
#pragma once

#include "model/paths/paths.h"
#include "program/program.h"

typedef struct Census Census;

/* The program and the model must outlive it. */
Census *census_new(const Program *program, const Model *model, PathOptions options);
void census_free(Census *census);

/* As paths_count, paths_log2_weight and paths_rarest. The census owns the count. */
const char *census_count(const Census *census);
double census_log2_weight(const Census *census);
PathList census_rarest(Census *census, size_t count);

/* For each function, paths_log2_weight of its intra paths; -INFINITY if the entry does not reach
 * it, or if none of its branches depends on the input. The caller frees the array. */
double *census_function_weights(const Census *census);
