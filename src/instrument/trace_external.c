/* Calls of functions that have no body, and are not among libc's that the runtime models. Some of
 * other libraries have models too, and libm's are expressions. Of all the rest, the tool is told
 * when the input goes into them, as the trace then loses it. */
#include "instrument/tracing.h"

#include "abi/models.h"
#include "abi/node_functions.h"
#include "instrument/literals.h"

#include <fnmatch.h>

/* Functions that print what they are given, or release it, or only hand it to the program's own
 * code; and those that take the input's file without reading it. */
static bool is_harmless(const char *name) {
  static const char names[] =
      " printf fprintf dprintf vprintf vfprintf vdprintf __printf_chk __fprintf_chk __vprintf_chk"
      " __vfprintf_chk puts putchar putchar_unlocked putwchar fputwc putwc fputws wprintf fwprintf"
      " __overflow perror syslog vsyslog err errx warn warnx error __assert_fail exit _exit abort"
      " malloc free aligned_alloc posix_memalign memalign malloc_usable_size munmap mprotect "
      "madvise"
      " bsearch lfind lsearch tsearch tfind tdelete pthread_create putenv"
      " setjmp _setjmp __sigsetjmp longjmp _longjmp siglongjmp __longjmp_chk"
      " close fdopen fileno feof ferror clearerr fflush rewind ungetc setvbuf setbuf fgetpos "
      "fsetpos"
      " freopen freopen64 flockfile funlockfile feof_unlocked ferror_unlocked dup dup2 ftruncate"
      " unlink remove basename __xpg_basename dirname realpath"
      " gzclose gzclose_r gzeof gzerror gzbuffer gzseek gzseek64 gztell gzrewind inflateEnd"
      " inflateReset ";
  static const char *const cxx[] = {"__cxa_",
                                    "_Unwind_",
                                    "_Znw",
                                    "_Zna",
                                    "_Zdl",
                                    "_Zda",
                                    "_ZNSaI",
                                    "_ZNSt8ios_base",
                                    "_ZNSt9basic_ios",
                                    "_ZNKSt9basic_ios",
                                    "_ZNSt14basic_ifstream",
                                    "_ZNKSt14basic_ifstream",
                                    "_ZSt18_Rb_tree_",
                                    "_ZSt29_Rb_tree_",
                                    "_ZNKSt8__detail20_Prime_rehash_policy",
                                    NULL};
  char *word = text_format(" %s ", name);
  bool is_listed = strstr(names, word) || text_starts_with_any(name, cxx);
  free(word);
  return is_listed;
}

static void note_unmodelled(Tracing *tracing, LLVMValueRef call, const char *name) {
  Editor *editor = &tracing->editor;
  LLVMValueRef text = NULL;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    Operand argument = tracing_operand(tracing, call, i);
    LLVMTypeRef type = LLVMTypeOf(argument.value);
    bool points = type == editor->pointer && !literal_text(argument.value) &&
                  !LLVMIsAConstantPointerNull(argument.value) && !LLVMIsAFunction(argument.value);
    if (tracing_is_vector(type) && argument.shadow) {
      argument.value = argument.shadow;
      points = true;
    }
    if (!points && !argument.shadow)
      continue;
    text = text ?: LLVMBuildGlobalStringPtr(editor->builder, name, "");
    editor_call(editor, "__byway_unmodelled", editor->nothing, text,
                tracing_or_none(tracing, points ? NULL : argument.shadow),
                points ? argument.value : LLVMConstNull(editor->pointer));
  }
}

/* A number may be a descriptor of the input. It was one if the call moves it. */
static void watch_descriptor(Tracing *tracing, LLVMValueRef call, const char *name) {
  Editor *editor = &tracing->editor;
  LLVMValueRef first = LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, 0) : NULL;
  if (!first || LLVMTypeOf(first) != editor->i32)
    return;
  LLVMValueRef before = editor_call(editor, "__byway_descriptor_given", editor->i64, first);
  if (tracing_move_after(tracing, call))
    editor_call(editor, "__byway_descriptor_returned", editor->nothing,
                LLVMBuildGlobalStringPtr(editor->builder, name, ""), first, before);
}

/* The function of abi/node_functions.h that a name of libm or of an intrinsic stands for, or 0. */
static NodeFunction real_function_named(const char *name) {
#define NAME(name) [FUNCTION_##name] = #name,
  static const char *const names[] = {REAL_FUNCTIONS_OF_ONE(NAME) REAL_FUNCTIONS_OF_TWO(NAME)};
  for (unsigned function = FUNCTION_FIRST_REAL; function < FUNCTION_COUNT; function++) {
    if (!text_starts_with(name, names[function]))
      continue;
    const char *rest = name + strlen(names[function]);
    if (!*rest || *rest == '.' || ((*rest == 'f' || *rest == 'l') && !rest[1]))
      return function;
  }
  return 0;
}

bool tracing_visit_real_function(Tracing *tracing, LLVMValueRef call, const char *name) {
  NodeFunction function = real_function_named(name);
  unsigned count = function >= FUNCTION_pow ? 2 : 1;
  LLVMTypeRef type = LLVMTypeOf(call);
  if (!function || LLVMGetNumArgOperands(call) != count || !tracing_width(type) ||
      LLVMGetTypeKind(type) == LLVMIntegerTypeKind || LLVMTypeOf(LLVMGetOperand(call, 0)) != type ||
      LLVMTypeOf(LLVMGetOperand(call, count - 1)) != type || !tracing_move_after(tracing, call))
    return false;
  Operand b = count == 2 ? tracing_operand(tracing, call, 1) : (Operand){NULL, LLVMConstNull(type)};
  tracing_set_scalar(tracing, call,
                     tracing_function(tracing, function, tracing_operand(tracing, call, 0), b));
  return true;
}

bool tracing_wrap_call(Tracing *tracing, LLVMValueRef call, LLVMValueRef callee) {
#define ROW(pattern, model) {pattern, "__byway_" #model},
  static const struct {
    const char *pattern, *model;
  } rows[] = {WRAPPED_FUNCTIONS(ROW)};
  Editor *editor = &tracing->editor;
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    if (*rows[i].pattern != *value_name(callee) || fnmatch(rows[i].pattern, value_name(callee), 0))
      continue;
    LLVMBuildStore(editor->builder, callee,
                   editor_thread_local(editor, "__byway_wrapped", editor->pointer));
    LLVMValueRef model =
        LLVMGetNamedFunction(editor->module, rows[i].model)
            ?: LLVMAddFunction(editor->module, rows[i].model, LLVMGetCalledFunctionType(call));
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, model);
    return true;
  }
  return false;
}

void tracing_visit_external(Tracing *tracing, LLVMValueRef call, const char *name) {
  if (is_harmless(name) || tracing_visit_real_function(tracing, call, name))
    return;
  note_unmodelled(tracing, call, name);
  watch_descriptor(tracing, call, name);
}
