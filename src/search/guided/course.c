#include "search/guided/course.h"

#include "instrument/context.h"

/* A path may begin inside a call, so only the innermost of an event's two call sites is compared.
 */
static uint64_t key_of(uint32_t site, uint16_t call) {
  return (uint64_t)site << 16 | call;
}

Course course_new(const Model *model, const Path *path) {
  Course course = {.model = model};
  vec_each (branch, &path->branches) {
    uint32_t *place = map_at(&course.places, branch->outcome);
    if (!*place) {
      vec_push(&course.sides, branch->outcome);
      *place = (uint32_t)course.sides.count;
    }
    map_add(&course.visits, model_sites(model)->site_of_outcome.items[branch->outcome]);
    if (!branch->call_count)
      continue;
    uint32_t call = path->calls.items[branch->first_call + branch->call_count - 1];
    uint64_t key = key_of(model_sites(model)->site_of_outcome.items[branch->outcome],
                          context_of_call(model_call_site(model, call)->instruction));
    /* A loop that takes both sides there leaves no side to keep to. */
    uint32_t *side = map_at(&course.contexts, key);
    *side = !*side || *side == branch->outcome + 1 ? branch->outcome + 1 : MODEL_NONE;
  }
  vec_resize(&course.is_taken, course.sides.count);
  return course;
}

void course_free(Course *course) {
  vec_free(&course->sides);
  map_free(&course->places);
  map_free(&course->visits);
  map_free(&course->contexts);
  vec_free(&course->is_taken);
}

Indices course_neighbours(const Course *course) {
  const Sites *sites = model_sites(course->model);
  Indices outcomes = {0};
  vec_each (side, &course->sides) {
    const Site *site = &sites->sites.items[sites->site_of_outcome.items[*side]];
    vec_push(&outcomes, *side == site->first_outcome ? *side + 1 : site->first_outcome);
    vec_push(&outcomes, *side);
  }
  return outcomes;
}

Match course_match(Course *course, const Findings *findings) {
  const Indices *site_of_outcome = &model_sites(course->model)->site_of_outcome;
  uint8_t *is_taken = course->is_taken.items;
  Match match = {0};
  memset(is_taken, false, course->is_taken.count);
  course->matches++;
  vec_each (finding, findings) {
    uint32_t *visit = finding->point < site_of_outcome->count
                          ? map_find(&course->visits, site_of_outcome->items[finding->point])
                          : NULL;
    if (!visit)
      continue;
    match.arrivals += *visit != course->matches;
    *visit = course->matches;
    uint32_t place = map_get(&course->places, model_outcomes(course->model)[finding->point].side);
    if (place && !is_taken[place - 1]) {
      is_taken[place - 1] = true;
      match.overlap++;
    }
  }
  while (match.prefix < course->is_taken.count && is_taken[match.prefix])
    match.prefix++;
  return match;
}

/* A lexer's branch comes up for every token, and the path speaks for just one of them. */
static bool is_only_visit(const Trace *trace, const Event *branch) {
  vec_each (event, &trace->events)
    if (event != branch && event->kind == EVENT_BRANCH && event->site == branch->site &&
        event->context == branch->context)
      return false;
  return true;
}

Advice course_advise(const Course *course, const Trace *trace, const Event *branch,
                     uint32_t outcome, uint32_t limit) {
  const Sites *sites = model_sites(course->model);
  const ModelOutcome *outcomes = model_outcomes(course->model);
  uint32_t first = sites->sites.items[branch->site].first_outcome;
  uint32_t taken = outcomes[first + trace_side(trace, sites, branch)].side;
  uint32_t side = outcomes[outcome].side, place = map_get(&course->places, side);
  uint32_t aligned = map_get(&course->contexts, key_of(branch->site, (uint16_t)branch->context));
  if (!place || side == taken)
    return aligned == taken + 1 && is_only_visit(trace, branch) ? ADVICE_LEAVE : ADVICE_NONE;
  /* In another context the side counts only as long as the run lacks it. */
  bool is_wanted = aligned == side + 1 || !course->is_taken.items[place - 1];
  return is_wanted && place <= limit ? ADVICE_PRESS : ADVICE_NONE;
}
