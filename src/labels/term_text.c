/* Prints a point's terms: for people, and as C. */
#include "labels/point.h"

#include "abi/node.h"

#include <inttypes.h>

static const char *operator_text(const Term *term) {
  static const char *const relations[] = {
      [RELATION_EQUAL] = "==",  [RELATION_LESS | RELATION_GREATER] = "!=",
      [RELATION_LESS] = "<",    [RELATION_LESS | RELATION_EQUAL] = "<=",
      [RELATION_GREATER] = ">", [RELATION_GREATER | RELATION_EQUAL] = ">=",
  };
  static const char *const operators[] = {
      [TERM_AND] = "&&",        [TERM_OR] = "||",          [TERM_ADD] = "+",
      [TERM_SUBTRACT] = "-",    [TERM_MULTIPLY] = "*",     [TERM_DIVIDE] = "/",
      [TERM_SHIFT_LEFT] = "<<", [TERM_SHIFT_RIGHT] = ">>",
  };
  return term->op == TERM_COMPARE ? relations[term->value] : operators[term->op];
}

/* How tightly something binds. Where C's order is easy to misread, parentheses are kept. */
typedef enum {
  BINDS_LOOSELY,
  BINDS_OR,
  BINDS_AND,
  BINDS_COMPARISON,
  BINDS_SUM,
  BINDS_TIGHTLY
} Binding;

typedef struct {
  const Point *point;
  const Unit *unit;
  Speller *speller;
  Text *text;
} Describer;

static void describe_source(const Describer *describer, const Syntax *node, Binding needed) {
  while (node->kind == SYNTAX_PARENTHESES || node->is_implicit)
    node = node->last;
  Binding binding = BINDS_TIGHTLY;
  if (syntax_is_comparison(node))
    binding = BINDS_COMPARISON;
  else if (node->kind == SYNTAX_BINARY && node->binary <= CXBinaryOperator_Sub)
    binding = BINDS_SUM;
  else if (node->binary || node->kind == SYNTAX_CONDITIONAL)
    binding = BINDS_LOOSELY;
  const char *text = describer->unit->text;
  Stretch words =
      describer->speller
          ? speller_between(describer->speller, text + node->extent.start, text + node->extent.end)
          : (Stretch){0};
  Spelling spelling =
      words.begin < words.end ? speller_spell(describer->speller, words) : (Spelling){0};
  bool is_wrapped = binding < needed && !spelling.binds_tightly;
  text_add(describer->text, "%s", is_wrapped ? "(" : "");
  if (spelling.text)
    text_add(describer->text, "%s", spelling.text);
  else
    unit_add_text(describer->unit, node->extent, describer->text);
  text_add(describer->text, "%s", is_wrapped ? ")" : "");
  free(spelling.text);
}

static void describe(const Describer *describer, TermId id, Binding needed);

static void describe_pair(const Describer *describer, const Term *term, Binding needed) {
  Binding own = term->op == TERM_OR        ? BINDS_OR
                : term->op == TERM_AND     ? BINDS_AND
                : term->op == TERM_COMPARE ? BINDS_COMPARISON
                                           : BINDS_SUM;
  Binding inner = own <= BINDS_AND ? own : own + 1;
  text_add(describer->text, "%s", own < needed ? "(" : "");
  describe(describer, term->a, inner);
  text_add(describer->text, " %s ", operator_text(term));
  describe(describer, term->b, inner);
  text_add(describer->text, "%s", own < needed ? ")" : "");
}

static void describe(const Describer *describer, TermId id, Binding needed) {
  const Point *point = describer->point;
  const Term *term = &point->terms.items[id];
  switch (term->op) {
  case TERM_CONSTANT:
    if (id <= TERM_TRUE)
      text_add(describer->text, "%s", id == TERM_TRUE ? "true" : "false");
    else
      text_add(describer->text, "%" PRId64, node_signed(term->value, term->type.width));
    break;
  case TERM_OPERAND:
    describe_source(describer, point->catches.items[term->a].node, needed);
    break;
  case TERM_ATOM:
    text_add(describer->text, "%s", term->value ? "" : "!");
    describe_source(describer, point->catches.items[term->a].node,
                    term->value ? needed : BINDS_TIGHTLY);
    break;
  case TERM_NOT:
    text_add(describer->text, "!");
    describe(describer, term->a, BINDS_TIGHTLY);
    break;
  case TERM_PROVIDED:
    describe(describer, term->b, needed);
    break;
  case TERM_NEGATIVE:
    describe(describer, term->a, BINDS_SUM);
    text_add(describer->text, " < 0");
    break;
  default:
    describe_pair(describer, term, needed);
  }
}

void term_add_description(const Point *point, const Unit *unit, Speller *speller, TermId id,
                          Text *text) {
  describe(&(Describer){point, unit, speller, text}, id, BINDS_LOOSELY);
}

static const char *integer_name(unsigned width, bool is_signed) {
  if (width == 64)
    return is_signed ? "long long" : "unsigned long long";
  return is_signed ? "int" : "unsigned";
}

static void add_literal(Scalar type, uint64_t value, Text *text) {
  const char *suffix = type.width == 64 ? "LL" : "";
  if (!type.is_signed)
    text_add(text, "%" PRIu64 "U%s", value, suffix);
  else if (node_signed(value, type.width) >= 0)
    text_add(text, "%" PRIu64 "%s", value, suffix);
  else /* the least value has no literal of its own */
    text_add(text, "(~%" PRIu64 "%s)", ~value & node_mask(type.width), suffix);
}

/* Adds `form` with A and B replaced by the term's operands, G by its guard, O by its operator, and
 * S, U and T by the signed, the unsigned and the actual type of A. M is A's width less one. */
static void add_form(const Point *point, char *const *names, const Term *term, const char *form,
                     Text *text) {
  Scalar type = point->terms.items[term->a].type;
  for (; *form; form++) {
    if (*form == 'A' || *form == 'B' || *form == 'G')
      term_add_code(point, names,
                    *form == 'A'   ? term->a
                    : *form == 'B' ? term->b
                                   : (TermId)term->value,
                    text);
    else if (*form == 'S' || *form == 'U' || *form == 'T')
      text_add(text, "%s", integer_name(type.width, *form == 'T' ? type.is_signed : *form == 'S'));
    else if (*form == 'O')
      text_add(text, "%s", operator_text(term));
    else if (*form == 'M')
      text_add(text, "%d", type.width - 1);
    else
      text_add_bytes(text, form, 1);
  }
}

void term_add_code(const Point *point, char *const *names, TermId id, Text *text) {
  static const char *const forms[] = {
      [TERM_NOT] = "!A",
      [TERM_AND] = "(A & B)",
      [TERM_PROVIDED] = "(A & B)",
      [TERM_OR] = "(A | B)",
      [TERM_COMPARE] = "(A O B)",
      [TERM_NEGATIVE] = "((S)A < 0)",
      [TERM_ADD] = "(T)((U)A + (U)B)",
      [TERM_SUBTRACT] = "(T)((U)A - (U)B)",
      [TERM_MULTIPLY] = "(T)((U)A * (U)B)",
      [TERM_DIVIDE] = "(A / ((B & -(T)G) | (T)!G))",
      [TERM_SHIFT_LEFT] = "(T)((U)A << (B & M))",
      [TERM_SHIFT_RIGHT] = "(A >> (B & M))",
  };
  const Term *term = &point->terms.items[id];
  uint64_t value;
  if (term_is_known(point, id, &value))
    add_literal(term->type, value, text);
  else if (term->op == TERM_OPERAND)
    text_add(text, "%s", names[term->a]);
  else if (term->op == TERM_ATOM)
    text_add(text, "(%s == %d)", names[term->a], (int)term->value);
  else if (term->op == TERM_DIVIDE && term->value == TERM_TRUE)
    add_form(point, names, term, "(A / B)", text);
  else
    add_form(point, names, term, forms[term->op], text);
}

void term_mark_catches(const Point *point, TermId id, bool *used) {
  const Term *term = &point->terms.items[id];
  uint64_t value;
  if (term_is_known(point, id, &value))
    return;
  if (term->op == TERM_OPERAND || term->op == TERM_ATOM) {
    used[term->a] = true;
  } else {
    term_mark_catches(point, term->a, used);
    term_mark_catches(point, term->b, used);
  }
}
