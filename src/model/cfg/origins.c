#include "model/cfg/origins.h"

#include "base/hash.h"
#include "instrument/editor.h"
#include "model/cfg/fields.h"
#include "model/structure.h"

/* Linking leaves some structs as several types, with names such as struct.parser.12. */
static uint64_t type_key(const OriginIndex *index, LLVMTypeRef type) {
  const char *name = LLVMGetStructName(type) ?: "";
  const char *stem = name + strcspn(name, ".");
  stem += *stem == '.';
  uint64_t key = hash_mix(hash_bytes(stem, strcspn(stem, ".")), LLVMCountStructElementTypes(type));
  return hash_mix(key, LLVMABISizeOfType(index->model->layout, type));
}

static uint64_t field_key(const OriginIndex *index, LLVMTypeRef type, uint64_t field) {
  return hash_mix(type_key(index, type), field);
}

static bool is_element_address(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) ||
         (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

/* Of a scalar variable or of a field; 0 for any other address. */
static uint64_t address_key(const OriginIndex *index, LLVMValueRef address) {
  if (LLVMIsAGlobalVariable(address)) {
    LLVMTypeRef type = LLVMGlobalGetValueType(address);
    return LLVMGetTypeKind(type) == LLVMStructTypeKind  ? field_key(index, type, 0)
           : LLVMGetTypeKind(type) == LLVMArrayTypeKind ? 0
                                                        : map_pointer_key(address);
  }
  if (!is_element_address(address) || LLVMGetNumOperands(address) != 3)
    return 0;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  return LLVMGetTypeKind(type) == LLVMStructTypeKind
             ? field_key(index, type, LLVMConstIntGetZExtValue(LLVMGetOperand(address, 2)))
             : 0;
}

static LLVMValueRef address_of(LLVMValueRef access) {
  return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

static uint64_t unnamed_field_key(const OriginIndex *index, LLVMValueRef access) {
  LLVMTypeRef type = LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
  Field field = field_at(index->model->layout, address_of(access), type);
  return field.type ? field_key(index, field.type, field.number) : 0;
}

uint64_t origins_place(const OriginIndex *index, LLVMValueRef access) {
  return address_key(index, address_of(access)) ?: unnamed_field_key(index, access);
}

static Storage *storage_at(OriginIndex *index, uint64_t key) {
  uint32_t *number = map_at(&index->storage_of_key, key);
  if (!*number) {
    vec_push(&index->storages, (Storage){0});
    *number = (uint32_t)index->storages.count;
  }
  return &index->storages.items[*number - 1];
}

static void add_stored(OriginIndex *index, uint64_t key, Origin origin) {
  Storage *storage = storage_at(index, key);
  vec_push(&storage->stored, origin);
}

static void add_uses(OriginIndex *index, LLVMValueRef address) {
  uint64_t key = address_key(index, address);
  for (LLVMUseRef use = key ? LLVMGetFirstUse(address) : NULL; use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address)
      add_stored(index, key, (Origin){LLVMGetOperand(user, 0), user});
    else if (LLVMIsAConstantExpr(user) && address_key(index, user))
      add_uses(index, user);
    else if (!LLVMIsALoadInst(user))
      storage_at(index, key)->escapes = true;
  }
}

static void add_initial_fields(OriginIndex *index, LLVMValueRef constant) {
  if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant))
    return;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++) {
    LLVMValueRef part = LLVMGetOperand(constant, i);
    if (LLVMIsAConstantStruct(constant))
      add_stored(index, field_key(index, LLVMTypeOf(constant), i), (Origin){part, NULL});
    add_initial_fields(index, part);
  }
}

static void add_global(OriginIndex *index, LLVMValueRef global) {
  LLVMValueRef initial = LLVMGetInitializer(global);
  add_uses(index, global);
  if (initial)
    add_initial_fields(index, initial);
  if (address_key(index, global) != map_pointer_key(global))
    return;
  if (initial)
    add_stored(index, map_pointer_key(global), (Origin){initial, NULL});
  else
    storage_at(index, map_pointer_key(global))->escapes = true;
}

static void add_instruction(OriginIndex *index, LLVMValueRef instruction) {
  add_uses(index, instruction);
  if (!LLVMIsAStoreInst(instruction) || address_key(index, address_of(instruction)))
    return;
  uint64_t key = unnamed_field_key(index, instruction);
  if (key)
    add_stored(index, key, (Origin){LLVMGetOperand(instruction, 0), instruction});
}

OriginIndex origins_index(const Model *model) {
  OriginIndex index = {.model = model};
  LLVMModuleRef module = model->module;
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
    add_global(&index, global);
  each_function (function, module) {
    each_block (block, function) {
      each_instruction (instruction, block)
        add_instruction(&index, instruction);
    }
  }
  return index;
}

void origins_free(OriginIndex *index) {
  vec_each (storage, &index->storages)
    vec_free(&storage->stored);
  vec_free(&index->storages);
  map_free(&index->storage_of_key);
}

bool origins_is_field(const OriginIndex *index, LLVMValueRef load) {
  uint64_t place = origins_place(index, load);
  return place && place != map_pointer_key(LLVMGetOperand(load, 0));
}

bool origins_has_stores(const OriginIndex *index, LLVMValueRef load) {
  uint32_t number = map_get(&index->storage_of_key, origins_place(index, load));
  return number && index->storages.items[number - 1].stored.count;
}

/* A field that nothing stores to is filled some other way, as by reading a file over its struct. */
static bool find_stored(const OriginIndex *index, LLVMValueRef load, Origins *origins) {
  uint32_t number = map_get(&index->storage_of_key, origins_place(index, load));
  if (!number)
    return false;
  const Storage *storage = &index->storages.items[number - 1];
  bool is_complete = !storage->escapes && storage->stored.count;
  vec_each (origin, &storage->stored) {
    is_complete &= LLVMTypeOf(origin->value) == LLVMTypeOf(load);
    vec_push(origins, *origin);
  }
  return is_complete;
}

static bool find_passed(const Model *model, LLVMValueRef parameter, Origins *origins) {
  uint32_t function = sites_find_function(model->sites, LLVMGetParamParent(parameter));
  const Indices *callers = &model->functions[function].callers;
  bool is_complete = callers->count && function != model->entry;
  vec_each (number, callers) {
    const Call *call = &model->calls.items[*number];
    LLVMValueRef argument = calls_argument(call, value_parameter_index(parameter));
    is_complete &= argument != NULL;
    if (argument)
      vec_push(origins, (Origin){argument, call->site.instruction});
  }
  return is_complete;
}

static void add_returned(LLVMValueRef function, Origins *origins) {
  each_block (block, function) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(terminator) && LLVMGetNumOperands(terminator))
      vec_push(origins, (Origin){LLVMGetOperand(terminator, 0), terminator});
  }
}

static bool find_returned(const Model *model, LLVMValueRef instruction, Origins *origins) {
  LLVMValueRef callee = editor_callee(instruction);
  if (callee) {
    add_returned(callee, origins);
    return !LLVMIsDeclaration(callee);
  }
  uint32_t number = map_get(&model->call_of_instruction, map_pointer_key(instruction));
  if (!number)
    return false;
  const Call *call = &model->calls.items[number - 1];
  vec_each (function, &call->likely)
    add_returned(model->sites->functions.items[*function].value, origins);
  return call->likely.count && !call->may_be_external;
}

bool origins_find(const OriginIndex *index, LLVMValueRef value, Origins *origins) {
  if (LLVMIsALoadInst(value))
    return find_stored(index, value, origins);
  if (LLVMIsAArgument(value))
    return find_passed(index->model, value, origins);
  if (value_is_call(value))
    return find_returned(index->model, value, origins);
  if (!LLVMIsAPHINode(value))
    return false;
  for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
    vec_push(origins, (Origin){LLVMGetIncomingValue(value, i),
                               LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(value, i))});
  return true;
}
