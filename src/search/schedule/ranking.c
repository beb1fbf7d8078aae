#include "search/schedule/ranking.h"

#include "model/model.h"
#include "search/tuning.h"

#include <math.h>

double ranking_priority(const Entry *entry, Appraisal appraisal) {
  double slowness = entry->nanoseconds / 1e9 / MAX(appraisal.typical_run, 1e-6);
  double worth = (1 + (double)entry->new_features.count) /
                 (PRIORITY_FREE_SIZE + (double)entry->input.count) /
                 MAX(slowness, PRIORITY_FREE_SLOWNESS);
  double nearness = entry->distance == MODEL_NONE ? 0 : PRIORITY_AT_TARGET / (1 + entry->distance);
  return log2(worth) + entry->is_valid + PRIORITY_PER_FRONTIER_BIT * appraisal.frontier_score +
         nearness;
}

bool ranking_is_heavy(const Entry *entry, double typical_size, double typical_run) {
  return (double)entry->input.count > HEAVY_SIZE + HEAVY_TIMES_TYPICAL_SIZE * typical_size ||
         entry->nanoseconds / 1e9 > HEAVY_SECONDS + HEAVY_TIMES_TYPICAL_RUN * typical_run;
}

double ranking_wear(const Entry *entry) {
  double visits = (entry->visits + 1.0) * (entry->is_valid ? 1 : REVISIT_INVALID_FACTOR);
  double cost = REVISIT_BASE_COST + (double)entry->input.count +
                entry->nanoseconds / REVISIT_NANOSECONDS_PER_BYTE;
  double worth = (entry->kept_by == PART_STEPS ? REVISIT_STEP_WORTH : 1) + entry->promise;
  return (visits * cost + REVISIT_BYTES_PER_SECOND * entry->work) / worth *
         MIN(entry->distance + 1.0, REVISIT_DISTANCE_LIMIT);
}
