/* What a search has done, for callers and as JSON. */
#include "search/internal.h"

#include "search/options/catalog.h"
#include "search/tuning.h"

SearchStatus search_status(Search *search) {
  Shared *shared = &search->shared;
  SeedCounts counts = seeds_count(shared->seeds);
  CrashStore *store = shared->setting.options.crashes;
  CrashCounts crashes = store ? crashes_count(store) : (CrashCounts){0};
  return (SearchStatus){.runs = shared->control.runs,
                        .traces = shared->control.traces,
                        .seeds = counts.files,
                        .seeds_resumed = counts.resumed,
                        .outcomes_covered = counts.branches,
                        .outcomes_given = MAX(counts.branches_given, search->outcomes_given),
                        .outcome_count = shared->setting.branch_count,
                        .crashes = crashes.crashes,
                        .hangs = crashes.hangs,
                        .targets_reached = reaching_count(shared->reaching),
                        .seconds = control_seconds(&shared->control),
                        .last_find = counts.last_find,
                        .is_exhausted = shared->control.is_exhausted};
}

const uint8_t *search_covered(const Search *search) {
  return (const uint8_t *)seeds_covered(search->shared.seeds);
}

const char *search_target_seed(const Search *search, size_t index) {
  uint32_t number = reaching_seed(search->shared.reaching, index);
  return number == MODEL_NONE ? NULL : seeds_at(search->shared.seeds, number)->name.hex;
}

const Strings *search_unmodelled(Search *search) {
  Strings *names = &search->unmodelled;
  vec_each (worker, &search->workers)
    vec_each (name, &(*worker)->runner.unmodelled)
      if (names->count < UNMODELLED_LIMIT && !strings_contain(names, *name))
        strings_add(names, *name);
  return names;
}

Strings search_option_names(Search *search) {
  Strings names = {0};
  if (search->knowledge.catalog)
    catalog_list_names(search->knowledge.catalog, &names);
  strings_sort(&names);
  return names;
}

PartCounts search_part_counts(const Search *search, PartId part) {
  PartCounts sum = {0};
  vec_each (worker, &search->workers)
    part_counts_add(&sum, &(*worker)->runner.counts[part]);
  return sum;
}

static json_t *describe_seed(const Setting *setting, const Seed *seed, uint8_t *reached) {
  json_t *first = json_array();
  vec_each (point, &seed->points) {
    if (reached[*point])
      continue;
    char *name = setting_name_point(setting, *point);
    json_array_append_new(first, json_text(name));
    reached[*point] = true;
    free(name);
  }
  return json_pack("{ss sI sb so so}", "name", seed->name.hex, "size", (json_int_t)seed->size,
                   "valid", seed->is_valid, "seconds", json_seconds(seed->seconds),
                   "first_to_reach", first);
}

/* The records of an earlier run stand for as long as their seeds do. */
static json_t *describe_seeds(Shared *shared) {
  json_t *seeds = json_array(), *earlier = json_object(), *record;
  size_t index, count = seeds_count(shared->seeds).seeds;
  json_array_foreach (json_object_get(output_earlier(shared->setting.options.output), "seeds"),
                      index, record)
    json_object_set(earlier, json_string_value(json_object_get(record, "name")), record);
  uint8_t *reached = memory_new(shared->setting.point_count, 1);
  for (size_t number = 0; number < count; number++) {
    const Seed *seed = seeds_at(shared->seeds, number);
    if (seed->is_dropped)
      continue;
    record = describe_seed(&shared->setting, seed, reached);
    if (seed->source != SOURCE_GIVEN)
      json_array_append(seeds, json_object_get(earlier, seed->name.hex) ?: record);
    json_decref(record);
  }
  free(reached);
  json_decref(earlier);
  return seeds;
}

static void add_to_field(json_t *object, const char *name, uint64_t more) {
  json_int_t before = json_integer_value(json_object_get(object, name));
  json_object_set_new(object, name, json_integer(before + (json_int_t)more));
}

static void add_yield(json_t *object, Yield yield) {
  add_to_field(object, "runs", yield.runs);
  add_to_field(object, "finds", yield.finds);
}

static json_t *describe_techniques(const Search *search) {
  json_t *techniques = json_object();
  for (PartId id = 0; id < PART_COUNT; id++) {
    const char *name = parts[id].technique;
    if (name && !json_object_get(techniques, name))
      json_object_set_new(techniques, name, json_object());
    if (name)
      add_yield(json_object_get(techniques, name), search_part_counts(search, id).made);
  }
  return techniques;
}

static json_t *describe_parts(const Search *search) {
  json_t *all = json_object();
  for (PartId id = 0; id < PART_COUNT; id++) {
    if (id == PART_NONE)
      continue;
    PartCounts counts = search_part_counts(search, id);
    json_t *part =
        json_pack("{ss sb sI}", "kind", parts[id].kind, "enabled",
                  setting_uses(&search->shared.setting, id), "uses", (json_int_t)counts.uses);
    add_yield(part, counts.made);
    add_yield(part, counts.led_to);
    json_object_set_new(all, parts[id].name, part);
  }
  return all;
}

json_t *search_describe(Search *search) {
  Shared *shared = &search->shared;
  SearchStatus status = search_status(search);
  json_t *counts = json_pack("{sI sI sI sI sI sI}", "renewals",
                             (json_int_t)schedule_state(shared->schedule).restarts, "runs",
                             (json_int_t)status.runs, "traces", (json_int_t)status.traces, "seeds",
                             (json_int_t)status.seeds, "crashes", (json_int_t)status.crashes,
                             "hangs", (json_int_t)status.hangs);
  json_t *branches =
      json_pack("{sI sI sI}", "covered", (json_int_t)status.outcomes_covered, "given",
                (json_int_t)status.outcomes_given, "total", (json_int_t)status.outcome_count);
  return json_pack("{sb so so so so so so so so}", "forked", (int)shared->must_fork, "seconds",
                   json_seconds(status.seconds), "last_find", json_seconds(status.last_find),
                   "counts", counts, "branches", branches, "techniques",
                   describe_techniques(search), "parts", describe_parts(search), "unmodelled",
                   json_texts(search_unmodelled(search)), "seeds", describe_seeds(shared));
}
