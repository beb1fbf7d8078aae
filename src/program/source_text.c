#include "program/source_text.h"

#include "program/internal.h"
#include "record/token.h"

#include <ctype.h>

Strings source_text_lines(Program *program, const char *file, uint32_t first, uint32_t last) {
  const Bytes *source = program_source(program, file);
  Strings lines = {0};
  if (!source || !source->count)
    return lines;
  const char *start = (const char *)source->items, *end = start + source->count;
  for (uint32_t number = 1; start < end && number <= last; number++) {
    const char *stop = memchr(start, '\n', (size_t)(end - start)) ?: end;
    if (number >= first)
      strings_add_format(&lines, "%.*s", (int)(stop - start) - (stop > start && stop[-1] == '\r'),
                         start);
    start = stop + 1;
  }
  return lines;
}

char *source_text_squeeze(char *line) {
  Text text = {0};
  for (Token token = token_begin(line, strlen(line)); token_next(&token);)
    text_add_bytes(&text, token.start, token.length);
  memcpy(line, text.items ?: "", text.count + 1);
  vec_free(&text);
  return line;
}

char *source_text_squeezed(Program *program, const char *file, uint32_t line) {
  Strings lines = source_text_lines(program, file, line, line);
  char *text = text_copy(lines.count ? source_text_squeeze(lines.items[0]) : "");
  strings_free(&lines);
  return text;
}

/* Whether `definition`, from just after a macro's name, takes arguments or works with variables. A
 * constant is no code of its own. */
static bool holds_code(const char *definition) {
  size_t length = strcspn(definition, "\n");
  bool has_variable = false, has_operator = false;
  for (Token token = token_begin(definition, length); token_next(&token);) {
    has_variable |= token.kind == TOKEN_WORD && islower((unsigned char)*token.start);
    has_operator |= token.kind == TOKEN_SIGN && !token_is_sign(&token, "()");
  }
  return *definition == '(' || (has_variable && has_operator) || memchr(definition, '\\', length);
}

static bool is_macro_with_code(const Program *program, const Token *name) {
  static const char directive[] = "define";
  vec_each (source, &program->sources) {
    const char *at = (const char *)source->content.items ?: "";
    while ((at = strstr(at, directive))) {
      at += strlen(directive);
      const char *word = at + strspn(at, " \t");
      if (word > at && strncmp(word, name->start, name->length) == 0 &&
          !isalnum((unsigned char)word[name->length]) && word[name->length] != '_' &&
          holds_code(word + name->length))
        return true;
    }
  }
  return false;
}

/* Code that is written in a line keeps its column (see columns.h), and an expansion runs on to the
 * right from its macro's name. So a column that no token of the line starts at is a macro's. Among
 * a macro's arguments a token may start there by chance, and only an operator is believed. */
char *source_text_macro(Program *program, const char *file, uint32_t line, uint32_t column) {
  Strings lines = source_text_lines(program, file, line, line);
  const char *text = lines.count ? lines.items[0] : "";
  Token macro = {0};
  bool is_written = false, is_in_arguments = false;
  int depth = 0;
  for (Token token = token_begin(text, strlen(text));
       token_next(&token) && token.start - text < column;) {
    bool is_at_column = token.start - text + 1 == column;
    if (token.kind == TOKEN_WORD && !(is_in_arguments && !is_at_column) &&
        is_macro_with_code(program, &token)) {
      macro = token;
      depth = 0;
    } else if (is_at_column) {
      is_written =
          is_in_arguments ? token_is_sign(&token, "<>+-*/%[") : !token_is_sign(&token, ";,(){}");
    }
    depth += token_is_sign(&token, "(") - token_is_sign(&token, ")");
    is_in_arguments = macro.start && depth > 0;
  }
  char *name = macro.start && !is_written ? memory_copy(macro.start, macro.length) : NULL;
  strings_free(&lines);
  return name;
}
