#include "search/feedback/feedback.h"

#include "base/memory_file.h"
#include "search/feedback/kind.h"
#include "search/tuning.h"

#include <assert.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROW(id, name, ...) {id, &feedback_##name},
static const struct Row {
  PartId id;
  const FeedbackKind *kind;
} rows[] = {FEEDBACKS(ROW)};

/* All of it is atomic, so there is no lock. */
struct Feedback {
  const Setting *setting;
  const Reaching *reaching;
  const _Atomic uint8_t *covered;
  Vec(struct Row) enabled;
  MemoryFile seen;
  _Atomic uint8_t *maps;   /* for each point, a bit for each coverage map that it was seen on */
  _Atomic uint8_t *doubts; /* for each point, how often a fresh process did not confirm it */
  _Atomic uint32_t status_count; /* distinct exit statuses so far */
  _Atomic int64_t records[PART_COUNT];
};

Feedback *feedback_new(const Setting *setting, const Seeds *seeds, const Reaching *reaching,
                       Error *error) {
  Feedback *feedback = memory_new(1, sizeof *feedback);
  feedback->setting = setting;
  feedback->reaching = reaching;
  feedback->covered = seeds_covered(seeds);
  feedback->maps = memory_new(setting->point_count, 1);
  feedback->doubts = memory_new(setting->point_count, 1);
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (setting_uses(setting, rows[i].id))
      vec_push(&feedback->enabled, rows[i]);
  if (memory_file_new(&feedback->seen, "", 0, error))
    return feedback;
  feedback_free(feedback);
  return NULL;
}

void feedback_free(Feedback *feedback) {
  if (!feedback)
    return;
  memory_file_close(&feedback->seen);
  vec_free(&feedback->enabled);
  free((void *)feedback->maps);
  free((void *)feedback->doubts);
  free(feedback);
}

int feedback_seen_file(const Feedback *feedback) {
  return feedback->seen.descriptor;
}

bool feedback_has_seen(const Feedback *feedback, uint32_t point, CoverageMap map) {
  assert(point < feedback->setting->point_count);
  return feedback->maps[point] & 1 << map;
}

uint32_t feedback_first_ignored(const Feedback *feedback) {
  const Setting *setting = feedback->setting;
  return feedback->status_count > EXIT_STATUS_LIMIT ? setting->first_status + 1
                                                    : setting->point_count;
}

/* Notes a finding as seen. Returns false if no feedback could care about it. */
static bool observe(Feedback *feedback, const Finding *finding, Feature *feature) {
  const Setting *setting = feedback->setting;
  uint32_t point = finding->point;
  *feature = (Feature){FEATURE_TABLE, finding->map, .is_new_context = !finding->before};
  if (point == setting->point_count)
    return true;
  feature->kind = setting_is_label(setting, point) ? FEATURE_LABEL : FEATURE_POINT;
  feature->is_covered = feedback->covered[point];
  if (point >= feedback_first_ignored(feedback) ||
      (feature->kind == FEATURE_LABEL && (feature->map != SEEN_ANY || feature->is_covered)))
    return false;
  uint8_t bit = (uint8_t)(1 << feature->map);
  feature->is_new_point =
      !(feedback->maps[point] & bit) && !(atomic_fetch_or(&feedback->maps[point], bit) & bit);
  if (feature->is_new_point && feature->map == SEEN_ANY && point >= setting->first_status &&
      !feedback->doubts[point])
    feedback->status_count++;
  return true;
}

/* Raises the entry's rank to the feature's, which it returns. */
static Rank rank_feature(const Feedback *feedback, const Feature *feature, Entry *entry) {
  Rank best = RANK_NONE;
  vec_each (row, &feedback->enabled) {
    Rank rank = row->kind->rank ? row->kind->rank(feature) : RANK_NONE;
    if (rank_beats(rank, best))
      best = rank;
    if (rank_beats(rank, entry->rank)) {
      entry->rank = rank;
      entry->kept_by = row->id;
    }
  }
  return best;
}

static void keep_features(const Findings *findings, const uint8_t *ranks, Rank rank, Entry *entry) {
  for (size_t i = 0; i < findings->count; i++)
    if (ranks[i] == rank)
      vec_push(&entry->new_features, findings->items[i]);
}

void feedback_judge(Feedback *feedback, const Findings *findings, Entry *entry) {
  assert(entry->rank == RANK_NONE && !entry->new_features.count);
  uint8_t *ranks = memory_new(findings->count, sizeof *ranks);
  for (size_t i = 0; i < findings->count; i++) {
    Feature feature;
    if (!observe(feedback, &findings->items[i], &feature)) {
      ranks[i] = RANK_NONE;
      continue;
    }
    ranks[i] = (uint8_t)rank_feature(feedback, &feature, entry);
    /* New coverage makes a seed whichever kinds of feedback are switched off. */
    if (feature.map == SEEN_ANY && feature.is_new_point && !feature.is_covered) {
      ranks[i] = RANK_POINT;
      entry->is_seed = true;
    }
  }
  if (entry->is_seed && entry->rank == RANK_NONE)
    entry->rank = RANK_REST;
  if (entry->is_seed || entry->rank == RANK_POINT)
    keep_features(findings, ranks, RANK_POINT, entry);
  if (entry->rank != RANK_NONE)
    keep_features(findings, ranks, entry->rank == RANK_POINT ? RANK_PROGRESS : entry->rank, entry);
  free(ranks);

  entry->distance = MODEL_NONE;
  vec_each (row, &feedback->enabled)
    if (row->kind->amend)
      row->kind->amend(entry, findings, feedback->reaching);
}

PartId feedback_judge_record(Feedback *feedback, const Job *job) {
  vec_each (row, &feedback->enabled)
    if (row->kind->breaks_record && row->kind->breaks_record(job, &feedback->records[row->id]))
      return row->id;
  return PART_NONE;
}

bool feedback_is_new_fault(const Feedback *feedback, const Findings *findings) {
  vec_each (finding, findings)
    if (finding->point < feedback->setting->point_count &&
        !feedback_has_seen(feedback, finding->point, SEEN_FAULT))
      return true;
  return false;
}

static bool is_unconfirmed(const Feedback *feedback, const Finding *finding) {
  return finding->map == SEEN_ANY && !feedback->covered[finding->point];
}

bool feedback_is_unconfirmed(const Feedback *feedback, const Entry *entry) {
  vec_each (finding, &entry->new_features)
    if (is_unconfirmed(feedback, finding))
      return true;
  return false;
}

void feedback_doubt(Feedback *feedback, const Entry *entry) {
  static const CoverageMap maps[] = {SEEN_ANY, SEEN_CLEAN, SEEN_VALID};
  vec_each (finding, &entry->new_features) {
    if (!is_unconfirmed(feedback, finding) || feedback->doubts[finding->point] >= DOUBT_LIMIT)
      continue;
    feedback->doubts[finding->point]++;
    feedback->maps[finding->point] &= (uint8_t)~(1 << SEEN_ANY);
    for (size_t i = 0; i < COUNT_OF(maps); i++)
      if (pwrite(feedback->seen.descriptor, "", 1,
                 (off_t)probe_seen_index(finding->feature, maps[i])) != 1)
        break;
  }
}

void feedback_restart(Feedback *feedback) {
  struct stat seen;
  if (fstat(feedback->seen.descriptor, &seen) == 0)
    fallocate(feedback->seen.descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
              seen.st_size);
  for (uint32_t point = 0; point < feedback->setting->point_count; point++)
    feedback->maps[point] &= 1 << SEEN_ANY | 1 << SEEN_FAULT;
  for (PartId id = 0; id < PART_COUNT; id++)
    feedback->records[id] = 0;
}
