/* Records the sites that a run passes, and spots the program's own loops for comparing texts. */
#include "instrument/tracing.h"

/* clang widens the condition of a ?: for a profile, whether or not one is made. */
static LLVMUseRef live_use(LLVMUseRef use) {
  while (use && LLVMIsAZExtInst(LLVMGetUser(use)) && !LLVMGetFirstUse(LLVMGetUser(use)))
    use = LLVMGetNextUse(use);
  return use;
}

bool tracing_is_fused(const Tracing *tracing, LLVMValueRef comparison) {
  if (!LLVMIsACmpInst(comparison) || !tracing_width(LLVMTypeOf(LLVMGetOperand(comparison, 0))))
    return false;
  LLVMUseRef use = live_use(LLVMGetFirstUse(comparison));
  return use && !live_use(LLVMGetNextUse(use)) && LLVMIsABranchInst(LLVMGetUser(use)) &&
         sites_find(tracing->editor.sites, LLVMGetUser(use)) != SITES_NONE;
}

/* The loads of text that a condition is made from. */
typedef struct {
  LLVMValueRef addresses[2];
  unsigned count;
} Texts;

static void find_texts(LLVMValueRef value, Texts *texts, unsigned depth);

/* In fold[*text], the text is what indexes the table. */
static bool find_text_in_index(LLVMValueRef address, Texts *texts, unsigned depth) {
  unsigned before = texts->count;
  if (LLVMIsAGetElementPtrInst(address))
    find_texts(LLVMGetOperand(address, (unsigned)LLVMGetNumOperands(address) - 1), texts, depth);
  return texts->count > before;
}

static void find_texts(LLVMValueRef value, Texts *texts, unsigned depth) {
  if (!depth-- || !LLVMIsAInstruction(value))
    return;
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMLoad: {
    LLVMValueRef address = LLVMGetOperand(value, 0);
    if (find_text_in_index(address, texts, depth) || tracing_width(LLVMTypeOf(value)) != 8 ||
        LLVMIsAConstant(address) || (texts->count && texts->addresses[0] == address))
      return;
    if (texts->count < 2)
      texts->addresses[texts->count] = address;
    texts->count++;
    return;
  }
  case LLVMCall: /* a function of one character, such as tolower */
    if (LLVMGetNumArgOperands(value) == 1)
      find_texts(LLVMGetOperand(value, 0), texts, depth);
    return;
  case LLVMICmp:
  case LLVMSub:
  case LLVMXor:
  case LLVMOr:
  case LLVMAnd:
  case LLVMZExt:
  case LLVMSExt:
  case LLVMTrunc:
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      find_texts(LLVMGetOperand(value, (unsigned)i), texts, depth);
    return;
  default:
    return;
  }
}

void tracing_spot_texts(Tracing *tracing, LLVMValueRef comparison) {
  enum { DEPTH = 7 };
  Editor *editor = &tracing->editor;
  Texts texts = {0};
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
    find_texts(comparison, &texts, DEPTH);
  if (texts.count == 2 && LLVMTypeOf(texts.addresses[0]) == editor->pointer &&
      LLVMTypeOf(texts.addresses[1]) == editor->pointer)
    editor_call(editor, "__byway_bytes_compared", editor->nothing, texts.addresses[0],
                texts.addresses[1], tracing->context.own);
}

static void trace_comparison(Tracing *tracing, uint32_t site, LLVMValueRef comparison) {
  Editor *editor = &tracing->editor;
  Operand a = tracing_number(tracing, comparison, 0), b = tracing_number(tracing, comparison, 1);
  /* Numbers without shadows may still be the input's, lost in assembly or a library. A pointer is
   * null by the input's choice only if a model says so, as that of strchr does. */
  LLVMValueRef maker = value_is_call(a.value) ? editor_callee(a.value) : NULL;
  if (LLVMGetTypeKind(LLVMTypeOf(a.value)) == LLVMPointerTypeKind &&
      ((!a.shadow && !b.shadow) ||
       (LLVMIsAConstantPointerNull(b.value) && !(maker && LLVMIsDeclaration(maker)))))
    return;
  editor_call(editor, "__byway_compare", editor->nothing,
              editor_i64(editor, (uint64_t)site << 32 | tracing_comparison(comparison)),
              tracing_or_none(tracing, a.shadow), tracing_or_none(tracing, b.shadow),
              tracing_bits(tracing, a.value), tracing_bits(tracing, b.value), tracing->context.own);
}

void tracing_visit_site(Tracing *tracing, uint32_t site) {
  Editor *editor = &tracing->editor;
  LLVMValueRef terminator = editor->sites->sites.items[site].terminator;
  Operand subject = tracing_operand(tracing, terminator, 0);
  unsigned width = tracing_width(LLVMTypeOf(subject.value));
  editor_before(editor, terminator);
  if (tracing_is_fused(tracing, subject.value))
    trace_comparison(tracing, site, subject.value);
  else if (width > 1 || (width && subject.shadow))
    editor_call(editor, "__byway_branch", editor->nothing, editor_i32(editor, site),
                editor_i32(editor, width), tracing_or_none(tracing, subject.shadow),
                tracing_bits(tracing, subject.value), tracing->context.own);
}
