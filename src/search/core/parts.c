#include "search/core/parts.h"

#define STAGE(id, name, technique, summary) [id] = {#name, "stage", technique, summary},
#define MUTATOR(id, name, technique, summary) [id] = {#name, "mutator", technique, summary},
#define FEEDBACK(id, name, technique, summary) [id] = {#name, "feedback", technique, summary},
#define SUPPORT(id, name, technique, summary) [id] = {#name, "support", technique, summary},

const Part parts[PART_COUNT] = {[PART_NONE] = {.technique = "start"},
                                STAGES(STAGE) MUTATORS(MUTATOR) FEEDBACKS(FEEDBACK)
                                    SUPPORTS(SUPPORT)};

static bool explain_unknown(const char *name, Error *error) {
  error_set(error, "the search has no part named '%s'\n--disable takes these:", name);
  for (const Part *part = parts; part < parts + PART_COUNT; part++)
    if (part->name)
      error_hint(error, "  %-10s %-9s %s", part->name, part->kind, part->summary);
  return false;
}

static bool add_named(const char *name, PartSet *set, Error *error) {
  for (PartId id = 0; id < PART_COUNT; id++)
    if (parts[id].name && strcmp(parts[id].name, name) == 0)
      return set->has[id] = true;
  return explain_unknown(name, error);
}

bool parts_parse(const char *list, PartSet *set, Error *error) {
  Strings names = {0};
  strings_add_split(&names, list, ", ");
  bool ok = names.count || explain_unknown(list, error);
  vec_each (name, &names)
    ok = ok && add_named(*name, set, error);
  strings_free(&names);
  return ok;
}

void part_counts_add(PartCounts *sum, const PartCounts *more) {
  sum->uses += more->uses;
  sum->made.runs += more->made.runs;
  sum->made.finds += more->made.finds;
  sum->led_to.runs += more->led_to.runs;
  sum->led_to.finds += more->led_to.finds;
}
