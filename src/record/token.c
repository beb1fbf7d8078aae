#include "record/token.h"

#include <ctype.h>
#include <string.h>

Token token_begin(const void *text, size_t size) {
  const char *start = size ? text : "";
  return (Token){.start = start, .end = start + size};
}

static bool is_pair(const char *at, const char *end, const char *pair) {
  return end - at >= 2 && at[0] == pair[0] && at[1] == pair[1];
}

static const char *skip_blanks(const char *at, const char *end) {
  while (at < end) {
    if (is_pair(at, end, "/*")) {
      const char *close = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
      at = close ? close + 2 : end;
    } else if (is_pair(at, end, "//")) {
      at = memchr(at, '\n', (size_t)(end - at)) ?: end;
    } else if (isspace((unsigned char)*at)) {
      at++;
    } else {
      break;
    }
  }
  return at;
}

static bool is_letter(char letter) {
  return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter == '\\' ||
         (unsigned char)letter > 127;
}

static bool continues_number(const char *at) {
  return *at == '.' || *at == '\'' || ((*at == '+' || *at == '-') && strchr("eEpP", at[-1]));
}

static const char *skip_word(const char *at, const char *end) {
  bool is_number = !is_letter(*at) || isdigit((unsigned char)*at);
  for (at++; at < end && (is_letter(*at) || (is_number && continues_number(at)));)
    at++;
  return at;
}

/* A literal that is not closed, such as an apostrophe under #if 0, ends with its line. */
static const char *skip_literal(const char *at, const char *end) {
  char quote = *at++;
  while (at < end && *at != quote && *at != '\n')
    at += *at == '\\' && at + 1 < end ? 2 : 1;
  return at < end && *at == quote ? at + 1 : at;
}

bool token_next(Token *token) {
  const char *at = skip_blanks(token->start + token->length, token->end), *after = at + 1;
  if (at == token->end)
    return false;
  token->kind = TOKEN_SIGN;
  if (is_letter(*at) || (*at == '.' && after < token->end && isdigit((unsigned char)*after))) {
    token->kind = TOKEN_WORD;
    after = skip_word(at, token->end);
  } else if (*at == '"' || *at == '\'') {
    token->kind = TOKEN_LITERAL;
    after = skip_literal(at, token->end);
  }
  token->start = at;
  token->length = (size_t)(after - at);
  return true;
}

bool token_is(const Token *token, const char *text) {
  return token->length == strlen(text) && memcmp(token->start, text, token->length) == 0;
}

bool token_is_sign(const Token *token, const char *signs) {
  return token->kind == TOKEN_SIGN && *token->start && strchr(signs, *token->start);
}
