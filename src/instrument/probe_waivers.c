/* Lets the tool force the sites that could be checking a checksum; see Waiver in abi/probe.h. */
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

static bool returns_agreement(LLVMValueRef function, unsigned depth);

/* Whether the value may tell if two numbers are equal, neither of them a constant. */
static bool tells_agreement(LLVMValueRef value, unsigned depth) {
  value = without_casts(value);
  if (!depth--)
    return false;
  if (LLVMIsAICmpInst(value)) {
    LLVMValueRef a = LLVMGetOperand(value, 0), b = LLVMGetOperand(value, 1);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(value);
    return (predicate == LLVMIntEQ || predicate == LLVMIntNE) &&
           (LLVMIsAConstantInt(b) ? tells_agreement(a, depth)
                                  : is_wide_variable(a) && is_wide_variable(b));
  }
  for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
    if (tells_agreement(LLVMGetIncomingValue(value, i), depth))
      return true;
  LLVMValueRef callee = editor_is_call(value) ? editor_callee(value) : NULL;
  return callee && returns_agreement(callee, depth);
}

static bool returns_agreement(LLVMValueRef function, unsigned depth) {
  each_block (block, function) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(last) && LLVMGetNumOperands(last) &&
        tells_agreement(LLVMGetOperand(last, 0), depth))
      return true;
  }
  return false;
}

bool instrument_can_waive(const Site *site) {
  enum { DEPTH = 5 };
  return !site->is_switch && !site->is_label &&
         tells_agreement(LLVMGetCondition(site->terminator), DEPTH);
}

/* condition ^= waivers[site] >> condition & 1 */
void probing_visit_site(Probe *probe, uint32_t site) {
  Editor *editor = &probe->editor;
  LLVMBuilderRef builder = editor->builder;
  LLVMValueRef branch = editor->sites->sites.items[site].terminator;
  if (!instrument_can_waive(&editor->sites->sites.items[site]))
    return;
  editor_before(editor, branch);
  LLVMValueRef condition = LLVMGetCondition(branch);
  LLVMValueRef place = probing_byte_at(editor, probe->waivers, editor_i64(editor, site));
  LLVMValueRef waiver =
      probing_tagged(probe, LLVMBuildLoad2(builder, editor->i8, place, ""), probe->waiver_tag);
  LLVMValueRef bit =
      LLVMBuildLShr(builder, waiver, LLVMBuildZExt(builder, condition, editor->i8, ""), "");
  LLVMSetCondition(branch,
                   LLVMBuildXor(builder, condition,
                                LLVMBuildTrunc(builder, bit, LLVMTypeOf(condition), ""), ""));
}
