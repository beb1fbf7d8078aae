/* Counts the outcomes behind an outcome by a flood that stops at sites which have run. */
#include "model/guide.h"

#include "model/structure.h"

struct Reachable {
  const Model *model;
  uint64_t *visited; /* for each step, the last flood that reached it */
  uint64_t flood;
  Indices pending;
};

Reachable *reachable_new(const Model *model) {
  Reachable *reachable = memory_new(1, sizeof *reachable);
  reachable->model = model;
  reachable->visited = memory_new(model->steps.count, sizeof *reachable->visited);
  return reachable;
}

void reachable_free(Reachable *reachable) {
  if (!reachable)
    return;
  free(reachable->visited);
  vec_free(&reachable->pending);
  free(reachable);
}

static void visit(Reachable *reachable, uint32_t step) {
  if (reachable->visited[step] != reachable->flood)
    vec_push(&reachable->pending, step);
  reachable->visited[step] = reachable->flood;
}

static bool has_run(const Site *site, const uint8_t *covered) {
  for (uint32_t i = 0; i < site->outcome_count; i++)
    if (covered[site->first_outcome + i])
      return true;
  return false;
}

uint32_t reachable_uncovered(Reachable *reachable, const uint8_t *covered, uint32_t outcome) {
  const Model *model = reachable->model;
  uint32_t count = !covered[outcome];
  reachable->flood++;
  reachable->pending.count = 0;
  reachable->visited[model->step_of_site[model->sites->site_of_outcome.items[outcome]]] =
      reachable->flood;
  visit(reachable, model->edges.items[model->edge_of_outcome[outcome]].target);
  while (reachable->pending.count && count < REACHABLE_LIMIT) {
    const Step *step = model_step(model, vec_pop(&reachable->pending));
    if (step->kind == STEP_SITE) {
      const Site *site = &model->sites->sites.items[step->index];
      if (has_run(site, covered))
        continue;
      count += site->outcome_count;
    }
    if (step->kind == STEP_CALL)
      vec_each (callee, &model->calls.items[step->index].likely)
        visit(reachable, model->functions[*callee].entry);
    each_edge (edge, model, step) {
      if (edge_is_possible(model, edge))
        visit(reachable, edge->target);
    }
  }
  return MIN(count, REACHABLE_LIMIT);
}
