/* Counts the outcomes behind an outcome by a flood that stops at sites which have run. */
#include "model/guide.h"

#include "model/structure.h"

struct Scout {
  const Model *model;
  uint64_t *visited; /* for each step, the last flood that reached it */
  uint64_t flood;
  Indices pending;
};

Scout *scout_new(const Model *model) {
  Scout *scout = memory_new(1, sizeof *scout);
  scout->model = model;
  scout->visited = memory_new(model->steps.count, sizeof *scout->visited);
  return scout;
}

void scout_free(Scout *scout) {
  if (!scout)
    return;
  free(scout->visited);
  vec_free(&scout->pending);
  free(scout);
}

static void visit(Scout *scout, uint32_t step) {
  if (scout->visited[step] != scout->flood)
    vec_push(&scout->pending, step);
  scout->visited[step] = scout->flood;
}

static bool has_run(const Site *site, const uint8_t *covered) {
  for (uint32_t i = 0; i < site->outcome_count; i++)
    if (covered[site->first_outcome + i])
      return true;
  return false;
}

uint32_t scout_behind(Scout *scout, const uint8_t *covered, uint32_t outcome) {
  const Model *model = scout->model;
  uint32_t count = !covered[outcome];
  scout->flood++;
  scout->pending.count = 0;
  scout->visited[model->step_of_site[model->sites->site_of_outcome.items[outcome]]] = scout->flood;
  visit(scout, model->edges.items[model->edge_of_outcome[outcome]].target);
  while (scout->pending.count && count < SCOUT_LIMIT) {
    const Step *step = model_step(model, vec_pop(&scout->pending));
    if (step->kind == STEP_SITE) {
      const Site *site = &model->sites->sites.items[step->index];
      if (has_run(site, covered))
        continue;
      count += site->outcome_count;
    }
    if (step->kind == STEP_CALL)
      vec_each (callee, &model->calls.items[step->index].likely)
        visit(scout, model->functions[*callee].entry);
    each_edge (edge, model, step) {
      if (edge_is_possible(model, edge))
        visit(scout, edge->target);
    }
  }
  return MIN(count, SCOUT_LIMIT);
}
