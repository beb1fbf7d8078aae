#include "labels/unit.h"

#include <ctype.h>
#include <pthread.h>

static const char unit_name[] = "unit.c";

/* On "-x c", unlike on a .i file, -D has an effect. */
static const char *const parser_flags[] = {
    "-xc",
    "-undef",
    "-nostdinc",
    "-Wno-everything",
    "-ferror-limit=0",
    "-fno-spell-checking",
    "-D__malloc__(...)=__malloc__",
};

/* Types that gcc has built in. For clang, glibc's headers define them. */
static const char *const gcc_types[] = {
    "-D_Float32=float",        "-D_Float64=double",      "-D_Float32x=double",
    "-D_Float64x=long double", "-D_Float128=__float128",
};

/* The flags that change the size or sign of a type, or the grammar, start with one of these. */
static const char *const meaningful_flags[] = {
    "-std=",
    "-ansi",
    "-m32",
    "-m64",
    "-mx32",
    "--target=",
    "-fsigned-char",
    "-funsigned-char",
    "-fno-signed-char",
    "-fshort-",
    "-fno-short-",
    "-fpack-struct",
    "-fms-extensions",
    "-fblocks",
    "-fno-builtin",
    "-ffreestanding",
};

static Strings choose_flags(const Unit *unit, const Strings *flags) {
  Strings chosen = {0};
  for (size_t i = 0; i < COUNT_OF(parser_flags); i++)
    strings_add(&chosen, parser_flags[i]);
  if (!unit->defines_float_types)
    for (size_t i = 0; i < COUNT_OF(gcc_types); i++)
      strings_add(&chosen, gcc_types[i]);
  vec_each (flag, flags)
    for (size_t i = 0; i < COUNT_OF(meaningful_flags); i++)
      if (text_starts_with(*flag, meaningful_flags[i]))
        strings_add(&chosen, *flag);
  return chosen;
}

static uint32_t offset_of(CXSourceLocation location) {
  unsigned offset = 0;
  clang_getFileLocation(location, NULL, NULL, NULL, &offset);
  return offset;
}

static void find_errors(Unit *unit) {
  unsigned count = clang_getNumDiagnostics(unit->parsed);
  for (unsigned i = 0; i < count; i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit->parsed, i);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
      CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
      vec_push(&unit->error_offsets, offset_of(location));
      unit->has_own_errors |= !clang_Location_isInSystemHeader(location);
    }
    clang_disposeDiagnostic(diagnostic);
  }
}

static enum CXChildVisitResult note_function(CXCursor cursor, CXCursor parent, void *context) {
  (void)parent;
  Unit *unit = context;
  if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) &&
      !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
    vec_push(&unit->functions, cursor);
  return CXChildVisit_Continue;
}

/* Making an index sets up LLVM's global state, and takes over the signals of a crash. */
static CXIndex make_index(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  CXIndex index = clang_createIndex(0, 0);
  clang_toggleCrashRecovery(0);
  pthread_mutex_unlock(&lock);
  return index;
}

bool unit_parse(Unit *unit, const Bytes *text, const Strings *flags, Error *error) {
  *unit = (Unit){.text = text->count ? (const char *)text->items : "", .size = text->count};
  unit->defines_float_types =
      unit_contains(unit, (Extent){0, (uint32_t)unit->size}, "typedef float _Float32;");
  unit->index = make_index();
  Strings chosen = choose_flags(unit, flags);
  struct CXUnsavedFile file = {unit_name, unit->text, unit->size};
  enum CXErrorCode code = clang_parseTranslationUnit2(
      unit->index, unit_name, (const char *const *)chosen.items, (int)chosen.count, &file, 1,
      CXTranslationUnit_KeepGoing, &unit->parsed);
  strings_free(&chosen);
  if (code != CXError_Success)
    return error_set(error,
                     "libclang cannot parse the preprocessed source (code %d)\n"
                     "It may not know the language standard or the target in the flags.",
                     code);
  find_errors(unit);
  clang_visitChildren(clang_getTranslationUnitCursor(unit->parsed), note_function, unit);
  return true;
}

void unit_free(Unit *unit) {
  clang_disposeTranslationUnit(unit->parsed);
  clang_disposeIndex(unit->index);
  vec_free(&unit->functions);
  vec_free(&unit->error_offsets);
}

Extent unit_extent(CXCursor cursor) {
  CXSourceRange range = clang_getCursorExtent(cursor);
  return (Extent){offset_of(clang_getRangeStart(range)), offset_of(clang_getRangeEnd(range))};
}

bool unit_has_error(const Unit *unit, Extent extent) {
  vec_each (offset, &unit->error_offsets)
    if (*offset >= extent.start && *offset < extent.end)
      return true;
  return false;
}

bool unit_contains(const Unit *unit, Extent extent, const char *word) {
  return extent.start < extent.end &&
         memmem(unit->text + extent.start, extent.end - extent.start, word, strlen(word));
}

uint32_t unit_line(CXSourceLocation location, char **file) {
  CXString name;
  unsigned line = 0;
  clang_getPresumedLocation(location, &name, &line, NULL);
  if (file)
    *file = text_copy(clang_getCString(name));
  clang_disposeString(name);
  return line;
}

/* The end of the string or character literal that starts at `at`. */
static const char *skip_literal(const char *at, const char *end) {
  char quote = *at++;
  while (at < end && *at != quote)
    at += *at == '\\' ? 2 : 1;
  return MIN(at + 1, end);
}

static const char *skip_blanks(const char *at, const char *end) {
  while (at < end && (isspace((unsigned char)*at) || *at == '#')) {
    const char *line_end = *at == '#' ? memchr(at, '\n', (size_t)(end - at)) : at;
    at = line_end ? line_end + 1 : end;
  }
  return at;
}

void unit_add_text(const Unit *unit, Extent extent, Text *text) {
  const char *at = unit->text + extent.start, *end = unit->text + extent.end;
  while (at < end) {
    const char *stop = at;
    while (stop < end && !isspace((unsigned char)*stop) && *stop != '#')
      stop = *stop == '"' || *stop == '\'' ? skip_literal(stop, end) : stop + 1;
    text_add_bytes(text, at, (size_t)(stop - at));
    at = skip_blanks(stop, end);
    if (at < end)
      text_add_bytes(text, " ", 1);
  }
}

bool unit_follows_pragma(const Unit *unit, uint32_t offset) {
  for (;;) {
    while (offset && isspace((unsigned char)unit->text[offset - 1]))
      offset--;
    const char *newline = memrchr(unit->text, '\n', offset);
    const char *line = newline ? newline + 1 + strspn(newline + 1, " \t") : unit->text;
    if (!newline || *line != '#')
      return false;
    if (strncmp(line, "#pragma", strlen("#pragma")) == 0)
      return true;
    offset = (uint32_t)(newline - unit->text);
  }
}
