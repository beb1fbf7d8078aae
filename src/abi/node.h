/* Expressions over the input, as the tracer writes them and the solver reads them.
 *
 * Nodes lie in one array, and operands come before their users. Every value has 1 to 64 bits and is
 * kept zero-extended. A floating-point value is its IEEE bits, 32 or 64 of them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An index into the array. */
typedef uint32_t NodeId;
enum { NODE_NONE = 0 }; /* the value does not depend on the input */

typedef enum {
  /* Leaves. All but the constant are variables, which a solver may set. */
  NODE_CONSTANT,
  NODE_BYTE,    /* the input's byte at offset a */
  NODE_LENGTH,  /* the length of the stretch of input that starts at offset a; with b set, of the
                   whole input. Setting it lengthens or shortens the stretch. */
  NODE_NUMERAL, /* the number that the b bytes at offset a spell in base `detail`, or as a
                   floating-point number if that is 0. Setting it rewrites the text. */
  NODE_FREE,    /* variable number a, of any width: for formulas that come from no trace */

  /* One operand, a. */
  NODE_TABLE,   /* entry a, which has 8 bits, of table number b */
  NODE_EXTRACT, /* `width` bits of a, from bit `detail` up */
  NODE_ZEXT,
  NODE_SEXT,
  NODE_BSWAP,
  NODE_SIGNED_TO_FLOAT,
  NODE_UNSIGNED_TO_FLOAT,
  NODE_FLOAT_TO_INTEGER, /* towards zero; 0 if it fits neither a signed nor an unsigned 64 bits */
  NODE_FLOAT_RESIZE,

  /* Two operands, a and b, of one width. Division by zero and long shifts are as in SMT-LIB. */
  NODE_ADD,
  NODE_SUB,
  NODE_MUL,
  NODE_UDIV,
  NODE_SDIV,
  NODE_UREM,
  NODE_SREM,
  NODE_AND,
  NODE_OR,
  NODE_XOR,
  NODE_SHL,
  NODE_LSHR,
  NODE_ASHR,
  NODE_FADD,
  NODE_FSUB,
  NODE_FMUL,
  NODE_FDIV,
  NODE_FUNCTION, /* number `detail` of abi/node_functions.h */
  NODE_CONCAT,   /* a above b, of any widths */

  /* Comparisons of a and b, one bit wide. `detail` is the set of relations that make them true. */
  NODE_UCMP,
  NODE_SCMP,
  NODE_FCMP,

  NODE_OP_COUNT
} NodeOp;

enum { RELATION_EQUAL = 1, RELATION_GREATER = 2, RELATION_LESS = 4, RELATION_UNORDERED = 8 };

typedef struct {
  uint64_t value; /* on the traced input */
  uint32_t a, b;
  /* The least and the greatest offset of a NODE_BYTE below; first > last if there is none. */
  uint32_t first, last;
  uint8_t op; /* a NodeOp */
  uint8_t width;
  uint8_t detail;
  bool mixed;    /* some variable below is not a NODE_BYTE */
  uint32_t size; /* nodes below, itself included, counted as a tree; saturates at NODE_SIZE_LIMIT */
} Node;

enum { NODE_SIZE_LIMIT = 1 << 30 };

typedef struct {
  uint64_t entries[256];
} NodeTable;

static inline unsigned node_arity(unsigned op) {
  return op < NODE_TABLE ? 0 : op < NODE_ADD ? 1 : 2;
}

static inline uint64_t node_mask(unsigned width) {
  return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

static inline int64_t node_signed(uint64_t value, unsigned width) {
  uint64_t sign = UINT64_C(1) << (width - 1);
  return (int64_t)((value ^ sign) - sign);
}

/* Whether the node depends on exactly one byte, that at offset `first`, and on nothing else. */
static inline bool node_is_of_one_byte(const Node *node) {
  return node->first == node->last && !node->mixed;
}

/* Fills in `first`, `last`, `mixed` and `size` from the node's operands. */
static inline void node_summarise(Node *node, const Node *nodes) {
  unsigned arity = node_arity(node->op);
  if (arity == 0) {
    node->first = node->op == NODE_BYTE ? node->a : UINT32_MAX;
    node->last = node->op == NODE_BYTE ? node->a : 0;
    node->mixed = node->op != NODE_BYTE && node->op != NODE_CONSTANT;
    node->size = 1;
    return;
  }
  const Node *a = &nodes[node->a], *b = arity == 2 ? &nodes[node->b] : a;
  uint32_t size = 1 + a->size + (arity == 2 ? b->size : 0);
  node->first = a->first < b->first ? a->first : b->first;
  node->last = a->last > b->last ? a->last : b->last;
  node->mixed = a->mixed || b->mixed;
  node->size = size < NODE_SIZE_LIMIT ? size : NODE_SIZE_LIMIT;
}
