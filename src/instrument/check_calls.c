/* Checks what libc's functions and the intrinsics read, write and allocate. */
#include "instrument/checking.h"

typedef enum {
  EFFECT_NONE,
  EFFECT_READ,     /* of `size` times `count` bytes at `pointer` */
  EFFECT_WRITE,    /* likewise */
  EFFECT_SCAN,     /* reads the string at `pointer`, up to `size` bytes */
  EFFECT_COPY,     /* copies that string to the first argument */
  EFFECT_APPEND,   /* or to the end of the string there */
  EFFECT_PRINT,    /* leaves a string at `pointer` */
  EFFECT_FILL,     /* writes `size` bytes at `pointer` for each that it returns */
  EFFECT_ALLOCATE, /* `size` times `count` bytes */
  EFFECT_RELEASE,
} EffectKind;

/* Arguments count from 1, and 0 stands for none. */
typedef struct {
  uint8_t kind, pointer, size, count;
} Effect;

static const struct {
  const char *names; /* each between spaces */
  Effect effects[2];
} functions[] = {
    {" memcpy memmove mempcpy __memcpy_chk __memmove_chk ",
     {{EFFECT_READ, 2, 3, 0}, {EFFECT_WRITE, 1, 3, 0}}},
    {" memset __memset_chk ", {{EFFECT_WRITE, 1, 3, 0}}},
    {" bzero ", {{EFFECT_WRITE, 1, 2, 0}}},
    {" memcmp bcmp ", {{EFFECT_READ, 1, 3, 0}, {EFFECT_READ, 2, 3, 0}}},
    {" fwrite ", {{EFFECT_READ, 1, 2, 3}}},
    {" write ", {{EFFECT_READ, 2, 3, 0}}},
    {" strlen strrchr strstr puts fputs ", {{EFFECT_SCAN, 1, 0, 0}}},
    {" strnlen ", {{EFFECT_SCAN, 1, 2, 0}}},
    {" strdup ", {{EFFECT_SCAN, 1, 0, 0}, {EFFECT_ALLOCATE, 0, 0, 0}}},
    {" strndup ", {{EFFECT_SCAN, 1, 2, 0}, {EFFECT_ALLOCATE, 0, 0, 0}}},
    {" strcpy stpcpy __strcpy_chk ", {{EFFECT_COPY, 2, 0, 0}}},
    {" strncpy __strncpy_chk ", {{EFFECT_SCAN, 2, 3, 0}, {EFFECT_WRITE, 1, 3, 0}}},
    {" strcat __strcat_chk ", {{EFFECT_APPEND, 2, 0, 0}}},
    {" strncat ", {{EFFECT_APPEND, 2, 3, 0}}},
    {" sprintf vsprintf __sprintf_chk __vsprintf_chk fgets ", {{EFFECT_PRINT, 1, 0, 0}}},
    {" fread fread_unlocked ", {{EFFECT_FILL, 1, 2, 0}}},
    {" read pread pread64 ", {{EFFECT_FILL, 2, 0, 0}}},
    {" malloc ", {{EFFECT_ALLOCATE, 0, 1, 0}}},
    {" calloc ", {{EFFECT_ALLOCATE, 0, 2, 1}}},
    {" realloc ", {{EFFECT_ALLOCATE, 0, 2, 0}}},
    {" reallocarray ", {{EFFECT_ALLOCATE, 0, 3, 2}}},
    {" free ", {{EFFECT_RELEASE, 0, 0, 0}}},
};

/* The effects of a function of that name, or of its model or its intrinsic; NULL for none. */
static const Effect *effects_of(const char *name) {
  static const char *const prefixes[] = {"__byway_", "llvm."};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    name += text_starts_with(name, prefixes[i]) ? strlen(prefixes[i]) : 0;
  char *word = text_format(" %.*s ", (int)strcspn(name, "."), name);
  const Effect *effects = NULL;
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (strstr(functions[i].names, word))
      effects = functions[i].effects;
  free(word);
  return effects;
}

static bool has_argument(LLVMValueRef call, unsigned number, LLVMTypeKind kind) {
  return !number || (number <= LLVMGetNumArgOperands(call) &&
                     LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, number - 1))) == kind);
}

/* Old C may call a function without its prototype. */
static bool fits(LLVMValueRef call, Effect effect) {
  return has_argument(call, effect.pointer, LLVMPointerTypeKind) &&
         has_argument(call, effect.kind == EFFECT_COPY || effect.kind == EFFECT_APPEND,
                      LLVMPointerTypeKind) &&
         has_argument(call, effect.size, LLVMIntegerTypeKind) &&
         has_argument(call, effect.count, LLVMIntegerTypeKind) &&
         (effect.kind != EFFECT_FILL || LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMIntegerTypeKind);
}

static Operand widen(Tracing *tracing, Operand number) {
  bool is_wide = LLVMTypeOf(number.value) == tracing->editor.i64;
  return (Operand){is_wide ? number.shadow : NULL, tracing_bits(tracing, number.value)};
}

static Operand argument(Tracing *tracing, LLVMValueRef call, unsigned number, uint64_t otherwise) {
  return number ? widen(tracing, tracing_operand(tracing, call, number - 1))
                : (Operand){NULL, editor_i64(&tracing->editor, otherwise)};
}

static Operand multiply(Tracing *tracing, Operand a, Operand b) {
  if (b.value == editor_i64(&tracing->editor, 1))
    return a;
  return (Operand){tracing_binary(tracing, NODE_MUL, a, b),
                   LLVMBuildMul(tracing->editor.builder, a.value, b.value, "")};
}

/* Returns the string's length. */
static LLVMValueRef scan(Checking *checking, CheckKind kind, LLVMValueRef text, Operand limit) {
  Editor *editor = &checking->tracing->editor;
  return editor_call(editor, "__byway_check_string", editor->i64,
                     checking_operation(checking, kind), text, limit.value);
}

static void check_copy(Checking *checking, LLVMValueRef call, Effect effect) {
  Tracing *tracing = checking->tracing;
  Editor *editor = &tracing->editor;
  LLVMValueRef to = LLVMGetOperand(call, 0);
  if (effect.kind == EFFECT_APPEND) {
    LLVMValueRef used = scan(checking, CHECK_READ, to, argument(tracing, call, 0, UINT64_MAX));
    to = LLVMBuildGEP2(editor->builder, editor->i8, to, &used, 1, "");
  }
  LLVMValueRef length = scan(checking, CHECK_READ, LLVMGetOperand(call, effect.pointer - 1),
                             argument(tracing, call, effect.size, UINT64_MAX));
  LLVMValueRef size = LLVMBuildAdd(editor->builder, length, editor_i64(editor, 1), "");
  checking_access(checking, CHECK_WRITE, to, (Operand){NULL, size});
}

/* Only what was really written counts, which shows once the call has returned. The tracer puts the
 * result's shadow straight after the call. */
static void check_result(Checking *checking, LLVMValueRef call, Effect effect) {
  Tracing *tracing = checking->tracing;
  Editor *editor = &tracing->editor;
  LLVMValueRef buffer = LLVMGetOperand(call, effect.pointer - 1);
  LLVMValueRef shadow = tracing_scalar(tracing, call);
  if (!LLVMIsACallInst(call) || value_must_be_last(call))
    return;
  if (effect.kind == EFFECT_FILL)
    editor_call_with(editor, "__byway_check_reading", editor->nothing, NULL, 0);
  editor_before(editor, LLVMGetNextInstruction(shadow ?: call));
  if (effect.kind == EFFECT_PRINT) {
    if (LLVMTypeOf(call) == editor->pointer) /* NULL if nothing was written */
      buffer = call;
    scan(checking, CHECK_WRITE, buffer, argument(tracing, call, 0, UINT64_MAX));
    return;
  }
  LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(call));
  LLVMValueRef has_failed = LLVMBuildICmp(editor->builder, LLVMIntSLT, call, zero, "");
  Operand count = {shadow, LLVMBuildSelect(editor->builder, has_failed, zero, call, "")};
  checking_access(
      checking, CHECK_WRITE, buffer,
      multiply(tracing, widen(tracing, count), argument(tracing, call, effect.size, 1)));
}

static void check_effect(Checking *checking, LLVMValueRef call, Effect effect) {
  Tracing *tracing = checking->tracing;
  Editor *editor = &tracing->editor;
  LLVMValueRef pointer = effect.pointer ? LLVMGetOperand(call, effect.pointer - 1) : NULL;
  Operand size = argument(tracing, call, effect.size, effect.kind == EFFECT_SCAN ? UINT64_MAX : 0);
  Operand count = argument(tracing, call, effect.count, 1);
  switch ((EffectKind)effect.kind) {
  case EFFECT_READ:
  case EFFECT_WRITE:
    checking_access(checking, effect.kind == EFFECT_READ ? CHECK_READ : CHECK_WRITE, pointer,
                    multiply(tracing, size, count));
    break;
  case EFFECT_SCAN:
    scan(checking, CHECK_READ, pointer, size);
    break;
  case EFFECT_COPY:
  case EFFECT_APPEND:
    check_copy(checking, call, effect);
    break;
  case EFFECT_PRINT:
  case EFFECT_FILL:
    check_result(checking, call, effect);
    break;
  case EFFECT_ALLOCATE:
  case EFFECT_RELEASE:
    editor_call(editor, "__byway_heap_call", editor->nothing,
                checking_operation(checking, CHECK_ALLOCATION), count.value, size.value,
                tracing_or_none(tracing, count.shadow), tracing_or_none(tracing, size.shadow));
    break;
  case EFFECT_NONE:
    break;
  }
}

bool checking_visit_call(Checking *checking, LLVMValueRef call) {
  LLVMValueRef callee = editor_callee(call);
  const Effect *effects =
      callee && LLVMIsDeclaration(callee) ? effects_of(value_name(callee)) : NULL;
  for (size_t i = 0; effects && i < COUNT_OF(functions[0].effects); i++)
    if (effects[i].kind && fits(call, effects[i]))
      check_effect(checking, call, effects[i]);
  return effects && effects->kind <= EFFECT_WRITE;
}
