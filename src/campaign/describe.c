/* What a campaign has done, for the screen and as JSON. */
#include "campaign/internal.h"
#include "labels/score.h"
#include "program/labelled.h"

#include <math.h>

static void add_search(CampaignStatus *status, Search *search, Finder finder, const Account *time) {
  if (!search)
    return;
  SearchStatus own = search_status(search);
  status->by[finder].runs = own.runs;
  status->by[finder].seconds = time->total_seconds;
  status->by[finder].takes_part = true;
}

static void add_finds(const Campaign *campaign, CampaignStatus *status) {
  vec_each (find, &campaign->finds)
    status->by[find->finder].seeds += !find->is_dropped;
  CrashCounts counts = crashes_count(campaign_crashes(campaign));
  status->crashes = counts.crashes;
  status->hangs = counts.hangs;
  status->replays = counts.screened;
  for (Finder finder = 0; finder < FINDER_COUNT; finder++) {
    Contribution *by = &status->by[finder];
    by->outcomes = campaign->outcomes_by[finder];
    by->crashes = counts.by[finder];
    by->takes_part |= by->outcomes || by->seeds || by->crashes;
    status->seeds += by->seeds;
    status->runs += by->runs;
  }
}

CampaignStatus campaign_status(const Campaign *campaign) {
  const Account *accounts = campaign->balance.accounts;
  SearchStatus search = search_status(campaign->own.search);
  EngineStatus engine = campaign->engine ? engine_status(campaign->engine) : campaign->retired;
  CampaignStatus status = {.phase = campaign->phase,
                           .seconds = campaign_seconds(campaign),
                           .last_find = campaign->last_find,
                           .outcomes_covered = search.outcomes_covered,
                           .outcome_count = search.outcome_count,
                           .labels_covered = campaign->labels.covered,
                           .label_count = campaign->labels.count,
                           .targets_reached = search.targets_reached,
                           .restarts = engine.restarts};
  status.by[FINDER_FUZZER] = (Contribution){.runs = engine.runs,
                                            .seconds = accounts[SIDE_FUZZER].total_seconds,
                                            .takes_part = campaign->executable};
  status.by[FINDER_PEERS].takes_part = campaign->options.peers;
  add_search(&status, campaign->own.search, FINDER_SEARCH, &accounts[SIDE_SEARCH]);
  add_search(&status, campaign->labels.party.search, FINDER_LABELS, &accounts[SIDE_LABELS]);
  add_finds(campaign, &status);
  return status;
}

static json_t *describe_finders(const CampaignStatus *status) {
  json_t *finders = json_object();
  for (Finder finder = 0; finder < FINDER_COUNT; finder++) {
    const Contribution *by = &status->by[finder];
    json_object_set_new(finders, finder_name(finder),
                        json_pack("{sI sI sI sI so}", "branches", (json_int_t)by->outcomes, "seeds",
                                  (json_int_t)by->seeds, "crashes", (json_int_t)by->crashes, "runs",
                                  (json_int_t)by->runs, "seconds", json_seconds(by->seconds)));
  }
  return finders;
}

static void index_by_name(json_t *index, const json_t *records) {
  json_t *record;
  size_t i;
  json_array_foreach (records, i, record) {
    const char *name = json_string_value(json_object_get(record, "name"));
    if (name && !json_object_get(index, name))
      json_object_set(index, name, record);
  }
}

/* A search's clock stands still during the turns of others. An earlier run's records stay. */
static json_t *describe_seeds(const Campaign *campaign, const json_t *own, const json_t *labelled) {
  json_t *index = json_object(), *seeds = json_array();
  index_by_name(index, json_object_get(own, "seeds"));
  index_by_name(index, json_object_get(labelled, "seeds"));
  vec_each (find, &campaign->finds) {
    json_t *record = json_object_get(index, find->name.hex);
    if (find->is_dropped || !record)
      continue;
    if (!json_object_get(record, "found_by")) {
      json_object_set_new(record, "found_by", json_string(finder_name(find->finder)));
      json_object_set_new(record, "seconds", json_seconds(find->seconds));
    }
    json_array_append(seeds, record);
  }
  json_decref(index);
  return seeds;
}

static json_t *describe_course(const Campaign *campaign, const CampaignStatus *status) {
  const CampaignOptions *options = &campaign->options;
  const char *engine = options->engine == ENGINE_AFL ? "afl" : "libfuzzer";
  return json_pack("{ss? si so ss? sI sI so}", "engine", campaign->executable ? engine : NULL,
                   "restarts", (int)status->restarts, "seed_seconds",
                   json_seconds(campaign->seeding_seconds), "sanitizers", options->sanitizers,
                   "replays", (json_int_t)status->replays, "ranked_paths",
                   (json_int_t)odds_count(campaign->odds), "found_by", describe_finders(status));
}

void campaign_describe(const Campaign *campaign, json_t *record) {
  const Labels *labels = &campaign->labels;
  CampaignStatus status = campaign_status(campaign);
  json_t *labelled = labels->party.search ? search_describe(labels->party.search) : NULL;
  json_object_update_new(
      json_object_get(record, "counts"),
      json_pack("{sI sI}", "runs", (json_int_t)status.runs, "seeds", (json_int_t)status.seeds));
  json_object_update_new(record, json_pack("{so so so so}", "seconds", json_seconds(status.seconds),
                                           "last_find", json_seconds(status.last_find), "campaign",
                                           describe_course(campaign, &status), "seeds",
                                           describe_seeds(campaign, record, labelled)));
  if (campaign->setting->launch->has_options)
    json_object_set_new(json_object_get(record, "campaign"), "commands", turns_describe(campaign));
  if (labelled) {
    bool *covered = program_covered_labels(labels->program, search_covered(labels->party.search));
    json_object_set_new(record, "labels",
                        label_score_describe(program_labels(labels->program), covered));
    free(covered);
  }
  json_decref(labelled);
}
