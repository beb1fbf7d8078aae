/* Widens a range of tokens until it meets what ends an atom. There is no parsing. */
#include "spelling/atom.h"

enum { TOKEN_REACH = 400 };

typedef struct {
  Stretch all;
  long first, last;
} Range;

/* Outside the file it is a semicolon. */
static const Token *token_at(const Range *range, long index) {
  static const Token edge = {TOKEN_SIGN, ";", 1, NULL};
  bool is_inside = index >= 0 && index < range->all.end - range->all.begin;
  return is_inside ? &range->all.begin[index].token : &edge;
}

static bool is_sign(const Range *range, long index, const char *signs) {
  return token_is_sign(token_at(range, index), signs);
}

/* Whether a sign and the one after it touch, as in `&&`. */
static bool is_pair(const Range *range, long index, const char *first, const char *second) {
  return is_sign(range, index, first) && is_sign(range, index + 1, second) &&
         !range->all.begin[index + 1].follows_space;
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
  if (is_sign(range, before, "(") && is_sign(range, after, ")") && !is_keyword(range, before - 1))
    return is_operand(&(Range){range->all, range->first - 1, range->last + 1});
  bool follows_operator = is_sign(range, before, "<>+-*/%&|^~") && !ends_atom(range, before);
  bool follows_cast = is_pair(range, before - 1, "*", ")");
  return follows_operator || follows_cast || is_pair(range, before - 1, "=!<>", "=") ||
         !(ends_atom(range, after) || is_sign(range, after, ")"));
}

static bool is_assignment(const Range *range, long index) {
  return is_sign(range, index, "=") && !is_pair(range, index - 1, "=!<>", "=") &&
         !is_pair(range, index, "=", "=");
}

Stretch atom_around(Stretch all, const Word *word) {
  long index = word - all.begin;
  Range range = {all, index, index};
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
  return (Stretch){all.begin + MAX(range.first, 0), MIN(all.begin + range.last + 1, all.end)};
}

static bool is_comparison(const Range *range, long index) {
  return is_pair(range, index, "=!", "=") ||
         (is_sign(range, index, "<>") && !is_pair(range, index - 1, "-<>", "<>") &&
          !is_pair(range, index, "<>", "<>"));
}

const Word *atom_comparison(Stretch atom) {
  atom = words_unwrapped(atom);
  for (const Word *word = atom.begin; word && word < atom.end;
       word = words_after_group(word, atom.end))
    if (is_comparison(&(Range){.all = atom}, word - atom.begin))
      return word;
  return NULL;
}

/* The word after the braces that follow a switch's condition, or NULL. */
static const Word *visit_switch(Stretch all, const Word *keyword, Indices *cases) {
  const Word *word = words_after_group(keyword + 1, all.end);
  for (int depth = 0; word && word < all.end;) {
    depth += token_is_sign(&word->token, "{") - token_is_sign(&word->token, "}");
    if (depth <= 0)
      return word + 1;
    if (cases && token_is(&word->token, "case"))
      vec_push(cases, (uint32_t)(word - all.begin));
    word = token_is(&word->token, "switch") ? visit_switch(all, word, NULL) : word + 1;
  }
  return NULL;
}

void atom_cases(Stretch all, const Word *word, Indices *cases) {
  for (const Word *keyword = word; keyword-- > all.begin && word - keyword < TOKEN_REACH;) {
    if (token_is(&keyword->token, "switch")) {
      visit_switch(all, keyword, cases);
      return;
    }
  }
}
