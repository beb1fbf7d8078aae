/* What a search did, as JSON. */
#include "search/internal.h"
#include "search/labels.h"

static const char *const technique_names[TECHNIQUE_COUNT] = {
    [TECHNIQUE_START] = "start", [TECHNIQUE_BRANCH] = "branch", [TECHNIQUE_TOKEN] = "token",
    [TECHNIQUE_VALUE] = "value", [TECHNIQUE_SPLICE] = "splice", [TECHNIQUE_HAVOC] = "havoc",
    [TECHNIQUE_TRIM] = "trim",   [TECHNIQUE_NAME] = "name",     [TECHNIQUE_DIVE] = "dive",
};

/* As FILE:LINE:COLUMN FUNCTION SIDE, FILE:LINE FUNCTION entered, or exit STATUS. */
static char *name_point(const Search *search, uint32_t point) {
  const Sites *sites = search->sites;
  if (labels_is_label(search, point))
    return labels_name(search, point);
  if (point >= search->outcome_count + sites->functions.count)
    return text_format("exit %zu", point - search->outcome_count - sites->functions.count);
  if (point >= search->outcome_count) {
    const SiteFunction *function = &sites->functions.items[point - search->outcome_count];
    return text_format("%s:%u %s entered", function->file, function->line, function->name);
  }
  const Site *site = &sites->sites.items[sites->site_of_outcome.items[point]];
  uint32_t side = point - site->first_outcome;
  Text text = {0};
  text_add(&text, "%s:%u:%u %s ", site->file, site->line, site->column,
           sites->functions.items[site->function].name);
  if (site->is_switch && side)
    text_add(&text, "case %llu", (unsigned long long)site->cases[side - 1]);
  else
    text_add(&text, "%s", site->is_switch ? "default" : side ? "false" : "true");
  return text_take(&text);
}

static json_t *describe_seed(const Search *search, const Seed *seed, uint8_t *reached) {
  json_t *first = json_array();
  vec_each (point, &seed->points) {
    if (reached[*point])
      continue;
    char *name = name_point(search, *point);
    json_array_append_new(first, json_text(name));
    reached[*point] = true;
    free(name);
  }
  return json_pack("{ss sI sb so so}", "name", seed->name.hex, "size", (json_int_t)seed->size,
                   "valid", seed->is_valid, "seconds", json_seconds(seed->seconds),
                   "first_to_reach", first);
}

/* The records of an earlier run stand for as long as their seeds do. */
static json_t *describe_seeds(const Search *search) {
  json_t *seeds = json_array(), *earlier = json_object(), *record;
  size_t index;
  json_array_foreach (json_object_get(output_earlier(search->options.output), "seeds"), index,
                      record)
    json_object_set(earlier, json_string_value(json_object_get(record, "name")), record);
  uint8_t *reached = memory_new(search->point_count, 1);
  vec_each (seed, &search->seeds) {
    if (seed->is_dropped)
      continue;
    record = describe_seed(search, seed, reached);
    if (seed->source != SOURCE_GIVEN)
      json_array_append(seeds, json_object_get(earlier, seed->name.hex) ?: record);
    json_decref(record);
  }
  free(reached);
  json_decref(earlier);
  return seeds;
}

static json_t *describe_faults(const Search *search, bool hangs) {
  json_t *faults = json_array();
  vec_each (fault, &search->causes)
    if (fault->is_hang == hangs)
      json_array_append_new(
          faults, json_pack("{ss so}", "name", fault->name.hex, "cause", json_text(fault->cause)));
  return faults;
}

static json_t *describe_techniques(const Search *search) {
  json_t *techniques = json_object();
  for (Technique technique = 0; technique < TECHNIQUE_COUNT; technique++)
    json_object_set_new(techniques, technique_names[technique],
                        json_pack("{sI sI}", "runs", (json_int_t)search->runs_by[technique],
                                  "finds", (json_int_t)search->finds_by[technique]));
  return techniques;
}

json_t *search_describe(Search *search) {
  SearchStatus status = search_status(search);
  json_t *counts = json_pack("{sI sI sI sI sI sI}", "renewals", (json_int_t)search->renewals,
                             "runs", (json_int_t)status.runs, "traces", (json_int_t)status.traces,
                             "seeds", (json_int_t)status.seeds, "crashes",
                             (json_int_t)status.crashes, "hangs", (json_int_t)status.hangs);
  json_t *branches =
      json_pack("{sI sI sI}", "covered", (json_int_t)status.outcomes_covered, "given",
                (json_int_t)status.outcomes_given, "total", (json_int_t)status.outcome_count);
  return json_pack("{sb so so so so so so so so so}", "forked", (int)search->must_fork, "seconds",
                   json_seconds(status.seconds), "last_find", json_seconds(status.last_find),
                   "counts", counts, "branches", branches, "techniques",
                   describe_techniques(search), "unmodelled", json_texts(&search->unmodelled),
                   "crashes", describe_faults(search, false), "hangs",
                   describe_faults(search, true), "seeds", describe_seeds(search));
}
