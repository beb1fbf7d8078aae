/* The link of a variant, and what to say when it fails. */
#include "program/internal.h"

#include "record/capture.h"

/* Rewrites lld's message, which speaks of cache files, if it is about missing symbols. */
bool executable_explain(const Program *program, Error *error) {
  static const char sign[] = " symbol: ";
  Strings lines = {0};
  Text symbols = {0};
  strings_add_split(&lines, error->message, "\n");
  vec_each (line, &lines)
    if (strstr(*line, "error: undefined") && strstr(*line, sign))
      text_add(&symbols, "%s%s", symbols.count ? ", " : "", strstr(*line, sign) + strlen(sign));
  if (!symbols.count) {
    error_set(error, "cannot link a variant of '%s'\n%s", program->name, error->message);
  } else {
    error_set(error, "'%s' uses symbols that byway cannot find: %s", program->name, symbols.items);
    vec_each (path, &program->outside.missing)
      error_hint(error, "It was linked with '%s', which is gone.", *path);
    error_hint(error, program->own_frames.count
                          ? "Build it with byway-cc and the files that define them, and name the "
                            "executable."
                          : "Compile the files that define them with byway-cc, or do the final "
                            "link with it.");
  }
  vec_free(&symbols);
  strings_free(&lines);
  return false;
}

/* clang++ serves C too: under --as-needed, a program that does not use its library is not slowed
 * by loading it. */
bool executable_link(const Program *program, const char *object, const char *runtime,
                     Bytes *executable, Error *error) {
  Strings command = {0};
  strings_add(&command, BYWAY_CLANG_CXX);
  strings_add(&command, "--ld-path=" BYWAY_LLVM_BIN "/ld.lld");
  strings_add_split(&command,
                    "-no-pie -o - -Qunused-arguments -Wl,--error-limit=8 "
                    "-Wl,--as-needed,--allow-shlib-undefined,--disable-new-dtags",
                    " ");
  strings_add(&command, object);
  if (runtime) {
    strings_add(&command, "-Wl,--whole-archive");
    strings_add(&command, runtime);
    strings_add(&command, "-Wl,--no-whole-archive");
  }
  strings_add_all(&command, &program->outside.arguments);
  shims_add_to_link(program, &command);
  strings_add_split(&command, "-lm -lpthread -ldl", " ");
  bool ok =
      capture_run(&command, NULL, NULL, executable, error) || executable_explain(program, error);
  strings_free(&command);
  return ok;
}
