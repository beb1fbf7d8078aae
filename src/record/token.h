/* Cuts C text into tokens, roughly: each character of an operator is one. That is enough to tell
 * code from comments and literals, and to find one's way in a declaration. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { TOKEN_WORD, TOKEN_LITERAL, TOKEN_SIGN } TokenKind;

typedef struct {
  TokenKind kind; /* a number is a word */
  const char *start;
  size_t length;
  const char *end; /* of the text */
} Token;

/* Usage: for (Token token = token_begin(text, size); token_next(&token);) */
Token token_begin(const void *text, size_t size);
bool token_next(Token *token);

bool token_is(const Token *token, const char *text);

/* Whether the token is one of these characters. */
bool token_is_sign(const Token *token, const char *signs);
