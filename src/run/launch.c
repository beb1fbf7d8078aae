#include "run/launch.h"

#include "base/confine.h"
#include "base/file.h"
#include "options/commands.h"

static bool mentions(const Strings *command, const char *placeholder) {
  for (size_t i = 1; i < command->count; i++)
    if (strstr(command->items[i], placeholder))
      return true;
  return false;
}

/* Only what can hardly be meant as a word: "sort" may be a file here, and yet a subcommand. A plain
 * name is left to the runtime, which looks for it at home when the program opens it. */
static bool is_relative_path(const char *text) {
  return *text && *text != '/' && *text != '-' && strpbrk(text, "./") && strcmp(text, ".") != 0 &&
         file_exists(text);
}

void launch_add_argument(Strings *arguments, const char *argument) {
  const char *equals = *argument == '-' ? strchr(argument, '=') : NULL;
  const char *value = equals ? equals + 1 : argument;
  char *path = is_relative_path(value) ? file_absolute(value) : text_copy(value);
  strings_add_format(arguments, "%.*s%s", (int)(value - argument), argument, path);
  free(path);
}

static size_t count_option_places(const Strings *command) {
  size_t count = 0;
  for (size_t i = 1; i < command->count; i++)
    count += strcmp(command->items[i], PLACEHOLDER_OPTIONS) == 0;
  return count;
}

bool launch_wants_options(const Strings *command) {
  return count_option_places(command);
}

static bool check_options(const Launch *launch, const Strings *command, Error *error) {
  if (!mentions(command, PLACEHOLDER_OPTIONS))
    return true;
  if (launch->delivery == DELIVERY_HARNESS)
    return error_set(error, "a harness has no options for byway to choose\nLeave @options out.");
  return count_option_places(command) == 1 ||
         error_set(error, "@options must be an argument of its own, and come once\n"
                          "It stands for any number of options, as in: ./tool @options @@");
}

static bool confine(Launch *launch, const Program *program, Error *error) {
  vec_each (path, &launch->limits.writable)
    if (!file_exists(*path))
      return error_set(error, "--allow-write names '%s', which is not there\nMake it first.",
                       *path);
  launch->limits.is_confined = true;
  launch->denials = denials_new(launch->arguments.items[0], program_notifier(program));
  return confine_check(error) ||
         (launch->has_options &&
          error_hint(error,
                     "@options needs that, as options name files to write and programs to run."));
}

bool launch_init(Launch *launch, const Program *program, const Strings *command, Limits limits,
                 Error *error) {
  bool by_file = mentions(command, PLACEHOLDER_FILE);
  bool by_argument = mentions(command, PLACEHOLDER_ARGUMENT);
  *launch = (Launch){.limits = limits,
                     .has_options = launch_wants_options(command),
                     .delivery = program_is_harness(program) ? DELIVERY_HARNESS
                                 : by_file                   ? DELIVERY_FILE
                                 : by_argument               ? DELIVERY_ARGUMENT
                                                             : DELIVERY_STDIN};
  if (by_file && by_argument && launch->delivery != DELIVERY_HARNESS)
    return error_set(error, "the arguments have both @@ and @arg\n"
                            "There is one input: give it as a file with @@, or as text with @arg.\n"
                            "To have byway choose options as well, add @options.");
  if (!check_options(launch, command, error))
    return false;
  if (limits.extension && strchr(limits.extension, '/'))
    return error_set(error, "'%s' is no ending for a file's name\nGive one such as: -e png",
                     limits.extension);
  strings_add(&launch->arguments, command->items[0]);
  for (size_t i = 1; i < command->count; i++)
    launch_add_argument(&launch->arguments, command->items[i]);
  return !(limits.is_confined || limits.writable.count || launch->has_options) ||
         confine(launch, program, error);
}

void launch_free(Launch *launch) {
  strings_free(&launch->arguments);
  denials_free(launch->denials);
}

bool launch_read_input(const Launch *launch, const char *path, Bytes *input, Error *error) {
  return (launch->has_options ? commands_read_input : file_read)(path, input, error);
}

Launch launch_with_options(const Launch *launch, const Bytes *input) {
  Launch chosen = *launch;
  Strings options = launch->has_options ? packed_options(input) : (Strings){0};
  chosen.has_options = false;
  chosen.arguments = (Strings){0};
  vec_each (argument, &launch->arguments)
    if (chosen.arguments.count && strcmp(*argument, PLACEHOLDER_OPTIONS) == 0)
      strings_add_all(&chosen.arguments, &options);
    else
      strings_add(&chosen.arguments, *argument);
  strings_free(&options);
  return chosen;
}

Strings launch_arguments(const Launch *launch, const char *input_path) {
  Strings arguments = {0};
  strings_add(&arguments, launch->arguments.items[0]);
  for (size_t i = 1; i < launch->arguments.count; i++) {
    Text text = {0};
    const char *rest = launch->arguments.items[i];
    for (const char *at; (at = strstr(rest, PLACEHOLDER_FILE));
         rest = at + strlen(PLACEHOLDER_FILE))
      text_add(&text, "%.*s%s", (int)(at - rest), rest, input_path);
    text_add(&text, "%s", rest);
    strings_add(&arguments, text.items);
    vec_free(&text);
  }
  return arguments;
}

char *launch_command(const Launch *launch, const char *executable, const char *input_path) {
  Strings arguments = launch_arguments(launch, input_path);
  Text text = {0};
  text_add_shell_word(&text, executable ?: arguments.items[0]);
  for (char **argument = arguments.items + 1; *argument; argument++) {
    const char *placeholder = strstr(*argument, PLACEHOLDER_ARGUMENT);
    char *before =
        memory_copy(*argument, placeholder ? (size_t)(placeholder - *argument) : strlen(*argument));
    text_add(&text, " ");
    if (*before || !placeholder)
      text_add_shell_word(&text, before);
    if (placeholder) {
      text_add(&text, "\"$(cat ");
      text_add_shell_word(&text, input_path);
      text_add(&text, ")\"");
      if (placeholder[strlen(PLACEHOLDER_ARGUMENT)])
        text_add_shell_word(&text, placeholder + strlen(PLACEHOLDER_ARGUMENT));
    }
    free(before);
  }
  if (launch->delivery == DELIVERY_HARNESS || launch->delivery == DELIVERY_STDIN) {
    text_add(&text, launch->delivery == DELIVERY_STDIN ? " < " : " ");
    text_add_shell_word(&text, input_path);
  }
  strings_free(&arguments);
  return text_take(&text);
}
