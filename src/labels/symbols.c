#include "labels/symbols.h"

#include "base/hash.h"
#include "labels/effects.h"

#include <assert.h>

void symbols_free(Symbols *symbols) {
  pool_free(&symbols->pool);
  vec_free(&symbols->facts);
  map_free(&symbols->variable_numbers);
  map_free(&symbols->assigned);
}

static NodeId make_variable(Symbols *symbols, uint64_t identity, unsigned width) {
  uint32_t *number = map_at(&symbols->variable_numbers, identity);
  if (!*number)
    *number = (uint32_t)symbols->variable_numbers.count;
  return pool_variable(&symbols->pool, width, *number);
}

static bool has_bits(const Syntax *node) {
  return node->type.kind == SCALAR_INTEGER || node->type.kind == SCALAR_POINTER;
}

/* `changed` is what may be written between the node's evaluation and any other in the formula. */
static NodeId unknown(Symbols *symbols, const Syntax *node, Places changed, unsigned width) {
  bool shared = effects_are_absent(node) && !(node->reads & changed);
  return make_variable(symbols, shared ? node->shape : map_pointer_key(node), width);
}

/* `access` is the node that reads the lvalue. */
static NodeId read_lvalue(Symbols *symbols, const Syntax *access, const Syntax *lvalue,
                          Places changed) {
  bool shared = effects_are_absent(lvalue) && !(access->flags & HAS_VOLATILE) &&
                !((lvalue->reads | effects_place(lvalue)) & changed);
  NodeId value = shared ? map_get(&symbols->assigned, lvalue->shape) : NODE_NONE;
  if (!value) {
    unsigned width = lvalue->field_width ? lvalue->field_width : lvalue->type.width;
    value = make_variable(symbols, shared ? lvalue->shape : map_pointer_key(lvalue), width);
  }
  return pool_resize(&symbols->pool, value, lvalue->type.width, lvalue->type.is_signed);
}

static NodeId value_of(Symbols *symbols, const Syntax *node, Places changed);

static NodeId compare(Pool *pool, Scalar type, unsigned relations, NodeId a, NodeId b) {
  return pool_compare(pool, type.is_signed ? NODE_SCMP : NODE_UCMP, relations, a, b);
}

static NodeId truth_of(Symbols *symbols, const Syntax *node, Places changed) {
  Pool *pool = &symbols->pool;
  node = syntax_bare(node);
  const Syntax *left = node->first, *right = node->last;
  if (node->is_constant)
    return pool_constant(pool, 1, node->value != 0);
  if (!has_bits(node))
    return unknown(symbols, node, changed, 1);
  if (syntax_is_negation(node))
    return pool_not(pool, truth_of(symbols, right, changed));
  if (node->kind == SYNTAX_LOGICAL) {
    NodeId first = truth_of(symbols, left, changed);
    return pool_binary(pool, node->binary == CXBinaryOperator_LAnd ? NODE_AND : NODE_OR, first,
                       truth_of(symbols, right, changed));
  }
  if (!syntax_is_comparison(node))
    return pool_nonzero(pool, value_of(symbols, node, changed));
  if (!has_bits(left) || !has_bits(right) || left->type.width != right->type.width)
    return unknown(symbols, node, changed, 1);
  NodeId first = value_of(symbols, left, changed);
  return compare(pool, left->type, syntax_relations(node->binary), first,
                 value_of(symbols, right, changed));
}

/* NODE_CONSTANT for an operator that is left out. Products and quotients of two unknowns are, as
 * they cost the prover more than they ever prove. */
static NodeOp choose_operator(const Syntax *node) {
  bool is_signed = node->type.is_signed, by_constant = node->last->is_constant;
  switch (node->binary) {
  case CXBinaryOperator_Add:
    return NODE_ADD;
  case CXBinaryOperator_Sub:
    return NODE_SUB;
  case CXBinaryOperator_Mul:
    return by_constant || node->first->is_constant ? NODE_MUL : NODE_CONSTANT;
  case CXBinaryOperator_Div:
    return !by_constant ? NODE_CONSTANT : is_signed ? NODE_SDIV : NODE_UDIV;
  case CXBinaryOperator_Rem:
    return !by_constant ? NODE_CONSTANT : is_signed ? NODE_SREM : NODE_UREM;
  case CXBinaryOperator_Shl:
    return NODE_SHL;
  case CXBinaryOperator_Shr:
    return is_signed ? NODE_ASHR : NODE_LSHR;
  case CXBinaryOperator_And:
    return NODE_AND;
  case CXBinaryOperator_Or:
    return NODE_OR;
  case CXBinaryOperator_Xor:
    return NODE_XOR;
  default:
    return NODE_CONSTANT;
  }
}

static NodeId convert(Symbols *symbols, const Syntax *node, Scalar type, Places changed) {
  if (type.width == 1)
    return truth_of(symbols, node, changed);
  return pool_resize(&symbols->pool, value_of(symbols, node, changed), type.width,
                     node->type.is_signed);
}

/* NODE_NONE for what has no formula. */
static NodeId express(Symbols *symbols, const Syntax *node, Places changed) {
  Pool *pool = &symbols->pool;
  const Syntax *left = node->first, *right = node->last;
  unsigned width = node->type.width;
  if (node->kind == SYNTAX_LOGICAL || syntax_is_negation(node) || syntax_is_comparison(node))
    return pool_resize(pool, truth_of(symbols, node, changed), width, false);
  if (!right || !has_bits(right))
    return NODE_NONE;
  if (node->kind == SYNTAX_LOAD)
    return pool_resize(pool, read_lvalue(symbols, node, syntax_bare(right), changed), width,
                       right->type.is_signed);
  if (node->kind == SYNTAX_CAST || node->binary == CXBinaryOperator_Comma ||
      (node->kind == SYNTAX_ASSIGN && !syntax_bare(left)->field_width))
    return convert(symbols, right, node->type, changed);
  if (node->kind == SYNTAX_CONDITIONAL && has_bits(left->next)) {
    NodeId condition = truth_of(symbols, left, changed);
    NodeId then = convert(symbols, left->next, node->type, changed);
    return pool_select(pool, condition, then, convert(symbols, right, node->type, changed));
  }
  if (left->type.kind != SCALAR_INTEGER || right->type.kind != SCALAR_INTEGER)
    return NODE_NONE;
  if (node->unary == CXUnaryOperator_Not)
    return pool_not(pool, convert(symbols, right, node->type, changed));
  if (node->unary == CXUnaryOperator_Minus) {
    NodeId zero = pool_constant(pool, width, 0);
    return pool_binary(pool, NODE_SUB, zero, convert(symbols, right, node->type, changed));
  }
  if (node->kind != SYNTAX_BINARY || choose_operator(node) == NODE_CONSTANT)
    return NODE_NONE;
  NodeId first = convert(symbols, left, node->type, changed);
  return pool_binary(pool, choose_operator(node), first,
                     convert(symbols, right, node->type, changed));
}

static NodeId value_of(Symbols *symbols, const Syntax *node, Places changed) {
  node = syntax_bare(node);
  assert(has_bits(node));
  if (node->is_constant)
    return pool_constant(&symbols->pool, node->type.width, node->value);
  /* Compilers disagree on the arithmetic of a wide bit-field. */
  NodeId value = node->flags & HAS_FRAGILE ? NODE_NONE : express(symbols, node, changed);
  return value ? value : unknown(symbols, node, changed, node->type.width);
}

void symbols_begin(Symbols *symbols, const Syntax *anchor, Indices *conditions) {
  pool_clear(&symbols->pool);
  map_clear(&symbols->variable_numbers);
  map_clear(&symbols->assigned);
  symbols->changed = flow_changed_within(anchor);
  flow_find_facts(anchor, &symbols->facts);
  conditions->count = 0;
  for (size_t i = symbols->facts.count; i--;) {
    const Fact *fact = &symbols->facts.items[i];
    if (!fact->target) {
      NodeId truth = truth_of(symbols, fact->expression, fact->changed);
      vec_push(conditions, fact->truth ? truth : pool_not(&symbols->pool, truth));
    } else if (fact->still_held && has_bits(fact->expression)) {
      NodeId value = value_of(symbols, fact->expression, fact->changed);
      *map_at(&symbols->assigned, fact->target->shape) = value;
    }
  }
}

static NodeId express_operand(Symbols *symbols, const Point *point, const Catch *catch) {
  if (catch->mode != CATCH_AGAIN)
    return value_of(symbols, catch->node, symbols->changed);
  NodeId value = read_lvalue(symbols, point->subject, syntax_bare(catch->node), symbols->changed);
  return pool_resize(&symbols->pool, value, catch->type.width, catch->node->type.is_signed);
}

static NodeId express_arithmetic(Pool *pool, const Term *term, NodeId a, NodeId b) {
  bool is_signed = term->type.is_signed;
  unsigned width = term->type.width;
  if (term->op == TERM_ADD || term->op == TERM_SUBTRACT)
    return pool_binary(pool, term->op == TERM_ADD ? NODE_ADD : NODE_SUB, a, b);
  if (term->op == TERM_MULTIPLY)
    return pool_binary(pool, NODE_MUL, a, b);
  if (term->op == TERM_DIVIDE) /* its guard is part of the predicate too */
    return pool_binary(pool, is_signed ? NODE_SDIV : NODE_UDIV, a, b);
  NodeId count = pool_resize(pool, b, width, false);
  count = pool_binary(pool, NODE_AND, count, pool_constant(pool, width, width - 1));
  NodeOp right_shift = is_signed ? NODE_ASHR : NODE_LSHR;
  return pool_binary(pool, term->op == TERM_SHIFT_LEFT ? NODE_SHL : right_shift, a, count);
}

/* `done` has the formulas of the terms before it. A floating-point operand has none. */
static NodeId express_term(Symbols *symbols, const Point *point, TermId id, const NodeId *done) {
  Pool *pool = &symbols->pool;
  const Term *term = &point->terms.items[id];
  const Catch *catch =
      term->op == TERM_OPERAND || term->op == TERM_ATOM ? &point->catches.items[term->a] : NULL;
  if (term->op == TERM_CONSTANT)
    return pool_constant(pool, id <= TERM_TRUE ? 1 : term->type.width, term->value);
  if (catch && term->op == TERM_OPERAND)
    return term->type.kind == SCALAR_FLOAT ? NODE_NONE : express_operand(symbols, point, catch);
  if (catch) {
    NodeId truth = truth_of(symbols, catch->node, symbols->changed);
    return pool_binary(pool, NODE_AND, done[catch->reached],
                       term->value ? truth : pool_not(pool, truth));
  }
  NodeId a = done[term->a], b = done[term->b];
  Scalar type = point->terms.items[term->a].type;
  switch (term->op) {
  case TERM_NOT:
    return pool_not(pool, a);
  case TERM_AND:
  case TERM_PROVIDED:
    return pool_binary(pool, NODE_AND, a, b);
  case TERM_OR:
    return pool_binary(pool, NODE_OR, a, b);
  case TERM_NEGATIVE:
    return compare(pool, scalar_int, RELATION_LESS, a, pool_constant(pool, type.width, 0));
  case TERM_COMPARE:
    if (type.kind == SCALAR_FLOAT)
      return make_variable(symbols, hash_mix(map_pointer_key(point->node), term->value), 1);
    return compare(pool, type, (unsigned)term->value, a, b);
  default:
    return express_arithmetic(pool, term, a, b);
  }
}

void symbols_add_objectives(Symbols *symbols, const Point *point, Indices *formulas) {
  NodeId *done = memory_new(point->terms.count, sizeof *done);
  for (TermId id = 0; id < point->terms.count; id++)
    done[id] = express_term(symbols, point, id, done);
  vec_each (objective, &point->objectives)
    vec_push(formulas, done[objective->predicate]);
  free(done);
}
