#include "cli/command.h"

const CliCommand *const cli_commands[] = {
    NULL,
};
