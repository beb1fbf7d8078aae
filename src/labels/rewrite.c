#include "labels/rewrite.h"

#include "labels/labels.h"

#include <inttypes.h>

/* An empty `if` is optimised away, and stores to a volatile get merged. An asm statement with an
 * operand of its own survives under gcc, clang and every fuzzer's instrumentation, and is free.
 *
 * A program may pass along a value that was never set, as long as it does not branch on it. Labels
 * do branch, so they read a copy that is pinned to some definite value. Otherwise clang would
 * delete the code around them, and MemorySanitizer would report them. */
static const char fuzzer_prelude[] =
    "#ifndef BYWAY_LABEL_HIT\n"
    "#define BYWAY_LABEL_HIT(number) __asm__ __volatile__(\"\" : : \"i\"(number))\n"
    "#endif\n"
    "#define __byway_check(number, holds) if (holds) { BYWAY_LABEL_HIT(number); }\n"
    "#define __byway_pin(copy, place) __asm__(\"\" : place(copy));\n"
    "#ifdef __has_feature\n"
    "#if __has_feature(memory_sanitizer)\n"
    "void __msan_unpoison(const volatile void *, __typeof__(sizeof 0));\n"
    "#undef __byway_pin\n"
    "#define __byway_pin(copy, place) __msan_unpoison(&copy, sizeof copy);\n"
    "#endif\n"
    "#endif\n";

static const char marker_prelude[] =
    "_Bool " LABELS_MARKER "(unsigned long long, _Bool);\n"
    "#define __byway_check(key, holds) if (" LABELS_MARKER "(key, holds)) {}\n"
    "#define __byway_pin(copy, place) copy = " LABELS_PIN "(copy);\n";

/* The text is preprocessed a second time, and these are the only macros with ordinary names. */
static const char common_prelude[] = "#undef linux\n#undef unix\n#undef i386\n";

/* glibc defines these for clang, and gcc has them built in. Renamed, they suit both. */
static const char *const float_types[] = {"_Float32", "_Float64", "_Float32x", "_Float64x",
                                          "_Float128"};

static const struct {
  enum CXTypeKind name;
  const char *spelling, *prefix;
} temporary_types[] = {
    {CXType_Int, "int", "i"},
    {CXType_UInt, "unsigned", "u"},
    {CXType_Long, "long", "l"},
    {CXType_ULong, "unsigned long", "ul"},
    {CXType_LongLong, "long long", "ll"},
    {CXType_ULongLong, "unsigned long long", "ull"},
    {CXType_Float, "float", "f"},
    {CXType_Double, "double", "d"},
    {CXType_LongDouble, "long double", "ld"},
    {CXType_Pointer, "const volatile void *", "p"},
};

enum { TYPE_COUNT = COUNT_OF(temporary_types) };

void rewrite_add_prelude(const Unit *unit, bool as_markers, Text *output) {
  text_add(output, "%s%s", as_markers ? marker_prelude : fuzzer_prelude, common_prelude);
  for (size_t i = 0; as_markers && i < TYPE_COUNT; i++)
    text_add(output, "__attribute__((overloadable)) %s " LABELS_PIN "(%s);\n",
             temporary_types[i].spelling, temporary_types[i].spelling);
  for (size_t i = 0; unit->defines_float_types && !as_markers && i < COUNT_OF(float_types); i++)
    text_add(output, "#define %s __byway%s\n", float_types[i], float_types[i]);
}

typedef struct {
  uint32_t offset;
  int64_t order; /* among those at one offset: ends, inner first, then starts, outer first */
  char *text;
} Insertion;

typedef struct {
  const Tree *tree;
  const LabelTable *table;
  bool as_markers;
  Vec(Insertion) insertions;
  /* Each full expression uses the temporaries afresh, which keeps stack frames small. */
  const Syntax *expression;
  unsigned in_use[TYPE_COUNT], declared[TYPE_COUNT];
} Rewriter;

/* Takes over both texts. What is wrapped later lies inside what was wrapped earlier. */
static void wrap(Rewriter *rewriter, const Syntax *node, char *before, char *after) {
  int64_t order = (int64_t)rewriter->insertions.count + 1;
  vec_push(&rewriter->insertions, (Insertion){node->extent.start, order, before});
  if (after)
    vec_push(&rewriter->insertions, (Insertion){node->extent.end, -order, after});
}

static void enter_expression(Rewriter *rewriter, const Syntax *node) {
  const Syntax *current = rewriter->expression;
  if (current && node->extent.start >= current->extent.start &&
      node->extent.end <= current->extent.end)
    return;
  for (rewriter->expression = node; node; node = node->parent)
    if (syntax_is_expression(node))
      rewriter->expression = node;
  memset(rewriter->in_use, 0, sizeof rewriter->in_use);
}

static char *take_temporary(Rewriter *rewriter, Scalar type) {
  size_t i = 0;
  while (i + 1 < TYPE_COUNT && temporary_types[i].name != type.name)
    i++;
  unsigned number = rewriter->in_use[i]++;
  rewriter->declared[i] = MAX(rewriter->declared[i], number + 1);
  return text_format("__byway_%s%u", temporary_types[i].prefix, number);
}

static bool is_kept(const Rewriter *rewriter, const Objective *objective) {
  return rewriter->table->labels.items[objective->label].state == LABEL_KEPT;
}

/* Leaving these unpinned lets a compiler merge the labels' branches with the program's own. */
static bool program_branches_on(const Point *point, const Catch *catch) {
  return catch->is_truth && catch->mode != CATCH_AGAIN &&
         point->node->parent->condition == point->node;
}

/* Declares the pinned copies, and returns what the predicates call each catch. */
static Strings add_copies(const Point *point, char *const *temporaries, const bool *read,
                          Text *text) {
  Strings names = {0};
  Text pins = {0};
  vec_each (catch, &point->catches) {
    const char *temporary = temporaries[names.count] ?: "";
    bool is_pinned = read[names.count] && !program_branches_on(point, catch);
    strings_add_format(&names, "%s%s", temporary, is_pinned ? "c" : "");
    if (!is_pinned)
      continue;
    text_add(text, "__typeof__(%s) %s = %s; ", temporary, vec_last(&names), temporary);
    text_add(&pins, "__byway_pin(%s, \"+%c\") ", vec_last(&names),
             catch->type.kind == SCALAR_FLOAT ? 'm' : 'r');
  }
  text_add_bytes(text, pins.items, pins.count);
  vec_free(&pins);
  return names;
}

/* `read` tells which catches the kept predicates read. */
static void add_checks(const Rewriter *rewriter, const Point *point, char *const *temporaries,
                       const bool *read, Text *text) {
  text_add(text, "__extension__({ ");
  Strings names = add_copies(point, temporaries, read, text);
  vec_each (objective, &point->objectives) {
    if (!is_kept(rewriter, objective))
      continue;
    if (rewriter->as_markers)
      text_add(text, "__byway_check(%#" PRIx64 "ULL, ",
               rewriter->table->labels.items[objective->label].key);
    else
      text_add(text, "__byway_check(%u, ", objective->label + 1);
    term_add_code(point, names.items, objective->predicate, text);
    text_add(text, ") ");
  }
  text_add(text, "})");
  strings_free(&names);
}

/* What stands between a temporary and the parenthesis around its value. */
static const char *assignment(const Catch *catch) {
  if (catch->type.kind == SCALAR_POINTER)
    return " = (const volatile void *)";
  return catch->is_truth ? " = !!" : " = ";
}

static void wrap_expression(Rewriter *rewriter, const Point *point, char *const *names,
                            const bool *read) {
  enum { NOT_EVALUATED = 2 };
  const Catch *catches = point->catches.items;
  Text before = {0}, after = {0};
  text_add(&before, "(");
  text_add(&after, "), ");
  for (size_t i = 1; i < point->catches.count; i++) {
    if (names[i] && catches[i].reached != TERM_TRUE)
      text_add(&before, "%s = %d, ", names[i], NOT_EVALUATED);
    if (names[i] && catches[i].mode == CATCH_AGAIN) {
      text_add(&after, "%s%s(", names[i], assignment(&catches[i]));
      unit_add_text(rewriter->tree->unit, catches[i].node->extent, &after);
      text_add(&after, "), ");
    }
  }
  text_add(&before, "%s%s(", names[0], assignment(&catches[0]));
  add_checks(rewriter, point, names, read, &after);
  text_add(&after, ", %s)", names[0]);
  wrap(rewriter, point->node, text_take(&before), text_take(&after));
  for (size_t i = 1; i < point->catches.count; i++)
    if (names[i] && catches[i].mode == CATCH_IN_PLACE)
      wrap(rewriter, catches[i].node, text_format("(%s%s(", names[i], assignment(&catches[i])),
           text_copy("))"));
}

static void label_expression(Rewriter *rewriter, const Point *point) {
  size_t count = point->catches.count;
  bool *read = memory_new(count, sizeof *read);
  char **names = memory_new(count, sizeof *names);
  vec_each (objective, &point->objectives)
    if (is_kept(rewriter, objective))
      term_mark_catches(point, objective->predicate, read);
  enter_expression(rewriter, point->node);
  for (size_t i = 0; i < count; i++)
    names[i] = i == 0 || read[i] ? take_temporary(rewriter, point->catches.items[i].type) : NULL;
  wrap_expression(rewriter, point, names, read);
  for (size_t i = 0; i < count; i++)
    free(names[i]);
  free(names);
  free(read);
}

/* Where only one statement may stand, the checks and the statement must become one. */
static void label_statement(Rewriter *rewriter, const Point *point) {
  const Syntax *holder = point->node->parent;
  while (holder && (holder->kind == SYNTAX_LABEL || holder->kind == SYNTAX_CASE))
    holder = holder->parent;
  bool in_block = !holder || holder->kind == SYNTAX_BLOCK;
  Text text = {0};
  text_add(&text, "%s", in_block ? " " : " if (");
  add_checks(rewriter, point, NULL, NULL, &text);
  text_add(&text, "%s", in_block ? "; " : ", 0) {} else ");
  wrap(rewriter, point->node, text_take(&text), NULL);
}

static int compare_insertions(const void *left, const void *right) {
  const Insertion *a = left, *b = right;
  if (a->offset != b->offset)
    return a->offset < b->offset ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

void rewrite_add_body(const Tree *tree, const Points *points, const LabelTable *table,
                      bool as_markers, Text *output) {
  Rewriter rewriter = {.tree = tree, .table = table, .as_markers = as_markers};
  vec_each (point, points) {
    bool any_kept = false;
    vec_each (objective, &point->objectives)
      any_kept |= is_kept(&rewriter, objective);
    if (any_kept)
      (point->catches.count ? label_expression : label_statement)(&rewriter, point);
  }
  vec_sort(&rewriter.insertions, compare_insertions);

  bool changed = rewriter.insertions.count > 0;
  text_add(output, "%s", changed ? "{ " : "");
  for (size_t i = 0; i < TYPE_COUNT; i++)
    for (unsigned number = 0; number < rewriter.declared[i]; number++)
      text_add(output, "%s __byway_%s%u; ", temporary_types[i].spelling, temporary_types[i].prefix,
               number);
  uint32_t copied = tree->body->extent.start;
  vec_each (insertion, &rewriter.insertions) {
    text_add_bytes(output, tree->unit->text + copied, insertion->offset - copied);
    text_add(output, "%s", insertion->text);
    copied = insertion->offset;
    free(insertion->text);
  }
  text_add_bytes(output, tree->unit->text + copied, tree->body->extent.end - copied);
  text_add(output, "%s", changed ? " }" : "");
  vec_free(&rewriter.insertions);
}
