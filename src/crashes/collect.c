#include "crashes/collect.h"

#include "base/file.h"
#include "corpus/output.h"
#include "crashes/report.h"
#include "run/inputs.h"

/* The path of `name` in the output folder whose crashes/ or hangs/ holds the input. */
static char *beside_folder(const char *input, const char *name) {
  char *folder = file_directory(input), *path = text_format("%s/../%s", folder, name);
  free(folder);
  return path;
}

/* The report of OUT/crashes/NAME is OUT/reports/NAME.txt, as is that of OUT/ways/NAME/ANY. */
static void add_input(const char *path, Crashes *crashes) {
  char *folder = file_directory(path);
  char *own = text_format(OUTPUT_REPORTS "/%s.txt", file_name(path));
  char *shared = text_format("../" OUTPUT_REPORTS "/%s.txt", file_name(folder));
  char *own_path = beside_folder(path, own), *shared_path = beside_folder(path, shared);
  Bytes report = {0};
  bool has_report =
      file_read(own_path, &report, &(Error){0}) || file_read(shared_path, &report, &(Error){0});
  if (!has_report || !crash_report_read((const char *)report.items, path, crashes))
    vec_push(crashes, (Crash){.path = text_copy(path)});
  vec_free(&report);
  free(shared_path);
  free(own_path);
  free(shared);
  free(own);
  free(folder);
}

static bool add_files(const char *path, Crashes *crashes, Error *error) {
  InputFiles files = {0};
  bool ok = inputs_find_for(true, path, UINT64_MAX, NULL, &files, error);
  vec_each (file, &files)
    if (strcmp(file_name(file->path), "README.txt") != 0) /* AFL++ puts one among its crashes */
      add_input(file->path, crashes);
  inputs_free(&files);
  return ok;
}

/* If `path` is the output folder of byway or of one afl-fuzz, adds its crashes and returns true. */
static bool add_output(const char *path, Crashes *crashes) {
  static const char *const folders[] = {OUTPUT_CRASHES, OUTPUT_HANGS, OUTPUT_WAYS, OUTPUT_PENDING};
  Strings names = {0};
  file_list(path, &names, &(Error){0});
  bool is_output =
      strings_contain(&names, OUTPUT_CRASHES) ||
      (strings_contain(&names, OUTPUT_RECORD) && strings_contain(&names, OUTPUT_SEEDS));
  for (size_t i = 0; is_output && i < COUNT_OF(folders); i++) {
    char *folder = file_resolve(path, folders[i]);
    add_files(folder, crashes, &(Error){0});
    free(folder);
  }
  strings_free(&names);
  return is_output;
}

bool collect_crashes(const char *path, Crashes *crashes, Error *error) {
  if (add_output(path, crashes))
    return true;
  Strings names = {0};
  bool has_outputs = false;
  file_list(path, &names, &(Error){0});
  vec_each (name, &names) {
    char *member = file_resolve(path, *name);
    has_outputs |= add_output(member, crashes);
    free(member);
  }
  strings_free(&names);
  return has_outputs || add_files(path, crashes, error);
}

bool collect_was_fixed(const Crash *crash) {
  char *path = beside_folder(crash->path, OUTPUT_RECORD);
  char *above = beside_folder(crash->path, "../" OUTPUT_RECORD);
  json_t *record =
      json_load_file(path, JSON_ALLOW_NUL, NULL) ?: json_load_file(above, JSON_ALLOW_NUL, NULL);
  json_t *fixed, *cause = json_text(crash->report.cause ?: "");
  size_t index;
  bool was_fixed = false;
  json_array_foreach (json_object_get(record, "fixed"), index, fixed)
    was_fixed |= json_equal(json_object_get(fixed, "cause"), cause) &&
                 strstr(crash->path, json_string_value(json_object_get(fixed, "name")) ?: "?");
  json_decref(cause);
  json_decref(record);
  free(above);
  free(path);
  return was_fixed;
}
