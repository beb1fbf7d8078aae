#include "cli/command.h"

extern const CliCommand seeds_command;
extern const CliCommand fuzz_command;
extern const CliCommand replay_command;
extern const CliCommand minimize_command;
extern const CliCommand cov_command;
extern const CliCommand faults_command;
extern const CliCommand doctor_command;
extern const CliCommand graph_command;
extern const CliCommand paths_command;
extern const CliCommand label_command;
extern const CliCommand build_command;

const CliCommand *const cli_commands[] = {
    &seeds_command, &fuzz_command,  &replay_command, &minimize_command,
    &cov_command,   &paths_command, &graph_command,  &faults_command,
    &label_command, &build_command, &doctor_command, NULL,
};
