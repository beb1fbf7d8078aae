/* Chooses the lines that a unified diff adds or changes. */
#include "labels/choice.h"
#include "labels/patch.h"

static void take_line(LabelChoice *choice, const char *file, uint32_t line) {
  LineRange *last = choice->lines.count ? &vec_last(&choice->lines) : NULL;
  if (last && last->last + 1 == line && strcmp(last->file, file) == 0)
    last->last = line;
  else
    vec_push(&choice->lines, (LineRange){text_copy(file), line, line});
}

void patch_choose(const Patch *patch, LabelChoice *choice) {
  choice->by_lines = true;
  vec_each (file, patch)
    vec_each (line, &file->lines)
      if (line->text)
        take_line(choice, file->name, line->number);
}

void choice_add_diff(LabelChoice *choice, const char *diff) {
  Patch patch = patch_parse(diff);
  patch_choose(&patch, choice);
  patch_free(&patch);
}

bool choice_read_diff(LabelChoice *choice, const char *source, Error *error) {
  Patch patch;
  bool ok = patch_read(&patch, source, error);
  patch_choose(&patch, choice);
  patch_free(&patch);
  return ok;
}
