/* Widens a range of tokens until it meets what ends an atom. There is no parsing, so it also works
 * on code full of macros. */
#include "model/export/excerpt.h"

enum { TOKEN_REACH = 200, LENGTH_LIMIT = 100 };

typedef struct {
  const Excerpts *excerpts;
  long first, last;
} Range;

Excerpts excerpts_of(const Bytes *source) {
  Excerpts excerpts = {.source = source};
  for (Token token = token_begin(source->items, source->count); token_next(&token);)
    vec_push(&excerpts.tokens, token);
  vec_push(&excerpts.line_starts, 0);
  for (uint32_t i = 0; i < source->count; i++)
    if (source->items[i] == '\n')
      vec_push(&excerpts.line_starts, i + 1);
  return excerpts;
}

void excerpts_free(Excerpts *excerpts) {
  vec_free(&excerpts->tokens);
  vec_free(&excerpts->line_starts);
}

/* Outside the file it is a semicolon. */
static const Token *token_at(const Range *range, long index) {
  static const Token edge = {TOKEN_SIGN, ";", 1, NULL};
  bool is_inside = index >= 0 && (size_t)index < range->excerpts->tokens.count;
  return is_inside ? &range->excerpts->tokens.items[index] : &edge;
}

static bool is_sign(const Range *range, long index, const char *signs) {
  return token_is_sign(token_at(range, index), signs);
}

/* Whether a sign and the one after it touch, as in `&&`. */
static bool is_pair(const Range *range, long index, const char *first, const char *second) {
  return is_sign(range, index, first) && is_sign(range, index + 1, second) &&
         token_at(range, index)->start + 1 == token_at(range, index + 1)->start;
}

static bool is_keyword(const Range *range, long index) {
  static const char *const words[] = {"if", "while", "for", "switch", "return", "else", "do"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (token_is(token_at(range, index), words[i]))
      return true;
  return false;
}

static bool ends_atom(const Range *range, long index) {
  for (long start = index - 1; start <= index; start++)
    if (is_pair(range, start, "&", "&") || is_pair(range, start, "|", "|"))
      return true;
  return is_sign(range, index, "?:;,{}#") || is_keyword(range, index);
}

/* The last token from `index` on, in a direction, that is part of the same atom and brackets. */
static long reach(const Range *range, long index, int direction) {
  const char *opening = direction > 0 ? "([" : ")]", *closing = direction > 0 ? ")]" : "([";
  long depth = is_sign(range, index, opening), reached = index;
  for (long next = index + direction; labs(next - index) < TOKEN_REACH; next += direction) {
    depth += is_sign(range, next, opening) - is_sign(range, next, closing);
    bool is_header = direction < 0 && is_sign(range, next, "(") && is_keyword(range, next - 1) &&
                     !token_is(token_at(range, next - 1), "return");
    if (depth < 0 || is_sign(range, next, ";") || (!depth && (is_header || ends_atom(range, next))))
      break;
    reached = depth ? reached : next;
  }
  return reached;
}

/* Whether the range fills brackets that are an operand, as in `(flags & 4) == 0`. */
static bool is_operand(const Range *range) {
  long before = range->first - 2, after = range->last + 2;
  if (!is_sign(range, before + 1, "([") || !is_sign(range, after - 1, ")]") ||
      (is_keyword(range, before) && !token_is(token_at(range, before), "return")))
    return false;
  bool follows_operator = is_sign(range, before, "<>+-*/%&|^~") && !ends_atom(range, before);
  return follows_operator || is_pair(range, before - 1, "=!<>", "=") ||
         !(ends_atom(range, after) || is_sign(range, after, ")"));
}

static bool is_assignment(const Range *range, long index) {
  return is_sign(range, index, "=") && !is_pair(range, index - 1, "=!<>", "=") &&
         !is_pair(range, index, "=", "=");
}

static Range atom_around(const Excerpts *excerpts, long index) {
  Range range = {excerpts, index, index};
  for (;; range.first--, range.last++) {
    range.first = reach(&range, range.first, -1);
    range.last = reach(&range, range.last, 1);
    if (!is_operand(&range))
      break;
  }
  for (long i = range.first, depth = 0; i < index; i++) {
    depth += is_sign(&range, i, "([") - is_sign(&range, i, ")]");
    if (!depth && is_assignment(&range, i))
      range.first = i + 1;
  }
  while (range.first < range.last && is_sign(&range, range.first, "!"))
    range.first++;
  return range;
}

static long token_from(const Excerpts *excerpts, const char *place) {
  size_t low = 0, high = excerpts->tokens.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    const Token *token = &excerpts->tokens.items[middle];
    if (token->start + token->length <= place)
      low = middle + 1;
    else
      high = middle;
  }
  return (long)low;
}

static bool is_comparison(const Range *range, long index) {
  return is_pair(range, index, "=!", "=") ||
         (is_sign(range, index, "<>") && !is_pair(range, index - 1, "-<>", "<>") &&
          !is_pair(range, index, "<>", "<>"));
}

bool excerpts_add_atom(const Excerpts *excerpts, uint32_t line, uint32_t column, Text *text) {
  if (!line || line > excerpts->line_starts.count || !column)
    return false;
  size_t offset = MIN(excerpts->line_starts.items[line - 1] + column - 1, excerpts->source->count);
  if (line < excerpts->line_starts.count && offset >= excerpts->line_starts.items[line])
    offset = excerpts->line_starts.items[line - 1]; /* a macro has made the line longer */
  long index = token_from(excerpts, (const char *)excerpts->source->items + offset);
  if ((size_t)index == excerpts->tokens.count)
    return false;
  Range range = atom_around(excerpts, index);
  bool compares = false;
  size_t limit = text->count + LENGTH_LIMIT;
  for (long i = range.first; i <= range.last; i++) {
    const Token *token = token_at(&range, i), *previous = token_at(&range, i - 1);
    compares |= is_comparison(&range, i);
    if (text->count > limit)
      continue;
    if (i > range.first && previous->start + previous->length != token->start)
      text_add(text, " ");
    text_add(text, "%.*s", (int)MIN(token->length, LENGTH_LIMIT), token->start);
    if (text->count > limit && i < range.last)
      text_add(text, " ...");
  }
  return compares;
}
