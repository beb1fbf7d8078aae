/* How input flows by control alone. A site passes it on to three things: a phi whose value it
 * chooses, as in a function that returns 0 or 1; a value that leaves a loop which the site can end,
 * such as a length; and what a short arm of it stores, such as a flag. */
#include "model/taint/flow.h"

typedef struct {
  Flow *flow;
  const Model *model;
  const Indices *order;
  /* By rank: */
  uint32_t *dominator; /* the rank of the nearest step that every way to this one passes */
  const void **fate;  /* what a phi gets from here on: a value, or the step that decides; or NULL */
  bool *follows_jump; /* some step that leads here is no site */
  uint32_t *ways_in;
} Control;

static const Step *step_at(const Control *control, uint32_t rank) {
  return model_step(control->model, control->order->items[rank]);
}

static uint32_t rank_of(const Control *control, uint32_t step) {
  return model_step(control->model, step)->rank;
}

static void survey(Control *control) {
  for (uint32_t rank = 0; rank < control->order->count; rank++) {
    const Step *step = step_at(control, rank);
    each_edge (edge, control->model, step) {
      uint32_t next = rank_of(control, edge->to), a = rank;
      uint32_t b = control->ways_in[next]++ ? control->dominator[next] : rank;
      while (a != b) {
        uint32_t *later = a > b ? &a : &b;
        *later = control->dominator[*later];
      }
      control->dominator[next] = a;
      control->follows_jump[next] |= step->kind != STEP_SITE;
    }
  }
}

static Passage passage_into(LLVMValueRef phi) {
  LLVMValueRef only = NULL;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    if (LLVMIsAConstantPointerNull(value) || LLVMIsUndef(value))
      continue;
    if (only && only != value)
      return PASS_CHOICE;
    only = value;
  }
  return (Passage){false, TAINT_DATA, TAINT_NULLNESS};
}

/* Works back from `join`, where the phi's ways meet. A site chooses if its sides differ in fate. */
static void link_choosers(Control *control, LLVMValueRef phi, uint32_t join) {
  Flow *flow = control->flow;
  uint32_t end = rank_of(control, join);
  Passage passage = passage_into(phi);
  for (uint32_t rank = end; rank-- > control->dominator[end];) {
    const Step *step = step_at(control, rank);
    const void *fate = NULL;
    each_edge (edge, control->model, step) {
      uint32_t next = rank_of(control, edge->to);
      const void *there = next < end    ? control->fate[next]
                          : next == end ? phi_incoming(phi, edge->origin)
                                        : NULL;
      if (there)
        fate = !fate || fate == there ? there : step;
    }
    control->fate[rank] = fate;
    if (fate == step && step->kind == STEP_SITE)
      network_link(flow->network, flow->site_cells[step->index], flow_cell(flow, phi), passage);
  }
}

static void link_phis(Control *control, uint32_t number) {
  const Step *step = model_step(control->model, number), *holder = step;
  if (step->kind == STEP_LEAVE)
    holder = model_step(control->model, control->model->loops.items[step->index].header);
  if (control->ways_in[step->rank] > 1)
    each_phi (phi, holder)
      link_choosers(control, phi, number);
}

static void link_loop_exits(Control *control, const Step *leave, CellId cell) {
  Flow *flow = control->flow;
  each_edge (edge, control->model, leave) {
    if (edge->outcome != MODEL_NONE)
      network_link(flow->network,
                   flow->site_cells[control->model->sites->site_of_outcome.items[edge->outcome]],
                   cell, PASS_TAINT);
  }
}

/* A cell that is tainted if the input can end the loop. */
static CellId loop_cell(Control *control, uint32_t loop) {
  const Step *leave = model_step(control->model, control->model->loops.items[loop].leave);
  CellId *cell = map_at(&control->flow->cell_of_value, map_pointer_key(leave));
  if (!*cell) {
    *cell = network_cell(control->flow->network, true);
    link_loop_exits(control, leave, *cell);
  }
  return *cell;
}

/* The cell that what `user` makes of its operands ends up in. */
static CellId cell_of_use(Flow *flow, LLVMValueRef user, LLVMValueRef value, uint32_t function) {
  if (LLVMIsAReturnInst(user))
    return flow->functions[function].result;
  if (LLVMIsAStoreInst(user))
    return value_is_pointer(value) ? 0 : flow_stored_by(flow, user);
  if (LLVMIsASwitchInst(user)) {
    uint32_t site = sites_find(flow->model->sites, user);
    return site == SITES_NONE ? 0 : flow->site_cells[site];
  }
  return flow_cell(flow, user);
}

static void link_to_parameters(Flow *flow, CellId from, LLVMValueRef call, LLVMValueRef value) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (!LLVMIsAFunction(callee) || value_is_pointer(value))
    return;
  for (unsigned i = 0; i < MIN(LLVMCountParams(callee), LLVMGetNumArgOperands(call)); i++)
    if (LLVMGetOperand(call, i) == value)
      network_link(flow->network, from, flow_cell(flow, LLVMGetParam(callee, i)), PASS_TAINT);
}

/* Inside its loop a counter does not depend on when the loop will end. After the loop it does. */
static void link_uses_after_loop(Control *control, const Step *step, LLVMValueRef value) {
  const Model *model = control->model;
  Flow *flow = control->flow;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    uint32_t place =
        map_get(&model->step_of_block, map_pointer_key(LLVMGetInstructionParent(user)));
    if (model_step(model, place)->rank == MODEL_NONE)
      continue;
    for (uint32_t loop = step->loop; loop != MODEL_NONE && !loop_contains(model, loop, place);
         loop = model->loops.items[loop].parent) {
      CellId ended = loop_cell(control, loop);
      network_link(flow->network, ended, cell_of_use(flow, user, value, step->function),
                   PASS_CHOICE);
      if (value_is_call(user))
        link_to_parameters(flow, ended, user, value);
    }
  }
}

/* One block that only sites lead to, and that goes straight on to a join. Longer arms are left out:
 * after `if (size < 4) return 0;` the whole function is one. */
static bool is_short_arm(const Control *control, const Step *step) {
  if (step->kind != STEP_JUMP || step->edge_count != 1 || control->follows_jump[step->rank])
    return false;
  const Edge *edge = &control->model->edges.items[step->first_edge];
  return edge->to != edge->target || control->ways_in[rank_of(control, edge->to)] > 1;
}

static void link_stores_in_arms(Control *control, const Step *site) {
  Flow *flow = control->flow;
  each_edge (edge, control->model, site) {
    const Step *arm = model_step(control->model, edge->to);
    if (!is_short_arm(control, arm))
      continue;
    each_step_instruction (store, arm) {
      if (LLVMIsAStoreInst(store))
        network_link(flow->network, flow->site_cells[site->index],
                     cell_of_use(flow, store, LLVMGetOperand(store, 0), site->function),
                     PASS_TAINT);
    }
  }
}

void flow_add_control(Flow *flow, uint32_t function) {
  const Indices *order = &flow->model->functions[function].order;
  Control control = {
      .flow = flow,
      .model = flow->model,
      .order = order,
      .dominator = memory_new(order->count, sizeof(uint32_t)),
      .fate = memory_new(order->count, sizeof(void *)),
      .follows_jump = memory_new(order->count, sizeof(bool)),
      .ways_in = memory_new(order->count, sizeof(uint32_t)),
  };
  survey(&control);
  vec_each (number, order) {
    const Step *step = model_step(flow->model, *number);
    link_phis(&control, *number);
    if (step->kind == STEP_SITE)
      link_stores_in_arms(&control, step);
    if (step->loop != MODEL_NONE)
      each_step_instruction (instruction, step)
        link_uses_after_loop(&control, step, instruction);
  }
  free(control.dominator);
  free(control.fate);
  free(control.follows_jump);
  free(control.ways_in);
}
