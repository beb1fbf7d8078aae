/* How values flow through functions that have no body in the program. */
#include "model/taint/flow.h"

/* Unknown code is taken to follow pointers this far, as from a stream to its buffer, or from a
 * va_list to the arguments and on to their text. */
enum { UNKNOWN_DEPTH = 2, VA_LIST_DEPTH = 3 };

static CellId pointer_at(Flow *flow, LLVMValueRef call, unsigned argument) {
  return argument < LLVMGetNumArgOperands(call) ? flow_pointer(flow, LLVMGetOperand(call, argument))
                                                : 0;
}

/* A cell that is tainted if an argument in [first, end) is, or what it points to within `depth`. */
static CellId gather(Flow *flow, LLVMValueRef call, unsigned first, unsigned end, unsigned depth) {
  CellId mixed = network_cell(flow->network, true);
  for (unsigned i = first; i < MIN(end, LLVMGetNumArgOperands(call)); i++) {
    network_link(flow->network, flow_cell(flow, LLVMGetOperand(call, i)), mixed, PASS_CHOICE);
    CellId contents = pointer_at(flow, call, i);
    for (unsigned level = 0; level < depth; level++) {
      contents = network_access(flow->network, contents, READ_SEEN);
      network_link(flow->network, contents, mixed, PASS_TAINT);
    }
  }
  return mixed;
}

/* Passes the taint of `from` to the result, and to what arguments in [first, end) point to. */
static void scatter(Flow *flow, CellId from, LLVMValueRef call, unsigned first, unsigned end,
                    unsigned depth) {
  Network *network = flow->network;
  network_link(network, from, flow_cell(flow, call), PASS_TAINT);
  for (unsigned i = first; i < MIN(end, LLVMGetNumArgOperands(call)); i++) {
    CellId pointer = pointer_at(flow, call, i);
    if (from == flow->input)
      map_add(&flow->filled, pointer);
    for (unsigned level = 0; level < depth; level++) {
      network_link(network, from, network_access(network, pointer, WRITE_WRITTEN), PASS_TAINT);
      pointer = network_access(network, pointer, READ_SEEN);
    }
  }
}

static void return_pointer(Flow *flow, LLVMValueRef call, CellId pointer) {
  network_link(flow->network, pointer, flow_pointer(flow, call), PASS_POINTERS);
}

static CellId return_new_object(Flow *flow, LLVMValueRef call) {
  CellId address = value_is_pointer(call) ? network_object(flow->network, false) : 0;
  return_pointer(flow, call, address);
  return address;
}

static void store_pointer(Flow *flow, CellId pointer, CellId place) {
  network_link(flow->network, pointer, network_access(flow->network, place, WRITE_WRITTEN),
               PASS_POINTERS);
}

static void note_callbacks(Flow *flow, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (LLVMIsAFunction(LLVMGetOperand(call, i)))
      vec_push(&flow->open_calls, (OpenCall){call, pointer_at(flow, call, i), true});
}

static void add_unknown(Flow *flow, LLVMValueRef call) {
  CellId mixed = gather(flow, call, 0, UINT32_MAX, UNKNOWN_DEPTH);
  scatter(flow, mixed, call, 0, UINT32_MAX, UNKNOWN_DEPTH);
  CellId fresh = return_new_object(flow, call);
  network_link(flow->network, mixed, network_access(flow->network, fresh, WRITE_WRITTEN),
               PASS_TAINT);
  return_pointer(flow, call, pointer_at(flow, call, 0));
}

static void add_inspection(Flow *flow, LLVMValueRef call, Effect effect, unsigned depth) {
  CellId mixed = gather(flow, call, 0, UINT32_MAX, depth);
  bool parses = effect.kind == EFFECT_PARSE;
  scatter(flow, mixed, call, 1, 2, parses);
  return_pointer(flow, call, pointer_at(flow, call, 0));
  return_pointer(flow, call, pointer_at(flow, call, 1));
  if (parses) {
    store_pointer(flow, pointer_at(flow, call, 0), pointer_at(flow, call, 1));
    network_link(flow->network, mixed,
                 network_access(flow->network, flow->errno_address, WRITE_WRITTEN), PASS_TAINT);
  }
}

static void add_copy(Flow *flow, LLVMValueRef call, unsigned source, CellId to) {
  flow_copy_memory(flow, pointer_at(flow, call, source), to);
  map_add(&flow->filled, to);
  if (source < LLVMGetNumArgOperands(call))
    network_link(flow->network, flow_cell(flow, LLVMGetOperand(call, source)),
                 network_access(flow->network, to, WRITE_WRITTEN), PASS_DATA);
  return_pointer(flow, call, to);
}

static void add_va_start(Flow *flow, LLVMValueRef call) {
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
  uint32_t number = sites_find_function(flow->model->sites, function);
  store_pointer(flow, flow->functions[number].extra_arguments, pointer_at(flow, call, 0));
}

static bool maps_no_file(LLVMValueRef call) {
  enum { DESCRIPTOR = 4 };
  return LLVMGetNumArgOperands(call) > DESCRIPTOR &&
         LLVMIsAConstantInt(LLVMGetOperand(call, DESCRIPTOR)) &&
         LLVMConstIntGetSExtValue(LLVMGetOperand(call, DESCRIPTOR)) < 0;
}

static void add_reading(Flow *flow, LLVMValueRef call, Effect effect, unsigned depth) {
  unsigned buffer = effect.argument;
  switch (effect.kind) {
  case EFFECT_MAP:
    return_pointer(flow, call,
                   maps_no_file(call) ? network_object(flow->network, false) : flow->input_address);
    break;
  case EFFECT_READ:
    scatter(flow, flow->input, call, buffer, buffer + 1, 1);
    return_pointer(flow, call, pointer_at(flow, call, buffer));
    break;
  case EFFECT_READ_NESTED:
    store_pointer(flow, flow->input_address, pointer_at(flow, call, buffer));
    scatter(flow, flow->input, call, buffer, buffer + 1, 2);
    break;
  case EFFECT_READ_SCAN:
    scatter(flow, flow->input, call, buffer, UINT32_MAX, depth);
    break;
  default:
    scatter(flow, flow->input, call, 0, 0, 0);
    return_pointer(flow, call, flow->input_address);
  }
}

/* How far a function that has a format, or getopt, follows its arguments. */
static unsigned depth_of(LLVMValueRef function) {
  const char *name = value_name(function);
  bool takes_list = strstr(name, "vs") || strstr(name, "vf");
  return takes_list ? VA_LIST_DEPTH : strstr(name, "getopt") ? 2 : 1;
}

void flow_add_external(Flow *flow, LLVMValueRef call, LLVMValueRef function) {
  Effect effect = function ? library_effect(function) : (Effect){EFFECT_UNKNOWN, 0};
  unsigned depth = function ? depth_of(function) : 1;
  note_callbacks(flow, call);
  switch (effect.kind) {
  case EFFECT_UNKNOWN:
    add_unknown(flow, call);
    break;
  case EFFECT_INSPECT:
  case EFFECT_COMPARE:
  case EFFECT_PARSE:
    add_inspection(flow, call, effect, depth);
    break;
  case EFFECT_FORMAT:
    /* memset's length says how much is written, not what. */
    scatter(flow,
            gather(flow, call, 1, strstr(value_name(function), "memset") ? 2 : UINT32_MAX, depth),
            call, 0, 1, 1);
    return_pointer(flow, call, pointer_at(flow, call, 0));
    break;
  case EFFECT_SCAN:
    scatter(flow, gather(flow, call, 0, effect.argument, 1), call, effect.argument, UINT32_MAX,
            depth);
    break;
  case EFFECT_COPY:
    add_copy(flow, call, 1, pointer_at(flow, call, 0));
    break;
  case EFFECT_DUPLICATE:
    add_copy(flow, call, 0, return_new_object(flow, call));
    break;
  case EFFECT_LOCATE:
    return_pointer(flow, call, pointer_at(flow, call, 0));
    break;
  case EFFECT_REALLOCATE:
    return_pointer(flow, call, pointer_at(flow, call, 0));
    return_new_object(flow, call);
    break;
  case EFFECT_NONE:
  case EFFECT_ALLOCATE:
    return_new_object(flow, call);
    break;
  case EFFECT_ERRNO:
    return_pointer(flow, call, flow->errno_address);
    break;
  case EFFECT_VA_START:
    add_va_start(flow, call);
    break;
  default:
    add_reading(flow, call, effect, depth);
  }
}

void flow_add_source(Flow *flow, LLVMValueRef call) {
  scatter(flow, flow->input, call, 0, UINT32_MAX, 1);
  return_pointer(flow, call, flow->input_address);
}
