#include "cli/patch_verdict.h"

Status patch_verdict_read(PatchVerdict *verdict, const char *list,
                          const LabelChoiceArguments *arguments, LabelRequest *request,
                          LabelChoice *choice, Error *error) {
  *verdict = (PatchVerdict){.name = arguments->diff};
  LabelChoiceArguments others = *arguments;
  others.diff = NULL;
  Status status = label_options_read(list, &others, request, choice, error);
  if (status != STATUS_DONE || !verdict->name)
    return status;
  bool ok = patch_read(&verdict->patch, verdict->name, error);
  patch_choose(&verdict->patch, choice);
  return ok ? STATUS_DONE : STATUS_FAILED;
}

void patch_verdict_close(PatchVerdict *verdict) {
  patch_free(&verdict->patch);
  vec_free(&verdict->changes);
}

bool patch_verdict_match(PatchVerdict *verdict, Program *program, Error *error) {
  return !verdict->name ||
         changes_find(program, &verdict->patch, verdict->name, &verdict->changes, error);
}

/* The first line with code among a few changes from `first` on. */
static bool find_target(const ChangedLines *changes, size_t first, size_t end, const Model *model,
                        Target *target) {
  enum { TRIES = 6 }; /* each looks through the whole program */
  bool is_found = false;
  for (size_t i = first; !is_found && i < MIN(end, first + TRIES); i++) {
    const ChangedLine *change = &changes->items[i];
    /* What follows a removal may be a brace or a blank, so the lines after it will do. */
    for (uint32_t skip = 0; !is_found && skip < (change->only_follows ? TRIES : 1); skip++) {
      char *place = text_format("%s:%u", change->file, change->line + skip);
      is_found = target_find(model, place, target, &(Error){0});
      if (!is_found)
        target_free(target);
      free(place);
    }
  }
  return is_found;
}

PatchTargets patch_verdict_targets(const PatchVerdict *verdict, const Model *model) {
  enum {
    TARGET_LIMIT = 32
  }; /* each has a table of distances, which a search reads for each find */
  const ChangedLines *changes = &verdict->changes;
  size_t step = (changes->count + TARGET_LIMIT - 1) / TARGET_LIMIT;
  PatchTargets targets = {0};
  for (size_t first = 0; first < changes->count; first += step) {
    Target target;
    if (find_target(changes, first, MIN(first + step, changes->count), model, &target))
      vec_push(&targets, target);
  }
  return targets;
}

bool patch_verdict_describe(const PatchVerdict *verdict, const Coverage *coverage,
                            const ReportOptions *options, json_t *document, Error *error) {
  if (!verdict->name)
    return true;
  json_t *changed = report_changed(coverage, &verdict->changes, options, error);
  return changed && json_object_set_new(document, "changed", changed) == 0;
}

void patch_verdict_print(const json_t *document) {
  if (json_object_get(document, "changed"))
    report_print_changed(json_object_get(document, "changed"), stdout);
}
