#include "search/core/setting.h"

#include "base/map.h"
#include "program/labelled.h"

#include <assert.h>

Setting setting_new(const SearchOptions *options, const Sites *sites) {
  Setting setting = {*options, sites, .outcome_count = (uint32_t)sites->site_of_outcome.count};
  setting.first_status = setting.outcome_count + (uint32_t)sites->functions.count;
  setting.point_count = setting.first_status + EXIT_STATUS_COUNT;
  setting.is_branch = memory_new(setting.point_count, sizeof *setting.is_branch);
  for (uint32_t outcome = 0; outcome < setting.outcome_count; outcome++) {
    setting.is_branch[outcome] =
        !sites->sites.items[sites->site_of_outcome.items[outcome]].is_label;
    setting.branch_count += setting.is_branch[outcome];
  }
  return setting;
}

void setting_free(Setting *setting) {
  free(setting->is_branch);
}

uint32_t *setting_find_sides(const Setting *setting) {
  uint32_t *sides = memory_new(setting->point_count, sizeof *sides);
  Map firsts = {0}; /* by the block that they lead to, plus one */
  for (uint32_t point = 0; point < setting->point_count; point++)
    sides[point] = point;
  vec_each (site, &setting->sites->sites) {
    for (uint32_t i = 0; site->is_switch && i < site->outcome_count; i++) {
      uint64_t block = map_pointer_key(LLVMGetSuccessor(site->terminator, i));
      uint32_t *first = map_at(&firsts, hash_mix(block, site->first_outcome));
      *first = *first ?: site->first_outcome + i + 1;
      sides[site->first_outcome + i] = *first - 1;
    }
  }
  map_free(&firsts);
  return sides;
}

static char *name_label(const Program *program, uint32_t point) {
  Indices labels = program_labels_at(program, point);
  if (!labels.count)
    return text_copy("label");
  const Label *label = &program_labels(program)->labels.items[labels.items[0]];
  return text_format("%s:%u %s label %u %s %s", label->file, label->line, label->function,
                     labels.items[0] + 1, criteria_name(label->criterion), label->predicate);
}

static char *name_outcome(const Sites *sites, uint32_t outcome) {
  const Site *site = &sites->sites.items[sites->site_of_outcome.items[outcome]];
  uint32_t side = outcome - site->first_outcome;
  Text text = {0};
  text_add(&text, "%s:%u:%u %s ", site->file, site->line, site->column,
           sites->functions.items[site->function].name);
  if (site->is_switch && side)
    text_add(&text, "case %llu", (unsigned long long)site->cases[side - 1]);
  else
    text_add(&text, "%s", site->is_switch ? "default" : side ? "false" : "true");
  return text_take(&text);
}

char *setting_name_point(const Setting *setting, uint32_t point) {
  assert(point < setting->point_count);
  if (setting_is_label(setting, point))
    return name_label(setting->options.program, point);
  if (point < setting->outcome_count)
    return name_outcome(setting->sites, point);
  if (point >= setting->first_status)
    return text_format("exit %u", point - setting->first_status);
  const SiteFunction *function = &setting->sites->functions.items[point - setting->outcome_count];
  return text_format("%s:%u %s entered", function->file, function->line, function->name);
}
