#include "model/cfg/roots.h"

#include "abi/node.h"
#include "model/structure.h"

static unsigned width_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? MIN(LLVMGetIntTypeWidth(type), 64) : 64;
}

static bool is_conversion(LLVMValueRef value) {
  unsigned opcode = value_opcode(value);
  return opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc || opcode == LLVMFreeze;
}

static Root before_conversion(Root root) {
  bool is_signed = value_opcode(root.value) == LLVMSExt;
  root.value = LLVMGetOperand(root.value, 0);
  if (width_of(root.value) < root.width) {
    root.width = width_of(root.value);
    root.is_signed = is_signed;
  }
  return root;
}

typedef struct {
  const OriginIndex *index;
  Roots pending;
  Origins step;
  Map seen;
  Roots *found;
} Walk;

static void step_back(Walk *walk, Root later) {
  walk->step.count = 0;
  if (!origins_find(walk->index, later.value, &walk->step))
    vec_push(walk->found, later);
  if (LLVMIsALoadInst(later.value) && origins_is_field(walk->index, later.value) &&
      walk->step.count)
    vec_push(walk->found, (Root){.value = LLVMConstNull(LLVMTypeOf(later.value)),
                                 .width = later.width,
                                 .is_implied = true});
  vec_each (earlier, &walk->step) {
    if (LLVMTypeOf(earlier->value) == LLVMTypeOf(later.value))
      vec_push(&walk->pending,
               (Root){earlier->value, earlier->giver, later.width, later.is_signed, false});
  }
}

/* All loads of one place have the same origins. */
static uint64_t key_of(const OriginIndex *index, LLVMValueRef value) {
  uint64_t place = LLVMIsALoadInst(value) ? origins_place(index, value) : 0;
  return place ? ~place : map_pointer_key(value);
}

bool roots_find(const OriginIndex *index, LLVMValueRef value, size_t limit, Roots *roots) {
  Walk walk = {.index = index, .found = roots};
  vec_push(&walk.pending, (Root){.value = value, .width = width_of(value)});
  size_t next = 0;
  for (; next < walk.pending.count && walk.seen.count < limit; next++) {
    Root root = walk.pending.items[next];
    while (is_conversion(root.value))
      root = before_conversion(root);
    if (LLVMIsAConstant(root.value))
      vec_push(roots, root);
    else if (map_add(&walk.seen, key_of(index, root.value)))
      step_back(&walk, root);
  }
  bool is_whole = next == walk.pending.count;
  vec_free(&walk.pending);
  vec_free(&walk.step);
  map_free(&walk.seen);
  return is_whole;
}

uint64_t root_convert(Root root, uint64_t number) {
  number &= node_mask(root.width);
  return root.is_signed ? (uint64_t)node_signed(number, root.width) : number;
}

uint64_t root_constant(Root root) {
  bool fits = LLVMGetIntTypeWidth(LLVMTypeOf(root.value)) <= 64;
  return fits ? root_convert(root, LLVMConstIntGetZExtValue(root.value)) : 0;
}
