/* The string literals of a program, and what they look like. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

/* The text of a global that is a constant C string, or NULL. */
const char *literal_text(LLVMValueRef global);

/* Whether a text reads as a sentence for people, and whether it speaks of a failure. */
bool literal_is_prose(const char *text);
bool literal_tells_of_failure(const char *text);
