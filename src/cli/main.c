/* byway: picks a command, reads its options, and turns its result into an exit status. */
#include "cli/option_hints.h"
#include "cli/options.h"

#include <signal.h>

static void print_usage(FILE *stream) {
  fputs("usage: byway COMMAND [OPTION]... -- PROGRAM [ARG]...\n\n"
        "PROGRAM was built with CC=byway-cc, or is a .c file.\n\n",
        stream);
  for (const CliCommand *const *command = cli_commands; *command; command++)
    fprintf(stream, "  %-8s %s\n", (*command)->name, (*command)->summary);
  fputs("\n'byway COMMAND --help' lists a command's options.\n", stream);
}

static const CliCommand *find_command(const char *name) {
  if (strcmp(name, "minimise") == 0)
    name = "minimize";
  for (const CliCommand *const *command = cli_commands; *command; command++)
    if (strcmp((*command)->name, name) == 0)
      return *command;
  return NULL;
}

static Status run_command(const CliCommand *command, char **argv, Error *error) {
  void *arguments = memory_new(1, command->arguments_size);
  Invocation invocation = {0};
  for (char **word = argv; *word; word++)
    strings_add(&invocation.words, *word);

  Status status = STATUS_USAGE;
  ParseResult parsed = options_parse(command, argv + 2, arguments, &invocation, error);
  if (parsed == PARSE_HELP) {
    options_print_help(command, stdout);
    status = STATUS_DONE;
  } else if (parsed == PARSE_OK) {
    status = command->run(arguments, &invocation, error);
  }
  if (status == STATUS_USAGE)
    error_hint(error, "'byway %s --help' shows how it is used.", command->name);

  options_free(command, arguments);
  free(arguments);
  strings_free(&invocation.words);
  strings_free(&invocation.operands);
  return status;
}

int main(int argc, char **argv) {
  if (argc < 2) {
    print_usage(stderr);
    return STATUS_USAGE;
  }
  signal(SIGCHLD, SIG_DFL); /* ignored, as a parent may leave it, it loses children's statuses */
  Error error;
  Status status = STATUS_DONE;
  const CliCommand *command = find_command(argv[1]);
  if (command) {
    status = run_command(command, argv, &error);
  } else if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
    const CliCommand *topic = argv[2] ? find_command(argv[2]) : NULL;
    topic ? options_print_help(topic, stdout) : print_usage(stdout);
  } else if (!strcmp(argv[1], "--version")) {
    puts("byway " BYWAY_VERSION " (LLVM " BYWAY_LLVM_VERSION ")");
  } else {
    option_hints_explain_command(argv[1], &error);
    status = STATUS_USAGE;
  }
  if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_DONE) {
    error_system(&error, "cannot write to standard output");
    status = STATUS_FAILED;
  }
  if (status == STATUS_FAILED || status == STATUS_USAGE)
    error_print(&error, "byway");
  return status;
}
