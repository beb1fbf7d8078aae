#include "search/options/names.h"

#include "instrument/literals.h"

#include <ctype.h>

static size_t measure_name(const char *text) {
  size_t dashes = strspn(text, "-"), size = dashes;
  if (!dashes || dashes > 2 || !isalnum((unsigned char)text[dashes]))
    return 0;
  while (isalnum((unsigned char)text[size]) ||
         ((text[size] == '-' || text[size] == '_') && isalnum((unsigned char)text[size + 1])))
    size++;
  return size < DECLARED_NAME_LIMIT ? size : 0;
}

static void add_name(Strings *names, const char *text, size_t size) {
  char *name = memory_copy(text, size);
  if (names->count < DECLARED_LIMIT && !strings_contain(names, name))
    strings_add(names, name);
  free(name);
}

void names_find_in(const char *text, Strings *names) {
  for (const char *at = text; (at = strchr(at, '-')); at++) {
    size_t size = at == text || strchr(" \t\n[(|,'`\"", at[-1]) ? measure_name(at) : 0;
    if (size)
      add_name(names, at, size);
  }
}

void names_guess(LLVMModuleRef module, Strings *names) {
  for (int letter = '0'; letter <= 'z'; letter++)
    if (isalnum(letter))
      add_name(names, (char[]){'-', (char)letter}, 2);
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
    names_find_in(literal_text(global) ?: "", names);
}

static bool looks_for_dash(const Site *site) {
  LLVMValueRef test = LLVMIsAICmpInst(LLVMGetOperand(site->terminator, 0));
  LLVMValueRef other = test ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;
  return other && LLVMGetIntTypeWidth(LLVMTypeOf(other)) <= 32 &&
         LLVMConstIntGetZExtValue(other) == '-';
}

bool names_may_exist(LLVMModuleRef module, const Sites *sites) {
  static const char *const parsers[] = {"getopt", "__posix_getopt", "argp_parse", NULL};
  each_function (function, module)
    if (text_starts_with_any(value_name(function), parsers))
      return true;
  vec_each (site, &sites->sites)
    if (looks_for_dash(site))
      return true;
  Strings names = {0};
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global && !names.count;
       global = LLVMGetNextGlobal(global))
    names_find_in(literal_text(global) ?: "", &names);
  bool has_one = names.count;
  strings_free(&names);
  return has_one;
}
