/* Memory outside the cells is told apart only by whether it holds pointers. */
#include "blockers/proof/writes.h"

#include "instrument/editor.h"
#include "model/library.h"

struct Writes {
  const Dataflow *flow;
  Values untracked; /* writes that are to no cell, and that a function's caller could notice */
  Vec(Map) writers; /* of each kind of memory that was asked about: the functions that may */
  Map writers_of_kind;
  Values targets;
};

static bool is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

static bool external_writes(LLVMValueRef function) {
  switch (library_effect(function).kind) {
  case EFFECT_NONE:
    return strstr(value_name(function), "bzero") || strstr(value_name(function), "setjmp");
  case EFFECT_INSPECT:
  case EFFECT_LOCATE:
  case EFFECT_ALLOCATE:
  case EFFECT_REALLOCATE:
  case EFFECT_DUPLICATE:
  case EFFECT_ERRNO:
    return false;
  default:
    return !library_only_reads(function);
  }
}

static bool calls_writing_external(Writes *writes, LLVMValueRef call) {
  dataflow_targets(writes->flow, call, &writes->targets);
  bool does = !writes->targets.count;
  vec_each (target, &writes->targets)
    does |= LLVMIsDeclaration(*target) && external_writes(*target);
  return does;
}

/* Whether a copy or a fill may take in a whole struct of that type. */
static bool may_cover(const Cells *cells, LLVMValueRef call, LLVMTypeRef type) {
  if (!type || !LLVMIsAMemIntrinsic(call))
    return type && editor_callee(call) && strstr(value_name(editor_callee(call)), "bzero");
  LLVMValueRef size = LLVMGetOperand(call, 2);
  return LLVMIsAConstantInt(size)
             ? LLVMConstIntGetZExtValue(size) >= LLVMABISizeOfType(cells->layout, type)
             : map_find(&cells->array_types, map_pointer_key(type)) != NULL;
}

/* Without what it calls in the program. */
static bool changes_by_itself(Writes *writes, LLVMValueRef instruction, LLVMValueRef load) {
  const Cells *cells = &writes->flow->cells;
  if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
    return true;
  if (!LLVMIsAStoreInst(instruction) && !value_is_call(instruction))
    return false;
  const Cell *cell = cells_find(cells, load);
  if (LLVMIsAStoreInst(instruction))
    return cells_find(cells, instruction) == cell &&
           (cell || is_pointer(LLVMGetOperand(instruction, 0)) == is_pointer(load));
  return cell ? may_cover(cells, instruction, cell->holder)
              : calls_writing_external(writes, instruction);
}

/* Whether an address is in memory that did not exist when its function was called. */
static bool is_new_memory(Writes *writes, LLVMValueRef address, unsigned depth) {
  enum { WRAPPER_DEPTH = 4 };
  address = address_base(address);
  if (LLVMIsAAllocaInst(address) || LLVMIsAConstantPointerNull(address))
    return true;
  if (depth == WRAPPER_DEPTH || (!value_is_call(address) && !LLVMIsAPHINode(address)))
    return false;
  Handovers handovers = {0};
  bool is_new = dataflow_handovers(writes->flow, address, &handovers);
  if (!is_new) {
    dataflow_targets(writes->flow, address, &writes->targets);
    is_new = writes->targets.count == 1 && effect_allocates(library_effect(*writes->targets.items));
  }
  vec_each (handover, &handovers)
    is_new = is_new && is_new_memory(writes, handover->value, depth + 1);
  vec_free(&handovers);
  return is_new;
}

static bool is_untracked_write(Writes *writes, LLVMValueRef instruction) {
  if (LLVMIsAStoreInst(instruction))
    return !cells_find(&writes->flow->cells, instruction) &&
           !is_new_memory(writes, LLVMGetOperand(instruction, 1), 0);
  if (LLVMIsAMemIntrinsic(instruction))
    return !is_new_memory(writes, LLVMGetOperand(instruction, 0), 0);
  return LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
         (value_is_call(instruction) && calls_writing_external(writes, instruction));
}

Writes *writes_new(const Dataflow *flow) {
  Writes *writes = memory_new(1, sizeof *writes);
  writes->flow = flow;
  vec_each (function, &flow->sites->functions)
    each_block (block, function->value)
      each_instruction (instruction, block)
        if (is_untracked_write(writes, instruction))
          vec_push(&writes->untracked, instruction);
  return writes;
}

void writes_free(Writes *writes) {
  vec_each (writers, &writes->writers)
    map_free(writers);
  vec_free(&writes->writers);
  map_free(&writes->writers_of_kind);
  vec_free(&writes->untracked);
  vec_free(&writes->targets);
  free(writes);
}

static Map find_writers(Writes *writes, const Cell *cell, LLVMValueRef load) {
  Values pending = {0};
  Map writers = {0};
  if (cell)
    vec_append(&pending, cell->stores.items, cell->stores.count);
  vec_each (write, &writes->untracked)
    if (!(cell && LLVMIsAStoreInst(*write)) && changes_by_itself(writes, *write, load))
      vec_push(&pending, *write);
  while (pending.count) {
    LLVMValueRef function = dataflow_function_of(vec_pop(&pending));
    Values callers = dataflow_callers(writes->flow, function);
    if (map_add(&writers, map_pointer_key(function)))
      vec_append(&pending, callers.items, callers.count);
  }
  vec_free(&pending);
  return writers;
}

static const Map *writers_of(Writes *writes, LLVMValueRef load) {
  const Cell *cell = cells_find(&writes->flow->cells, load);
  uint32_t *number =
      map_at(&writes->writers_of_kind, cell ? map_pointer_key(cell) : is_pointer(load));
  if (!*number) {
    Map writers = find_writers(writes, cell, load);
    vec_push(&writes->writers, writers);
    *number = (uint32_t)writes->writers.count;
  }
  return &writes->writers.items[*number - 1];
}

bool writes_may_change(Writes *writes, LLVMValueRef instruction, LLVMValueRef load) {
  if (changes_by_itself(writes, instruction, load))
    return true;
  if (!value_is_call(instruction))
    return false;
  const Map *writers = writers_of(writes, load);
  dataflow_targets(writes->flow, instruction, &writes->targets);
  vec_each (target, &writes->targets)
    if (map_find(writers, map_pointer_key(*target)))
      return true;
  return false;
}
