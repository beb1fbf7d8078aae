/* A report is some lines with stacks among them, and ends with "SUMMARY: NAMESanitizer: KIND ...".
 * That of leaks has a paragraph for each, and one summary. */
#include "crashes/sanitizer_log.h"

#include "base/hash.h"

#include <ctype.h>

static const char undefined_sign[] = ": runtime error: ", summary_sign[] = "Sanitizer: ";

/* The report that is being read. */
typedef struct {
  Symptoms *symptoms;
  Text log;
  Indices addresses; /* of the first stack, and of those only the executable's */
  unsigned stack_count;
  unsigned traits;       /* of the report; */
  unsigned run_traits;   /* and of all that follow in this run */
  uint64_t source_place; /* a hash of where UBSan says that it is; 0 for other reports */
  bool is_leak;
} Reader;

/* From "#NUMBER ADDRESS ...". Returns what follows, or NULL if the line is no frame. */
static const char *read_frame(const char *line, unsigned long *number, uint64_t *address) {
  line += strspn(line, " ");
  if (*line != '#' || !isdigit((unsigned char)line[1]))
    return NULL;
  char *rest;
  *number = strtoul(line + 1, &rest, 10);
  *address = strtoull(rest, &rest, 16);
  return rest + strspn(rest, " ");
}

static bool is_in_executable(uint64_t address) {
  return address && address <= UINT32_MAX;
}

static unsigned read_traits(const char *line) {
  static const struct {
    const char *sign;
    unsigned trait;
  } signs[] = {{"WRITE of size", TRAIT_WRITE},
               {"caused by a WRITE", TRAIT_WRITE},
               {"address points to the zero page", TRAIT_NULL},
               /* UBSan looks just before a function that is called through a pointer. */
               {"unknown address 0xffffffffffff", TRAIT_NULL},
               {"pc points to the zero page", TRAIT_WILD_JUMP},
               {"PC is at a non-executable region", TRAIT_WILD_JUMP}};
  unsigned traits = 0;
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    traits |= strstr(line, signs[i].sign) ? signs[i].trait : 0;
  return traits;
}

static Severity rate(const Symptom *symptom, bool is_undefined) {
  static const char *const corrupting[] = {"double-free",         "bad-free",
                                           "negative-size-param", "alloc-dealloc-mismatch",
                                           "new-delete-type-",    NULL};
  static const char *const ending[] = {"SIGABRT",         "SIGFPE",          "SIGILL",
                                       "SIGTRAP",         "stack-overflow",  "out-of-memory",
                                       "allocation-size", "calloc-overflow", NULL};
  if (strcmp(symptom->kind, KIND_LEAK) == 0)
    return SEVERITY_LOW;
  if (is_undefined)
    return strstr(symptom->kind, "out-of-bounds") || strstr(symptom->kind, "object-size")
               ? SEVERITY_HIGH
               : SEVERITY_NOTE;
  if (symptom->traits & TRAIT_NULL || text_starts_with_any(symptom->kind, ending))
    return SEVERITY_MEDIUM;
  return symptom->traits & (TRAIT_WRITE | TRAIT_WILD_JUMP) ||
                 text_starts_with_any(symptom->kind, corrupting)
             ? SEVERITY_CRITICAL
             : SEVERITY_HIGH;
}

static void start_report(Reader *reader) {
  vec_free(&reader->log);
  vec_free(&reader->addresses);
  *reader = (Reader){.symptoms = reader->symptoms, .run_traits = reader->run_traits};
}

static void conclude(Reader *reader, const char *kind) {
  static const char *const signals[] = {"ABRT", "BUS", "FPE", "ILL", "SEGV", "TRAP", NULL};
  Symptom symptom = {
      .kind = text_format("%s%s", text_starts_with_any(kind, signals) ? "SIG" : "", kind),
      .is_fatal = !reader->source_place && !reader->is_leak,
      .traits = reader->traits | reader->run_traits |
                (strcmp(kind, "stack-overflow") == 0 ? TRAIT_STACK_OVERFLOW : 0),
      .log = text_take(&reader->log),
      .addresses = reader->addresses};
  reader->addresses = (Indices){0};
  symptom.severity = rate(&symptom, reader->source_place);
  symptom.key =
      reader->source_place ? hash_add_text(reader->source_place, kind) : symptom_key(&symptom);
  vec_push(reader->symptoms, symptom);
  start_report(reader);
}

static void note_frame(Reader *reader, unsigned long number, uint64_t address) {
  reader->stack_count += number == 0;
  if (reader->stack_count == 1 && is_in_executable(address))
    vec_push(&reader->addresses, (uint32_t)address);
  else if (reader->stack_count == 1 && number == 0)
    reader->traits |= TRAIT_IN_LIBRARY;
}

/* Blocks that only a leaked one points to are no leaks of their own. */
static void read_line(Reader *reader, char *line) {
  unsigned long number;
  uint64_t address;
  bool is_frame = read_frame(line, &number, &address);
  if (reader->is_leak && !is_frame)
    conclude(reader, KIND_LEAK);
  if (text_starts_with(line, "Direct leak of ")) {
    start_report(reader);
    reader->is_leak = true;
  }
  text_add(&reader->log, "%s\n", line);
  reader->traits |= read_traits(line);
  if (is_frame) {
    note_frame(reader, number, address);
  } else if (strstr(line, undefined_sign)) {
    reader->source_place = hash_bytes(line, (size_t)(strstr(line, undefined_sign) - line));
  } else if (strstr(line, "Sanitizer failed to allocate")) {
    reader->run_traits |= TRAIT_NO_MEMORY;
  } else if (text_starts_with(line, "SUMMARY: ") && strstr(line, " leaked in ")) {
    start_report(reader);
  } else if (text_starts_with(line, "SUMMARY: ") && strstr(line, summary_sign)) {
    char *kind = strstr(line, summary_sign) + strlen(summary_sign);
    kind[strcspn(kind, " ")] = '\0';
    conclude(reader, kind);
  }
}

Symptoms sanitizer_log_read(const char *log) {
  Symptoms symptoms = {0};
  Reader reader = {.symptoms = &symptoms};
  Strings lines = {0};
  strings_add_split(&lines, log, "\n");
  for (size_t i = 0; i < lines.count && !(symptoms.count && vec_last(&symptoms).is_fatal); i++)
    read_line(&reader, lines.items[i]);
  start_report(&reader);
  strings_free(&lines);
  return symptoms;
}

/* A stack that is being written. */
typedef struct {
  unsigned count;
  bool has_own, has_ended; /* it ends where byway's runtime called the program */
} Stack;

static void add_frames(Text *text, Stack *stack, const Frames *frames) {
  enum { SHOWN = 24 }; /* a recursion has hundreds */
  vec_each (frame, frames) {
    stack->has_ended |= stack->count == SHOWN || (stack->has_own && !frame->file &&
                                                  (text_starts_with(frame->function, "__byway_") ||
                                                   strcmp(frame->function, "call_harness") == 0));
    if (stack->has_ended)
      return;
    text_add(text, "    #%u %s", stack->count++, frame->function);
    if (frame->file)
      text_add(text, " %s:%u:%u", frame->file, frame->line, frame->column);
    text_add(text, "\n");
    stack->has_own |= frame->file != NULL;
  }
}

static bool is_noise(const char *line) {
  return !*line || text_ends_with(line, "DEADLYSIGNAL") || strstr(line, "can not provide") ||
         strstr(line, "Register values") || strstr(line, " = 0x");
}

/* Without the number of the process before it, and the place in byway's build after it. */
static void add_remark(Text *text, const char *line) {
  if (text_starts_with(line, "=="))
    line += strspn(line, "=0123456789");
  const char *module = text_starts_with(line, "SUMMARY: ") ? strstr(line, " (/") : NULL;
  if (!is_noise(line))
    text_add(text, "%.*s\n", (int)(module ? (size_t)(module - line) : strlen(line)), line);
}

void sanitizer_log_add(Text *text, const char *log, Symbolizer *symbolizer) {
  Strings lines = {0};
  Stack stack = {0};
  strings_add_split(&lines, log, "\n");
  vec_each (line, &lines) {
    unsigned long number;
    uint64_t address;
    const char *module = read_frame(*line, &number, &address);
    if (module && number == 0)
      stack = (Stack){0};
    if (!module)
      add_remark(text, *line);
    else if (is_in_executable(address))
      add_frames(text, &stack, symbolizer_find(symbolizer, (uint32_t)address));
    else if (!stack.has_ended)
      text_add(text, "    #%u %.*s\n", stack.count++, (int)strcspn(module, ")") + 1, module);
  }
  strings_free(&lines);
}
