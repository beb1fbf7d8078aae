/* A C++ library keeps std::string's functions to itself, by declaring them `extern template`. Most
 * harnesses in C++ pass their input through a string, where the trace would lose it. Without those
 * declarations, the unit gets code of its own for them. Streams and locales stay in the library, as
 * they have state that must exist only once. */
#include "program/internal.h"

#include "record/markers.h"
#include "record/token.h"

typedef Vec(Token) Declaration;

static bool is_of_string(const Declaration *declaration) {
  const Token *tokens = declaration->items;
  if (declaration->count < 2 || !token_is(&tokens[1], "template"))
    return false;
  for (size_t index = 2; index + 2 < declaration->count; index++)
    if (token_is(&tokens[index], "basic_string") && token_is(&tokens[index + 2], "char"))
      return true;
  return false;
}

void templates_bring_in(Bytes *text) {
  Declaration declaration = {0}; /* from an `extern` on */
  for (MarkedLine line = markers_begin(text); markers_next(&line);) {
    if (line.is_marker || !line.is_system)
      continue;
    for (Token token = token_begin(line.start, line.length); token_next(&token);) {
      if (!token_is_sign(&token, ";{")) {
        if (declaration.count || token_is(&token, "extern"))
          vec_push(&declaration, token);
        continue;
      }
      if (is_of_string(&declaration))
        vec_each (part, &declaration)
          memset(text->items + (part->start - (const char *)text->items), ' ', part->length);
      declaration.count = 0;
    }
  }
  vec_free(&declaration);
}
