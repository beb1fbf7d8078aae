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
  for (char letter = '0'; letter <= 'z'; letter++)
    if (isalnum((unsigned char)letter))
      add_name(names, (char[]){'-', letter}, 2);
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
    names_find_in(literal_text(global) ?: "", names);
}
