#include "blockers/copies.h"

#include "abi/node.h"

Copies copies_new(LLVMModuleRef module, const Map *open_blocks) {
  return (Copies){origins_index(module, FIELDS_BY_BEGINNING), .open_blocks = open_blocks};
}

void copies_free(Copies *copies) {
  origins_free(&copies->index);
  vec_free(&copies->pending);
  map_free(&copies->seen);
}

static bool is_handed_on(const Copies *copies, Origin origin) {
  return !origin.giver ||
         map_find(copies->open_blocks, map_pointer_key(LLVMGetInstructionParent(origin.giver)));
}

/* Puts what the value is a copy of in its place. False if it may be the number by itself. `mask`
 * has the bits that every cast so far has kept. */
static bool pass_on(Copies *copies, LLVMValueRef value, uint64_t number, uint64_t mask) {
  if (LLVMIsAConstantInt(value))
    return LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 &&
           ((LLVMConstIntGetZExtValue(value) ^ number) & mask);
  if (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) || LLVMIsATruncInst(value)) {
    vec_push(&copies->pending, (Origin){LLVMGetOperand(value, 0), NULL});
    return true;
  }
  if (LLVMIsALoadInst(value) && !(number & mask))
    return false; /* memory is zeroed without a store to the field */
  return origins_find(&copies->index, value, &copies->pending);
}

bool copies_may_equal(Copies *copies, LLVMValueRef value, uint64_t number) {
  uint64_t mask = UINT64_MAX;
  map_clear(&copies->seen);
  copies->pending.count = 0;
  vec_push(&copies->pending, (Origin){value, NULL});
  while (copies->pending.count) {
    Origin origin = vec_pop(&copies->pending);
    if (!is_handed_on(copies, origin) || !map_add(&copies->seen, map_pointer_key(origin.value)))
      continue;
    if (LLVMGetTypeKind(LLVMTypeOf(origin.value)) != LLVMIntegerTypeKind)
      return true;
    mask &= node_mask(LLVMGetIntTypeWidth(LLVMTypeOf(origin.value)));
    if (!pass_on(copies, origin.value, number, mask))
      return true;
  }
  return false;
}
