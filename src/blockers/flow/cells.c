#include "blockers/flow/cells.h"

#include "base/hash.h"
#include "instrument/editor.h"
#include "model/library.h"

/* A variable or a field. The key is 0 for any other address. */
typedef struct {
  uint64_t key;
  LLVMTypeRef type, holder;
} Part;

bool address_is_computed(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) ||
         (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

LLVMValueRef address_base(LLVMValueRef address) {
  while (address_is_computed(address))
    address = LLVMGetOperand(address, 0);
  return address;
}

static bool is_struct(LLVMTypeRef type) {
  return type && LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

bool address_is_field(LLVMValueRef value) {
  return address_is_computed(value) && LLVMGetNumOperands(value) == 3 &&
         is_struct(LLVMGetGEPSourceElementType(value));
}

static bool is_union(LLVMTypeRef type) {
  return is_struct(type) && text_starts_with(LLVMGetStructName(type) ?: "", "union.");
}

/* Programs cast between structs that begin alike, to read a tag or a common header. So such structs
 * share those fields, unless they begin with two of one type, as most structs of pointers do. */
static uint64_t field_key(LLVMTypeRef type, unsigned field) {
  unsigned count = LLVMCountStructElementTypes(type);
  LLVMTypeRef first = LLVMStructGetTypeAtIndex(type, 0);
  if (count < 2 || first == LLVMStructGetTypeAtIndex(type, 1))
    return hash_mix(map_pointer_key(type), field);
  uint64_t key = field;
  for (unsigned i = 0; i <= MAX(field, 1U); i++)
    key = hash_mix(key, map_pointer_key(LLVMStructGetTypeAtIndex(type, i)));
  return key;
}

/* `outer` is what the struct is a field of, if that is known. */
static Part field_of(const Cells *cells, Part outer, LLVMTypeRef type, unsigned field) {
  Part part = {field_key(type, field), LLVMStructGetTypeAtIndex(type, field), type};
  if (is_union(outer.type) || is_union(type))
    return (Part){.type = is_union(type) ? type : outer.type};
  if (outer.key && outer.type == type && outer.holder && !map_find(&cells->shared_parts, outer.key))
    return (Part){hash_mix(outer.key, field), part.type, outer.holder};
  return part;
}

static Part part_at(const Cells *cells, LLVMValueRef address) {
  if (LLVMIsAGlobalVariable(address))
    return (Part){map_pointer_key(address), LLVMGlobalGetValueType(address), NULL};
  if (!address_is_field(address))
    return (Part){0};
  return field_of(cells, part_at(cells, LLVMGetOperand(address, 0)),
                  LLVMGetGEPSourceElementType(address),
                  (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(address, 2)));
}

/* The address of a struct is also that of its first field. */
static Part first_scalar(const Cells *cells, Part part) {
  while (part.key && is_struct(part.type) && LLVMCountStructElementTypes(part.type))
    part = field_of(cells, part, part.type, 0);
  return part;
}

static Cell *cell_at(Cells *cells, Part part) {
  uint32_t *number = map_at(&cells->cell_of_key, part.key);
  if (!*number) {
    vec_push(&cells->all, (Cell){.holder = part.holder});
    *number = (uint32_t)cells->all.count;
  }
  Cell *cell = &cells->all.items[*number - 1];
  cell->is_loose |= map_find(&cells->filled_types, map_pointer_key(part.holder)) != NULL;
  return cell;
}

static LLVMValueRef address_of(LLVMValueRef access) {
  return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

static LLVMTypeRef type_moved_by(LLVMValueRef access) {
  return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

Cell *cells_find_named(const Cells *cells, LLVMValueRef access) {
  Part part = first_scalar(cells, part_at(cells, address_of(access)));
  uint32_t number = part.key ? map_get(&cells->cell_of_key, part.key) : 0;
  return number && part.type == type_moved_by(access) ? &cells->all.items[number - 1] : NULL;
}

Cell *cells_find_escaping(const Cells *cells, LLVMValueRef access) {
  Cell *cell = cells_find_named(cells, access);
  return cell && !cell->is_loose ? cell : NULL;
}

Cell *cells_find(const Cells *cells, LLVMValueRef access) {
  Cell *cell = cells_find_escaping(cells, access);
  return cell && !cell->escapes.count ? cell : NULL;
}

bool cells_may_meet(LLVMValueRef access, LLVMValueRef other) {
  enum { HEADER_FIELDS = 3 };
  if (!address_is_field(address_of(access)) || !address_is_field(address_of(other)))
    return true;
  LLVMTypeRef a = LLVMGetGEPSourceElementType(address_of(access));
  LLVMTypeRef b = LLVMGetGEPSourceElementType(address_of(other));
  unsigned count = MIN(LLVMCountStructElementTypes(a), LLVMCountStructElementTypes(b));
  for (unsigned i = 0; i < MIN(count, (unsigned)HEADER_FIELDS); i++)
    if (LLVMStructGetTypeAtIndex(a, i) != LLVMStructGetTypeAtIndex(b, i))
      return false;
  return true;
}

bool cells_is_copied(const Cells *cells, const Cell *cell) {
  return map_find(&cells->copied_sizes, LLVMABISizeOfType(cells->layout, cell->holder)) ||
         map_find(&cells->array_types, map_pointer_key(cell->holder)) ||
         map_find(&cells->inner_types, map_pointer_key(cell->holder));
}

bool cells_is_initialised(const Cells *cells, const Cell *cell) {
  Values locals = {0};
  vec_each (store, &cell->stores) {
    LLVMValueRef local = LLVMIsAAllocaInst(address_base(address_of(*store)));
    if (local && LLVMGetInstructionParent(local) == LLVMGetInstructionParent(*store))
      value_add_once(&locals, local);
  }
  size_t count = locals.count;
  vec_free(&locals);
  if (count)
    return count >= map_get(&cells->local_counts, map_pointer_key(cell->holder));
  return !cell->stores.count && cell->first_values.count;
}

static LLVMTypeRef element_type(LLVMTypeRef type) {
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  return type;
}

static void mark_filled(Cells *cells, LLVMTypeRef type) {
  type = element_type(type);
  if (is_struct(type) && map_add(&cells->filled_types, map_pointer_key(type)))
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      mark_filled(cells, LLVMStructGetTypeAtIndex(type, i));
}

/* Marks each struct that the address is seen to be the address of. */
static void mark_filled_at(Cells *cells, LLVMValueRef address) {
  LLVMTypeRef type =
      LLVMIsAAllocaInst(address) ? LLVMGetAllocatedType(address) : part_at(cells, address).type;
  if (type)
    mark_filled(cells, type);
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use))
    if (address_is_computed(LLVMGetUser(use)))
      mark_filled(cells, LLVMGetGEPSourceElementType(LLVMGetUser(use)));
}

/* An assignment of a struct is a copy from an aligned source; bytes of input are not aligned. */
static bool moves_whole_structs(LLVMValueRef call) {
  if (LLVMIsAMemSetInst(call))
    return LLVMIsNull(LLVMGetOperand(call, 1));
  LLVMAttributeRef align = LLVMGetCallSiteEnumAttribute(call, 2, value_attribute_kind("align"));
  return LLVMIsAMemIntrinsic(call) && align && LLVMGetEnumAttributeValue(align) > 1;
}

static void note_fills(Cells *cells, LLVMValueRef call) {
  LLVMValueRef callee = editor_callee(call);
  if (LLVMIsAMemIntrinsic(call) && !LLVMIsAMemSetInst(call) &&
      LLVMIsAConstantInt(LLVMGetOperand(call, 2)))
    map_add(&cells->copied_sizes, LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2)));
  if (!callee || !LLVMIsDeclaration(callee) || library_only_reads(callee) ||
      moves_whole_structs(call))
    return;
  Effect effect = library_effect(callee);
  bool fills_one =
      effect.kind == EFFECT_READ || effect.kind == EFFECT_COPY || effect.kind == EFFECT_FORMAT;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    if ((effect.kind == EFFECT_UNKNOWN || (fills_one && i == effect.argument)) &&
        LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMPointerTypeKind && !LLVMIsNull(argument))
      mark_filled_at(cells, argument);
  }
}

/* The first pass, on which the keys of nested fields depend. */
static void note_sharing(Cells *cells, LLVMValueRef user, LLVMValueRef address) {
  Part part = part_at(cells, address);
  bool is_entered = address_is_computed(user) && LLVMGetGEPSourceElementType(user) == part.type;
  if (part.key && is_struct(part.type) && !is_entered) {
    map_add(&cells->shared_parts, part.key);
    map_add(&cells->inner_types, map_pointer_key(part.type));
  }
  if (address_is_computed(address) && !LLVMIsNull(LLVMGetOperand(address, 1)))
    map_add(&cells->array_types, map_pointer_key(LLVMGetGEPSourceElementType(address)));
}

static void note_use(Cells *cells, LLVMValueRef user, LLVMValueRef address) {
  Part part = part_at(cells, address);
  bool is_store = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address;
  if (is_store || LLVMIsALoadInst(user))
    part = first_scalar(cells, part);
  if (!part.key || is_struct(part.type))
    return;
  Cell *cell = cell_at(cells, part);
  if (is_store)
    vec_push(&cell->stores, user);
  if (is_store || LLVMIsALoadInst(user))
    cell->is_loose |= type_moved_by(user) != part.type;
  else if (LLVMIsAInstruction(user))
    vec_push(&cell->escapes, user);
  else
    cell->is_loose = true;
}

typedef void UseVisitor(Cells *cells, LLVMValueRef user, LLVMValueRef address);

static void visit_uses(Cells *cells, LLVMValueRef address, UseVisitor *visit) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    visit(cells, user, address);
    if (LLVMIsAConstantExpr(user) && address_is_computed(user))
      visit_uses(cells, user, visit);
  }
}

static void visit_addresses(Cells *cells, LLVMModuleRef module, UseVisitor *visit) {
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
    visit_uses(cells, global, visit);
  each_function (function, module)
    each_block (block, function)
      each_instruction (instruction, block)
        if (LLVMIsAGetElementPtrInst(instruction))
          visit_uses(cells, instruction, visit);
}

static void add_first_values(Cells *cells, Part part, LLVMValueRef constant) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (LLVMIsAConstantStruct(constant) || LLVMIsAConstantArray(constant)) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++)
      add_first_values(cells, is_struct(type) ? field_of(cells, part, type, i) : (Part){0},
                       LLVMGetOperand(constant, i));
  } else if (is_struct(element_type(type))) { /* all zeros, as at the end of a table */
    type = element_type(type);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      add_first_values(cells, field_of(cells, part, type, i),
                       LLVMConstNull(LLVMStructGetTypeAtIndex(type, i)));
  } else if (part.key) {
    Cell *cell = cell_at(cells, part);
    vec_push(&cell->first_values, constant);
  }
}

Cells cells_index(LLVMModuleRef module) {
  Cells cells = {.layout = LLVMGetModuleDataLayout(module)};
  for (size_t known = SIZE_MAX; known != cells.shared_parts.count;) {
    known = cells.shared_parts.count;
    visit_addresses(&cells, module, note_sharing);
  }
  each_function (function, module)
    each_block (block, function)
      each_instruction (instruction, block)
        if (value_is_call(instruction))
          note_fills(&cells, instruction);
        else if (LLVMIsAAllocaInst(instruction))
          ++*map_at(&cells.local_counts,
                    map_pointer_key(element_type(LLVMGetAllocatedType(instruction))));
  visit_addresses(&cells, module, note_use);
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
       global = LLVMGetNextGlobal(global)) {
    if (LLVMGetInitializer(global))
      add_first_values(&cells, part_at(&cells, global), LLVMGetInitializer(global));
    if (!value_is_local(global)) /* code out of sight may set it */
      cell_at(&cells, part_at(&cells, global))->is_loose = true;
  }
  /* A field that nothing sets is filled some other way, as by casting the input to its struct. */
  vec_each (cell, &cells.all)
    cell->is_loose |= !cell->stores.count && !cell->first_values.count && !cell->escapes.count;
  return cells;
}

void cells_free(Cells *cells) {
  vec_each (cell, &cells->all) {
    vec_free(&cell->stores);
    vec_free(&cell->first_values);
    vec_free(&cell->escapes);
  }
  vec_free(&cells->all);
  map_free(&cells->cell_of_key);
  map_free(&cells->shared_parts);
  map_free(&cells->filled_types);
  map_free(&cells->inner_types);
  map_free(&cells->copied_sizes);
  map_free(&cells->local_counts);
  map_free(&cells->array_types);
}
