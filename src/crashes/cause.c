#include "crashes/cause.h"

#include "base/file.h"
#include "base/hash.h"
#include "program/source_text.h"

#include <ctype.h>
#include <inttypes.h>

enum {
  CAUSE_FRAMES = 3,
  /* A function counts as a helper if it fails within so many lines of its start: */
  HELPER_LINES = 5,
  LIBRARY_HELPER_LINES = 15, /* inside a call such as memcpy, which it hands its arguments to */
  WRAPPER_LINES = 2,         /* inside another helper */
};

/* The function that holds a frame's line, or SITES_NONE. Line tables do not say where one starts.
 */
static uint32_t find_function(const Sites *sites, const Frame *frame) {
  const SiteFunction *best = NULL;
  vec_each (function, &sites->functions)
    if (function->line <= frame->line && strcmp(function->file, frame->file) == 0 &&
        (!best || function->line > best->line ||
         (function->line == best->line && strcmp(function->name, frame->function) == 0)))
      best = function;
  return best ? (uint32_t)(best - sites->functions.items) : SITES_NONE;
}

static uint32_t first_line(const Sites *sites, const Frame *frame) {
  uint32_t function = find_function(sites, frame);
  return function == SITES_NONE ? 1 : sites->functions.items[function].line;
}

/* Some instructions, such as the return that shows a smashed stack, have no line. If no other frame
 * has one either, their function's first line stands in. */
static void add_bare_frame(Symptom *symptom, const Sites *sites, const Frame *frame) {
  vec_each (function, &sites->functions)
    if (!symptom->frames.count && function->line && strcmp(function->name, frame->function) == 0)
      frames_add(&symptom->frames,
                 &(Frame){frame->function, (char *)function->file, function->line, 0});
}

static void find_frames(Symptom *symptom, Symbolizer *symbolizer, const Sites *sites) {
  vec_each (address, &symptom->addresses) {
    vec_each (frame, symbolizer_find(symbolizer, *address)) {
      if (frame->file)
        frames_add(&symptom->frames, frame);
      else if (!symptom->frames.count)
        symptom->traits |= TRAIT_IN_LIBRARY;
    }
  }
  vec_each (address, &symptom->addresses)
    vec_each (frame, symbolizer_find(symbolizer, *address))
      add_bare_frame(symptom, sites, frame);
}

/* Where a recursion ran out of stack is chance. The first by name of its functions is not. */
static const Frame *find_recursing(const Frames *frames) {
  const Frame *least = NULL;
  vec_each (frame, frames)
    for (const Frame *other = frames->items; other < frame; other++)
      if (other->line == frame->line && strcmp(other->file, frame->file) == 0 &&
          (!least || strcmp(frame->function, least->function) < 0))
        least = frame;
  return least ?: frames->items;
}

/* The innermost function that was not called again during the hang holds the loop. */
static const Frame *find_looping(const Symptom *symptom, const Sites *sites) {
  vec_each (frame, &symptom->frames) {
    uint32_t function = find_function(sites, frame);
    bool was_entered = false;
    vec_each (entered, &symptom->entered)
      was_entered |= *entered == function;
    if (!was_entered)
      return frame;
  }
  return &vec_last(&symptom->frames);
}

/* Kinds that one bug shows by turns, depending on the build and on what lies beside an object. */
static const char *family_of(const char *kind) {
  static const char *const accesses[] = {"SIGSEGV",        "SIGBUS",
                                         "heap-buffer-",   "stack-buffer-",
                                         "global-buffer-", "dynamic-stack-buffer-",
                                         "unknown-crash",  NULL};
  return text_starts_with_any(kind, accesses)  ? "bad access"
         : strcmp(kind, "stack-overflow") == 0 ? "stack overflow"
                                               : kind;
}

/* By its text, and by how many lines before it in the function read the same. */
static uint64_t hash_line(uint64_t hash, Program *program, const Frame *frame) {
  char *text = source_text_squeezed(program, frame->file, frame->line);
  unsigned equal_count = 0;
  Strings before = source_text_lines(program, frame->file,
                                     first_line(program_sites(program), frame), frame->line - 1);
  vec_each (line, &before)
    equal_count += strcmp(source_text_squeeze(*line), text) == 0;
  hash = hash_add_text(hash_add_text(hash, frame->function), file_name(frame->file));
  hash = hash_mix(hash_add_text(hash, text), equal_count);
  strings_free(&before);
  free(text);
  return hash;
}

/* `depth` counts the helpers below the frame. */
static bool is_helper(const Symptom *symptom, const Sites *sites, const Frame *frame,
                      unsigned depth) {
  if (!symptom->is_fatal && symptom->severity != SEVERITY_LOW)
    return false; /* undefined behaviour is its line's own */
  if (!depth && strcmp(symptom->kind, "SIGABRT") == 0)
    return true; /* often in a function that all checks share */
  uint32_t reach = depth                                ? WRAPPER_LINES
                   : symptom->traits & TRAIT_IN_LIBRARY ? LIBRARY_HELPER_LINES
                                                        : HELPER_LINES;
  return frame->line - first_line(sites, frame) <= reach;
}

/* A sanitizer's cause also names the callers that get no line, and has files without folders. */
static uint64_t add_frames(Text *cause, uint64_t hash, const Symptom *symptom, Program *program) {
  bool has_line = true, names_callers = symptom->log && symptom->is_fatal;
  const Frame *last = NULL;
  unsigned depth = 0;
  vec_each (frame, &symptom->frames) {
    if (last && strcmp(last->function, frame->function) == 0)
      continue;
    if (depth == CAUSE_FRAMES || (!has_line && !names_callers))
      break;
    text_add(cause, "%s%s", depth ? ", from " : " in ", frame->function);
    if (has_line) {
      text_add(cause, " at %s:%u", symptom->log ? file_name(frame->file) : frame->file,
               frame->line);
      hash = hash_line(hash, program, frame);
    }
    has_line = has_line && is_helper(symptom, program_sites(program), frame, depth);
    last = frame;
    depth++;
  }
  return hash;
}

/* What a macro does wrong is one finding, however many lines use it. */
static char *find_macro(const Symptom *symptom, Program *program) {
  const Frame *top = symptom->frames.items;
  if (symptom->is_fatal || symptom->severity != SEVERITY_NOTE || !symptom->frames.count)
    return NULL;
  return source_text_macro(program, top->file, top->line, top->column);
}

void cause_name(Symptom *symptom, Symbolizer *symbolizer, Program *program) {
  if (!symptom->kind || symptom->cause)
    return;
  find_frames(symptom, symbolizer, program_sites(program));
  Text cause = {0};
  text_add(&cause, "%s", symptom->kind);
  uint64_t hash = hash_text(family_of(symptom->kind));
  if (symptom->frames.count &&
      (symptom_is_hang(symptom) || symptom->traits & TRAIT_STACK_OVERFLOW)) {
    const Frame *frame = symptom_is_hang(symptom) ? find_looping(symptom, program_sites(program))
                                                  : find_recursing(&symptom->frames);
    text_add(&cause, " in %s", frame->function);
    hash = hash_add_text(hash, frame->function);
  } else {
    hash = add_frames(&cause, hash, symptom, program);
  }
  char *macro = find_macro(symptom, program);
  if (macro) {
    text_add(&cause, ", in the macro %s", macro);
    hash = hash_add_text(hash_text("macro"), macro);
  }
  symptom->identity = macro ? hash : hash_text(cause.items);
  symptom->fingerprint = text_format("%016" PRIx64, hash);
  symptom->cause = text_take(&cause);
  free(macro);
}

/* Where the next frame of a cause starts, or its end. */
static const char *end_of_frame(const char *text) {
  return strstr(text, ", from ") ?: strstr(text, ", in the macro ") ?: text + strlen(text);
}

char *cause_outline(const char *cause, Indices *lines) {
  Text outline = {0};
  for (const char *start = cause, *end; *start; start = end) {
    end = end_of_frame(start + 1);
    const char *digits = end, *at = strstr(start, " at ");
    while (digits > start && isdigit((unsigned char)digits[-1]))
      digits--;
    bool has_line = digits < end && digits > start && digits[-1] == ':';
    if (has_line && lines)
      vec_push(lines, (uint32_t)strtoul(digits, NULL, 10));
    if (!has_line || (at && at < end)) /* the first release gave an abort's caller no name */
      text_add_bytes(&outline, start, (size_t)((has_line ? at : end) - start));
  }
  return text_take(&outline);
}

/* The kind and the top frame of a cause. */
typedef struct {
  char *kind;
  const char *function; /* in the same block; empty if it has none */
  uint32_t line;        /* 0 if it has none */
} Top;

static Top read_top(const char *cause) {
  Indices lines = {0};
  char *outline = cause_outline(cause, &lines);
  outline[end_of_frame(outline) - outline] = '\0';
  char *in = strstr(outline, " in ");
  Top top = {outline, in ? in + strlen(" in ") : "", lines.count ? lines.items[0] : 0};
  if (in)
    *in = '\0';
  vec_free(&lines);
  return top;
}

/* Which function a hang or a recursion is laid to depends on the build. */
static bool compare_tops(const char *a, const char *b, bool with_lines) {
  Top first = read_top(a), second = read_top(b);
  bool is_same = strcmp(family_of(first.kind), family_of(second.kind)) == 0 &&
                 (strcmp(first.function, second.function) == 0 ||
                  (!with_lines && (!first.line || !second.line))) &&
                 (!with_lines || first.line == second.line);
  free(first.kind);
  free(second.kind);
  return is_same;
}

bool cause_is_alike(const char *a, const char *b) {
  return compare_tops(a, b, false);
}

bool cause_has_same_place(const char *a, const char *b) {
  return compare_tops(a, b, true);
}
