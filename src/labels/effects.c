#include "labels/effects.h"

#include "base/hash.h"

#include <assert.h>

/* Any use of a variable but reading it, assigning it or taking its size may give its address away.
 */
static void find_escapes(Tree *tree) {
  vec_each (each, &tree->nodes) {
    const Syntax *node = *each, *operand = node;
    if (node->kind != SYNTAX_NAME || !node->variable)
      continue;
    while (operand->parent->kind == SYNTAX_PARENTHESES)
      operand = operand->parent;
    const Syntax *user = operand->parent;
    bool assigns = user->kind == SYNTAX_ASSIGN || user->kind == SYNTAX_UPDATE;
    if (user->kind != SYNTAX_LOAD && user->kind != SYNTAX_STEP &&
        user->cursor.kind != CXCursor_UnaryExpr && !(assigns && user->first == operand))
      node->variable->is_private = false;
  }
  for (size_t i = 0; i < tree->variables.count; i++) {
    Variable *variable = tree->variables.items[i];
    variable->place = variable->is_private ? UINT64_C(2) << i % 63 : PLACE_MEMORY;
  }
}

Places effects_place(const Syntax *lvalue) {
  const Variable *variable = syntax_bare(lvalue)->variable;
  return variable ? variable->place : PLACE_MEMORY;
}

/* The function that a call names, or a null cursor. */
static CXCursor find_callee(const Syntax *call) {
  CXCursor callee = clang_getCursorReferenced(call->cursor);
  const Syntax *name = call->first;
  assert(name);
  while (name->kind == SYNTAX_PARENTHESES || name->kind == SYNTAX_CAST || name->kind == SYNTAX_LOAD)
    name = name->last;
  return name->kind == SYNTAX_NAME && callee.kind == CXCursor_FunctionDecl ? callee
                                                                           : clang_getNullCursor();
}

static bool callee_name_has(CXCursor callee, const char *part) {
  CXString name = clang_getCursorSpelling(callee);
  bool found = strstr(clang_getCString(name), part) != NULL;
  clang_disposeString(name);
  return found;
}

bool effects_calls_builtin(const Syntax *call) {
  CXCursor callee = find_callee(call);
  return callee_name_has(callee, "__builtin_") && !callee_name_has(callee, "__builtin_expect");
}

static enum CXChildVisitResult stop_at_purity(CXCursor cursor, CXCursor parent, void *context) {
  (void)parent, (void)context;
  if (cursor.kind == CXCursor_PureAttr || cursor.kind == CXCursor_ConstAttr)
    return CXChildVisit_Break;
  return CXChildVisit_Continue;
}

static void add_call(Syntax *node) {
  CXCursor callee = find_callee(node);
  node->flags |= HAS_CALL;
  node->reads |= PLACE_MEMORY;
  if (clang_Cursor_isNull(callee) || !clang_visitChildren(callee, stop_at_purity, NULL))
    node->writes |= PLACE_MEMORY;
  /* These return twice. */
  if (callee_name_has(callee, "setjmp") || callee_name_has(callee, "vfork") ||
      callee_name_has(callee, "getcontext"))
    node->flags |= HAS_FRAGILE | HAS_LABEL;
  /* The optimiser answers these, and may know better than libclang. */
  if (callee_name_has(callee, "__builtin_constant_p") || callee_name_has(callee, "_object_size"))
    node->flags |= HAS_FRAGILE;
}

static void add_access(Syntax *node, const Syntax *lvalue, bool reads, bool writes) {
  assert(lvalue);
  CXType type = clang_getCanonicalType(clang_getCursorType(lvalue->cursor));
  if (clang_isVolatileQualifiedType(type) || type.kind == CXType_Atomic)
    node->flags |= HAS_VOLATILE;
  /* Another thread's writes may show after an atomic access. */
  if (type.kind == CXType_Atomic)
    node->writes |= PLACE_MEMORY;
  node->reads |= reads ? effects_place(lvalue) : 0;
  node->writes |= writes ? effects_place(lvalue) : 0;
}

static void add_own_effects(Syntax *node) {
  switch (node->kind) {
  case SYNTAX_LOAD:
  case SYNTAX_ASSIGN:
  case SYNTAX_UPDATE:
  case SYNTAX_STEP:
    add_access(node, node->first, node->kind != SYNTAX_ASSIGN, node->kind != SYNTAX_LOAD);
    break;
  case SYNTAX_VARIABLE:
    node->writes |= node->variable ? node->variable->place : 0;
    break;
  case SYNTAX_CALL:
    add_call(node);
    break;
  case SYNTAX_MEMBER:
    /* gcc computes in the width of such a field, and clang in that of its type. */
    node->flags |= node->field_width > 32 ? HAS_FRAGILE : 0;
    break;
  case SYNTAX_LABEL:
    node->flags |= HAS_LABEL;
    break;
  case SYNTAX_CASE:
    node->flags |= HAS_CASE;
    break;
  case SYNTAX_SWITCH:
    node->flags &= ~(unsigned)HAS_CASE;
    break;
  case SYNTAX_OPAQUE:
  case SYNTAX_COMPOUND_LITERAL:
  case SYNTAX_STATEMENT_EXPRESSION:
    node->reads |= node->is_constant ? 0 : PLACE_MEMORY;
    node->writes |= node->is_constant ? 0 : PLACE_MEMORY;
    break;
  default:
    break;
  }
}

static uint64_t hash_declaration(const Syntax *node) {
  return map_pointer_key(clang_getCanonicalCursor(clang_getCursorReferenced(node->cursor)).data[0]);
}

static uint64_t find_shape(const Syntax *node) {
  uint64_t shape = hash_mix(hash_mix(node->type.name, node->binary), node->unary);
  if (node->is_constant)
    return hash_mix(node->type.name, node->value);
  switch (node->kind) {
  case SYNTAX_PARENTHESES:
  case SYNTAX_LOAD:
    return node->last->shape;
  case SYNTAX_NAME:
  case SYNTAX_VARIABLE:
    return hash_mix(0, hash_declaration(node));
  case SYNTAX_LITERAL:
  case SYNTAX_OPAQUE:
    return hash_mix(1, map_pointer_key(node));
  case SYNTAX_MEMBER:
    shape = hash_mix(shape, hash_declaration(node));
    break;
  case SYNTAX_CAST:
    shape = hash_mix(
        shape, map_pointer_key(clang_getCanonicalType(clang_getCursorType(node->cursor)).data[0]));
    break;
  default:
    break;
  }
  each_child (child, node)
    shape = hash_mix(shape, child->shape);
  return hash_mix(shape, node->kind);
}

static void add_children_effects(Syntax *node) {
  if (node->cursor.kind == CXCursor_UnaryExpr && node->is_constant)
    return; /* sizeof evaluates nothing */
  each_child (child, node) {
    node->reads |= child->reads;
    node->writes |= child->writes;
    node->flags |= child->flags;
  }
}

void effects_find(Tree *tree) {
  find_escapes(tree);
  for (size_t i = tree->nodes.count; i--;) {
    Syntax *node = tree->nodes.items[i];
    add_children_effects(node);
    add_own_effects(node);
    node->is_constant &= !(node->flags & HAS_FRAGILE);
    node->shape = find_shape(node);
  }
}

bool effects_depend_on_order(const Syntax *operation) {
  const Syntax *left = operation->first, *right = operation->last;
  Places left_reads = left->reads | (operation->kind == SYNTAX_UPDATE ? effects_place(left) : 0);
  return operation->binary != CXBinaryOperator_Comma &&
         ((left->writes & (right->reads | right->writes)) || (right->writes & left_reads) ||
          (left->flags & right->flags & HAS_VOLATILE));
}

bool effects_always_reach(const Syntax *child) {
  switch (child->parent->kind) {
  case SYNTAX_LOGICAL:
  case SYNTAX_CONDITIONAL:
    return child == child->parent->first;
  case SYNTAX_CAST:
    return child == child->parent->last;
  case SYNTAX_PARENTHESES:
  case SYNTAX_LOAD:
  case SYNTAX_UNARY:
  case SYNTAX_DEREFERENCE:
  case SYNTAX_BINARY:
  case SYNTAX_ASSIGN:
  case SYNTAX_MEMBER:
  case SYNTAX_SUBSCRIPT:
    return true;
  default:
    return false;
  }
}
