#include "cli/command.h"

extern const CliCommand doctor_command;
extern const CliCommand label_command;
extern const CliCommand build_command;

const CliCommand *const cli_commands[] = {
    &label_command,
    &build_command,
    &doctor_command,
    NULL,
};
