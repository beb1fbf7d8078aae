/* Reads the files that others add to folders, each once. A zeroed Watch has seen nothing. */
#pragma once

#include "base/map.h"
#include "search/exchange.h"

typedef struct {
  Map paths, contents; /* by hash */
} Watch;

/* Adds the inputs in `folder` that are new by name and by content. A folder that is not there has
 * none. A file that is still empty, or that cannot be read just now, is tried again next time. */
void watch_folder(Watch *watch, const char *folder, uint64_t max_size, InputList *inputs);

/* Likewise the folder `part`, such as "queue", of each member of an AFL++ sync folder. */
void watch_members(Watch *watch, const char *sync, const char *part, uint64_t max_size,
                   InputList *inputs);

/* Has an input count as seen, and tells whether it was new. */
bool watch_note(Watch *watch, const Bytes *input);

void watch_free(Watch *watch);

/* Writes an input into a folder under its SHA-1, unless it is there. `staging` is as for
 * file_write_via. */
bool watch_add_input(const char *staging, const char *folder, const Bytes *input, Error *error);
