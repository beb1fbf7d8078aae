#include "cli/options.h"

#include "cli/option_hints.h"

#include <ctype.h>
#include <errno.h>

static void add_rows(Options *flat, const Option *rows, size_t base) {
  for (; rows && (rows->name || rows->group); rows++) {
    if (rows->kind == OPTION_GROUP) {
      add_rows(flat, rows->group, base + rows->field);
    } else {
      vec_push(flat, *rows);
      vec_last(flat).field += base;
    }
  }
}

/* With groups opened, and `field` counted from the start of the arguments. */
static Options options_flatten(const CliCommand *command) {
  Options flat = {0};
  add_rows(&flat, command->options, 0);
  return flat;
}

Options options_documented(const CliCommand *command) {
  Options options = options_flatten(command);
  vec_push(&options, (Option){.name = "json", .help = "print the result as one JSON object"});
  vec_push(&options, (Option){.name = "help", .letter = 'h', .help = "print this text"});
  return options;
}

static bool read_number(const Option *option, const char *text, uint64_t *number, Error *error) {
  char *end;
  errno = 0;
  *number = strtoull(text, &end, 10);
  if (isdigit((unsigned char)*text) && !*end && !errno && (double)*number >= option->min &&
      (double)*number <= option->max)
    return true;
  error_set(error, "--%s takes a whole number from %.0f to %.0f, not '%s'", option->name,
            option->min, option->max, text);
  if (strcmp(text, "none") == 0 && option->min == 0)
    error_hint(error, "For no limit, give 0.");
  return false;
}

double options_read_seconds(const char *text, char **end) {
  double number = strtod(text, end);
  if (*end == text || !**end || !strchr("smh", **end))
    return number;
  char unit = *(*end)++;
  return number * (unit == 'h' ? 3600 : unit == 'm' ? 60 : 1);
}

static bool read_real(const Option *option, const char *text, double *real, Error *error) {
  char *end;
  bool timed = option->kind == OPTION_SECONDS;
  *real = timed ? options_read_seconds(text, &end) : strtod(text, &end);
  if (end != text && !*end && *real >= option->min && *real <= option->max)
    return true;
  return error_set(error, "--%s takes a number%s from %g to %.0f, not '%s'", option->name,
                   timed ? " of seconds" : "", option->min, option->max, text);
}

static bool read_choice(const Option *option, const char *text, int *choice, Error *error) {
  *choice = 0;
  for (const char *word = option->value; *word; ++*choice) {
    size_t length = strcspn(word, "|");
    if (length == strlen(text) && strncmp(word, text, length) == 0)
      return true;
    word += length + (word[length] == '|');
  }
  return error_set(error, "--%s takes one of %s, not '%s'", option->name, option->value, text);
}

static bool store(const Option *option, const char *text, void *arguments, Error *error) {
  void *field = (char *)arguments + option->field;
  switch (option->kind) {
  case OPTION_NUMBER:
    return read_number(option, text, field, error);
  case OPTION_REAL:
  case OPTION_SECONDS:
    return read_real(option, text, field, error);
  case OPTION_CHOICE:
    return read_choice(option, text, field, error);
  case OPTION_TEXT:
    *(const char **)field = text;
    return *text || error_set(error, "--%s is empty; it takes %s", option->name, option->value);
  case OPTION_LIST:
    strings_add(field, text);
    return true;
  default:
    *(bool *)field = true;
    return true;
  }
}

/* The option that `word` names, with `*attached` set to a value written in the same word. */
static const Option *find_option(const Options *options, const char *word, const char **attached) {
  size_t length = strcspn(word + 2, "=");
  vec_each (option, options) {
    if (word[1] == '-' && strlen(option->name) == length &&
        strncmp(word + 2, option->name, length) == 0) {
      *attached = word[2 + length] ? word + 3 + length : NULL;
      return option;
    }
    if (word[1] == option->letter) {
      *attached = word[2] ? word + 2 + (word[2] == '=') : NULL;
      return option;
    }
  }
  return NULL;
}

/* Reads the option at `*at` and its value, leaving `*at` on the last word used. */
static bool read_option(const CliCommand *command, const Options *options, char *const **at,
                        void *arguments, Error *error) {
  const char *word = **at, *value = NULL;
  const Option *option = find_option(options, word, &value);
  if (!option || (word[1] != '-' && option_hints_is_misspelt_option(command, word)))
    return option_hints_explain_option(command, word, (*at)[1], error);
  if (option->kind == OPTION_FLAG)
    return value ? error_set(error, "--%s takes no value", option->name)
                 : store(option, "", arguments, error);
  if (!value && (!(*at)[1] || strcmp((*at)[1], "--") == 0))
    return error_set(error, "%s needs a value: %s", word, option->value);
  return store(option, value ? value : *++*at, arguments, error);
}

ParseResult options_parse(const CliCommand *command, char *const *words, void *arguments,
                          Invocation *invocation, Error *error) {
  Options options = options_flatten(command);
  ParseResult result = PARSE_OK;
  vec_each (option, &options)
    if (option->fallback && !store(option, option->fallback, arguments, error))
      result = PARSE_WRONG;
  for (; result == PARSE_OK && *words && strcmp(*words, "--") != 0; words++) {
    if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
      result = PARSE_HELP;
    else if (strcmp(*words, "--json") == 0)
      invocation->json = true;
    else if ((*words)[0] != '-' || !(*words)[1])
      strings_add(&invocation->operands, *words);
    else if (!read_option(command, &options, &words, arguments, error))
      result = PARSE_WRONG;
  }
  invocation->dashes_at = invocation->operands.count;
  while (result == PARSE_OK && *words && *++words)
    strings_add(&invocation->operands, *words);
  vec_free(&options);
  return result;
}

void options_free(const CliCommand *command, void *arguments) {
  Options options = options_flatten(command);
  vec_each (option, &options)
    if (option->kind == OPTION_LIST)
      strings_free((Strings *)((char *)arguments + option->field));
  vec_free(&options);
}

static void print_row(const Option *option, FILE *stream) {
  enum { COLUMN = 28 };
  int width =
      option->letter ? fprintf(stream, "  -%c, ", option->letter) : fprintf(stream, "      ");
  width += fprintf(stream, "--%s %s", option->name, option->value ? option->value : "");
  if (width >= COLUMN) {
    fputc('\n', stream);
    width = 0;
  }
  fprintf(stream, "%*s%s", COLUMN - width, "", option->help);
  if (option->fallback)
    fprintf(stream, " (default %s)", option->fallback);
  fputc('\n', stream);
}

void options_print_help(const CliCommand *command, FILE *stream) {
  fprintf(stream, "usage: byway %s [OPTION]... %s\n\n%s\n\n", command->name, command->operands,
          command->description ? command->description : command->summary);
  Options options = options_documented(command);
  vec_each (option, &options)
    print_row(option, stream);
  vec_free(&options);
}
