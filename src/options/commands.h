/* Inputs with options, as they are stored. A *command* is one choice of options:
 *
 *     FOLDER/commands/ID/arguments     the options, one to a line
 *     FOLDER/commands/ID/seeds/NAME    an input's content, as any fuzzer takes it
 *
 * NAME is the SHA-1 of the packed input. So the content of a crash can lie in another folder, and
 * its name still tells which command it belongs to. */
#pragma once

#include "base/error.h"
#include "options/packed.h"

#define COMMANDS_FOLDER "commands"
#define COMMAND_ARGUMENTS "arguments"
#define COMMAND_SEEDS "seeds"

/* FOLDER/commands/ID for the options of `input`; NULL if it has none. The caller frees it. */
char *commands_folder_of(const char *folder, const Bytes *input);

/* Makes that folder, with its arguments and a place for seeds, unless it is there. */
bool commands_add(const char *command, const Bytes *input, Error *error);

/* Removes a command's folder, if it has no seeds. */
void commands_remove(const char *command);

/* Adds FOLDER/commands/ID for each command that there is. */
void commands_list(const char *folder, Strings *commands);

bool commands_read_options(const char *command, Strings *options, Error *error);

/* Reads an input, packed with the options of the command that it belongs to, if any. */
bool commands_read_input(const char *path, Bytes *input, Error *error);

/* Where an input goes in a folder of the user's: into that itself, or among its command's seeds.
 * The caller frees the path. */
char *commands_input_path(const char *folder, const Bytes *input);

/* Writes it there, unless it is there already. */
bool commands_save_input(const char *folder, const Bytes *input, Error *error);
