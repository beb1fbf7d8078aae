#include "program/label_sites.h"

#include "labels/labels.h"
#include "program/bitcode.h"

static const char marks_metadata[] = "byway.covers"; /* a key and its sides, for each label */

enum { SIDE_TRUE = 1, SIDE_FALSE = 2 };

/* Of blocks between a label and its branch. Only compound decisions have more, in vain. */
enum { DISTANCE_LIMIT = 32 };

static LLVMContextRef context_of(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

static unsigned kind_of(LLVMValueRef value, const char *name) {
  return LLVMGetMDKindIDInContext(context_of(value), name, (unsigned)strlen(name));
}

void label_sites_read(LLVMValueRef terminator, LabelMarks *marks) {
  LLVMValueRef node = LLVMGetMetadata(terminator, kind_of(terminator, marks_metadata));
  marks->count = 0;
  for (unsigned i = 0; node && i < LLVMGetMDNodeNumOperands(node); i += 2)
    vec_push(marks, (LabelMark){LLVMConstIntGetZExtValue(LLVMGetOperand(node, i)),
                                (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(node, i + 1))});
}

static void set_node(LLVMValueRef branch, const char *name, LLVMMetadataRef *parts, size_t count) {
  LLVMContextRef context = context_of(branch);
  LLVMSetMetadata(branch, kind_of(branch, name),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, parts, count)));
}

static void add_mark(LLVMValueRef branch, LLVMValueRef marker, unsigned sides) {
  LLVMValueRef key = LLVMGetOperand(marker, 0);
  LLVMValueRef node = LLVMGetMetadata(branch, kind_of(branch, marks_metadata));
  Vec(LLVMMetadataRef) parts = {0};
  for (unsigned i = 0; node && i < LLVMGetMDNodeNumOperands(node); i++)
    vec_push(&parts, LLVMValueAsMetadata(LLVMGetOperand(node, i)));
  vec_push(&parts, LLVMValueAsMetadata(key));
  vec_push(&parts, LLVMValueAsMetadata(LLVMConstInt(LLVMTypeOf(key), sides, false)));
  set_node(branch, marks_metadata, parts.items, parts.count);
  vec_free(&parts);
}

static bool is_pin(LLVMValueRef function) {
  return strstr(value_name(function), LABELS_PIN);
}

static bool is_boolean(LLVMValueRef value) {
  return LLVMTypeOf(value) == LLVMInt1TypeInContext(context_of(value));
}

/* The truth value that `value` repeats or negates, after a detour through an int. */
static LLVMValueRef strip(LLVMValueRef value, bool *negated) {
  bool is_xor = LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMXor;
  bool is_equal = LLVMIsAICmpInst(value) && LLVMGetICmpPredicate(value) == LLVMIntEQ;
  if ((!is_xor && !is_equal) || !LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
    return value;
  LLVMValueRef inner = LLVMGetOperand(value, 0);
  inner = LLVMIsAZExtInst(inner) ? LLVMGetOperand(inner, 0) : inner;
  if (!is_boolean(inner) || LLVMIsNull(LLVMGetOperand(value, 1)) != is_equal)
    return value;
  *negated = !*negated;
  return strip(inner, negated);
}

static void test_atom_itself(LLVMValueRef branch) {
  bool negated = false;
  LLVMSetCondition(branch, strip(LLVMGetCondition(branch), &negated));
  if (negated) {
    LLVMBasicBlockRef first = LLVMGetSuccessor(branch, 0);
    LLVMSetSuccessor(branch, 0, LLVMGetSuccessor(branch, 1));
    LLVMSetSuccessor(branch, 1, first);
  }
}

static bool may_not_return(LLVMBasicBlockRef block, LLVMValueRef marker_function) {
  each_instruction (instruction, block)
    if (LLVMIsACallInst(instruction) && LLVMGetCalledValue(instruction) != marker_function)
      return true;
  return false;
}

static LLVMValueRef branch_on(LLVMValueRef marker) {
  return LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(marker));
}

/* The program's own branch that is reached exactly when the marker is, or NULL. Each label's `if`
 * has an empty body, so it goes on in its second successor either way. */
static LLVMValueRef find_next_branch(LLVMValueRef marker) {
  LLVMValueRef function = LLVMGetCalledValue(marker), branch = branch_on(marker);
  for (unsigned distance = 0; distance < DISTANCE_LIMIT; distance++) {
    LLVMBasicBlockRef block = LLVMGetSuccessor(branch, 1);
    branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        LLVMIsConstant(LLVMGetCondition(branch)) || may_not_return(block, function))
      return NULL;
    if (!LLVMIsACallInst(LLVMGetCondition(branch)))
      return LLVMGetMetadata(branch, kind_of(branch, SYNTHETIC_METADATA)) ? NULL : branch;
  }
  return NULL;
}

/* Has the next branch stand for the label, if it can. */
static bool attach(LLVMValueRef marker) {
  LLVMValueRef holds = LLVMGetOperand(marker, 1), branch = find_next_branch(marker);
  if (!branch || LLVMIsNull(holds))
    return false;
  test_atom_itself(branch);
  bool negated = false;
  if (LLVMIsAConstantInt(holds))
    add_mark(branch, marker, SIDE_TRUE | SIDE_FALSE);
  else if (strip(holds, &negated) == LLVMGetCondition(branch))
    add_mark(branch, marker, negated ? SIDE_FALSE : SIDE_TRUE);
  else
    return false;
  return true;
}

static void remove_branch(LLVMValueRef branch, LLVMBuilderRef builder) {
  LLVMBasicBlockRef body = LLVMGetSuccessor(branch, 0);
  LLVMPositionBuilderBefore(builder, branch);
  LLVMBuildBr(builder, LLVMGetSuccessor(branch, 1));
  LLVMInstructionEraseFromParent(branch);
  LLVMDeleteBasicBlock(body);
}

static LLVMValueRef freeze_before(LLVMValueRef call, LLVMValueRef value, LLVMBuilderRef builder) {
  LLVMPositionBuilderBefore(builder, call);
  return LLVMBuildFreeze(builder, value, "");
}

/* A branch on a constant would be no site. */
static void make_site(LLVMValueRef marker, LLVMBuilderRef builder) {
  LLVMValueRef holds = LLVMGetOperand(marker, 1), branch = branch_on(marker);
  LLVMSetCondition(branch, LLVMIsConstant(holds) ? freeze_before(marker, holds, builder) : holds);
  set_node(branch, LABEL_METADATA, NULL, 0);
  add_mark(branch, marker, SIDE_TRUE);
}

static void resolve_markers(LLVMValueRef function, LLVMBuilderRef builder) {
  Vec(LLVMValueRef) needless = {0}, own = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef marker = LLVMGetUser(use);
    if (LLVMIsNull(LLVMGetOperand(marker, 1)) || attach(marker))
      vec_push(&needless, marker);
    else
      vec_push(&own, marker);
  }
  vec_each (marker, &needless)
    remove_branch(branch_on(*marker), builder);
  vec_each (marker, &own)
    make_site(*marker, builder);
  for (LLVMUseRef use; (use = LLVMGetFirstUse(function));)
    LLVMInstructionEraseFromParent(LLVMGetUser(use));
  vec_free(&needless);
  vec_free(&own);
}

static void resolve_pins(LLVMValueRef function, LLVMBuilderRef builder) {
  for (LLVMUseRef use; (use = LLVMGetFirstUse(function));) {
    LLVMValueRef call = LLVMGetUser(use);
    LLVMReplaceAllUsesWith(call, freeze_before(call, LLVMGetOperand(call, 0), builder));
    LLVMInstructionEraseFromParent(call);
  }
}

bool label_sites_resolve(LLVMModuleRef module, Error *error) {
  LLVMValueRef marker_function = LLVMGetNamedFunction(module, LABELS_MARKER);
  if (!marker_function)
    return true;
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  each_function (function, module)
    if (is_pin(function))
      resolve_pins(function, builder);
  /* A condition that went through a temporary becomes the comparison that it was. */
  bool ok = sites_run_passes(module, "function(instsimplify)", NULL, error);
  if (ok)
    resolve_markers(marker_function, builder);
  LLVMDisposeBuilder(builder);
  return ok && sites_run_passes(module, "function(dce)", NULL, error);
}
