#include "blockers/diagnosis/view.h"

/* A value with more sources than this is a copy of too much to tell anything. */
enum { STEP_LIMIT = 150 };

void view_free(View *view) {
  map_free(&view->zeroed);
  vec_free(&view->shut);
  vec_free(&view->cells);
}

bool view_may_use(View *view, const Handover *handover) {
  uint32_t order = openings_of_handover(view->openings, handover).order;
  if (view->scope == SCOPE_ALL || order == ORDER_RAN || (order && view->scope == SCOPE_OPEN))
    return true;
  vec_push(&view->shut, *handover);
  return false;
}

/* Memory begins as zeros, unless all that sets a cell is set-up code, which nearly every input
 * runs. A few are refused before that. */
bool view_may_be_unset(const View *view, const Cell *cell) {
  enum { LEAST_INPUTS = 50, PERCENT = 95 };
  const Coverage *coverage = view->openings->coverage;
  if (!cell->holder) /* a variable has a first value */
    return false;
  if (map_find(&view->zeroed, map_pointer_key(cell)))
    return true;
  if (cells_is_initialised(&view->openings->flow->cells, cell))
    return false;
  if (coverage->input_count < LEAST_INPUTS)
    return true;
  bool is_set = false;
  vec_each (store, &cell->stores) {
    uint32_t point = points_line_of(&coverage->points, *store);
    if (openings_of_code(view->openings, *store).order != ORDER_RAN)
      continue;
    if (point == POINTS_NONE ||
        UINT64_C(100) * coverage_hits(coverage, point) < PERCENT * coverage->input_count)
      return true;
    is_set = true;
  }
  return !is_set;
}

static bool is_source(const View *view, LLVMValueRef value) {
  return LLVMIsConstant(value) || LLVMIsAAllocaInst(value) ||
         outside_allocates(view->openings->flow, value);
}

/* Adds what `from` is a copy of. Each copy keeps the step that was opened last. */
static bool add_steps(View *view, Handover from, Handovers *steps) {
  const Dataflow *flow = view->openings->flow;
  size_t kept = steps->count;
  bool is_complete = dataflow_handovers(flow, from.value, steps);
  for (size_t i = kept; is_complete && i < steps->count; i++) {
    Handover step = steps->items[i];
    if (!view_may_use(view, &step))
      continue;
    bool is_later = openings_of_handover(view->openings, &step).order >
                    openings_of_handover(view->openings, &from).order;
    steps->items[kept++] = is_later ? step : (Handover){step.value, from.giver, from.outcome};
  }
  steps->count = kept;
  Cell *cell =
      is_complete && LLVMIsALoadInst(from.value) ? cells_find(&flow->cells, from.value) : NULL;
  if (cell)
    vec_push(&view->cells, cell);
  if (cell && view_may_be_unset(view, cell))
    vec_push(steps, (Handover){LLVMConstNull(LLVMTypeOf(from.value)), NULL, SITES_NONE});
  return is_complete;
}

/* Adds the constants, variables and allocations that a value is a copy of, or with `takes_parts`
 * is an address within. False if it may be something else. */
static bool find_sources(View *view, LLVMValueRef value, bool takes_parts, Handovers *sources) {
  Handovers steps = {0};
  Map seen = {0};
  bool is_complete = true;
  vec_push(&steps, (Handover){value, NULL, SITES_NONE});
  for (size_t i = 0; is_complete && i < steps.count; i++) {
    Handover step = steps.items[i];
    step.value = takes_parts ? address_base(step.value) : step.value;
    while (LLVMIsASExtInst(step.value))
      step.value = LLVMGetOperand(step.value, 0);
    if (!map_add(&seen, map_pointer_key(step.value)))
      continue;
    if (is_source(view, step.value))
      vec_push(sources, step);
    else
      is_complete = steps.count < STEP_LIMIT && add_steps(view, step, &steps);
  }
  vec_free(&steps);
  map_free(&seen);
  return is_complete;
}

bool view_only_number(View *view, LLVMValueRef value, uint64_t *number) {
  Handovers sources = {0};
  bool is_only = find_sources(view, value, false, &sources) && sources.count == 1 &&
                 (LLVMIsAConstantInt(sources.items->value) || LLVMIsNull(sources.items->value)) &&
                 want_read_constant(sources.items->value, number);
  vec_free(&sources);
  return is_only;
}

bool view_objects(View *view, LLVMValueRef address, Handovers *objects) {
  bool is_complete = find_sources(view, address, true, objects);
  size_t kept = 0;
  vec_each (object, objects) {
    /* What realloc returns still holds what was stored at its old place. */
    is_complete &= !value_is_call(object->value) ||
                   !strstr(outside_function(view->openings->flow, object->value), "realloc");
    if (!LLVMIsNull(object->value) && !LLVMIsUndef(object->value))
      objects->items[kept++] = *object;
  }
  objects->count = kept;
  return is_complete && kept;
}
