/* A small interpreter for functions that only read. Its values are constants of a Pool, and an
 * address is an object's number, counted from 1, above an offset. */
#include "model/selectivity/compare_detection.h"

#include "model/library.h"
#include "model/selectivity/operators.h"
#include "model/selectivity/storage.h"

#include <ctype.h>

enum {
  TEXT_LIMIT = 256,   /* longer strings are messages, not keywords */
  STEP_LIMIT = 20000, /* instructions in one run: 80 for each byte of the longest text */
  NESTING_LIMIT = 4,
  OFFSET_BITS = 32,
};

typedef struct {
  const Model *model;
  Pool pool;
  Values objects; /* constant globals; NULL stands for `text` */
  Bytes text;
  uint32_t steps, nesting;
} Stage;

typedef struct {
  Stage *stage;
  Map values;
} Frame;

static NodeId address_of(Stage *stage, LLVMValueRef object) {
  size_t index = 0;
  while (index < stage->objects.count && stage->objects.items[index] != object)
    index++;
  if (index == stage->objects.count)
    vec_push(&stage->objects, object);
  return pool_constant(&stage->pool, 64, (uint64_t)(index + 1) << OFFSET_BITS);
}

static bool load(const Stage *stage, uint64_t address, unsigned size, uint64_t *value) {
  uint64_t index = (address >> OFFSET_BITS) - 1, offset = address & node_mask(OFFSET_BITS);
  if (index >= stage->objects.count)
    return false;
  LLVMValueRef global = stage->objects.items[index];
  if (global)
    return storage_read(stage->model, LLVMGetInitializer(global), offset, size, value);
  *value = 0;
  for (unsigned i = 0; i < size && offset + i < stage->text.count; i++)
    *value |= (uint64_t)stage->text.items[offset + i] << 8 * i;
  return true;
}

static NodeId read_operand(void *context, LLVMValueRef value) {
  Frame *frame = context;
  Stage *stage = frame->stage;
  if (!LLVMIsConstant(value))
    return map_get(&frame->values, map_pointer_key(value));
  if (storage_is_constant(stage->model, value))
    return address_of(stage, value);
  if (LLVMIsAConstantExpr(value))
    return operator_apply(&stage->pool, stage->model->layout, value, read_operand, frame);
  return operator_constant(&stage->pool, value);
}

static bool compare(const Stage *stage, LLVMValueRef function, const uint64_t *arguments,
                    uint64_t *result) {
  const char *name = value_name(function);
  uint64_t limit = library_effect(function).argument ? arguments[2] : UINT64_MAX, a = 1, b = 1;
  for (uint64_t i = 0; i < limit && a == b && (a || !strstr(name, "str")); i++) {
    if (i > TEXT_LIMIT || !load(stage, arguments[0] + i, 1, &a) ||
        !load(stage, arguments[1] + i, 1, &b))
      return false;
    a = strstr(name, "case") ? (uint64_t)tolower((int)a) : a;
    b = strstr(name, "case") ? (uint64_t)tolower((int)b) : b;
  }
  *result = (uint64_t)((a > b) - (a < b));
  return true;
}

static bool run_library(const Stage *stage, LLVMValueRef function, const uint64_t *arguments,
                        uint64_t *result) {
  NodeTable table;
  if (library_effect(function).kind == EFFECT_COMPARE)
    return compare(stage, function, arguments, result);
  if (LLVMCountParams(function) == 1 && library_ctype(function, table.entries) != CTYPE_NONE) {
    *result = table.entries[(uint8_t)arguments[0]];
    return true;
  }
  uint64_t byte = 1;
  *result = 0;
  while (strcmp(value_name(function), "strlen") == 0 &&
         load(stage, arguments[0] + *result, 1, &byte) && byte)
    ++*result;
  return !byte;
}

static NodeId run_body(Frame *frame, LLVMValueRef function);

static NodeId run_call(Frame *caller, LLVMValueRef call) {
  Stage *stage = caller->stage;
  LLVMValueRef function = LLVMGetCalledValue(call);
  unsigned width = operator_width(LLVMTypeOf(call));
  if (!LLVMIsAFunction(function) || !width || stage->nesting == NESTING_LIMIT ||
      LLVMGlobalGetValueType(function) != LLVMGetCalledFunctionType(call))
    return NODE_NONE;
  Frame frame = {.stage = stage};
  uint64_t arguments[3] = {0}, value;
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    NodeId argument = read_operand(caller, LLVMGetOperand(call, i));
    *map_at(&frame.values, map_pointer_key(LLVMGetParam(function, i))) = argument;
    if (argument && i < COUNT_OF(arguments))
      arguments[i] = pool_node(&stage->pool, argument).value;
  }
  stage->nesting++;
  NodeId result = NODE_NONE;
  if (!LLVMIsDeclaration(function))
    result = run_body(&frame, function);
  else if (run_library(stage, function, arguments, &value))
    result = pool_constant(&stage->pool, width, value);
  stage->nesting--;
  map_free(&frame.values);
  return result;
}

static NodeId run_instruction(Frame *frame, LLVMValueRef instruction) {
  Stage *stage = frame->stage;
  if (LLVMIsACallInst(instruction))
    return run_call(frame, instruction);
  if (!LLVMIsALoadInst(instruction))
    return operator_apply(&stage->pool, stage->model->layout, instruction, read_operand, frame);
  NodeId address = read_operand(frame, LLVMGetOperand(instruction, 0));
  unsigned width = operator_width(LLVMTypeOf(instruction));
  uint64_t value;
  if (!address || !width || !load(stage, pool_node(&stage->pool, address).value, width / 8, &value))
    return NODE_NONE;
  return pool_constant(&stage->pool, width, value);
}

static LLVMBasicBlockRef choose_successor(Frame *frame, LLVMValueRef terminator) {
  if (LLVMIsABranchInst(terminator) && !LLVMIsConditional(terminator))
    return LLVMGetSuccessor(terminator, 0);
  bool decides = LLVMIsABranchInst(terminator) || LLVMIsASwitchInst(terminator);
  NodeId condition = decides ? read_operand(frame, LLVMGetOperand(terminator, 0)) : NODE_NONE;
  if (!condition)
    return NULL;
  if (LLVMIsABranchInst(terminator))
    return LLVMGetSuccessor(terminator, !pool_node(&frame->stage->pool, condition).value);
  for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
    if (read_operand(frame, value_of_case(terminator, i)) == condition)
      return LLVMGetSuccessor(terminator, i);
  return LLVMGetSuccessor(terminator, 0);
}

/* All at once, as one phi may feed another. The result is the first instruction after them. */
static LLVMValueRef run_phis(Frame *frame, LLVMValueRef phi, LLVMBasicBlockRef origin) {
  if (!LLVMIsAPHINode(phi))
    return phi;
  NodeId value = read_operand(frame, phi_incoming(phi, origin));
  LLVMValueRef rest = run_phis(frame, LLVMGetNextInstruction(phi), origin);
  *map_at(&frame->values, map_pointer_key(phi)) = value;
  return rest;
}

static NodeId run_body(Frame *frame, LLVMValueRef function) {
  LLVMValueRef instruction = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (frame->stage->steps++ < STEP_LIMIT) {
    if (LLVMIsAReturnInst(instruction))
      return read_operand(frame, LLVMGetOperand(instruction, 0));
    if (LLVMIsATerminatorInst(instruction)) {
      LLVMBasicBlockRef next = choose_successor(frame, instruction);
      if (!next)
        return NODE_NONE;
      instruction =
          run_phis(frame, LLVMGetFirstInstruction(next), LLVMGetInstructionParent(instruction));
      continue;
    }
    NodeId value = run_instruction(frame, instruction);
    *map_at(&frame->values, map_pointer_key(instruction)) = value;
    instruction = LLVMGetNextInstruction(instruction);
  }
  return NODE_NONE;
}

/* Copies the call's one constant string into `text`, which its other pointers then point to. A
 * number that is no constant is taken for the string's length. */
static bool set_stage(Frame *frame, LLVMValueRef call) {
  Stage *stage = frame->stage;
  unsigned strings = 0;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    NodeId address = value_is_pointer(argument) ? read_operand(frame, argument) : NODE_NONE;
    uint64_t start = address ? pool_node(&stage->pool, address).value : 0, byte;
    strings += start != 0;
    for (uint64_t j = 0; j < TEXT_LIMIT && load(stage, start + j, 1, &byte); j++)
      vec_push(&stage->text, (uint8_t)byte);
  }
  if (strings != 1 || !stage->text.count)
    return false;
  uint64_t length = stage->text.count - !vec_last(&stage->text);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    unsigned width = operator_width(LLVMTypeOf(argument));
    if (!LLVMIsConstant(argument) && width)
      *map_at(&frame->values, map_pointer_key(argument)) =
          value_is_pointer(argument) ? address_of(stage, NULL)
                                     : pool_constant(&stage->pool, width, length);
  }
  return true;
}

static NodeId run_changed(Frame *frame, LLVMValueRef call, size_t position, int change) {
  frame->stage->steps = 0;
  frame->stage->text.items[position] += change;
  NodeId result = run_call(frame, call);
  frame->stage->text.items[position] -= change;
  return result;
}

/* Comparing starts at the first byte. A string's closing NUL is not counted. */
static bool try_misses(Frame *frame, LLVMValueRef call, DetectedCompare *compare) {
  Stage *stage = frame->stage;
  NodeId equal = run_changed(frame, call, 0, 0);
  NodeId lower = equal ? run_changed(frame, call, 0, -1) : NODE_NONE;
  NodeId higher = lower ? run_changed(frame, call, 0, 1) : NODE_NONE;
  if (!higher || lower == equal || higher == equal)
    return false;
  size_t length = 1, end = stage->text.count - !vec_last(&stage->text);
  while (length < end && run_changed(frame, call, length, 1) != equal)
    length++;
  *compare = (DetectedCompare){(uint32_t)length, pool_node(&stage->pool, equal).value,
                               pool_node(&stage->pool, lower).value,
                               pool_node(&stage->pool, higher).value};
  return true;
}

bool compare_detect(const Model *model, LLVMValueRef call, DetectedCompare *compare) {
  Stage stage = {.model = model};
  Frame frame = {.stage = &stage};
  bool compares = set_stage(&frame, call) && try_misses(&frame, call, compare);
  map_free(&frame.values);
  pool_free(&stage.pool);
  vec_free(&stage.objects);
  vec_free(&stage.text);
  return compares;
}
