/* Chooses the lines that a unified diff adds or changes. */
#include "labels/choice.h"

#include "base/file.h"
#include "base/process.h"

typedef struct {
  char *file;
  uint32_t line; /* in the new file, of the hunk's next line */
  uint32_t left; /* lines of the new file that the hunk still holds */
} DiffReader;

/* The name in a "+++" line, which ends at a tab. git quotes unusual names as C does. */
static char *read_file_name(const char *name) {
  Text text = {0};
  bool quoted = *name == '"';
  for (name += quoted; *name && !strchr(quoted ? "\"\n" : "\t\r\n", *name); name++) {
    char byte = *name;
    if (quoted && byte == '\\' && strspn(name + 1, "01234567") >= 3) {
      byte = (char)((name[1] - '0') << 6 | (name[2] - '0') << 3 | (name[3] - '0'));
      name += 3;
    } else if (quoted && byte == '\\' && name[1]) {
      byte = *++name == 't' ? '\t' : *name;
    }
    text_add_bytes(&text, &byte, 1);
  }
  char *whole = text_take(&text);
  char *file = text_copy(whole + (text_starts_with(whole, "b/") ? 2 : 0));
  free(whole);
  return file;
}

/* Reads "+LINE,COUNT" from "@@ -1,2 +3,4 @@". */
static void start_hunk(DiffReader *reader, const char *header) {
  char *end;
  const char *plus = header + strcspn(header, "+\n");
  if (*plus != '+')
    return;
  reader->line = (uint32_t)strtoul(plus + 1, &end, 10);
  reader->left = *end == ',' ? (uint32_t)strtoul(end + 1, NULL, 10) : 1;
}

static void take_line(LabelChoice *choice, const char *file, uint32_t line) {
  LineRange *last = choice->lines.count ? &vec_last(&choice->lines) : NULL;
  if (last && last->last + 1 == line && strcmp(last->file, file) == 0)
    last->last = line;
  else
    vec_push(&choice->lines, (LineRange){text_copy(file), line, line});
}

static void read_line(LabelChoice *choice, DiffReader *reader, const char *line) {
  if (reader->left) {
    if (*line == '+')
      take_line(choice, reader->file, reader->line);
    if (*line != '-' && *line != '\\') {
      reader->line++;
      reader->left--;
    }
  } else if (text_starts_with(line, "+++ ")) {
    free(reader->file);
    reader->file = read_file_name(line + 4);
  } else if (reader->file && text_starts_with(line, "@@ ")) {
    start_hunk(reader, line);
  }
}

void choice_add_diff(LabelChoice *choice, const char *diff) {
  DiffReader reader = {0};
  choice->by_lines = true;
  for (const char *line = diff; *line; line += *line == '\n') {
    read_line(choice, &reader, line);
    line += strcspn(line, "\n");
  }
  free(reader.file);
}

static bool ask_git(const char *revision, Bytes *diff, Error *error) {
  char *scratch = file_make_temporary_directory(NULL, error);
  if (!scratch)
    return false;
  const char *words[] = {
      "git",    "diff", "-U0", "--no-color", "--no-ext-diff", "--dst-prefix=b/", "--end-of-options",
      revision, "--"};
  Strings arguments = {0};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    strings_add(&arguments, words[i]);
  char *output = text_format("%s/diff", scratch);
  Command command = {.arguments = &arguments, .output = output, .errors = "/dev/null"};
  int status = process_run(&command, error);
  if (status > 0)
    error_set(error,
              "'%s' is neither a file nor a revision that git knows here\n"
              "Name a patch file, or run this inside the repository.",
              revision);
  bool ok = status == 0 && file_read(output, diff, error);
  file_remove_tree(scratch);
  strings_free(&arguments);
  free(output);
  free(scratch);
  return ok;
}

bool choice_read_diff(LabelChoice *choice, const char *source, Error *error) {
  Bytes diff = {0};
  bool is_file = file_exists(source) && !file_is_directory(source);
  bool ok = is_file ? file_read(source, &diff, error) : ask_git(source, &diff, error);
  const char *text = (const char *)diff.items;
  if (ok && is_file && diff.count && !strstr(text, "+++ ") && !strstr(text, "diff --git"))
    ok = error_set(error, "'%s' is not a unified diff\nMake one with 'git diff' or 'diff -u'.",
                   source);
  if (ok)
    choice_add_diff(choice, text);
  vec_free(&diff);
  return ok;
}
