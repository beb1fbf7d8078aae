/* Joins what a value's origins hold. Arithmetic among them is judged by its operands, and where it
 * feeds itself, as `n++` does, by its operator. */
#include "model/selectivity/holdings.h"

#include "abi/node_apply.h"
#include "model/library.h"
#include "model/selectivity/operators.h"
#include "sites/operators.h"

enum {
  WALK_LIMIT = 600,     /* steps of one walk; more add nothing but time */
  CONSTANT_LIMIT = 256, /* a value with more is as good as a count */
  DEPTH_LIMIT = 24,     /* of arithmetic on arithmetic; a word of 8 bytes has about 10 levels */
};

static void add_constant(Holding *holding, uint64_t constant) {
  constant &= node_mask(holding->width);
  vec_each (known, &holding->constants) {
    if (*known == constant)
      return;
  }
  if (holding->constants.count < CONSTANT_LIMIT)
    vec_push(&holding->constants, constant);
  else
    holding->kind = MAX(holding->kind, HOLDS_COUNT);
}

static void add_kind(Holding *holding, HoldingKind kind) {
  holding->kind = MAX(holding->kind, kind);
}

/* A byte is likelier to give any one value than a word is, so it stands for the words beside it. */
static void add_bits(Holding *holding, unsigned bits, bool is_signed) {
  bool is_byte = bits <= 8;
  if (!holding->bits || (is_byte == (holding->bits <= 8) ? bits > holding->bits : is_byte)) {
    holding->bits = bits;
    holding->is_signed = is_signed;
  }
  add_kind(holding, is_byte ? HOLDS_BYTE : HOLDS_WORD);
}

static void add_external_result(Holding *holding, LLVMValueRef function, Root root) {
  uint64_t table[UINT8_MAX + 1];
  EffectKind effect = library_effect(function).kind;
  if (effect == EFFECT_GET_BYTE || library_ctype(function, table) != CTYPE_NONE)
    add_bits(holding, 8, false);
  else if (effect == EFFECT_COMPARE)
    add_bits(holding, 8, true); /* the difference of two bytes */
  else if (effect == EFFECT_UNKNOWN)
    add_bits(holding, root.width, root.is_signed);
  else if (effect == EFFECT_PARSE || text_starts_with(value_name(function), "ato"))
    add_kind(holding, HOLDS_NUMERAL);
  else
    add_kind(holding, HOLDS_COUNT);
}

static bool is_harness_parameter(LLVMValueRef value) {
  return LLVMIsAArgument(value) &&
         strcmp(value_name(LLVMGetParamParent(value)), "LLVMFuzzerTestOneInput") == 0;
}

/* Whether a variable is handed to a function of libc that reads or copies. */
static bool is_buffer(LLVMValueRef variable) {
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMValueRef callee = value_is_call(user) ? LLVMGetCalledValue(user) : user;
    EffectKind effect = LLVMIsAFunction(callee) ? library_effect(callee).kind : EFFECT_NONE;
    if (effect == EFFECT_READ || effect == EFFECT_COPY ||
        (value_opcode(user) == LLVMGetElementPtr && is_buffer(user)))
      return true;
  }
  return false;
}

static bool points_to_input(Holdings *holdings, LLVMValueRef address, unsigned depth);

static bool has_root_in_input(Holdings *holdings, LLVMValueRef address, unsigned depth) {
  enum { POINTER_WALK_LIMIT = 16, DEEPEST = 3 };
  if (LLVMIsAAllocaInst(address) || LLVMIsAGlobalVariable(address))
    return is_buffer(address);
  Roots roots = {0};
  bool is_input = false;
  roots_find(holdings->index, address, POINTER_WALK_LIMIT, &roots);
  vec_each (root, &roots) {
    bool is_variable = LLVMIsAAllocaInst(root->value) || LLVMIsAGlobalVariable(root->value);
    if (is_variable || (value_opcode(root->value) == LLVMGetElementPtr && depth < DEEPEST))
      is_input = is_input || points_to_input(holdings, root->value, depth + 1);
    else
      is_input |= is_harness_parameter(root->value);
  }
  vec_free(&roots);
  return is_input;
}

/* Whether an address plainly lies in the input, or in a copy of it. Answers are kept, since a table
 * can have thousands of users, each of which asks. */
static bool points_to_input(Holdings *holdings, LLVMValueRef address, unsigned depth) {
  enum { UNASKED, IS_OUTSIDE, IS_INPUT };
  while (value_opcode(address) == LLVMGetElementPtr)
    address = LLVMGetOperand(address, 0);
  uint64_t key = map_pointer_key(address);
  if (map_get(&holdings->verdict_on_address, key) == UNASKED) {
    *map_at(&holdings->verdict_on_address, key) = IS_OUTSIDE; /* for a pointer that feeds itself */
    if (has_root_in_input(holdings, address, depth))
      *map_at(&holdings->verdict_on_address, key) = IS_INPUT;
  }
  return map_get(&holdings->verdict_on_address, key) == IS_INPUT;
}

/* Taken for input are a byte, a number that is not aligned, and a field that nothing stores to. */
static void add_load(Holdings *holdings, Holding *holding, Root root) {
  const OriginIndex *index = holdings->index;
  LLVMValueRef load = root.value;
  unsigned width = operator_width(LLVMTypeOf(load));
  if (!origins_has_stores(index, load) &&
      (width <= 8 || LLVMGetAlignment(load) * 8 < width || origins_is_field(index, load) ||
       points_to_input(holdings, LLVMGetOperand(load, 0), 0)))
    add_bits(holding, root.width, root.is_signed);
  else
    holding->is_open = true;
}

static void add_parameter(Holding *holding, Root root) {
  LLVMValueRef function = LLVMGetParamParent(root.value);
  if (is_harness_parameter(root.value))
    add_kind(holding, HOLDS_COUNT);
  else if (!LLVMGetFirstUse(function) || root.width <= 8)
    add_bits(holding, root.width, root.is_signed);
  else
    holding->is_open = true;
}

static void add_part(Holding *holding, const Holding *part, Root root) {
  vec_each (constant, &part->constants)
    add_constant(holding, root_convert(root, *constant));
  holding->is_open |= part->is_open;
  if (part->kind == HOLDS_BYTE || part->kind == HOLDS_WORD)
    add_bits(holding, MIN(part->bits, root.width),
             part->bits < root.width ? part->is_signed : root.is_signed);
  else
    add_kind(holding, part->kind);
}

static void add_root(Holdings *holdings, Holding *holding, Root root) {
  LLVMValueRef value = root.value;
  if (LLVMIsAConstantInt(value))
    add_constant(holding, root_constant(root));
  else if (LLVMIsAICmpInst(value) || LLVMIsAFCmpInst(value))
    for (uint64_t truth = 0; truth < 2; truth++)
      add_constant(holding, root_convert(root, truth));
  else if (LLVMIsABinaryOperator(value))
    add_part(holding, holding_of(holdings, value), root);
  else if (LLVMIsALoadInst(value))
    add_load(holdings, holding, root);
  else if (LLVMIsAArgument(value))
    add_parameter(holding, root);
  else if (value_is_call(value) && LLVMIsAFunction(LLVMGetCalledValue(value)))
    add_external_result(holding, LLVMGetCalledValue(value), root);
  else if (value_opcode(value) == LLVMPtrToInt)
    add_kind(holding, HOLDS_COUNT); /* such numbers are subtracted from each other */
  else if (!LLVMIsUndef(value))
    holding->is_open = true;
}

static void join_roots(Holdings *holdings, Holding *holding, LLVMValueRef value) {
  Roots roots = {0};
  holding->is_open = !roots_find(holdings->index, value, WALK_LIMIT, &roots);
  vec_each (root, &roots) {
    holding->is_in_memory |= root->is_implied;
    add_root(holdings, holding, *root);
  }
  vec_free(&roots);
  /* Among enough constants, what is out of sight is likely to be one of them, as from a stack. */
  if (holding->is_open && holding->kind == HOLDS_CONSTANTS && holding->constants.count < 2)
    holding->kind = HOLDS_NUMERAL;
}

static unsigned bits_of(const Holding *holding) {
  uint64_t all = 0;
  vec_each (constant, &holding->constants)
    all |= *constant;
  return holding->kind == HOLDS_CONSTANTS ? 64 - (unsigned)__builtin_clzll(all | 1) : holding->bits;
}

/* Of an operator on bits of the input and constants. */
static unsigned bits_of_result(NodeOp op, const Holding *a, const Holding *b) {
  unsigned first = bits_of(a), second = bits_of(b);
  unsigned shift = b->kind == HOLDS_CONSTANTS && b->constants.count == 1
                       ? (unsigned)MIN(b->constants.items[0], 64)
                       : 0;
  switch (op) {
  case NODE_SHL:
    return first + shift;
  case NODE_LSHR:
  case NODE_ASHR:
    return first > shift ? first - shift : 1;
  case NODE_MUL:
    return first + second;
  case NODE_AND:
  case NODE_UREM:
  case NODE_SREM:
    return MIN(first, second);
  case NODE_OR:
  case NODE_XOR:
    return MAX(first, second);
  default: /* adding a constant moves a number, and leaves it as many values */
    return MAX(a->bits, b->bits);
  }
}

static void combine_constants(Holding *holding, Node node, const Holding *a, const Holding *b) {
  vec_each (first, &a->constants) {
    for (size_t i = 0; holding->kind == HOLDS_CONSTANTS && i < b->constants.count; i++)
      add_constant(holding, node_apply(&node, NULL, node.width, *first, b->constants.items[i]));
  }
}

static void combine_operands(Holdings *holdings, Holding *holding, LLVMValueRef value) {
  Node node = {.op = sites_operator(value_opcode(value)), .width = (uint8_t)holding->width};
  bool sets_flags = node.op == NODE_AND || node.op == NODE_OR || node.op == NODE_XOR;
  holding->kind =
      sets_flags ? HOLDS_CONSTANTS : HOLDS_COUNT; /* for an operand that is its result */
  const Holding *a = holding_of(holdings, LLVMGetOperand(value, 0));
  const Holding *b = holding_of(holdings, LLVMGetOperand(value, 1));
  *holding = (Holding){.width = node.width, .is_open = a->is_open || b->is_open};
  bool has_bits = a->kind == HOLDS_BYTE || a->kind == HOLDS_WORD || b->kind == HOLDS_BYTE ||
                  b->kind == HOLDS_WORD;
  bool has_count = a->kind == HOLDS_COUNT || b->kind == HOLDS_COUNT;
  if (a->kind == HOLDS_NUMERAL || b->kind == HOLDS_NUMERAL || (has_count && has_bits))
    holding->kind = HOLDS_NUMERAL;
  else if (has_count)
    holding->kind = HOLDS_COUNT;
  else if (has_bits)
    add_bits(holding, MIN(bits_of_result(node.op, a, b), node.width), false);
  else
    combine_constants(holding, node, a, b);
  if (holding->kind != HOLDS_CONSTANTS)
    holding->constants.count = 0;
}

const Holding *holding_of(Holdings *holdings, LLVMValueRef value) {
  uint32_t *number = map_at(&holdings->number_of_value, map_pointer_key(value));
  if (*number)
    return holdings->known.items[*number - 1];
  Holding *holding = memory_new(1, sizeof *holding);
  vec_push(&holdings->known, holding);
  *number = (uint32_t)holdings->known.count;
  holding->width = operator_width(LLVMTypeOf(value));
  holdings->depth++;
  if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind || !holding->width ||
      holdings->depth > DEPTH_LIMIT)
    holding->kind = HOLDS_NUMERAL;
  else if (LLVMIsABinaryOperator(value))
    combine_operands(holdings, holding, value);
  else
    join_roots(holdings, holding, value);
  holdings->depth--;
  return holding;
}

void holdings_free(Holdings *holdings) {
  vec_each (holding, &holdings->known) {
    vec_free(&(*holding)->constants);
    free(*holding);
  }
  vec_free(&holdings->known);
  map_free(&holdings->number_of_value);
  map_free(&holdings->verdict_on_address);
}
