#include "cli/command.h"

extern const CliCommand label_command;

const CliCommand *const cli_commands[] = {
    &label_command,
    NULL,
};
