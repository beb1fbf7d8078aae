/* Finds loops by depth-first search, and takes the cycles out of a function's steps.
 *
 * A back edge leads to a step that the search has not finished, the loop's header. The loop is the
 * header's descendants that reach such an edge without leaving the descendants. That holds for
 * loops with several entries too: loops nest, and nothing that a loop exits to leads back into it.
 */
#include "model/structure.h"

typedef struct {
  uint32_t opened, closed; /* by the search's clock, which starts at 1 */
  uint32_t taken;          /* how many of its edges the search has followed */
  uint32_t flooded;        /* the last header whose loop it was found in, plus 1 */
  Indices predecessors;
} Visit;

typedef struct {
  Model *model;
  uint32_t entry;
  Vec(Visit) visits; /* of each step, from the entry on */
  Indices postorder;
} Search;

static Visit *visit_of(const Search *search, uint32_t step) {
  return &search->visits.items[step - search->entry];
}

static Search search_from(Model *model, uint32_t entry) {
  Search search = {.model = model, .entry = entry};
  vec_resize(&search.visits, model->steps.count - entry);
  Indices stack = {0};
  uint32_t clock = 0;
  vec_push(&stack, entry);
  visit_of(&search, entry)->opened = ++clock;
  while (stack.count) {
    uint32_t number = vec_last(&stack);
    const Step *step = model_step(model, number);
    Visit *visit = visit_of(&search, number);
    if (visit->taken == step->edge_count) {
      visit->closed = ++clock;
      vec_push(&search.postorder, number);
      stack.count--;
      continue;
    }
    uint32_t next = model->edges.items[step->first_edge + visit->taken++].to;
    vec_push(&visit_of(&search, next)->predecessors, number);
    if (!visit_of(&search, next)->opened) {
      visit_of(&search, next)->opened = ++clock;
      vec_push(&stack, next);
    }
  }
  vec_free(&stack);
  return search;
}

static void search_free(Search *search) {
  vec_each (visit, &search->visits)
    vec_free(&visit->predecessors);
  vec_free(&search->visits);
  vec_free(&search->postorder);
}

static bool descends_from(const Search *search, uint32_t step, uint32_t ancestor) {
  const Visit *inner = visit_of(search, step), *outer = visit_of(search, ancestor);
  return outer->opened <= inner->opened && inner->closed <= outer->closed;
}

/* The steps of the loop that `header` heads; none if it heads none. */
static void find_body(const Search *search, uint32_t header, Indices *body) {
  body->count = 0;
  uint32_t step = header;
  for (size_t next = 0;; step = body->items[next++]) {
    vec_each (predecessor, &visit_of(search, step)->predecessors) {
      Visit *visit = visit_of(search, *predecessor);
      if (visit->flooded != header + 1 && descends_from(search, *predecessor, header)) {
        visit->flooded = header + 1;
        vec_push(body, *predecessor);
      }
    }
    if (next == body->count)
      return;
  }
}

/* Inner loops come first, so a step that has a loop already is in one nested in this. */
static void nest(Model *model, uint32_t step, uint32_t loop) {
  uint32_t *link = &model_step(model, step)->loop;
  while (*link != MODEL_NONE && *link != loop)
    link = &model->loops.items[*link].parent;
  *link = loop;
}

static void add_loop(const Search *search, uint32_t header, const Indices *body) {
  Model *model = search->model;
  uint32_t loop = (uint32_t)model->loops.count, leave = (uint32_t)model->steps.count;
  uint32_t first_edge = (uint32_t)model->edges.count;
  vec_push(&model->loops, (Loop){header, leave, MODEL_NONE});
  vec_each (member, body) {
    nest(model, *member, loop);
    const Step *step = model_step(model, *member);
    for (uint32_t i = step->first_edge; i < step->first_edge + step->edge_count; i++) {
      Edge edge = model->edges.items[i];
      if (visit_of(search, edge.target)->flooded != header + 1)
        vec_push(&model->edges, edge);
    }
  }
  vec_push(&model->steps, (Step){.kind = STEP_LEAVE,
                                 .function = model_step(model, header)->function,
                                 .index = loop,
                                 .first_edge = first_edge,
                                 .edge_count = (uint32_t)model->edges.count - first_edge,
                                 .loop = loop,
                                 .rank = MODEL_NONE});
}

bool loop_contains(const Model *model, uint32_t loop, uint32_t step) {
  uint32_t around = model_step(model, step)->loop;
  while (around != MODEL_NONE && around != loop)
    around = model->loops.items[around].parent;
  return around != MODEL_NONE;
}

static void divert_back_edges(Model *model, uint32_t entry) {
  for (uint32_t number = entry; number < model->steps.count; number++) {
    each_edge (edge, model, model_step(model, number)) {
      uint32_t loop = model_step(model, edge->target)->loop;
      if (step_is_header(model, edge->target) && loop_contains(model, loop, number))
        edge->to = model->loops.items[loop].leave;
    }
  }
}

void loops_cut(Model *model, uint32_t function) {
  Function *own = &model->functions[function];
  Search search = search_from(model, own->entry);
  Indices body = {0};
  vec_each (header, &search.postorder) {
    find_body(&search, *header, &body);
    if (body.count)
      add_loop(&search, *header, &body);
  }
  vec_free(&body);
  search_free(&search);
  divert_back_edges(model, own->entry);

  search = search_from(model, own->entry);
  while (search.postorder.count) {
    uint32_t step = vec_pop(&search.postorder);
    model_step(model, step)->rank = (uint32_t)own->order.count;
    vec_push(&own->order, step);
  }
  search_free(&search);
}
