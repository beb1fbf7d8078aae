/* Reads the text as a run of heads: the tokens up to a semicolon or a brace. */
#include "program/inlining.h"

#include "base/hash.h"
#include "program/bitcode.h"
#include "record/markers.h"
#include "record/token.h"
#include "sites/sites.h"

typedef Vec(Token) Head;

/* Whether the token is `word`, or GNU C's __word or __word__. */
static bool is_keyword(const Token *token, const char *word) {
  Token bare = *token;
  if (bare.length > 4 && bare.start[0] == '_' && bare.start[1] == '_') {
    bare.length -= bare.start[bare.length - 1] == '_' ? 4 : 2;
    bare.start += 2;
  }
  return token_is(&bare, word);
}

static bool says(const Head *head, const char *word) {
  vec_each (token, head)
    if (is_keyword(token, word))
      return true;
  return false;
}

/* The word before the last parenthesis at the outer level that is not an attribute's. */
static const Token *function_name(const Head *head) {
  const Token *name = NULL;
  int depth = 0;
  for (size_t index = 1; index < head->count; index++) {
    const Token *token = &head->items[index], *before = token - 1;
    if (token_is_sign(token, "(") && depth++ == 0 && !is_keyword(before, "attribute"))
      name = before->kind == TOKEN_WORD ? before : NULL;
    depth -= token_is_sign(token, ")");
  }
  return name;
}

static void read_head(Inlining *inlining, const Head *head, bool opens_c_body) {
  if (says(head, "noinline"))
    vec_each (token, head)
      map_add(&inlining->noinline, hash_bytes(token->start, token->length));
  if (!opens_c_body || !says(head, "inline") || says(head, "static") || says(head, "extern"))
    return;
  const Token *name = function_name(head);
  if (name)
    strings_add_format(&inlining->inline_only, "%.*s", (int)name->length, name->start);
}

Inlining inlining_scan(const Bytes *text, bool is_c) {
  Inlining inlining = {0};
  Head head = {0};
  int depth = 0;
  for (MarkedLine line = markers_begin(text); markers_next(&line);) {
    if (line.is_marker)
      continue;
    for (Token token = token_begin(line.start, line.length); token_next(&token);) {
      if (!token_is_sign(&token, ";{}")) {
        vec_push(&head, token);
        continue;
      }
      read_head(&inlining, &head, is_c && depth == 0 && *token.start == '{');
      depth += (*token.start == '{') - (*token.start == '}');
      head.count = 0;
    }
  }
  vec_free(&head);
  return inlining;
}

void inlining_free(Inlining *inlining) {
  map_free(&inlining->noinline);
  strings_free(&inlining->inline_only);
}

/* An extern declaration makes clang emit a definition. The scan is rough, so the text gets a second
 * try without them. */
bool inlining_compile(const Inlining *inlining, Compiler *compile, const void *context,
                      const Record *record, Bytes *text, Bytes *output, Error *error) {
  size_t size = text->count;
  vec_each (name, &inlining->inline_only) {
    char *declaration = text_format("\nextern __typeof__(%s) %s;", *name, *name);
    vec_append(text, declaration, strlen(declaration));
    free(declaration);
  }
  bool ok = compile(context, record, text, output, error);
  text->count = size;
  return ok || (inlining->inline_only.count && compile(context, record, text, output, error));
}

void inlining_apply(const Inlining *inlining, LLVMModuleRef module) {
  vec_each (name, &inlining->inline_only) {
    LLVMValueRef function = LLVMGetNamedFunction(module, *name);
    if (function && !LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
      LLVMSetLinkage(function, LLVMWeakAnyLinkage);
  }
  each_function (function, module) {
    const char *name = value_name(function);
    if (!map_find(&inlining->noinline, hash_text(name)) &&
        !value_has_attribute(function, "naked") && !value_has_attribute(function, "optnone"))
      LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                     value_attribute_kind("noinline"));
  }
}
