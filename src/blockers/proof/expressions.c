#include "blockers/proof/expressions.h"

#include "base/hash.h"
#include "instrument/editor.h"

/* Deeper expressions come from going round a loop, where nothing is gained. */
enum { OPERAND_LIMIT = 3, DEPTH_LIMIT = 12 };

typedef enum {
  FORM_VALUE,     /* `example` itself */
  FORM_LOAD,      /* what is at an address now; `example` is a load of it */
  FORM_OFFSET,    /* so many bytes past an address */
  FORM_OPERATION, /* what `example` does, to other operands */
} FormKind;

typedef struct {
  FormKind kind;
  LLVMValueRef example;
  int64_t offset;
  Expression operands[OPERAND_LIMIT];
  unsigned depth;
} Form;

struct Expressions {
  Writes *writes;
  Vec(Form) forms;
  Map numbers;
};

Expressions *expressions_new(const Dataflow *flow) {
  Expressions *expressions = memory_new(1, sizeof *expressions);
  expressions->writes = writes_new(flow);
  vec_push(&expressions->forms, (Form){0});
  return expressions;
}

void expressions_free(Expressions *expressions) {
  writes_free(expressions->writes);
  vec_free(&expressions->forms);
  map_free(&expressions->numbers);
  free(expressions);
}

LLVMValueRef expression_value(const Expressions *expressions, Expression expression) {
  const Form *form = &expressions->forms.items[expression];
  return form->kind == FORM_VALUE ? form->example : NULL;
}

static uint64_t hash_form(const Form *form) {
  uint64_t hash = hash_mix(form->kind, (uint64_t)form->offset);
  if (form->kind == FORM_VALUE)
    return hash_mix(hash, map_pointer_key(form->example));
  if (form->kind != FORM_OFFSET)
    hash = hash_mix(hash_mix(hash, LLVMGetInstructionOpcode(form->example)),
                    map_pointer_key(LLVMIsAGetElementPtrInst(form->example)
                                        ? LLVMGetGEPSourceElementType(form->example)
                                        : LLVMTypeOf(form->example)));
  if (LLVMIsAICmpInst(form->example))
    hash = hash_mix(hash, LLVMGetICmpPredicate(form->example));
  for (unsigned i = 0; i < OPERAND_LIMIT; i++)
    hash = hash_mix(hash, form->operands[i]);
  return hash;
}

/* Folds what stepping through text is made of: `text + 1 + 1` is `text[2]`. */
static Form simplified(const Expressions *expressions, Form form) {
  LLVMValueRef first = expression_value(expressions, form.operands[0]);
  LLVMValueRef index = expression_value(expressions, form.operands[1]);
  if (form.kind == FORM_OPERATION && LLVMIsASExtInst(form.example) && LLVMIsAConstantInt(first))
    return (Form){FORM_VALUE,
                  .example = LLVMConstInt(LLVMTypeOf(form.example),
                                          (uint64_t)LLVMConstIntGetSExtValue(first), 1)};
  if (form.kind == FORM_OPERATION && LLVMIsAGetElementPtrInst(form.example) && !form.operands[2] &&
      LLVMIsAConstantInt(index) &&
      LLVMGetGEPSourceElementType(form.example) ==
          LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(index))))
    form = (Form){FORM_OFFSET, .offset = LLVMConstIntGetSExtValue(index),
                  .operands = {form.operands[0]}};
  Form base = expressions->forms.items[form.operands[0]];
  if (form.kind == FORM_OFFSET && base.kind == FORM_OFFSET) {
    form.offset = (int64_t)((uint64_t)form.offset + (uint64_t)base.offset);
    form.operands[0] = base.operands[0];
  }
  return form.kind == FORM_OFFSET && !form.offset ? expressions->forms.items[form.operands[0]]
                                                  : form;
}

static Expression intern(Expressions *expressions, Form form) {
  form = simplified(expressions, form);
  form.depth = 0;
  for (unsigned i = 0; i < OPERAND_LIMIT; i++)
    form.depth = MAX(form.depth, 1 + expressions->forms.items[form.operands[i]].depth);
  if (form.depth > DEPTH_LIMIT)
    return 0;
  uint32_t *number = map_at(&expressions->numbers, hash_form(&form));
  if (!*number) {
    *number = (uint32_t)expressions->forms.count;
    vec_push(&expressions->forms, form);
  }
  return *number;
}

/* Whether memory at `at` is still as the load found it, as far as one block shows. */
static bool is_fresh(Expressions *expressions, LLVMValueRef load, LLVMValueRef at) {
  if (LLVMGetInstructionParent(load) != LLVMGetInstructionParent(at) || LLVMGetVolatile(load) ||
      LLVMGetOrdering(load) != LLVMAtomicOrderingNotAtomic)
    return false;
  LLVMValueRef next = load;
  while (next && next != at && !writes_may_change(expressions->writes, next, load))
    next = LLVMGetNextInstruction(next);
  return next == at;
}

static Expression expand(Expressions *expressions, LLVMValueRef value, LLVMValueRef at,
                         unsigned depth) {
  bool is_pure = LLVMIsAGetElementPtrInst(value) || LLVMIsACastInst(value) ||
                 LLVMIsABinaryOperator(value) || LLVMIsAICmpInst(value);
  Form form = {is_pure ? FORM_OPERATION : FORM_LOAD, .example = value};
  if (is_pure ? LLVMGetNumOperands(value) > OPERAND_LIMIT
              : !LLVMIsALoadInst(value) || !is_fresh(expressions, value, at))
    return intern(expressions, (Form){FORM_VALUE, .example = value});
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
    if (depth == DEPTH_LIMIT ||
        !(form.operands[i] = expand(expressions, LLVMGetOperand(value, i), at, depth + 1)))
      return 0;
  return intern(expressions, form);
}

Expression expression_of(Expressions *expressions, LLVMValueRef value, LLVMValueRef at) {
  return expand(expressions, value, at, 0);
}

/* One step back through the code. `rewrite` sees each part, its operands first. */
typedef struct Step {
  Expression (*rewrite)(Expressions *expressions, Expression part, struct Step *step);
  LLVMValueRef at; /* the instruction that the result stands before */
  LLVMBasicBlockRef block;
  LLVMValueRef stored;
} Step;

static Expression take_step(Expressions *expressions, Expression expression, Step *step) {
  Form form = expressions->forms.items[expression];
  bool is_changed = false;
  for (unsigned i = 0; i < OPERAND_LIMIT && form.operands[i]; i++) {
    Expression operand = take_step(expressions, form.operands[i], step);
    if (!operand)
      return 0;
    is_changed |= operand != form.operands[i];
    form.operands[i] = operand;
  }
  step->stored = NULL;
  bool is_leaf = form.kind == FORM_VALUE;
  expression = is_changed ? intern(expressions, form) : expression;
  return expression && (is_leaf || form.kind == FORM_LOAD)
             ? step->rewrite(expressions, expression, step)
             : expression;
}

static Expression pass_instruction(Expressions *expressions, Expression part, Step *step) {
  Form form = expressions->forms.items[part];
  if (form.kind == FORM_VALUE && form.example != step->at)
    return part;
  if (form.kind == FORM_VALUE) { /* before it is made, it is only known by how it is made */
    Expression made = expression_of(expressions, form.example, step->at);
    return made != part || LLVMIsAAllocaInst(form.example) ? made : 0;
  }
  if (!writes_may_change(expressions->writes, step->at, form.example))
    return part;
  if (!LLVMIsAStoreInst(step->at) ||
      LLVMTypeOf(LLVMGetOperand(step->at, 0)) != LLVMTypeOf(form.example) ||
      expression_of(expressions, LLVMGetOperand(step->at, 1), step->at) != form.operands[0])
    return 0;
  step->stored = LLVMGetOperand(step->at, 0);
  return expression_of(expressions, step->stored, step->at);
}

Expression expression_before(Expressions *expressions, Expression expression,
                             LLVMValueRef instruction, LLVMValueRef *stored) {
  Step step = {pass_instruction, .at = instruction};
  expression = take_step(expressions, expression, &step);
  *stored = step.stored;
  return expression;
}

LLVMValueRef expression_incoming(LLVMValueRef phi, LLVMBasicBlockRef from) {
  for (unsigned i = 0;; i++)
    if (LLVMGetIncomingBlock(phi, i) == from)
      return LLVMGetIncomingValue(phi, i);
}

static Expression pass_block_start(Expressions *expressions, Expression part, Step *step) {
  LLVMValueRef value = expression_value(expressions, part);
  if (LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == step->block)
    value = expression_incoming(value, LLVMGetInstructionParent(step->at));
  return value ? expression_of(expressions, value, step->at) : part;
}

Expression expression_across(Expressions *expressions, Expression expression,
                             LLVMBasicBlockRef block, LLVMBasicBlockRef from) {
  Step step = {pass_block_start, LLVMGetBasicBlockTerminator(from), block, NULL};
  return take_step(expressions, expression, &step);
}

static Expression pass_function_start(Expressions *expressions, Expression part, Step *step) {
  LLVMValueRef value = expression_value(expressions, part);
  if (!value || LLVMIsConstant(value))
    return part;
  if (!LLVMIsAArgument(value) || value_parameter_index(value) >= LLVMGetNumArgOperands(step->at))
    return 0;
  return expression_of(expressions, LLVMGetOperand(step->at, value_parameter_index(value)),
                       step->at);
}

Expression expression_in_caller(Expressions *expressions, Expression expression,
                                LLVMValueRef call) {
  return take_step(expressions, expression, &(Step){pass_function_start, .at = call});
}
