/* Man pages, in roff. */
#include "pages/pages.h"

/* A list of these ends with a zeroed row. */
typedef struct {
  const char *term, *meaning;
} Entry;

static const Entry placeholders[] = {
    {"a harness", "The program defines LLVMFuzzerTestOneInput and no main."},
    {"@@", "In an argument, this stands for a file that holds the input."},
    {"@arg", "In an argument, this stands for the input itself."},
    {"standard input", "With none of those, the program reads the input from here."},
    {0},
};

static const Entry statuses[] = {
    {"0", "Done."},
    {"1", "Failed."},
    {"2", "Wrong usage."},
    {"3", "A check that was asked for did not hold."},
    {0},
};

static const Entry variables[] = {
    {"XDG_CACHE_HOME", "Builds are cached in the folder byway in it. The default is ~/.cache."},
    {"BYWAY_CACHE_MB", "The cap on the cache's size, in megabytes. The default is 2048."},
    {"TMPDIR", "Where the program's scratch directories go."},
    {0},
};

static const Entry wrapper_variables[] = {
    {"BYWAY_CC", "Another compiler for the native code, such as gcc or afl-clang-fast."},
    {"BYWAY_CXX", "The same for byway-c++. The default is the C++ twin of BYWAY_CC."},
    {"BYWAY_LABELS", "Criteria, such as mcc,wm, whose labels the native code gets."},
    {"BYWAY_LABEL_OPTIONS",
     "Options of byway-label(1) that choose among them, such as --diff HEAD."},
    {"BYWAY_VERBOSE", "If set, print the native compiler's command line."},
    {0},
};

/* Adds a line of text, in which roff sees no request, escape or typographic sign. */
static void add_line(Text *page, const char *text, size_t length) {
  if (*text == '.')
    text_add(page, "\\&");
  for (const char *at = text; at < text + length; at++) {
    const char *escape = *at == '\\'   ? "\\e"
                         : *at == '-'  ? "\\-"
                         : *at == '\'' ? "\\(aq"
                         : *at == '`'  ? "\\(ga"
                         : *at == '^'  ? "\\(ha"
                         : *at == '~'  ? "\\(ti"
                                       : NULL;
    text_add_bytes(page, escape ?: at, escape ? strlen(escape) : 1);
  }
  text_add(page, "\n");
}

static void add_words(Text *page, const char *format, ...) PRINTF_LIKE(2);
static void add_words(Text *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = text_format_list(format, arguments);
  va_end(arguments);
  add_line(page, text, strlen(text));
  free(text);
}

/* An empty line parts paragraphs, and indented lines keep their layout. */
static void add_prose(Text *page, const char *text) {
  bool is_verbatim = false;
  while (*text) {
    size_t length = strcspn(text, "\n");
    if (is_verbatim != (*text == ' '))
      text_add(page, (is_verbatim = !is_verbatim) ? ".PP\n.nf\n" : length ? ".fi\n.PP\n" : ".fi\n");
    if (length)
      add_line(page, text, length);
    else if (text[1] != ' ')
      text_add(page, ".PP\n");
    text += length + (text[length] == '\n');
  }
  if (is_verbatim)
    text_add(page, ".fi\n");
}

static void add_term(Text *page, const char *term) {
  text_add(page, ".TP\n.B\n");
  add_words(page, "%s", term);
}

static void add_entries(Text *page, const char *heading, const Entry *entries) {
  text_add(page, ".SH %s\n", heading);
  for (; entries->term; entries++) {
    add_term(page, entries->term);
    add_words(page, "%s", entries->meaning);
  }
}

static void add_head(Text *page, const char *name, const char *summary, const char *command,
                     const char *operands) {
  text_add(page, ".TH %s 1 \"\" \"byway " BYWAY_VERSION "\"\n.nh\n.ad l\n.SH NAME\n", name);
  add_words(page, "%s - %s", name, summary);
  text_add(page, ".SH SYNOPSIS\n.B %s\n", command);
  add_words(page, "%s", operands);
  text_add(page, ".SH DESCRIPTION\n");
}

static void add_option(Text *page, const Option *option) {
  Text term = {0};
  if (option->letter)
    text_add(&term, "-%c, ", option->letter);
  text_add(&term, "--%s%s%s", option->name, option->value ? " " : "", option->value ?: "");
  add_term(page, term.items);
  add_words(page, "%s", option->help);
  if (option->fallback)
    add_words(page, "(default %s)", option->fallback);
  vec_free(&term);
}

void manual_command(Text *page, const CliCommand *command) {
  char *name = text_format("byway-%s", command->name);
  char *words = text_format("byway %s", command->name);
  char *operands = text_format("[OPTION]...%s%s", *command->operands ? " " : "", command->operands);
  add_head(page, name, command->summary, words, operands);
  add_prose(page, command->description ?: command->summary);
  text_add(page, ".SH OPTIONS\n");
  Options options = options_documented(command);
  vec_each (option, &options)
    add_option(page, option);
  text_add(page, ".SH SEE ALSO\n.BR byway (1)\n");
  vec_free(&options);
  free(operands);
  free(words);
  free(name);
}

void manual_overview(Text *page) {
  add_head(page, "byway", "take a fuzzer down the paths that random input never finds", "byway",
           "COMMAND [OPTION]... -- PROGRAM [ARG]...");
  add_prose(
      page,
      "PROGRAM was built with CC=byway-cc, or is a .c file. byway builds it again from\n"
      "the records in it, and runs those builds with your rights, unless --confine is given.\n");
  text_add(page, ".SH COMMANDS\n");
  for (const CliCommand *const *command = cli_commands; *command; command++) {
    text_add(page, ".TP\n.BR byway\\-%s (1)\n", (*command)->name);
    add_words(page, "%s", (*command)->summary);
  }
  add_entries(page, "HOW THE PROGRAM GETS ITS INPUT", placeholders);
  add_entries(page, "EXIT STATUS", statuses);
  add_entries(page, "ENVIRONMENT", variables);
  text_add(page, ".SH SEE ALSO\n.BR byway\\-cc (1),\nand the manual in share/doc/byway.\n");
}

void manual_wrapper(Text *page) {
  add_head(page, "byway-cc", "compile as clang does, and record the source for byway", "byway-cc",
           "[CLANG ARGUMENT]...");
  add_prose(page, "byway-cc stands in for clang, and byway-c++ for clang++:\n"
                  "  ./configure CC=byway-cc CXX=byway-c++ && make\n"
                  "The result is an ordinary program, and the diagnostics and exit status are the\n"
                  "compiler's. Each object also carries a record of its source and flags, from\n"
                  "which byway derives every build that it needs.\n\n"
                  "Whoever has the program can read its source, even after strip.\n");
  add_entries(page, "ENVIRONMENT", wrapper_variables);
  text_add(page, ".SH SEE ALSO\n.BR byway (1),\n.BR clang (1)\n");
}
