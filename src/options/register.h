/* The commands of an output folder, and which inputs belong to each. A command's folder lasts for
 * as long as a seed or a crash needs it. Threads may share a Register. */
#pragma once

#include "options/commands.h"

typedef struct Register Register;

/* Takes up the commands that earlier runs left. Those stay. */
Register *register_open(const char *folder);
void register_close(Register *commands);

/* Before `input` is written to `subfolder`: makes its command's folder, if it has options. */
bool register_add(Register *commands, const char *subfolder, const Bytes *input, Error *error);

/* After the input of that name was removed from `subfolder`. */
void register_remove(Register *commands, const char *subfolder, const char *name);

/* The path of the seed of that name; NULL unless it has options. The caller frees it. */
char *register_seed_path(Register *commands, const char *name);
