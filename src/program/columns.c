/* The tokens that a line has in common with its source are found as their longest common
 * subsequence. Only blanks and line markers are added, so a wrong match cannot change the code. */
#include "program/columns.h"

/* Lines whose table would be larger are left as they are: no person wrote them. */
enum { MAX_TABLE_CELLS = 1 << 18 };

#define NO_COLUMN UINT32_MAX

typedef Vec(PlacedToken) PlacedTokens;

/* A raw string may span lines, and blanks added inside it would change it. */
static bool opens_raw_string(const Token *token) {
  const char *after = token->start + token->length;
  return token->kind == TOKEN_WORD && after[-1] == 'R' && after < token->end && *after == '"';
}

Layout columns_layout(const Bytes *source) {
  Layout layout = {0};
  Token token = token_begin(source->items, source->count);
  const char *line = token.start, *seen = line;
  vec_push(&layout.first_of_line, 0);
  while (token_next(&token)) {
    if (opens_raw_string(&token)) {
      columns_free(&layout);
      return layout;
    }
    for (; seen < token.start; seen++) {
      if (*seen == '\n') {
        line = seen + 1;
        vec_push(&layout.first_of_line, (uint32_t)layout.tokens.count);
      }
    }
    vec_push(&layout.tokens, (PlacedToken){token, (uint32_t)(token.start - line)});
  }
  vec_push(&layout.first_of_line, (uint32_t)layout.tokens.count);
  return layout;
}

void columns_free(Layout *layout) {
  vec_free(&layout->tokens);
  vec_free(&layout->first_of_line);
}

static bool are_equal(const PlacedToken *a, const PlacedToken *b) {
  return a->token.length == b->token.length &&
         memcmp(a->token.start, b->token.start, a->token.length) == 0;
}

/* Cell (i, j) is the length of what `tokens` from i on share with `written` from j on. */
static uint16_t *common_lengths(const PlacedTokens *tokens, const PlacedToken *written,
                                size_t count) {
  size_t width = count + 1;
  uint16_t *table = memory_new((tokens->count + 1) * width, sizeof *table);
  for (size_t i = tokens->count; i--;)
    for (size_t j = count; j--;)
      table[i * width + j] = are_equal(&tokens->items[i], &written[j])
                                 ? table[(i + 1) * width + j + 1] + 1
                                 : MAX(table[(i + 1) * width + j], table[i * width + j + 1]);
  return table;
}

/* Gives columns to the common tokens, and that of a macro's name to the first of its expansion
 * and to the first after its opening parentheses. Once inside an expansion, a match is put off for
 * as long as none is lost by it: an && in a macro is not the one after it. */
static void match(PlacedTokens *tokens, const PlacedToken *written, size_t count) {
  size_t width = count + 1;
  uint16_t *table = common_lengths(tokens, written, count);
  bool in_step = true;
  for (size_t i = 0, j = 0; i < tokens->count && j < count;) {
    if (in_step)
      tokens->items[i].column = written[j].column;
    bool can_wait = table[(i + 1) * width + j] == table[i * width + j];
    if (are_equal(&tokens->items[i], &written[j]) && (in_step || !can_wait)) {
      tokens->items[i++].column = written[j++].column;
      in_step = true;
    } else {
      in_step &= can_wait && token_is_sign(&tokens->items[i].token, "(");
      *(can_wait ? &i : &j) += 1;
    }
  }
  free(table);
}

/* Whether blanks may go between two tokens: not inside an operator or after a literal's prefix. */
static bool can_part(const Token *left, const Token *right) {
  static const char lone[] = "()[]{},;";
  return left->start + left->length < right->start || token_is_sign(left, lone) ||
         token_is_sign(right, lone) || (left->kind == TOKEN_SIGN) != (right->kind == TOKEN_SIGN);
}

static void add_placed(Text *text, const MarkedLine *line, const char *name,
                       const PlacedTokens *tokens) {
  const char *copied = line->start;
  size_t line_start = text->count;
  for (size_t index = 0; index < tokens->count; index++) {
    const PlacedToken *placed = &tokens->items[index];
    text_add_bytes(text, copied, (size_t)(placed->token.start - copied));
    copied = placed->token.start;
    if (placed->column == NO_COLUMN || (index && !can_part(&placed[-1].token, &placed->token)))
      continue;
    if (text->count - line_start > placed->column) {
      text_add_bytes(text, "\n", 1);
      markers_add(text, line->number, name, false);
      line_start = text->count;
    }
    while (text->count - line_start < placed->column)
      text_add_bytes(text, " ", 1);
  }
  text_add_bytes(text, copied, (size_t)(line->next - copied));
}

void columns_add_line(Text *text, const MarkedLine *line, const char *name, const Layout *layout) {
  PlacedTokens tokens = {0};
  bool is_plain = line->number >= 1 && line->number < layout->first_of_line.count;
  for (Token token = token_begin(line->start, line->length); is_plain && token_next(&token);) {
    is_plain = !token_is_sign(&token, "#") && !opens_raw_string(&token);
    vec_push(&tokens, (PlacedToken){token, NO_COLUMN});
  }
  if (is_plain) {
    const uint32_t *first = &layout->first_of_line.items[line->number - 1];
    size_t count = first[1] - first[0];
    if (count && count * tokens.count <= MAX_TABLE_CELLS)
      match(&tokens, &layout->tokens.items[*first], count);
  }
  add_placed(text, line, name, &tokens);
  vec_free(&tokens);
}
