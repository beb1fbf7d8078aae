/* A command-line tool whose crash needs two options with values, and a keyword in its file. It
 * parses its options with getopt_long, or with -DARGP or -DBY_HAND in those ways. */
#include <argp.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
  const char *path, *style;
  int width, is_loud, counts;
} settings = {.style = "plain"};

static void set(int letter, const char *value) {
  if (letter == 'w')
    settings.width = atoi(value);
  else if (letter == 1000)
    settings.style = value;
  else if (letter == 'v')
    settings.is_loud = 1;
  else if (letter == 'c')
    settings.counts = 1;
  else
    exit(letter == 'h' ? 0 : 2);
}

#if defined ARGP
static error_t take(int key, char *value, struct argp_state *state) {
  if (key == ARGP_KEY_ARG && !state->arg_num)
    settings.path = value;
  else if (key == 'w' || key == 1000 || key == 'v' || key == 'c')
    set(key, value);
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static void parse(int argc, char **argv) {
  static const struct argp_option rows[] = {
      {"width", 'w', "N"}, {"style", 1000, "NAME"}, {"verbose", 'v'}, {"count", 'c'}, {0}};
  argp_parse(&(struct argp){rows, take}, argc, argv, 0, NULL, NULL);
}
#elif defined BY_HAND
/* No text has the names with their dashes, so only the solver can find --style. */
static void parse(int argc, char **argv) {
  static const struct {
    const char *name;
    int key;
  } rows[] = {{"help", 'h'}, {"style", 1000}};
  for (int i = 1; i < argc; i++) {
    const char *word = argv[i];
    int key = word[0] == '-' && word[1] && !word[2] ? word[1] : '?';
    for (size_t row = 0; word[0] == '-' && word[1] == '-' && row < 2; row++)
      if (strcmp(word + 2, rows[row].name) == 0)
        key = rows[row].key;
    if (word[0] != '-' && !settings.path)
      settings.path = word;
    else
      set(key, (key == 'w' || key == 1000) && i + 1 < argc ? argv[++i] : "");
  }
}
#else
static void parse(int argc, char **argv) {
  static const struct option rows[] = {
      {"width", 1, NULL, 'w'}, {"style", 1, NULL, 1000}, {"help", 0, NULL, 'h'}, {0}};
  for (int key; (key = getopt_long(argc, argv, "w:vch", rows, NULL)) != -1;)
    set(key, optarg);
  settings.path = argv[optind];
}
#endif

int main(int argc, char **argv) {
  parse(argc, argv);
  FILE *file = settings.path ? fopen(settings.path, "r") : stdin;
  char line[64];
  if (!file || !fgets(line, sizeof line, file))
    return 1;
  if (strncmp(line, "ABORT", 5) == 0)
    abort();
  switch (*settings.style) { /* one command does for all of these */
  case 'A': case 'B': case 'C': case 'D': case 'E': case 'F': case 'G': case 'H': case 'I': case 'J':
    return 12;
  }
  if (settings.is_loud && settings.counts)
    return 10;
  if (settings.width > 300 && (unsigned char)line[0] * 7 + 300 == settings.width)
    return 11;
  if (strcmp(settings.style, "columns") == 0 && settings.width == 1234 &&
      strncmp(line, "TABLE", 5) == 0)
    *(volatile int *)0 = 0;
  return 0;
}
