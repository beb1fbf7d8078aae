#include "blockers/flow/dataflow.h"

#include "instrument/editor.h"

static Values *list_at(Dataflow *flow, Map *map, LLVMValueRef owner) {
  uint32_t *number = map_at(map, map_pointer_key(owner));
  if (!*number) {
    vec_push(&flow->lists, (Values){0});
    *number = (uint32_t)flow->lists.count;
  }
  return &flow->lists.items[*number - 1];
}

static Values list_of(const Dataflow *flow, const Map *map, LLVMValueRef owner) {
  uint32_t number = map_get(map, map_pointer_key(owner));
  return number && flow->lists.items ? flow->lists.items[number - 1] : (Values){0};
}

Values dataflow_callers(const Dataflow *flow, LLVMValueRef function) {
  return list_of(flow, &flow->callers_of_function, function);
}

bool dataflow_knows_callers(LLVMValueRef function) {
  return value_is_local(function) && !value_has_address_taken(function);
}

void dataflow_targets(const Dataflow *flow, LLVMValueRef call, Values *targets) {
  LLVMValueRef callee = editor_callee(call);
  targets->count = 0;
  if (!callee) {
    Values known = list_of(flow, &flow->targets_of_call, call);
    vec_append(targets, known.items, known.count);
    return;
  }
  vec_push(targets, callee);
  for (unsigned i = 0; LLVMIsDeclaration(callee) && i < LLVMGetNumArgOperands(call); i++)
    if (LLVMIsAFunction(LLVMGetOperand(call, i)))
      vec_push(targets, LLVMGetOperand(call, i));
}

static void add_ways(const Dataflow *flow, LLVMValueRef terminator, LLVMBasicBlockRef to,
                     Ways *ways) {
  uint32_t site = sites_find(flow->sites, terminator);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
    if (LLVMGetSuccessor(terminator, i) == to)
      vec_push(ways, (Way){LLVMGetInstructionParent(terminator),
                           site == SITES_NONE ? SITES_NONE
                                              : flow->sites->sites.items[site].first_outcome + i});
}

void dataflow_ways_in(const Dataflow *flow, LLVMBasicBlockRef block, Ways *ways) {
  Values terminators = {0};
  ways->count = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
       use = LLVMGetNextUse(use))
    if (LLVMIsATerminatorInst(LLVMGetUser(use)))
      value_add_once(&terminators, LLVMGetUser(use));
  vec_each (terminator, &terminators)
    add_ways(flow, *terminator, block, ways);
  vec_free(&terminators);
}

void dataflow_add_stored(const Cell *cell, LLVMValueRef load, Handovers *handovers) {
  vec_each (store, &cell->stores)
    if (cells_may_meet(load, *store))
      vec_push(handovers, (Handover){LLVMGetOperand(*store, 0), *store, SITES_NONE});
  vec_each (value, &cell->first_values)
    vec_push(handovers, (Handover){*value, NULL, SITES_NONE});
}

static bool are_spelt_alike(LLVMValueRef a, LLVMValueRef b) {
  bool are_alike = (LLVMIsAGetElementPtrInst(a) || LLVMIsALoadInst(a)) && LLVMIsAInstruction(b) &&
                   LLVMGetInstructionOpcode(a) == LLVMGetInstructionOpcode(b) &&
                   LLVMGetNumOperands(a) == LLVMGetNumOperands(b);
  for (unsigned i = 0; a != b && are_alike && i < (unsigned)LLVMGetNumOperands(a); i++)
    are_alike = are_spelt_alike(LLVMGetOperand(a, i), LLVMGetOperand(b, i));
  return a == b || are_alike;
}

/* Whether an instruction leaves an address alone, or at most writes another field of its struct. */
static bool spares(LLVMValueRef instruction, LLVMValueRef address) {
  if (!LLVMIsAStoreInst(instruction) && !LLVMIsAMemIntrinsic(instruction))
    return !value_is_call(instruction);
  LLVMValueRef written = LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0);
  return address_is_field(written) && address_is_field(address) &&
         LLVMGetGEPSourceElementType(written) == LLVMGetGEPSourceElementType(address) &&
         LLVMGetOperand(written, 2) != LLVMGetOperand(address, 2);
}

LLVMValueRef dataflow_store_before(LLVMValueRef load) {
  LLVMValueRef earlier = LLVMGetPreviousInstruction(load);
  while (earlier && spares(earlier, LLVMGetOperand(load, 0)))
    earlier = LLVMGetPreviousInstruction(earlier);
  return LLVMIsAStoreInst(earlier) && LLVMTypeOf(LLVMGetOperand(earlier, 0)) == LLVMTypeOf(load) &&
                 are_spelt_alike(LLVMGetOperand(earlier, 1), LLVMGetOperand(load, 0))
             ? earlier
             : NULL;
}

static bool add_loaded(const Dataflow *flow, LLVMValueRef load, Handovers *handovers) {
  LLVMValueRef store = dataflow_store_before(load);
  const Cell *cell = cells_find(&flow->cells, load);
  if (store)
    vec_push(handovers, (Handover){LLVMGetOperand(store, 0), store, SITES_NONE});
  else if (cell)
    dataflow_add_stored(cell, load, handovers);
  return store || cell;
}

static bool add_passed(LLVMValueRef parameter, Handovers *handovers) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned position = value_parameter_index(parameter);
  bool is_complete = dataflow_knows_callers(function);
  for (LLVMUseRef use = LLVMGetFirstUse(function); is_complete && use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMGetUser(use);
    is_complete = value_is_call(call) && position < LLVMGetNumArgOperands(call) &&
                  LLVMTypeOf(LLVMGetOperand(call, position)) == LLVMTypeOf(parameter);
    if (is_complete)
      vec_push(handovers, (Handover){LLVMGetOperand(call, position), call, SITES_NONE});
  }
  return is_complete;
}

static bool add_returned(const Dataflow *flow, LLVMValueRef call, Handovers *handovers) {
  Values targets = {0};
  dataflow_targets(flow, call, &targets);
  bool is_complete = targets.count;
  vec_each (target, &targets) {
    is_complete &= !LLVMIsDeclaration(*target) &&
                   LLVMGetReturnType(LLVMGlobalGetValueType(*target)) == LLVMTypeOf(call);
    each_block (block, *target) {
      LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
      if (is_complete && LLVMIsAReturnInst(terminator) && LLVMGetNumOperands(terminator))
        vec_push(handovers, (Handover){LLVMGetOperand(terminator, 0), terminator, SITES_NONE});
    }
  }
  vec_free(&targets);
  return is_complete;
}

static void add_incoming(const Dataflow *flow, LLVMValueRef phi, Handovers *handovers) {
  Ways ways = {0};
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i));
    ways.count = 0;
    add_ways(flow, terminator, LLVMGetInstructionParent(phi), &ways);
    vec_each (way, &ways)
      vec_push(handovers, (Handover){LLVMGetIncomingValue(phi, i), terminator, way->outcome});
  }
  vec_free(&ways);
}

bool dataflow_handovers(const Dataflow *flow, LLVMValueRef value, Handovers *handovers) {
  if (LLVMIsALoadInst(value))
    return add_loaded(flow, value, handovers);
  if (LLVMIsAArgument(value))
    return add_passed(value, handovers);
  if (value_is_call(value))
    return add_returned(flow, value, handovers);
  if (LLVMIsAPHINode(value))
    add_incoming(flow, value, handovers);
  return LLVMIsAPHINode(value);
}

/* Adds the functions that a pointer is a copy of. False if it may be another. */
static bool follow_pointer(const Dataflow *flow, LLVMValueRef pointer, Values *functions) {
  enum { HANDOVER_LIMIT = 400 };
  Handovers pending = {0};
  Map seen = {0};
  bool is_complete = true;
  vec_push(&pending, (Handover){.value = pointer});
  for (size_t i = 0; is_complete && i < pending.count; i++) {
    LLVMValueRef value = pending.items[i].value;
    if (!map_add(&seen, map_pointer_key(value)) || LLVMIsNull(value))
      continue;
    if (LLVMIsAFunction(value))
      vec_push(functions, value);
    else
      is_complete = i < HANDOVER_LIMIT && dataflow_handovers(flow, value, &pending);
  }
  vec_free(&pending);
  map_free(&seen);
  return is_complete;
}

static void resolve_call(Dataflow *flow, LLVMValueRef call, const Values *pointees) {
  Values found = {0}, targets = {0};
  bool is_known = follow_pointer(flow, LLVMGetCalledValue(call), &found);
  vec_each (function, is_known ? &found : pointees)
    if (is_known || LLVMGlobalGetValueType(*function) == LLVMGetCalledFunctionType(call))
      vec_push(&targets, *function);
  *list_at(flow, &flow->targets_of_call, call) = targets;
  vec_free(&found);
}

Dataflow *dataflow_new(LLVMModuleRef module, const Sites *sites) {
  Dataflow *flow = memory_new(1, sizeof *flow);
  *flow = (Dataflow){.sites = sites, .cells = cells_index(module)};
  Values pointees = {0}, calls = {0}, targets = {0};
  each_function (function, module) {
    if (value_has_address_taken(function))
      vec_push(&pointees, function);
    each_block (block, function)
      each_instruction (instruction, block)
        if (value_is_call(instruction) && !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
          vec_push(&calls, instruction);
  }
  vec_each (call, &calls) {
    if (!editor_callee(*call))
      resolve_call(flow, *call, &pointees);
    dataflow_targets(flow, *call, &targets);
    vec_each (target, &targets) {
      Values *callers = list_at(flow, &flow->callers_of_function, *target);
      vec_push(callers, *call);
    }
  }
  vec_free(&pointees);
  vec_free(&calls);
  vec_free(&targets);
  return flow;
}

void dataflow_free(Dataflow *flow) {
  if (!flow)
    return;
  cells_free(&flow->cells);
  vec_each (list, &flow->lists)
    vec_free(list);
  vec_free(&flow->lists);
  map_free(&flow->targets_of_call);
  map_free(&flow->callers_of_function);
  free(flow);
}
