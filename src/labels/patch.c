#include "labels/patch.h"

#include "base/file.h"
#include "base/process.h"

typedef struct {
  Patch patch;
  char *old_name;
  uint32_t line;               /* in the new file, of the hunk's next line */
  uint32_t old_left, new_left; /* lines of each file that the hunk still holds */
  bool has_removed;            /* lines, and added none in their place yet */
} Reader;

/* The name in a "---" or "+++" line, which ends at a tab. git quotes unusual names as C does. */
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
  return text_take(&text);
}

/* git puts "b/" before a name. `diff -ru old new` has the two trees there, and what the names
 * share after that is the file's. */
static const char *strip_tree(const char *name, const char *old_name) {
  if (text_starts_with(name, "b/"))
    return name + strlen("b/");
  if (strcmp(name, old_name) == 0)
    return name;
  for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
    if (file_ends_with(old_name, slash + 1))
      return slash + 1;
  return name;
}

static void start_file(Reader *reader, const char *header) {
  char *name = read_file_name(header);
  vec_push(&reader->patch,
           (PatchFile){.name = text_copy(strip_tree(name, reader->old_name ?: ""))});
  free(name);
}

/* Reads "LINE,COUNT" after `sign` in "@@ -1,2 +3,4 @@", and returns the count. */
static uint32_t read_range(const char *header, char sign, uint32_t *line) {
  const char *start = strchr(header, sign);
  char *end;
  if (!start)
    return 0;
  *line = (uint32_t)strtoul(start + 1, &end, 10);
  return *end == ',' ? (uint32_t)strtoul(end + 1, NULL, 10) : 1;
}

static void start_hunk(Reader *reader, const char *header) {
  reader->old_left = read_range(header, '-', &reader->line);
  reader->new_left = read_range(header, '+', &reader->line);
  reader->line += !reader->new_left; /* an empty range names the line before it */
}

static void add_line(Reader *reader, const char *text) {
  PatchLine line = {reader->line, text ? memory_copy(text, strcspn(text, "\r")) : NULL};
  vec_push(&vec_last(&reader->patch).lines, line);
  reader->has_removed = false;
}

static void read_hunk_line(Reader *reader, const char *line) {
  if (*line == '\\')
    return;
  reader->has_removed |= *line == '-';
  reader->old_left -= *line != '+' && reader->old_left;
  if (*line == '+')
    add_line(reader, line + 1);
  else if (reader->has_removed && (*line != '-' || !(reader->old_left || reader->new_left)))
    add_line(reader, NULL);
  reader->line += *line != '-';
  reader->new_left -= *line != '-' && reader->new_left;
}

/* Counts that were edited by hand may be too high, so no hunk runs into the next. */
static void read_line(Reader *reader, const char *line) {
  if (reader->patch.count && text_starts_with(line, "@@ ")) {
    start_hunk(reader, line);
  } else if (reader->new_left || (reader->old_left && *line == '-')) {
    read_hunk_line(reader, line);
  } else if (text_starts_with(line, "--- ")) {
    free(reader->old_name);
    reader->old_name = read_file_name(line + strlen("--- "));
  } else if (text_starts_with(line, "+++ ")) {
    start_file(reader, line + strlen("+++ "));
  } else {
    reader->old_left = 0;
  }
}

/* Without a terminal's colours: ESC, '[', numbers and a letter. */
static char *copy_plain(const char *line, size_t length) {
  Text text = {0};
  for (const char *at = line; at < line + length; at++) {
    if (at[0] == '\033' && at[1] == '[')
      at += 2 + strspn(at + 2, "0123456789;");
    else
      text_add_bytes(&text, at, 1);
  }
  return text_take(&text);
}

Patch patch_parse(const char *diff) {
  Reader reader = {0};
  diff += text_starts_with(diff, "\xef\xbb\xbf") ? 3 : 0;
  for (size_t length; *diff; diff += length + (diff[length] == '\n')) {
    char *line = copy_plain(diff, length = strcspn(diff, "\n"));
    read_line(&reader, line);
    free(line);
  }
  free(reader.old_name);
  return reader.patch;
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

bool patch_read(Patch *patch, const char *source, Error *error) {
  Bytes diff = {0};
  bool is_file = file_exists(source) && !file_is_directory(source);
  bool ok = is_file ? file_read(source, &diff, error) : ask_git(source, &diff, error);
  const char *text = ok ? (const char *)diff.items : "";
  *patch = patch_parse(text);
  if (ok && is_file && diff.count && !patch->count && !strstr(text, "diff --git"))
    ok = error_set(error, "'%s' is not a unified diff\nMake one with 'git diff' or 'diff -u'.",
                   source);
  vec_free(&diff);
  return ok;
}

void patch_free(Patch *patch) {
  vec_each (file, patch) {
    vec_each (line, &file->lines)
      free(line->text);
    vec_free(&file->lines);
    free(file->name);
  }
  vec_free(patch);
}
