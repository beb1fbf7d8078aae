/* Look-ups in constant tables and in <ctype.h>, as terms that show the table's contents. */
#include "base/hash.h"
#include "expr/bounds.h"
#include "model/library.h"
#include "model/selectivity/storage.h"
#include "model/selectivity/terms.h"

enum { ENTRIES = COUNT_OF(((NodeTable *)0)->entries) };

/* An address: `base` + `fixed` + `index` * `stride`. */
typedef struct {
  LLVMValueRef base, index;
  uint64_t fixed, stride;
  uint64_t length; /* of the array that the index goes into; 0 if unknown */
} Element;

/* Fails if the address has more than one index that is no constant. */
static bool take_apart(LLVMTargetDataRef layout, LLVMValueRef address, Element *element) {
  for (; value_opcode(address) == LLVMGetElementPtr; address = LLVMGetOperand(address, 0)) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(address); i++) {
      LLVMValueRef index = LLVMGetOperand(address, i);
      if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
        element->fixed += LLVMOffsetOfElement(layout, type, field);
        type = LLVMStructGetTypeAtIndex(type, field);
        continue;
      }
      bool is_array = i > 1 && LLVMGetTypeKind(type) == LLVMArrayTypeKind;
      uint64_t length = is_array ? LLVMGetArrayLength2(type) : 0;
      type = i > 1 ? LLVMGetElementType(type) : type;
      uint64_t stride = LLVMABISizeOfType(layout, type);
      if (LLVMIsAConstantInt(index))
        element->fixed += (uint64_t)LLVMConstIntGetSExtValue(index) * stride;
      else if (element->index || !stride)
        return false;
      else
        *element = (Element){NULL, index, element->fixed, stride, length};
    }
  }
  element->base = address;
  return true;
}

static Bounds bounds_of(const Pool *pool, NodeId term) {
  Node node = pool_node(pool, term);
  if (node.op == NODE_CONSTANT)
    return bounds_of_range(node.value, node.value);
  if (node_arity(node.op) == 0)
    return bounds_of_range(0, node_mask(node.width));
  Bounds a = bounds_of(pool, node.a), b = node_arity(node.op) == 2 ? bounds_of(pool, node.b) : a;
  return bounds_apply(&node, pool_width(pool, node.a), a, b);
}

/* `term` when counting, and anything at all in a proof. */
static NodeId doubted(Terms *terms, NodeId term, uint64_t key) {
  NodeId doubt = terms_keyed(terms, hash_mix(key, term), pool_width(&terms->pool, term),
                             (Variable){.limit = 1});
  return pool_binary(&terms->pool, NODE_XOR, term, doubt);
}

static NodeId entry_of_constant(Terms *terms, Element element, unsigned width) {
  const Model *model = terms->model;
  Pool *pool = &terms->pool;
  LLVMValueRef contents = LLVMGetInitializer(element.base);
  uint64_t size = LLVMABISizeOfType(model->layout, LLVMTypeOf(contents)), value;
  if (!element.index)
    return storage_read(model, contents, element.fixed, width / 8, &value)
               ? pool_constant(pool, width, value)
               : NODE_NONE;
  NodeId index = terms_value(terms, element.index);
  if (!index || element.fixed >= size)
    return NODE_NONE;
  index = pool_resize(pool, index, 64, true);
  uint64_t length = (size - element.fixed - 1) / element.stride + 1;
  length = element.length ? MIN(length, element.length) : length;
  uint64_t highest = bounds_of(pool, index).high;
  length = highest < length ? highest + 1 : length;

  NodeTable table = {0};
  uint32_t count = (uint32_t)MIN(length, ENTRIES); /* of a longer table, an even sample */
  for (uint32_t i = 0; i < count; i++)
    if (!storage_read(model, contents, element.fixed + i * length / count * element.stride,
                      width / 8, &table.entries[i]))
      return NODE_NONE;
  if (highest < count)
    return pool_table(pool, width, &table, pool_resize(pool, index, 8, false));
  uint64_t key = hash_mix(hash_mix(map_pointer_key(element.base), element.fixed),
                          hash_mix(hash_mix(index, element.stride), length));
  NodeId any = terms_keyed(terms, key, 8, (Variable){.limit = count, .is_rough = count < length});
  return doubted(terms, pool_table(pool, width, &table, any), key);
}

/* The low byte decides a character's class, as EOF and 255 have none. It does not decide what
 * tolower returns. */
static NodeId entry_of_ctype(Terms *terms, LLVMValueRef call, LLVMValueRef character,
                             unsigned width) {
  NodeTable table;
  NodeId index = terms_value(terms, character);
  CtypeKind kind = library_ctype(LLVMGetCalledValue(call), table.entries);
  if (!index || kind == CTYPE_NONE)
    return NODE_NONE;
  Pool *pool = &terms->pool;
  NodeId entry = pool_table(pool, width, &table, pool_resize(pool, index, 8, false));
  bool is_sure = kind == CTYPE_CLASS && !LLVMGetNamedFunction(terms->model->module, "setlocale") &&
                 !LLVMGetNamedFunction(terms->model->module, "uselocale");
  return is_sure ? entry : doubted(terms, entry, map_pointer_key(call));
}

NodeId lookups_term(Terms *terms, LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  unsigned width = operator_width(type);
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || width % 8)
    return NODE_NONE;
  if (LLVMIsACallInst(instruction) && LLVMGetNumArgOperands(instruction) == 1)
    return entry_of_ctype(terms, instruction, LLVMGetOperand(instruction, 0), width);
  Element element = {0};
  if (!LLVMIsALoadInst(instruction) || !load_is_plain(instruction) ||
      !take_apart(terms->model->layout, LLVMGetOperand(instruction, 0), &element))
    return NODE_NONE;
  if (storage_is_constant(terms->model, element.base))
    return entry_of_constant(terms, element, width);
  /* glibc's macros read (*__ctype_b_loc())[c]. */
  LLVMValueRef locator = LLVMIsALoadInst(element.base) ? LLVMGetOperand(element.base, 0) : NULL;
  if (locator && LLVMIsACallInst(locator) && element.index && !element.fixed)
    return entry_of_ctype(terms, locator, element.index, width);
  return NODE_NONE;
}
