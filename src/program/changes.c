#include "program/changes.h"

#include "base/file.h"
#include "base/notify.h"
#include "program/internal.h"
#include "program/source_text.h"

/* Whether the source has each line that the patch adds, in its place. */
static bool has_patch(Program *program, const SourceFile *source, const PatchFile *file) {
  Strings lines = source_text_lines(program, source->name, 1, UINT32_MAX);
  bool has_all = true;
  vec_each (line, &file->lines)
    has_all &= !line->text || (line->number - 1 < lines.count &&
                               strcmp(lines.items[line->number - 1], line->text) == 0);
  strings_free(&lines);
  return has_all;
}

static bool adds_lines(const PatchFile *file) {
  vec_each (line, &file->lines)
    if (line->text)
      return true;
  return false;
}

/* A patch names files from the root of its tree, which the program may have been built in a copy
 * of. So a file is known by its path, or else by its name and the patch's own lines. */
static int rate_match(Program *program, const SourceFile *source, const PatchFile *file) {
  if (strcmp(file_name(source->path), file_name(file->name)) != 0)
    return 0;
  bool has_path =
      file_ends_with(source->path, file->name) || file_is_same(source->path, file->name);
  bool has_lines = has_patch(program, source, file);
  if (has_path)
    return has_lines ? 3 : 1;
  return has_lines && (adds_lines(file) || file_ends_with(file->name, source->name)) ? 2 : 0;
}

static const SourceFile *find_source(Program *program, const PatchFile *file) {
  const SourceFile *best = NULL;
  int best_match = 0;
  vec_each (source, &program->sources) {
    int match = rate_match(program, source, file);
    best = match > best_match ? source : best;
    best_match = MAX(match, best_match);
  }
  if (best_match == 1)
    notify_format(program->notify,
                  "warning: '%s' was compiled without the lines that the patch adds; build the "
                  "program again with the patch applied",
                  best->name);
  return best;
}

static bool explain_mismatch(const Program *program, const char *first, Error *error) {
  if (first)
    error_hint(error, "The patch has '%s', and the program files such as '%s'.", first,
               program->sources.count ? program->sources.items[0].path : "");
  return error_hint(error, "Check that byway-cc compiled the patched files into this program.");
}

bool changes_find(Program *program, const Patch *patch, const char *name, ChangedLines *changes,
                  Error *error) {
  if (!sources_load(program, error))
    return false;
  bool has_match = false;
  vec_each (file, patch) {
    const SourceFile *source = find_source(program, file);
    has_match |= source != NULL;
    vec_each (line, &file->lines)
      if (source)
        vec_push(changes, (ChangedLine){source->name, line->number, !line->text});
  }
  if (has_match)
    return true;
  error_set(error, "--diff %s matches no file of the program%s", name,
            patch->count ? "" : ": it changes nothing");
  return explain_mismatch(program, patch->count ? patch->items[0].name : NULL, error);
}

bool changes_check_choice(Program *program, const LabelChoice *choice, Error *error) {
  if (!choice || !choice->lines.count)
    return true;
  if (!sources_load(program, error))
    return false;
  vec_each (source, &program->sources)
    if (choice_takes_lines(choice, source->name, 1, UINT32_MAX))
      return true;
  error_set(error, "--diff matches no file of the program");
  return explain_mismatch(program, choice->lines.items[0].file, error);
}
