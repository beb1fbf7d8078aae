/* Lets the tool force the sites that could be checking a checksum; see Bypass in abi/probe.h. */
#include "base/map.h"
#include "instrument/instrument.h"
#include "instrument/probing.h"

static LLVMValueRef without_casts(LLVMValueRef value) {
  while (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) || LLVMIsATruncInst(value))
    value = LLVMGetOperand(value, 0);
  return value;
}

static bool is_wide_variable(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(without_casts(value));
  return !LLVMIsAConstant(value) && LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(type) >= 8;
}

/* The values that a condition repeats, nearest first. Each is listed once: in an interpreter's
 * loop, hundreds of phis all take their values from one another. */
typedef struct {
  Values values;
  Map seen;
} Echoes;

static void add_echo(Echoes *echoes, LLVMValueRef value) {
  value = without_casts(value);
  if (LLVMIsAInstruction(value) && map_add(&echoes->seen, map_pointer_key(value)))
    vec_push(&echoes->values, value);
}

static void add_results(Echoes *echoes, LLVMValueRef function) {
  each_block (block, function) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(last) && LLVMGetNumOperands(last))
      add_echo(echoes, LLVMGetOperand(last, 0));
  }
}

static bool is_constant_data(LLVMValueRef pointer) {
  return LLVMIsAGlobalVariable(pointer) && LLVMIsGlobalConstant(pointer);
}

static bool compares_variable_bytes(LLVMValueRef call) {
  const char *name = value_name(editor_callee(call));
  return (strcmp(name, "memcmp") == 0 || strcmp(name, "bcmp") == 0) &&
         LLVMGetNumArgOperands(call) == 3 && !is_constant_data(LLVMGetOperand(call, 0)) &&
         !is_constant_data(LLVMGetOperand(call, 1));
}

/* Whether the value tells if two numbers or arrays are equal, neither of them a constant. If it
 * only repeats other values, adds those. */
static bool tells_agreement(Echoes *echoes, LLVMValueRef value) {
  if (LLVMIsAICmpInst(value)) {
    LLVMValueRef a = LLVMGetOperand(value, 0), b = LLVMGetOperand(value, 1);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(value);
    if (predicate != LLVMIntEQ && predicate != LLVMIntNE)
      return false;
    if (LLVMIsAConstantInt(b))
      add_echo(echoes, a);
    return is_wide_variable(a) && is_wide_variable(b);
  }
  for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
    add_echo(echoes, LLVMGetIncomingValue(value, i));
  if (!value_is_call(value) || !editor_callee(value))
    return false;
  add_results(echoes, editor_callee(value));
  return compares_variable_bytes(value);
}

bool instrument_can_bypass(const Site *site) {
  enum { DEPTH = 5 };
  if (site->is_switch || site->is_label)
    return false;
  Echoes echoes = {0};
  bool tells = false;
  size_t next = 0;
  add_echo(&echoes, LLVMGetCondition(site->terminator));
  for (unsigned depth = 0; depth < DEPTH; depth++)
    for (size_t end = echoes.values.count; next < end && !tells; next++)
      tells = tells_agreement(&echoes, echoes.values.items[next]);
  vec_free(&echoes.values);
  map_free(&echoes.seen);
  return tells;
}

/* condition ^= bypasses[site] >> condition & 1 */
void probing_visit_site(Probe *probe, uint32_t site) {
  Editor *editor = &probe->editor;
  LLVMBuilderRef builder = editor->builder;
  LLVMValueRef branch = editor->sites->sites.items[site].terminator;
  if (!instrument_can_bypass(&editor->sites->sites.items[site]))
    return;
  editor_before(editor, branch);
  LLVMValueRef condition = LLVMGetCondition(branch);
  LLVMValueRef place = probing_byte_at(editor, probe->bypasses, editor_i64(editor, site));
  LLVMValueRef bypass =
      probing_tagged(probe, LLVMBuildLoad2(builder, editor->i8, place, ""), probe->bypass_tag);
  LLVMValueRef bit =
      LLVMBuildLShr(builder, bypass, LLVMBuildZExt(builder, condition, editor->i8, ""), "");
  LLVMSetCondition(branch,
                   LLVMBuildXor(builder, condition,
                                LLVMBuildTrunc(builder, bit, LLVMTypeOf(condition), ""), ""));
}
