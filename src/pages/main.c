/* byway-pages SHARE: writes the man pages and the completion scripts below the directory SHARE. */
#include "pages/pages.h"

#include "base/file.h"

/* Empties `page`. */
static bool save(const char *share, const char *name, Text *page, Error *error) {
  char *path = file_resolve(share, name), *directory = file_directory(path);
  bool ok =
      file_make_directories(directory, error) && file_write(path, page->items, page->count, error);
  vec_free(page);
  free(directory);
  free(path);
  return ok;
}

static bool save_all(const char *share, Error *error) {
  static const struct {
    const char *name;
    void (*write)(Text *page);
  } files[] = {
      {"bash-completion/completions/byway", completion_bash},
      {"zsh/site-functions/_byway", completion_zsh},
      {"man/man1/byway-cc.1", manual_wrapper},
      {"man/man1/byway-c++.1", manual_wrapper},
      {"man/man1/byway.1", manual_overview},
  };
  Text page = {0};
  bool ok = true;
  for (const CliCommand *const *command = cli_commands; ok && *command; command++) {
    char *name = text_format("man/man1/byway-%s.1", (*command)->name);
    manual_command(&page, *command);
    ok = save(share, name, &page, error);
    free(name);
  }
  for (size_t index = 0; ok && index < COUNT_OF(files); index++) {
    files[index].write(&page);
    ok = save(share, files[index].name, &page, error);
  }
  return ok;
}

int main(int argc, char **argv) {
  Error error;
  if (argc == 2 ? save_all(argv[1], &error) : error_set(&error, "usage: byway-pages SHARE"))
    return EXIT_SUCCESS;
  error_print(&error, "byway-pages");
  return EXIT_FAILURE;
}
