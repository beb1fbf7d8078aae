/* A harness from a text, with the variants of a search, in a folder of its own. */
#pragma once

#include "unit.h"

#include "base/file.h"
#include "run/launch.h"
#include "run/variants.h"

typedef struct {
  char *folder;
  Program *program;
  Strings executables; /* the probe and the tracer */
  Launch launch;
} Harnessed;

/* `body` is that of LLVMFuzzerTestOneInput, which gets `data` and `size`. */
static inline void harnessed_open(Harnessed *subject, const char *body) {
  Error error;
  *subject = (Harnessed){.folder = file_make_temporary_directory(NULL, &error)};
  setenv("XDG_CACHE_HOME", subject->folder, true);
  Strings command = {0};
  strings_add_format(&command, "%s/harness.c", subject->folder);
  char *text = text_format("#include <string.h>\n#include <unistd.h>\n"
                           "int LLVMFuzzerTestOneInput(const char *data, size_t size) {\n%s\n}\n",
                           body);
  assert_true(file_write(command.items[0], text, strlen(text), &error));
  assert_non_null(subject->program = program_open(command.items[0], &(ProgramOptions){0}, &error));
  assert_true(program_build(subject->program, (const Variant *[]){&variant_probe, &variant_tracer},
                            2, &subject->executables, &error));
  assert_true(launch_init(&subject->launch, subject->program, &command,
                          (Limits){.timeout_ms = 60000, .max_size = 64}, &error));
  strings_free(&command);
  free(text);
}

static inline void harnessed_close(Harnessed *subject) {
  launch_free(&subject->launch);
  strings_free(&subject->executables);
  program_close(subject->program);
  file_remove_tree(subject->folder);
  free(subject->folder);
}
