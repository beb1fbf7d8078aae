/* How values flow into and out of the program's own functions. */
#include "base/hash.h"
#include "model/taint/flow.h"

static void note_likely(Flow *flow, LLVMValueRef call, uint32_t function) {
  uint32_t number = map_get(&flow->model->call_of_instruction, map_pointer_key(call));
  if (number)
    vec_push(&flow->model->calls.items[number - 1].likely, function);
}

static bool is_named_source(const Flow *flow, LLVMValueRef function) {
  const Strings *sources = flow->options->sources;
  if (!sources)
    return false;
  uint32_t own = sites_find_function(flow->model->sites, function);
  return strings_contain(sources, own == SITES_NONE
                                      ? value_name(function)
                                      : flow->model->sites->functions.items[own].name);
}

/* Each call of an allocator gets an object of its own. Otherwise all memory that comes through one
 * wrapper of malloc would be one object. */
static void take_result(Flow *flow, LLVMValueRef call, LLVMValueRef function, CellId result) {
  CellId cell = flow_cell(flow, call);
  if (!allocator_is(flow, function)) {
    network_link(flow->network, result, cell, PASS_BOTH);
    return;
  }
  CellId fresh = network_object(flow->network, false);
  flow_copy_memory(flow, result, fresh);
  network_link(flow->network, fresh, cell, PASS_POINTERS);
  network_link(flow->network, result, cell, PASS_TAINT);
}

static void link_call(Flow *flow, LLVMValueRef call, LLVMValueRef function) {
  if (is_named_source(flow, function))
    flow_add_source(flow, call);
  uint32_t number = sites_find_function(flow->model->sites, function);
  if (number == SITES_NONE) {
    flow_add_external(flow, call, function);
    return;
  }
  const FlowFunction *callee = &flow->functions[number];
  CellId extra = network_access(flow->network, callee->extra_arguments, WRITE_WRITTEN);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    CellId to = i < LLVMCountParams(function) ? flow_cell(flow, LLVMGetParam(function, i)) : extra;
    flow_send(flow, LLVMGetOperand(call, i), to, PASS_DATA);
  }
  take_result(flow, call, function, callee->result);
  note_likely(flow, call, number);
}

/* As with qsort: any parameter may get any of the external function's arguments. */
static void link_callback(Flow *flow, LLVMValueRef call, LLVMValueRef function) {
  uint32_t number = sites_find_function(flow->model->sites, function);
  if (number == SITES_NONE)
    return;
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    for (unsigned j = 0; j < LLVMGetNumArgOperands(call); j++)
      if (LLVMTypeOf(LLVMGetOperand(call, j)) == LLVMTypeOf(LLVMGetParam(function, i)))
        flow_send(flow, LLVMGetOperand(call, j), flow_cell(flow, LLVMGetParam(function, i)),
                  PASS_DATA);
  note_likely(flow, call, number);
}

void flow_add_call(Flow *flow, LLVMValueRef call) {
  LLVMValueRef called = LLVMGetCalledValue(call);
  if (LLVMIsAFunction(called))
    link_call(flow, call, called);
  else if (LLVMIsAInlineAsm(called))
    flow_add_external(flow, call, NULL);
  else
    vec_push(&flow->open_calls, (OpenCall){call, flow_pointer(flow, called), false});
  if (!LLVMIsAFunction(called))
    network_link(flow->network, flow_cell(flow, called), flow_cell(flow, call), PASS_CHOICE);
}

static bool link_once(Flow *flow, size_t open_call, LLVMValueRef function) {
  OpenCall *open = &flow->open_calls.items[open_call];
  if (!map_add(&flow->done,
               hash_mix(map_pointer_key(open->instruction), map_pointer_key(function))))
    return false;
  (open->is_callback ? link_callback : link_call)(flow, open->instruction, function);
  return true;
}

static bool link_pointees(Flow *flow, size_t open_call) {
  OpenCall open = flow->open_calls.items[open_call];
  Indices addresses = {0};
  network_pointees(flow->network, open.pointer, &addresses);
  bool linked = false;
  vec_each (address, &addresses) {
    const uint32_t *index = map_find(&flow->function_at_address, *address);
    LLVMValueRef function = index ? flow->model->pointees.items[*index] : NULL;
    if (function && (open.is_callback || LLVMGlobalGetValueType(function) ==
                                             LLVMGetCalledFunctionType(open.instruction)))
      linked |= link_once(flow, open_call, function);
  }
  vec_free(&addresses);
  return linked;
}

static void settle(Flow *flow) {
  for (bool linked = true; linked;) {
    network_settle(flow->network);
    linked = false;
    for (size_t i = 0; i < flow->open_calls.count; i++)
      linked |= link_pointees(flow, i);
  }
}

void flow_resolve_calls(Flow *flow) {
  for (uint32_t i = 0; i < flow->model->pointees.count; i++)
    *map_at(&flow->function_at_address, flow_pointer(flow, flow->model->pointees.items[i])) = i;
  settle(flow);
}
