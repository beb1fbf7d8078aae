/* Dijkstra's algorithm over the steps of the whole program, with Knuth's extension to edges that
 * wait for two things: their site, and the first of their givers. Ways share their beginnings, so
 * each is a list that is linked backwards. */
#include "model/paths/ways.h"

#include "model/paths/heap.h"
#include "model/paths/needs.h"

/* Calls, innermost first. Number 0 is that of the entry, which is inside none. */
typedef struct {
  uint32_t call, outer;
} Context;

/* An outcome on a way. Number 0 is the start of every way. */
typedef struct {
  uint32_t outcome, context, before;
  double bits;
} Link;

typedef struct {
  uint32_t last;    /* a link */
  uint32_t context; /* that it is in now, */
  uint32_t entered; /* and its last link from before it came there */
  uint32_t doubts;
  double bits; /* INFINITY if there is no way */
} Way;

struct Ways {
  const Model *model;
  Vec(Context) contexts;
  Vec(Link) links;
  Way *to_outcome;
};

typedef struct {
  Ways *ways;
  const Model *model;
  Need *needs;
  Way *to_step;
  bool *is_settled;      /* by step */
  Indices *waiting;      /* by step: the outcomes that it is a giver of */
  uint32_t *first_giver; /* by outcome, counted from 1 */
  Heap heap;             /* of steps */
  uint32_t *marks, mark; /* by outcome: whether it is on the way that is being added to */
  Indices pending;
} Finder;

/* A way with fewer doubts is better than any with more. */
static double rank_of(Way way) {
  const double bits_of_a_doubt = 1e6;
  return way.doubts * bits_of_a_doubt + way.bits;
}

static void offer(Finder *finder, uint32_t step, Way way) {
  if (finder->is_settled[step] || rank_of(way) >= rank_of(finder->to_step[step]))
    return;
  finder->to_step[step] = way;
  heap_push(&finder->heap, (HeapItem){rank_of(way), step});
}

static Way extended(Ways *ways, Way way, uint32_t outcome, uint32_t context, double bits) {
  vec_push(&ways->links, (Link){outcome, context, way.last, bits});
  way.last = (uint32_t)ways->links.count - 1;
  way.bits += bits;
  return way;
}

static Way inside(Ways *ways, Way way, uint32_t call) {
  vec_push(&ways->contexts, (Context){call, way.context});
  way.context = (uint32_t)ways->contexts.count - 1;
  way.entered = way.last;
  return way;
}

/* What a context becomes if the activation `from` is replaced by `to`. */
static uint32_t moved(Ways *ways, uint32_t context, uint32_t from, uint32_t to) {
  if (context <= from)
    return context == from ? to : context;
  Context own = ways->contexts.items[context];
  uint32_t outer = moved(ways, own.outer, from, to);
  if (outer == own.outer)
    return context;
  vec_push(&ways->contexts, (Context){own.call, outer});
  return (uint32_t)ways->contexts.count - 1;
}

static void mark_outcomes(Finder *finder, Way way) {
  const Link *links = finder->ways->links.items;
  finder->mark++;
  for (uint32_t link = way.last; link; link = links[link].before)
    finder->marks[links[link].outcome] = finder->mark;
}

/* Adds what `other` has after its link `since`, with its activation replaced by `context`. */
static Way merged(Finder *finder, Way way, Way other, uint32_t since, uint32_t context) {
  Ways *ways = finder->ways;
  mark_outcomes(finder, way);
  for (uint32_t link = other.last; link != since; link = ways->links.items[link].before)
    if (finder->marks[ways->links.items[link].outcome] != finder->mark)
      vec_push(&finder->pending, link);
  while (finder->pending.count) {
    Link link = ways->links.items[vec_pop(&finder->pending)];
    way = extended(ways, way, link.outcome, moved(ways, link.context, other.context, context),
                   link.bits);
  }
  way.doubts = MAX(way.doubts, other.doubts);
  return way;
}

/* The way to a site, together with the way to a giver of one of its sides. */
static Way with_giver(Finder *finder, Way way, const Need *need, uint32_t giver) {
  const Step *step = model_step(finder->model, giver);
  Way given = finder->to_step[giver];
  if (need->kind == NEED_CALL) {
    Way called = inside(finder->ways, given, step->index);
    return merged(finder, called, way, way.entered, called.context);
  }
  if (need->call != MODEL_NONE &&
      indices_contain(&finder->model->calls.items[need->call].likely, step->function))
    return merged(finder, way, given, given.entered, inside(finder->ways, way, need->call).context);
  return merged(finder, way, given, 0, given.context);
}

static bool leaves_no_chance(const Model *model, const Need *need, uint32_t giver) {
  if (need->kind != NEED_CALL)
    return need->is_settled;
  const Call *call = &model->calls.items[model_step(model, giver)->index];
  LLVMValueRef argument = calls_argument(call, need->parameter);
  return argument && LLVMIsAConstant(argument);
}

/* A test of a count or a state mostly repeats what tests of bytes have decided, and a way passes
 * dozens of them. At their full price they would drown the bytes. */
static double bits_of(const ModelOutcome *outcome) {
  const double most_for_derived = 1;
  double bits = -outcome->log2_probability;
  return outcome->is_derived && !outcome->is_unusual ? MIN(bits, most_for_derived) : bits;
}

/* `giver` is MODEL_NONE if the side needs none, or goes without. */
static void take_side(Finder *finder, uint32_t side, uint32_t giver) {
  const Model *model = finder->model;
  const ModelOutcome *outcome = &model->outcomes[side];
  const Need *need = &finder->needs[side];
  Way way = finder->to_step[model->step_of_site[model->sites->site_of_outcome.items[side]]];
  double bits = bits_of(outcome);
  if (giver != MODEL_NONE) {
    way = with_giver(finder, way, need, giver);
    bits = leaves_no_chance(model, need, giver) ? 0 : bits;
  } else {
    way.doubts += need->kind != NEED_NOTHING || outcome->is_doubtful;
  }
  if (outcome->is_dependent)
    way = extended(finder->ways, way, side, way.context, bits);
  if (rank_of(way) < rank_of(finder->ways->to_outcome[side]))
    finder->ways->to_outcome[side] = way;
  offer(finder, model->edges.items[model->edge_of_outcome[side]].target, way);
}

static void settle(Finder *finder, uint32_t number) {
  const Model *model = finder->model;
  const Step *step = model_step(model, number);
  finder->is_settled[number] = true;
  each_edge (edge, model, step) {
    if (step->kind != STEP_SITE) {
      offer(finder, edge->target, finder->to_step[number]);
    } else if (edge_is_possible(model, edge)) {
      take_side(finder, edge->outcome, MODEL_NONE);
      if (finder->first_giver[edge->outcome])
        take_side(finder, edge->outcome, finder->first_giver[edge->outcome] - 1);
    }
  }
  if (step->kind == STEP_CALL)
    vec_each (callee, &model->calls.items[step->index].likely)
      offer(finder, model->functions[*callee].entry,
            inside(finder->ways, finder->to_step[number], step->index));
  vec_each (side, &finder->waiting[number]) {
    if (finder->first_giver[*side])
      continue;
    finder->first_giver[*side] = number + 1;
    if (finder->is_settled[model->step_of_site[model->sites->site_of_outcome.items[*side]]])
      take_side(finder, *side, number);
  }
}

static Way *new_ways(size_t count) {
  Way *ways = memory_new(count + 1, sizeof *ways);
  for (size_t i = 0; i < count; i++)
    ways[i].bits = INFINITY;
  return ways;
}

static Finder finder_new(Ways *ways) {
  const Model *model = ways->model;
  size_t outcomes = model->sites->site_of_outcome.count, steps = model->steps.count;
  Finder finder = {.ways = ways,
                   .model = model,
                   .needs = needs_find(model),
                   .to_step = new_ways(steps),
                   .is_settled = memory_new(steps, sizeof(bool)),
                   .waiting = memory_new(steps, sizeof(Indices)),
                   .first_giver = memory_new(outcomes + 1, sizeof(uint32_t)),
                   .marks = memory_new(outcomes + 1, sizeof(uint32_t))};
  for (uint32_t side = 0; side < outcomes; side++)
    if (finder.needs[side].kind != NEED_NOTHING && !isinf(model->outcomes[side].log2_probability))
      vec_each (giver, &finder.needs[side].givers)
        vec_push(&finder.waiting[*giver], side);
  return finder;
}

static void finder_free(Finder *finder) {
  for (size_t i = 0; i < finder->model->steps.count; i++)
    vec_free(&finder->waiting[i]);
  needs_free(finder->model, finder->needs);
  free(finder->to_step);
  free(finder->is_settled);
  free(finder->waiting);
  free(finder->first_giver);
  free(finder->marks);
  vec_free(&finder->heap);
  vec_free(&finder->pending);
}

Ways *ways_new(const Model *model) {
  Ways *ways = memory_new(1, sizeof *ways);
  *ways = (Ways){model, .to_outcome = new_ways(model->sites->site_of_outcome.count)};
  vec_resize(&ways->contexts, 1);
  vec_resize(&ways->links, 1);
  Finder finder = finder_new(ways);
  offer(&finder, model->functions[model->entry].entry, (Way){0});
  while (finder.heap.count) {
    uint32_t step = heap_pop(&finder.heap).item;
    if (!finder.is_settled[step])
      settle(&finder, step);
  }
  finder_free(&finder);
  return ways;
}

void ways_free(Ways *ways) {
  if (!ways)
    return;
  vec_free(&ways->contexts);
  vec_free(&ways->links);
  free(ways->to_outcome);
  free(ways);
}

const Model *ways_model(const Ways *ways) {
  return ways->model;
}

double ways_bits(const Ways *ways, uint32_t outcome) {
  return ways->to_outcome[ways->model->outcomes[outcome].side].bits;
}

bool ways_is_doubtful(const Ways *ways, uint32_t outcome) {
  return ways->to_outcome[ways->model->outcomes[outcome].side].doubts;
}

static void add_link(const Ways *ways, Link link, Path *path) {
  Indices calls = {0};
  size_t depth = 0;
  for (uint32_t at = link.context; at; at = ways->contexts.items[at].outer)
    depth++;
  vec_resize(&calls, depth);
  for (uint32_t at = link.context; at; at = ways->contexts.items[at].outer)
    calls.items[--depth] = ways->contexts.items[at].call;
  path_extend(path, link.outcome, 0 - link.bits, calls.items, calls.count);
  vec_free(&calls);
}

Path ways_path(const Ways *ways, uint32_t outcome) {
  const ModelOutcome *own = &ways->model->outcomes[outcome];
  Way way = ways->to_outcome[own->side];
  Path path = {0};
  Indices links = {0};
  for (uint32_t link = way.last; link; link = ways->links.items[link].before)
    vec_push(&links, link);
  while (links.count)
    add_link(ways, ways->links.items[vec_pop(&links)], &path);
  if (!own->is_dependent && !isinf(way.bits))
    add_link(ways, (Link){own->side, way.context, 0, 0}, &path);
  vec_free(&links);
  return path;
}
