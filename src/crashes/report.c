#include "crashes/report.h"

#include "base/file.h"
#include "options/packed.h"
#include "program/source_text.h"

#include <inttypes.h>

static const char section_break[] = "\n----\n";

/* Fields, each at the start of a line. Reports without a format are of the first release. */
#define FIELD_PLAIN_CAUSE "Without sanitizers: "
#define FIELD_FINGERPRINT "Fingerprint: "
#define FIELD_SANITIZERS "Sanitizers: "
#define FIELD_NOTE "Solved: "
#define FIELD_FORMAT "Report format: "
#define TITLE_REPEAT "To repeat it"

enum { REPORT_FORMAT = 2 };

/* Names from the program may hold line breaks, or what a terminal would act on. */
static void add_field(Text *text, const char *field, const char *value) {
  char *line = value ? text_printable(value) : NULL;
  if (line)
    text_add(text, "%s%s\n", field, line);
  free(line);
}

static void add_options(Text *text, const Strings *options) {
  char *words = options->count ? strings_as_command(options) : NULL;
  add_field(text, "Options: ", words ?: "none; it needs no option");
  free(words);
}

static void add_fields(Text *text, const Crash *crash) {
  const CrashReport *report = &crash->report;
  Severity severity = crash->symptom.severity;
  add_field(text, "", report->cause);
  add_field(text, FIELD_PLAIN_CAUSE, report->plain_cause);
  if (crash->verdict == VERDICT_CHANGED)
    add_field(text, "Was: ", crash->was);
  text_add(text, "Severity: %s: %s\n", severity_name(severity), severity_meaning(severity));
  if (crash->has_options)
    add_options(text, &crash->options);
  add_field(text, FIELD_NOTE, report->note);
  add_field(text, FIELD_FINGERPRINT, report->fingerprint);
  add_field(text, FIELD_SANITIZERS, report->sanitizers);
  text_add(text, FIELD_FORMAT "%d\n", REPORT_FORMAT);
}

static bool needs_limit(const Symptom *symptom, const Launch *launch) {
  return symptom->traits & TRAIT_NO_MEMORY && launch->limits.memory_mb;
}

static void add_remarks(Text *text, const Crash *crash, const Launch *launch) {
  unsigned traits = crash->symptom.traits | crash->plain.traits;
  if (needs_limit(&crash->symptom, launch))
    text_add(text,
             "\nAn allocation failed just before: malloc was refused under the memory limit, "
             "-m %" PRIu64
             ".\nWith more memory it may not crash, so the command below sets that limit.\n",
             launch->limits.memory_mb);
  if (symptom_is_hang(&crash->symptom))
    text_add(text, "\nIt was still running after %" PRIu64 " ms, the limit that -t sets.\n",
             launch->limits.timeout_ms);
  if (traits & TRAIT_IN_CHILD)
    text_add(text, "\nWhat crashes is a process that the program forks. The program goes on.\n");
  if (!crash->symptom.log && traits & TRAIT_SMASHED)
    text_add(text, "\nThe stack was overwritten, which shows only when the function returns.\n");
  else if (traits & TRAIT_WILD_JUMP)
    text_add(text, "\nIt calls an address that holds no code.\n");
  if (crash->is_unconditional)
    text_add(text, "\nEven the empty input shows this.\n");
  if (crash->options.count)
    text_add(text,
             "\nbyway chose the options. They may name files to write or programs to run, so\n"
             "read them before you run a command below, which is not confined.\n");
}

static void add_source(Text *text, Program *program, const Frame *frame, uint32_t margin) {
  uint32_t first = frame->line > margin ? frame->line - margin : 1;
  Strings lines = source_text_lines(program, frame->file, first, frame->line + margin);
  char *title = text_format("%s:%u, in %s:", frame->file, frame->line, frame->function);
  if (lines.count)
    add_field(text, "\n", title);
  for (uint32_t i = 0; i < lines.count; i++) {
    text_add(text, "%c %5u", first + i == frame->line ? '>' : ' ', first + i);
    add_field(text, " | ", lines.items[i]);
  }
  free(title);
  strings_free(&lines);
}

static void add_sources(Text *text, const Crash *crash, Program *program) {
  enum { MARGIN = 3, CALLER_MARGIN = 1 };
  const Frame *place = crash_place(crash);
  if (!place)
    return;
  add_source(text, program, place, MARGIN);
  if (crash->symptom.is_fatal && place != &vec_last(&crash->symptom.frames) &&
      place[1].line != place->line)
    add_source(text, program, place + 1, CALLER_MARGIN);
}

static void add_input(Text *text, const Bytes *input) {
  enum { PER_LINE = 12, SHOWN_LIMIT = 4096 };
  if (!input->count || input->count > SHOWN_LIMIT) {
    text_add(text, "\nThe input %s.\n", input->count ? "is too long to show here" : "is empty");
    return;
  }
  text_add(text, "\nThe input:\n  static const unsigned char input[%zu] = {", input->count);
  for (size_t i = 0; i < input->count; i++)
    text_add(text, "%s0x%02x,", i % PER_LINE ? " " : "\n    ", input->items[i]);
  text_add(text, "\n  };\n");
}

static void add_command(Text *text, const Crash *crash, const Symptom *symptom,
                        const Launch *launch, const char *executable) {
  char *command = launch_command(launch, executable, crash->path);
  uint64_t limit = launch->limits.memory_mb;
  if (!symptom->log && needs_limit(symptom, launch))
    text_add(text, "  (ulimit -d %" PRIu64 "; exec %s)\n", limit << 10, command);
  else if (needs_limit(symptom, launch))
    text_add(text,
             "  ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=%" PRIu64 " %s\n",
             limit, command);
  else
    text_add(text, "  %s%s\n",
             strcmp(symptom->kind, KIND_LEAK) == 0 ? "ASAN_OPTIONS=detect_leaks=1 " : "", command);
  free(command);
}

/* A source file that byway ran as it is has no executable, so that is built first. */
static void add_plain_build(Text *text, const Crash *crash, const Launch *launch) {
  const char *name = launch->arguments.items[0], *sanitizers = crash->report.sanitizers;
  bool is_harness = launch->delivery == DELIVERY_HARNESS, is_source = text_ends_with(name, ".c");
  char *flags = !sanitizers && !is_harness
                    ? text_copy("-g")
                    : text_format("-g -fsanitize=%s%s%s", is_harness ? "fuzzer" : "",
                                  is_harness && sanitizers ? "," : "", sanitizers ?: "");
  if (is_source) {
    text_add(text, "\nWithout byway:\n  clang %s ", flags);
    text_add_shell_word(text, name);
    text_add(text, " -o program\n");
  } else {
    text_add(text, "\nWithout byway, build the program with clang %s, and run:\n", flags);
  }
  add_command(text, crash, &crash->symptom, launch, is_source ? "./program" : NULL);
  free(flags);
}

static void add_commands(Text *text, const Crash *crash, const Launch *launch,
                         const char *sanitized) {
  bool has_executable = !text_ends_with(launch->arguments.items[0], ".c");
  if (crash->symptom.log || !has_executable)
    add_plain_build(text, crash, launch);
  if (crash->plain.kind && has_executable) {
    text_add(text, "\nIt crashes without sanitizers too:\n");
    add_command(text, crash, &crash->plain, launch, NULL);
  }
  if (crash->symptom.log ? sanitized != NULL : has_executable) {
    text_add(text, "\n" TITLE_REPEAT ":\n");
    add_command(text, crash, &crash->symptom, launch, crash->symptom.log ? sanitized : NULL);
  }
}

void crash_report_compose(Crash *crash, const Bytes *input, Replayer *replayer,
                          const char *sanitized) {
  const ReplayerOptions *options = replayer_options(replayer);
  const Symptom *symptom = &crash->symptom;
  bool is_leak = strcmp(symptom->kind, KIND_LEAK) == 0;
  CrashReport report = {
      .cause = text_copy(symptom->cause),
      .plain_cause = crash->plain.kind ? text_copy(crash->plain.cause) : NULL,
      .fingerprint = text_copy(symptom->fingerprint),
      .sanitizers =
          symptom->log ? text_format("%s%s", options->sanitizers, is_leak ? ",leak" : "") : NULL,
      .note = crash->report.note ? text_copy(crash->report.note) : NULL};
  crash_report_free(&crash->report);
  crash->report = report;
  crash_note_options(crash, options->launch, input);
  Launch launch = launch_with_options(options->launch, input);
  Bytes content = crash->has_options ? packed_content(input) : *input;
  Text text = {0};
  add_fields(&text, crash);
  add_remarks(&text, crash, options->launch);
  add_sources(&text, crash, options->program);
  text_add(&text, symptom->log ? "\nThe sanitizer's report:\n" : "\nThe stack:\n");
  replayer_add_evidence(replayer, symptom, &text);
  add_input(&text, &content);
  add_commands(&text, crash, &launch, sanitized);
  strings_free(&launch.arguments);
  crash->report.text = text_take(&text);
}

/* The rest of the line that starts with `field`, in the section's first paragraph; or NULL. */
static char *read_field(const char *section, const char *field) {
  for (const char *line = section; *line && *line != '\n'; line += *line == '\n') {
    if (text_starts_with(line, field))
      return memory_copy(line + strlen(field), strcspn(line + strlen(field), "\r\n"));
    line += strcspn(line, "\n");
  }
  return NULL;
}

/* The first release did not say, but its reports hold the sanitizer's. */
static char *guess_sanitizers(const char *section) {
  static const char *const signs[][2] = {{"SUMMARY: AddressSanitizer", "address"},
                                         {"SUMMARY: MemorySanitizer", "memory"},
                                         {"SUMMARY: ThreadSanitizer", "thread"},
                                         {"SUMMARY: UndefinedBehaviorSanitizer", "undefined"}};
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    if (strstr(section, signs[i][0]))
      return text_copy(signs[i][1]);
  return NULL;
}

size_t crash_report_read(const char *text, const char *path, Crashes *crashes) {
  size_t before = crashes->count;
  while (*text) {
    const char *end = strstr(text, section_break) ?: text + strlen(text);
    char *section = memory_copy(text, (size_t)(end - text));
    CrashReport report = {.cause = memory_copy(section, strcspn(section, "\r\n")),
                          .plain_cause = read_field(section, FIELD_PLAIN_CAUSE),
                          .fingerprint = read_field(section, FIELD_FINGERPRINT),
                          .sanitizers =
                              read_field(section, FIELD_SANITIZERS) ?: guess_sanitizers(section),
                          .note = read_field(section, FIELD_NOTE),
                          .text = section};
    vec_push(crashes, (Crash){.path = text_copy(path), .report = report});
    text = *end ? end + strlen(section_break) : end;
  }
  return crashes->count - before;
}

bool crash_report_is_one(const char *text) {
  return strstr(text, "\n" TITLE_REPEAT ":\n") || strstr(text, "\n" FIELD_FORMAT);
}

char *crash_report_join(const Crashes *crashes, const char *path) {
  Text text = {0};
  vec_each (crash, crashes)
    if (crash->report.text && strcmp(file_name(crash->path), file_name(path)) == 0)
      text_add(&text, "%s%s", text.count ? section_break : "", crash->report.text);
  return text_take(&text);
}
