/* One function's syntax tree, with the links and the facts that libclang's cursors lack. */
#pragma once

#include "base/map.h"
#include "labels/unit.h"

typedef enum { SCALAR_NONE, SCALAR_INTEGER, SCALAR_POINTER, SCALAR_FLOAT } ScalarKind;

/* A type, as far as labels care. Integers wider than 64 bits are SCALAR_NONE. */
typedef struct {
  ScalarKind kind;
  enum CXTypeKind name; /* of an enum, that of its integer type */
  uint8_t width;        /* in bits; 1 for _Bool */
  bool is_signed;
} Scalar;

static const Scalar scalar_int = {SCALAR_INTEGER, CXType_Int, 32, true};

typedef enum {
  SYNTAX_OPAQUE, /* anything else: it may do anything, and nothing in it is rewritten */

  SYNTAX_BLOCK,
  SYNTAX_DECLARATION,
  SYNTAX_VARIABLE, /* its initialiser, if `has_initialiser`, is its last child */
  SYNTAX_EMPTY,
  SYNTAX_ATTRIBUTED,
  SYNTAX_LABEL,
  SYNTAX_CASE, /* or default */
  SYNTAX_IF,
  SYNTAX_SWITCH,
  SYNTAX_WHILE,
  SYNTAX_DO,
  SYNTAX_FOR,
  SYNTAX_JUMP, /* goto, break, continue or return */

  SYNTAX_LITERAL, /* enumerators and constant sizeof too */
  SYNTAX_NAME,
  SYNTAX_PARENTHESES,
  SYNTAX_LOAD, /* reads the lvalue that is its child */
  SYNTAX_CAST, /* of its last child */
  SYNTAX_UNARY,
  SYNTAX_DEREFERENCE,
  SYNTAX_STEP, /* ++ or -- */
  SYNTAX_BINARY,
  SYNTAX_LOGICAL, /* && or || */
  SYNTAX_ASSIGN,
  SYNTAX_UPDATE, /* += and the like, with `binary` the plain operator */
  SYNTAX_CONDITIONAL,
  SYNTAX_CALL,
  SYNTAX_MEMBER,
  SYNTAX_SUBSCRIPT,
  SYNTAX_LIST,       /* of initialisers */
  SYNTAX_DESIGNATED, /* an initialiser, which is its last child */
  SYNTAX_COMPOUND_LITERAL,
  SYNTAX_STATEMENT_EXPRESSION,
} SyntaxKind;

/* A set of places that hold values. Bit 0 is all of memory; private variables share the others. */
typedef uint64_t Places;
enum { PLACE_MEMORY = 1 };

/* Each is true of a node if it is true of something in it. */
enum {
  HAS_VOLATILE = 1, /* or atomic */
  HAS_CALL = 2,
  HAS_FRAGILE = 4, /* an expression whose meaning changes when it passes through a temporary */
  HAS_LABEL = 8,   /* a goto, or setjmp's second return, may land in it */
  HAS_CASE = 16,   /* a switch around it may */
};

typedef struct Syntax Syntax;

/* A parameter or an automatic variable. */
typedef struct {
  const Syntax *declaration; /* NULL for a parameter */
  bool is_private;           /* a scalar that is only ever read and assigned by name */
  Places place;
} Variable;

struct Syntax {
  SyntaxKind kind;
  enum CXBinaryOperatorKind binary;
  enum CXUnaryOperatorKind unary;
  CXCursor cursor;
  Extent extent;
  Syntax *parent, *first, *last, *previous, *next;
  Syntax *condition; /* of an if, a loop or a ?:, if it has one */
  Scalar type;
  uint8_t field_width; /* of a bit-field; otherwise 0 */
  bool is_implicit, has_initialiser;
  bool is_constant; /* compilers know its `value`, though it may have effects too */
  uint64_t value;
  Variable *variable; /* that it names or declares */
  Places reads, writes;
  unsigned flags;
  uint64_t shape; /* equal for expressions that compute the same from the same places */
};

#define each_child(child, node)                                                                    \
  for (Syntax * (child) = (node)->first; (child); (child) = (child)->next)

typedef struct {
  const Unit *unit;
  Syntax *body;
  Vec(Syntax *) nodes; /* parents before children */
  Vec(Variable *) variables;
  Map variable_by_declaration;
  uint32_t first_jump;  /* the offset of the first goto or switch */
  const char *obstacle; /* why the function cannot be labelled; NULL if it can */
} Tree;

void syntax_read(Tree *tree, const Unit *unit, CXCursor function);
void syntax_free(Tree *tree);

static inline const Syntax *syntax_bare(const Syntax *node) {
  while (node->kind == SYNTAX_PARENTHESES)
    node = node->last;
  return node;
}

static inline bool syntax_is_expression(const Syntax *node) {
  return clang_isExpression(node->cursor.kind);
}

static inline bool syntax_is_negation(const Syntax *node) {
  return node->kind == SYNTAX_UNARY && node->unary == CXUnaryOperator_LNot;
}

static inline bool syntax_is_comparison(const Syntax *node) {
  return node->kind == SYNTAX_BINARY && node->binary >= CXBinaryOperator_LT &&
         node->binary <= CXBinaryOperator_NE;
}

static inline bool syntax_is_shift(const Syntax *node) {
  return node->binary == CXBinaryOperator_Shl || node->binary == CXBinaryOperator_Shr;
}

/* Of a comparison: the RELATION_ bits (abi/node.h) that make it true. */
unsigned syntax_relations(enum CXBinaryOperatorKind comparison);
