/* Distances to a target, by shortest ways backwards from it. A way first returns to callers and
 * then enters callees, so it never leaves a function for another caller than it came from. */
#include "model/guide.h"

#include "abi/node_apply.h"
#include "model/structure.h"

#include <stdio.h>

typedef enum { ARC_WITHIN, ARC_ENTERS, ARC_RETURNS } ArcKind;

typedef struct {
  uint32_t from, length;
  ArcKind kind;
} Arc;

typedef Vec(Arc) Arcs;

/* The points are the steps, and after them each function's exit. */
typedef struct {
  size_t count;
  Arcs *arcs_into;
  uint32_t *distances;
  Target *target;
} Survey;

static void add_arcs(Survey *survey, const Model *model, uint32_t number) {
  const Step *step = model_step(model, number);
  uint32_t exits = (uint32_t)model->steps.count;
  each_edge (edge, model, step) {
    if (edge_is_possible(model, edge))
      vec_push(&survey->arcs_into[edge->target],
               (Arc){number, step->kind == STEP_SITE, ARC_WITHIN});
  }
  if (step->kind == STEP_RETURN)
    vec_push(&survey->arcs_into[exits + step->function], (Arc){number, 0, ARC_WITHIN});
  if (step->kind != STEP_CALL)
    return;
  const Call *call = &model->calls.items[step->index];
  vec_each (callee, &call->likely) {
    vec_push(&survey->arcs_into[model->functions[*callee].entry],
             (Arc){number, call->is_indirect || call->may_be_external, ARC_ENTERS});
    vec_push(&survey->arcs_into[number + 1], (Arc){exits + *callee, 1, ARC_RETURNS});
  }
}

static void relax(Survey *survey, ArcKind barred) {
  Indices queue = {0};
  for (uint32_t point = 0; point < survey->count; point++)
    if (survey->distances[point] != MODEL_NONE)
      vec_push(&queue, point);
  for (size_t next = 0; next < queue.count; next++) {
    uint32_t point = queue.items[next];
    vec_each (arc, &survey->arcs_into[point]) {
      uint32_t distance = survey->distances[point] + arc->length;
      if (arc->kind != barred && distance < survey->distances[arc->from]) {
        survey->distances[arc->from] = distance;
        vec_push(&queue, arc->from);
      }
    }
  }
  vec_free(&queue);
}

static bool is_same_file(const char *name, size_t size, const char *file, size_t length) {
  for (; length > 2 && text_starts_with(file, "./"); length -= 2)
    file += 2;
  /* Either may be the one that lacks directories. */
  size_t shared = MIN(size, length);
  return shared && memcmp(name + size - shared, file + length - shared, shared) == 0 &&
         (size == shared || name[size - shared - 1] == '/') &&
         (length == shared || file[length - shared - 1] == '/');
}

static bool is_in_file(LLVMValueRef instruction, const char *file, size_t length) {
  unsigned size = 0;
  const char *name = LLVMGetDebugLocFilename(instruction, &size);
  return is_same_file(name, size, file, length);
}

/* Bitcode does not say whether a switch is on a signed number, so a case has two names. */
static char *name_outcome(const Sites *sites, uint32_t outcome, bool is_signed) {
  const Site *site = &sites->sites.items[sites->site_of_outcome.items[outcome]];
  uint32_t side = outcome - site->first_outcome, rank = 1;
  for (const Site *other = sites->sites.items; other < site; other++)
    rank += other->line == site->line && other->column == site->column && !other->is_label &&
            strcmp(other->file, site->file) == 0;
  Text name = {0};
  text_add(&name, "%s:%u:%u:", site->file, site->line, site->column);
  if (site->is_switch && side && is_signed)
    text_add(&name, "case=%lld",
             (long long)node_signed(
                 site->cases[side - 1],
                 MIN(64, LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(site->terminator, 0))))));
  else if (site->is_switch && side)
    text_add(&name, "case=%llu", (unsigned long long)site->cases[side - 1]);
  else
    text_add(&name, "%s", site->is_switch ? "default" : side ? "false" : "true");
  if (rank > 1)
    text_add(&name, "@%u", rank);
  return text_take(&name);
}

char *target_name_outcome(const Sites *sites, uint32_t outcome) {
  return name_outcome(sites, outcome, false);
}

static bool has_name(const Sites *sites, uint32_t outcome, bool is_signed, const char *ending) {
  char *name = name_outcome(sites, outcome, is_signed);
  bool is_meant = text_ends_with(name, ending);
  free(name);
  return is_meant;
}

/* Where ":LINE:COLUMN:SIDE" starts, or NULL. */
static const char *side_within(const char *place) {
  for (const char *colon = strchr(place, ':'); colon; colon = strchr(colon + 1, ':')) {
    int used = 0;
    if (sscanf(colon, ":%*[0-9]:%*[0-9]:%*[a-z]%n", &used) == 0 && used)
      return colon;
  }
  return NULL;
}

/* Marks the outcome's site, at a distance of one, and returns the outcome or MODEL_NONE. */
static uint32_t mark_side(Survey *survey, const Model *model, const char *place, Error *error) {
  const char *side = side_within(place);
  unsigned long line = strtoul(side + 1, NULL, 10);
  for (uint32_t number = 0; number < model->steps.count; number++) {
    const Step *step = model_step(model, number);
    const Site *site = step->kind == STEP_SITE ? &model->sites->sites.items[step->index] : NULL;
    if (!site || site->line != line || site->is_label ||
        !is_same_file(site->file, strlen(site->file), place, (size_t)(side - place)))
      continue;
    for (uint32_t outcome = site->first_outcome;
         outcome - site->first_outcome < site->outcome_count; outcome++) {
      if (has_name(model->sites, outcome, false, side) ||
          has_name(model->sites, outcome, true, side)) {
        survey->distances[number] = 1;
        return outcome;
      }
    }
  }
  error_set(error,
            "the program has no branch %s\nThe blockers of 'byway cov' show how to name one.",
            place);
  return MODEL_NONE;
}

static bool mark_line(Survey *survey, const Model *model, const char *place, const char *colon,
                      Error *error) {
  unsigned long line = strtoul(colon + 1, NULL, 10);
  bool found = false, file_is_known = false;
  for (uint32_t number = 0; number < model->steps.count; number++) {
    each_step_instruction (instruction, model_step(model, number)) {
      if (!is_in_file(instruction, place, (size_t)(colon - place)))
        continue;
      file_is_known = true;
      if (line && LLVMGetDebugLocLine(instruction) == line) {
        survey->distances[number] = 0;
        vec_push(&survey->target->instructions, instruction);
        found = true;
      }
    }
  }
  if (!file_is_known)
    return error_set(error,
                     "the program has no code from a file '%.*s'\n"
                     "Check its spelling, and that byway-cc compiled it.",
                     (int)(colon - place), place);
  return found || error_set(error,
                            "the program has no code at %s\n"
                            "Name a line with a statement, in a function that can be called.",
                            place);
}

static bool mark_function(Survey *survey, const Model *model, const char *name, Error *error) {
  bool found = false;
  for (size_t i = 0; i < model->sites->functions.count; i++) {
    if (sites_function_is_named(&model->sites->functions.items[i], name)) {
      survey->distances[model->functions[i].entry] = 0;
      vec_push(&survey->target->functions, (uint32_t)i);
      found = true;
    }
  }
  return found ||
         error_set(error,
                   "the program has no function '%s' that can be called\n"
                   "A target is FUNCTION, FILE:LINE or FILE:LINE:COLUMN:SIDE. Check its spelling.",
                   name);
}

static void measure(Survey *survey, const Model *model, Target *target) {
  for (size_t i = 0; i < model->sites->functions.count; i++) {
    vec_each (number, &model->functions[i].order) {
      if (model_step(model, *number)->kind != STEP_LEAVE)
        add_arcs(survey, model, *number);
    }
  }
  relax(survey, ARC_RETURNS);
  target->entry_distance = survey->distances[model->functions[model->entry].entry];
  relax(survey, ARC_ENTERS);
  for (size_t i = 0; i < model->sites->site_of_outcome.count; i++)
    vec_push(&target->distances,
             survey->distances[model->edges.items[model->edge_of_outcome[i]].target]);
  for (size_t i = 0; i < model->sites->functions.count; i++)
    vec_push(&target->function_distances, survey->distances[model->functions[i].entry]);
}

bool target_find(const Model *model, const char *place, Target *target, Error *error) {
  *target = (Target){.model = model};
  Survey survey = {.count = model->steps.count + model->sites->functions.count, .target = target};
  survey.arcs_into = memory_new(survey.count, sizeof *survey.arcs_into);
  survey.distances = memory_new(survey.count, sizeof *survey.distances);
  memset(survey.distances, 0xff, survey.count * sizeof *survey.distances);
  const char *colon = strrchr(place, ':');
  bool is_line = colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")];
  uint32_t outcome = MODEL_NONE;
  bool found = side_within(place)
                   ? (outcome = mark_side(&survey, model, place, error)) != MODEL_NONE
               : is_line ? mark_line(&survey, model, place, colon, error)
                         : mark_function(&survey, model, place, error);
  if (found)
    measure(&survey, model, target);
  if (outcome != MODEL_NONE)
    target->distances.items[outcome] = 0;
  for (size_t i = 0; i < survey.count; i++)
    vec_free(&survey.arcs_into[i]);
  free(survey.arcs_into);
  free(survey.distances);
  return found;
}

void target_free(Target *target) {
  vec_free(&target->functions);
  vec_free(&target->instructions);
  vec_free(&target->distances);
  vec_free(&target->function_distances);
}
