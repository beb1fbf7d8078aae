/* How values and memory flow through everything but calls. */
#include "base/hash.h"
#include "model/taint/flow.h"

static bool may_hold_pointers(LLVMTypeRef type) {
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind ||
         LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

CellId flow_cell(Flow *flow, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
    return 0;
  CellId *cell = map_at(&flow->cell_of_value, map_pointer_key(value));
  if (!*cell)
    *cell = network_cell(flow->network, !value_is_pointer(value));
  return *cell;
}

static CellId address_of(Flow *flow, LLVMValueRef value) {
  bool is_constant = LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value);
  if (is_constant && !may_hold_pointers(LLVMGlobalGetValueType(value)))
    return 0; /* strings and tables: nothing flows through them, and they would swell every set */
  CellId *address = map_at(&flow->address_of_value, map_pointer_key(value));
  if (!*address)
    *address = network_object(flow->network, is_constant || LLVMIsAFunction(value));
  return *address;
}

/* Clang also makes up struct types, to pass structs in registers and to lay out unions. */
static bool has_fields(LLVMTypeRef type) {
  const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
  return name && !text_starts_with(name, "union.") && LLVMCountStructElementTypes(type);
}

static bool has_pointers(LLVMTypeRef type) {
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
  for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
    if (has_pointers(LLVMStructGetTypeAtIndex(type, i)))
      return true;
  return false;
}

/* Linking can leave one type under several names, which differ in a closing number. Unnamed structs
 * are told apart by the field or the variable that they are. */
static uint64_t field_key(const Flow *flow, CellId base, LLVMTypeRef type, unsigned index) {
  const char *name = LLVMGetStructName(type);
  size_t length = strlen(name);
  while (length && strchr(".0123456789", name[length - 1]))
    length--;
  length += strcspn(name + length, "."); /* digits before the first dot are the name's own */
  bool has_owner = text_starts_with(name, "struct.anon") && network_is_address(flow->network, base);
  uint64_t key = hash_mix(hash_bytes(name, length), LLVMABISizeOfType(flow->model->layout, type));
  return hash_mix(hash_mix(key, has_owner ? base : 0), index);
}

static void overlay(Flow *flow, Overlay pair) {
  Network *network = flow->network;
  network_link(network, network_access(network, pair.base, READ_WRITTEN),
               network_access(network, pair.field, WRITE_WRITTEN), PASS_BOTH);
  network_link(network, network_access(network, pair.field, READ_SEEN),
               network_access(network, pair.base, WRITE_SEEN), PASS_BOTH);
}

/* The address of a field of the struct that `base` points to. A struct that holds pointers is no
 * file format, so it shares nothing with the plain bytes of whatever `base` may point to, unless it
 * is seen to be filled as bytes. Otherwise one `void *` that can hold both text and structs would
 * make input of all their fields. */
static CellId field_of(Flow *flow, CellId base, LLVMTypeRef type, unsigned index) {
  if (!has_fields(type))
    return base;
  CellId *known = map_at(&flow->address_of_field, field_key(flow, base, type, index));
  if (!*known)
    *known = network_object(flow->network, false);
  Overlay pair = {base, *known};
  if (!map_add(&flow->done, hash_mix(base, pair.field)))
    return pair.field;
  if (network_is_address(flow->network, base) || !has_pointers(type))
    overlay(flow, pair);
  else
    vec_push(&flow->overlays, pair);
  return pair.field;
}

void flow_overlay_filled(Flow *flow) {
  vec_each (pair, &flow->overlays) {
    if (map_find(&flow->filled, pair->base))
      overlay(flow, *pair);
  }
}

static CellId element_of(Flow *flow, LLVMValueRef gep) {
  CellId pointer = flow_pointer(flow, LLVMGetOperand(gep, 0));
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  for (unsigned i = 2; i < (unsigned)LLVMGetNumOperands(gep); i++) {
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind) {
      type = LLVMGetElementType(type);
      continue;
    }
    unsigned index = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(gep, i));
    pointer = field_of(flow, pointer, type, index);
    type = LLVMStructGetTypeAtIndex(type, index);
  }
  return pointer;
}

/* Where a load or a store goes. Clang names a global struct's first field by the global alone. */
static CellId place_of(Flow *flow, LLVMValueRef address, LLVMTypeRef accessed) {
  CellId pointer = flow_pointer(flow, address), first = pointer;
  if (!LLVMIsAGlobalVariable(address))
    return pointer;
  LLVMTypeRef type = LLVMGlobalGetValueType(address);
  for (; has_fields(type); type = LLVMStructGetTypeAtIndex(type, 0))
    first = field_of(flow, first, type, 0);
  return type == accessed ? first : pointer;
}

static CellId loaded_by(Flow *flow, LLVMValueRef load) {
  CellId place = place_of(flow, LLVMGetOperand(load, 0), LLVMTypeOf(load));
  return network_access(flow->network, place, READ_SEEN);
}

/* Copies share the cell of their original, which keeps the network small. */
CellId flow_pointer(Flow *flow, LLVMValueRef value) {
  if (!may_hold_pointers(LLVMTypeOf(value)))
    return 0;
  while (value_opcode(value) == LLVMGetElementPtr && LLVMGetNumOperands(value) <= 2)
    value = LLVMGetOperand(value, 0);
  if (LLVMIsAGlobalAlias(value))
    return flow_pointer(flow, LLVMAliasGetAliasee(value));
  if (LLVMIsAGlobalValue(value) || LLVMIsAAllocaInst(value))
    return address_of(flow, value);
  switch (value_opcode(value)) {
  case LLVMGetElementPtr:
    return element_of(flow, value);
  case LLVMLoad:
    return loaded_by(flow, value);
  case LLVMIntToPtr:
    return LLVMIsConstant(value) ? 0 : flow->escaped;
  default:
    return flow_cell(flow, value);
  }
}

CellId flow_stored_by(Flow *flow, LLVMValueRef store) {
  CellId place = place_of(flow, LLVMGetOperand(store, 1), LLVMTypeOf(LLVMGetOperand(store, 0)));
  return network_access(flow->network, place, WRITE_WRITTEN);
}

void flow_send(Flow *flow, LLVMValueRef value, CellId to, Passage taint) {
  network_link(flow->network, flow_pointer(flow, value), to, PASS_POINTERS);
  network_link(flow->network, flow_cell(flow, value), to, taint);
}

void flow_copy_memory(Flow *flow, CellId from, CellId to) {
  Network *network = flow->network;
  network_link(network, network_access(network, from, READ_WRITTEN),
               network_access(network, to, WRITE_WRITTEN), PASS_BOTH);
  network_link(network, network_access(network, from, READ_SEEN),
               network_access(network, to, WRITE_SEEN), PASS_BOTH);
}

static void initialise(Flow *flow, CellId address, LLVMValueRef constant) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant)) {
    flow_send(flow, constant, network_access(flow->network, address, WRITE_WRITTEN), PASS_DATA);
    return;
  }
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++)
    initialise(flow, field_of(flow, address, type, i), LLVMGetOperand(constant, i));
}

void flow_add_globals(Flow *flow) {
  for (LLVMValueRef global = LLVMGetFirstGlobal(flow->model->module); global;
       global = LLVMGetNextGlobal(global))
    if (LLVMGetInitializer(global) && may_hold_pointers(LLVMGlobalGetValueType(global)))
      initialise(flow, address_of(flow, global), LLVMGetInitializer(global));
}

static void add_load(Flow *flow, LLVMValueRef load) {
  CellId cell = flow_cell(flow, load);
  network_link(flow->network, loaded_by(flow, load), cell, PASS_TAINT);
  network_link(flow->network, flow_cell(flow, LLVMGetOperand(load, 0)), cell, PASS_CHOICE);
}

/* An address made from input matters too, as in `seen[letter] = 1`. */
static void add_store(Flow *flow, LLVMValueRef value, LLVMValueRef address) {
  CellId place = place_of(flow, address, LLVMTypeOf(value));
  CellId contents = network_access(flow->network, place, WRITE_WRITTEN);
  flow_send(flow, value, contents, PASS_DATA);
  if (!value_is_pointer(value))
    network_link(flow->network, flow_cell(flow, address), contents, PASS_DATA);
}

/* A pointer that is only subtracted from another does not come back. */
static bool may_come_back(LLVMValueRef number) {
  for (LLVMUseRef use = LLVMGetFirstUse(number); use; use = LLVMGetNextUse(use))
    if (value_opcode(LLVMGetUser(use)) != LLVMSub && value_opcode(LLVMGetUser(use)) != LLVMICmp)
      return true;
  return false;
}

static void add_operation(Flow *flow, LLVMValueRef instruction) {
  unsigned opcode = value_opcode(instruction);
  if (opcode == LLVMAlloca || LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind)
    return;
  CellId cell = flow_cell(flow, instruction);
  bool holds_pointers = flow_pointer(flow, instruction) == cell;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (holds_pointers)
      flow_send(flow, operand, cell, PASS_TAINT);
    else
      network_link(flow->network, flow_cell(flow, operand), cell, PASS_TAINT);
  }
  if (opcode == LLVMPtrToInt && may_come_back(instruction))
    flow_send(flow, LLVMGetOperand(instruction, 0), flow->escaped, PASS_POINTERS);
}

void flow_add_instruction(Flow *flow, LLVMValueRef instruction, uint32_t function) {
  unsigned count = (unsigned)LLVMGetNumOperands(instruction);
  switch (value_opcode(instruction)) {
  case LLVMLoad:
    add_load(flow, instruction);
    break;
  case LLVMStore:
    add_store(flow, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1));
    break;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    add_load(flow, instruction);
    add_store(flow, LLVMGetOperand(instruction, count - 1), LLVMGetOperand(instruction, 0));
    break;
  case LLVMRet:
    if (count)
      flow_send(flow, LLVMGetOperand(instruction, 0), flow->functions[function].result, PASS_TAINT);
    break;
  default:
    add_operation(flow, instruction);
  }
}
