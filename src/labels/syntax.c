#include "labels/syntax.h"

#include "abi/node.h"
#include "labels/effects.h"

/* Every pass over the tree recurses. This many levels fit a thread's stack several times over. */
enum { DEPTH_LIMIT = 2000 };

static const char not_understood[] = "libclang does not understand it";

static Scalar syntax_scalar(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_Enum)
    type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
  Scalar scalar = {.name = type.kind};
  if (type.kind >= CXType_Bool && type.kind <= CXType_LongLong && type.kind != CXType_UInt128)
    scalar.kind = SCALAR_INTEGER;
  else if (type.kind >= CXType_Float && type.kind <= CXType_LongDouble)
    scalar.kind = SCALAR_FLOAT;
  else if (type.kind == CXType_Pointer)
    scalar.kind = SCALAR_POINTER;
  else
    return scalar;
  scalar.width = type.kind == CXType_Bool ? 1 : (uint8_t)(clang_Type_getSizeOf(type) * 8);
  scalar.is_signed = type.kind >= CXType_Char_S && type.kind <= CXType_LongLong;
  return scalar;
}

unsigned syntax_relations(enum CXBinaryOperatorKind comparison) {
  switch (comparison) {
  case CXBinaryOperator_LT:
    return RELATION_LESS;
  case CXBinaryOperator_LE:
    return RELATION_LESS | RELATION_EQUAL;
  case CXBinaryOperator_GT:
    return RELATION_GREATER;
  case CXBinaryOperator_GE:
    return RELATION_GREATER | RELATION_EQUAL;
  case CXBinaryOperator_EQ:
    return RELATION_EQUAL;
  default:
    return RELATION_LESS | RELATION_GREATER;
  }
}

/* The kinds that a cursor's kind settles. */
static const SyntaxKind plain_kinds[] = {
    [CXCursor_CompoundStmt] = SYNTAX_BLOCK,
    [CXCursor_DeclStmt] = SYNTAX_DECLARATION,
    [CXCursor_VarDecl] = SYNTAX_VARIABLE,
    [CXCursor_NullStmt] = SYNTAX_EMPTY,
    [CXCursor_UnexposedStmt] = SYNTAX_ATTRIBUTED,
    [CXCursor_LabelStmt] = SYNTAX_LABEL,
    [CXCursor_CaseStmt] = SYNTAX_CASE,
    [CXCursor_DefaultStmt] = SYNTAX_CASE,
    [CXCursor_IfStmt] = SYNTAX_IF,
    [CXCursor_SwitchStmt] = SYNTAX_SWITCH,
    [CXCursor_WhileStmt] = SYNTAX_WHILE,
    [CXCursor_DoStmt] = SYNTAX_DO,
    [CXCursor_ForStmt] = SYNTAX_FOR,
    [CXCursor_GotoStmt] = SYNTAX_JUMP,
    [CXCursor_IndirectGotoStmt] = SYNTAX_JUMP,
    [CXCursor_BreakStmt] = SYNTAX_JUMP,
    [CXCursor_ContinueStmt] = SYNTAX_JUMP,
    [CXCursor_ReturnStmt] = SYNTAX_JUMP,
    [CXCursor_IntegerLiteral] = SYNTAX_LITERAL,
    [CXCursor_FloatingLiteral] = SYNTAX_LITERAL,
    [CXCursor_CharacterLiteral] = SYNTAX_LITERAL,
    [CXCursor_StringLiteral] = SYNTAX_LITERAL,
    [CXCursor_DeclRefExpr] = SYNTAX_NAME,
    [CXCursor_ParenExpr] = SYNTAX_PARENTHESES,
    [CXCursor_CStyleCastExpr] = SYNTAX_CAST,
    [CXCursor_UnaryOperator] = SYNTAX_UNARY,
    [CXCursor_BinaryOperator] = SYNTAX_BINARY,
    [CXCursor_CompoundAssignOperator] = SYNTAX_UPDATE,
    [CXCursor_ConditionalOperator] = SYNTAX_CONDITIONAL,
    [CXCursor_CallExpr] = SYNTAX_CALL,
    [CXCursor_MemberRefExpr] = SYNTAX_MEMBER,
    [CXCursor_ArraySubscriptExpr] = SYNTAX_SUBSCRIPT,
    [CXCursor_InitListExpr] = SYNTAX_LIST,
    [CXCursor_CompoundLiteralExpr] = SYNTAX_COMPOUND_LITERAL,
    [CXCursor_StmtExpr] = SYNTAX_STATEMENT_EXPRESSION,
};

static void read_unary(Syntax *node) {
  node->unary = clang_getCursorUnaryOperatorKind(node->cursor);
  if (node->unary >= CXUnaryOperator_PostInc && node->unary <= CXUnaryOperator_PreDec)
    node->kind = SYNTAX_STEP;
  else if (node->unary == CXUnaryOperator_Deref)
    node->kind = SYNTAX_DEREFERENCE;
  else if (node->unary == CXUnaryOperator_Extension)
    node->kind = SYNTAX_PARENTHESES;
  else if (node->unary == CXUnaryOperator_Real || node->unary == CXUnaryOperator_Imag)
    node->kind = SYNTAX_OPAQUE;
}

static void read_binary(Syntax *node) {
  static const enum CXBinaryOperatorKind updates[] = {
      CXBinaryOperator_Mul, CXBinaryOperator_Div, CXBinaryOperator_Rem, CXBinaryOperator_Add,
      CXBinaryOperator_Sub, CXBinaryOperator_Shl, CXBinaryOperator_Shr, CXBinaryOperator_And,
      CXBinaryOperator_Xor, CXBinaryOperator_Or,
  };
  node->binary = clang_getCursorBinaryOperatorKind(node->cursor);
  if (node->kind == SYNTAX_UPDATE)
    node->binary = updates[node->binary - CXBinaryOperator_MulAssign];
  else if (node->binary == CXBinaryOperator_Assign)
    node->kind = SYNTAX_ASSIGN;
  else if (node->binary == CXBinaryOperator_LAnd || node->binary == CXBinaryOperator_LOr)
    node->kind = SYNTAX_LOGICAL;
}

static bool is_lvalue(const Syntax *node) {
  return node->kind == SYNTAX_NAME || node->kind == SYNTAX_MEMBER ||
         node->kind == SYNTAX_SUBSCRIPT || node->kind == SYNTAX_DEREFERENCE;
}

/* Whether it names an array or a function. libclang says so of a parameter like `int a[]` too. */
static bool names_address(const Syntax *node) {
  return node->kind == SYNTAX_NAME && node->type.name >= CXType_FunctionNoProto &&
         node->type.name <= CXType_VariableArray && node->type.name != CXType_Vector &&
         clang_getCursorReferenced(node->cursor).kind != CXCursor_ParmDecl;
}

/* libclang shows an implicit cast, `a ?: b`, va_arg and a designated initialiser all alike. */
static void read_unexposed(const Tree *tree, Syntax *node) {
  const Syntax *child = node->first;
  if (child && child == node->last && child->extent.start == node->extent.start &&
      child->extent.end == node->extent.end) {
    const Syntax *bare = syntax_bare(child);
    node->kind = is_lvalue(bare) && !names_address(bare) ? SYNTAX_LOAD : SYNTAX_CAST;
    node->is_implicit = true;
  } else if (child && node->parent->kind == SYNTAX_LIST &&
             strchr(".[", tree->unit->text[node->extent.start])) {
    node->kind = SYNTAX_DESIGNATED;
  }
}

static Variable *find_variable(Tree *tree, CXCursor declaration) {
  bool is_local =
      declaration.kind == CXCursor_ParmDecl ||
      (declaration.kind == CXCursor_VarDecl && !clang_Cursor_hasVarDeclGlobalStorage(declaration));
  if (!is_local)
    return NULL;
  uint32_t *number = map_at(&tree->variable_by_declaration, map_pointer_key(declaration.data[0]));
  if (!*number) {
    CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
    Variable *variable = memory_new(1, sizeof *variable);
    variable->is_private = syntax_scalar(type).kind != SCALAR_NONE &&
                           !clang_isVolatileQualifiedType(type) &&
                           !clang_Cursor_hasAttrs(declaration);
    vec_push(&tree->variables, variable);
    *number = (uint32_t)tree->variables.count;
  }
  return tree->variables.items[*number - 1];
}

static void read_name(Tree *tree, Syntax *node) {
  CXCursor declaration = clang_getCursorReferenced(node->cursor);
  node->variable = find_variable(tree, declaration);
  if (declaration.kind == CXCursor_EnumConstantDecl)
    node->kind = SYNTAX_LITERAL;
}

static void read_variable(Tree *tree, Syntax *node) {
  node->variable = find_variable(tree, node->cursor);
  if (!node->variable)
    return;
  node->variable->declaration = node;
  node->has_initialiser =
      node->last && !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(node->cursor));
}

/* A `for` lacks the children that were left out, so its condition is what follows one semicolon. */
static Syntax *find_loop_condition(const Tree *tree, const Syntax *loop) {
  Text gaps = {0};
  Syntax *found = NULL;
  uint32_t start = loop->extent.start;
  for (Syntax *child = loop->first; child != loop->last; child = child->next) {
    unit_add_text(tree->unit, (Extent){start, child->extent.start}, &gaps);
    const char *semicolon = gaps.items ? strchr(gaps.items, ';') : NULL;
    if (semicolon && !strchr(semicolon + 1, ';'))
      found = child;
    start = child->extent.end - (child->kind == SYNTAX_DECLARATION);
  }
  vec_free(&gaps);
  return found;
}

static void evaluate(Syntax *node) {
  if (node->type.kind != SCALAR_INTEGER || is_lvalue(syntax_bare(node)))
    return;
  CXEvalResult result = clang_Cursor_Evaluate(node->cursor);
  if (!result)
    return;
  node->is_constant = clang_EvalResult_getKind(result) == CXEval_Int;
  if (node->is_constant)
    node->value = clang_EvalResult_getAsUnsigned(result) & node_mask(node->type.width);
  clang_EvalResult_dispose(result);
}

/* Fills in what depends on the node's children. */
static void finish_node(Tree *tree, Syntax *node) {
  if (node->cursor.kind == CXCursor_UnexposedExpr)
    read_unexposed(tree, node);
  else if (node->kind == SYNTAX_UNARY)
    read_unary(node);
  else if (node->kind == SYNTAX_BINARY || node->kind == SYNTAX_UPDATE)
    read_binary(node);
  else if (node->kind == SYNTAX_NAME)
    read_name(tree, node);
  else if (node->kind == SYNTAX_VARIABLE)
    read_variable(tree, node);
  else if (node->kind == SYNTAX_MEMBER)
    node->field_width =
        (uint8_t)MAX(clang_getFieldDeclBitWidth(clang_getCursorReferenced(node->cursor)), 0);
  else if (node->kind == SYNTAX_FOR)
    node->condition = find_loop_condition(tree, node);
  else if (node->kind == SYNTAX_DO)
    node->condition = node->last;
  else if (node->kind == SYNTAX_IF || node->kind == SYNTAX_WHILE ||
           node->kind == SYNTAX_CONDITIONAL)
    node->condition = node->first;
  if (syntax_is_expression(node))
    evaluate(node);
}

static Syntax *add_node(Tree *tree, Syntax *parent, CXCursor cursor) {
  Syntax *node = memory_new(1, sizeof *node);
  vec_push(&tree->nodes, node);
  node->cursor = cursor;
  node->kind = cursor.kind < COUNT_OF(plain_kinds) ? plain_kinds[cursor.kind] : SYNTAX_OPAQUE;
  node->extent = unit_extent(cursor);
  if (clang_isExpression(cursor.kind))
    node->type = syntax_scalar(clang_getCursorType(cursor));
  if (cursor.kind == CXCursor_GotoStmt || cursor.kind == CXCursor_IndirectGotoStmt ||
      cursor.kind == CXCursor_SwitchStmt || cursor.kind == CXCursor_GCCAsmStmt)
    tree->first_jump = MIN(tree->first_jump, node->extent.start);
  node->parent = parent;
  if (parent) {
    node->previous = parent->last;
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
  }
  return node;
}

typedef struct {
  Tree *tree;
  Syntax *parent;
  unsigned depth;
} Level;

static enum CXChildVisitResult read_node(CXCursor cursor, CXCursor parent, void *context) {
  (void)parent;
  const Level *level = context;
  Tree *tree = level->tree;
  bool is_declaration = clang_isDeclaration(cursor.kind);
  if (is_declaration && clang_isInvalidDeclaration(cursor))
    tree->obstacle = not_understood;
  bool wanted = level->parent ? is_declaration || clang_isExpression(cursor.kind) ||
                                    clang_isStatement(cursor.kind)
                              : cursor.kind == CXCursor_CompoundStmt;
  if (wanted && level->depth == DEPTH_LIMIT) {
    tree->obstacle = "it is nested too deeply";
  } else if (wanted) {
    Syntax *node = add_node(tree, level->parent, cursor);
    if (node->type.name == CXType_Dependent) /* what an error leaves behind */
      tree->obstacle = not_understood;
    clang_visitChildren(cursor, read_node, &(Level){tree, node, level->depth + 1});
    if (!tree->obstacle)
      finish_node(tree, node);
  }
  return tree->obstacle ? CXChildVisit_Break : CXChildVisit_Continue;
}

static const char *find_obstacle(const Tree *tree, Extent whole) {
  const Unit *unit = tree->unit;
  if (!tree->body || unit_has_error(unit, whole))
    return not_understood;
  /* Threads would share the temporaries, and the loops must keep their form. */
  if (unit_contains(unit, whole, "#pragma omp") || unit_contains(unit, whole, "#pragma acc"))
    return "it has parallel regions";
  Extent head = {whole.start, tree->body->extent.start};
  if (unit_contains(unit, head, "(naked") || unit_contains(unit, head, "__naked__"))
    return "it is naked";
  return NULL;
}

void syntax_read(Tree *tree, const Unit *unit, CXCursor function) {
  *tree = (Tree){.unit = unit, .first_jump = UINT32_MAX};
  clang_visitChildren(function, read_node, &(Level){tree, NULL, 0});
  tree->body = tree->nodes.count ? tree->nodes.items[0] : NULL;
  if (!tree->obstacle)
    tree->obstacle = find_obstacle(tree, unit_extent(function));
  if (!tree->obstacle)
    effects_find(tree);
}

void syntax_free(Tree *tree) {
  vec_each (node, &tree->nodes)
    free(*node);
  vec_each (variable, &tree->variables)
    free(*variable);
  vec_free(&tree->nodes);
  vec_free(&tree->variables);
  map_free(&tree->variable_by_declaration);
}
