/* The output folder. It is valid at every moment, and one run has it at a time. */
#pragma once

#include "base/hash.h"
#include "base/json.h"

enum { OUTPUT_FORMAT = 1 };

#define OUTPUT_SEEDS "seeds"
#define OUTPUT_CRASHES "crashes"
#define OUTPUT_HANGS "hangs"
#define OUTPUT_REPORTS "reports"
#define OUTPUT_DICTIONARY "dictionary"
#define OUTPUT_RECORD "run.json"

typedef struct Output Output;

/* Makes the folder, or takes over one that byway made. Any other must be empty. */
Output *output_open(const char *path, Error *error);
void output_close(Output *output);

/* From now on, an input that has options is stored as options/commands.h says. */
void output_keep_commands(Output *output);

/* The path of something in the folder. The caller frees it. */
char *output_path(const Output *output, const char *name);

/* Likewise of an input in a subfolder, and of its report. */
char *output_input_path(const Output *output, const char *folder, const char *name);
char *output_report_path(const Output *output, const char *name);

/* Reads an input of the folder, with its options. */
bool output_read_input(const Output *output, const char *path, Bytes *input, Error *error);

/* run.json as an earlier run left it, or NULL. */
const json_t *output_earlier(const Output *output);

/* Writes a file by its name in the folder. */
bool output_write(const Output *output, const char *name, const void *data, size_t size,
                  Error *error);

/* Writes run.json with the fields of `record`, which is released, and what marks it as byway's. */
bool output_write_record(const Output *output, json_t *record, Error *error);

/* The inputs in a subfolder, each named by its SHA-1. */
bool output_add_input(const Output *output, const char *folder, const Bytes *input, Error *error);
bool output_has_input(const Output *output, const char *folder, const Sha1 *name);
void output_remove_input(const Output *output, const char *folder, const Sha1 *name);
