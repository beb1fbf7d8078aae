#include "instrument/literals.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

const char *literal_text(LLVMValueRef global) {
  if (!LLVMIsAGlobalVariable(global) || !LLVMIsGlobalConstant(global))
    return NULL;
  LLVMValueRef content = LLVMGetInitializer(global);
  if (!content || !LLVMIsAConstantDataSequential(content) || !LLVMIsConstantString(content))
    return NULL;
  size_t size;
  const char *text = LLVMGetAsString(content, &size);
  return size > 1 && memchr(text, '\0', size) == text + size - 1 ? text : NULL;
}

bool literal_is_prose(const char *text) {
  size_t words = 0, letters = 0;
  for (const char *at = text; *at; at++) {
    letters += isalpha((unsigned char)*at) != 0;
    words += isalpha((unsigned char)*at) && (at == text || at[-1] == ' ');
  }
  return (words >= 2 && letters * 2 > strlen(text)) ||
         (strchr(text, ' ') && literal_tells_of_failure(text));
}

bool literal_tells_of_failure(const char *text) {
  /* Each matches the start of a word. */
  static const char *const stems[] = {
      "bad",        "broken",    "can't",      "cannot",    "corrupt",     "couldn't",
      "doesn't",    "duplicate", "error",      "exceed",    "expect",      "fail",
      "fatal",      "forbidden", "illegal",    "improper",  "incomplet",   "inconsist",
      "incorrect",  "invalid",   "malformed",  "mismatch",  "missing",     "must ",
      "not ",       "out of ",   "overflow",   "premature", "required",    "too ",
      "truncated",  "unable",    "unbalanced", "unclosed",  "undefined",   "unexpected",
      "unfinished", "unknown",   "unmatched",  "unrecogni", "unsupported", "unterminated",
      "wrong"};
  for (const char *at = text; *at; at++)
    if (at == text || !isalpha((unsigned char)at[-1]))
      for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (tolower((unsigned char)*at) == *stems[i] &&
            !strncasecmp(at, stems[i], strlen(stems[i])))
          return true;
  return false;
}
