#include "campaign/conventions.h"

#include "base/file.h"
#include "campaign/watch.h"

#include <ctype.h>
#include <zip.h>

static char *trim(char *text) {
  text += strspn(text, " \t");
  for (size_t length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
    text[--length] = '\0';
  return text;
}

static bool read_number(const char *text, uint64_t scale, uint64_t limit, uint64_t *number) {
  char *end;
  uint64_t value = strtoull(text, &end, 10);
  *number = MIN(value, limit / scale) * scale;
  return isdigit((unsigned char)*text) && !*end;
}

static bool read_libfuzzer_option(Conventions *conventions, const char *folder, const char *key,
                                  const char *value) {
  enum { LONGEST_TIMEOUT_MS = 3600000 };
  bool ok = true;
  if (strcmp(key, "max_len") == 0) {
    ok = read_number(value, 1, 1 << 30, &conventions->max_size);
  } else if (strcmp(key, "timeout") == 0) {
    ok = read_number(value, 1000, LONGEST_TIMEOUT_MS, &conventions->timeout_ms);
    conventions->timeout_ms = conventions->timeout_ms ?: LONGEST_TIMEOUT_MS;
  } else if (strcmp(key, "rss_limit_mb") == 0) {
    ok = read_number(value, 1, 1 << 24, &conventions->memory_mb);
    conventions->lifts_memory_limit = !conventions->memory_mb;
  } else if (strcmp(key, "dict") == 0) {
    free(conventions->dictionary);
    conventions->dictionary = file_resolve(folder, value);
  } else {
    strings_add_format(&conventions->libfuzzer_flags, "-%s=%s", key, value);
  }
  return ok;
}

/* [asan] goes to ASAN_OPTIONS, and so on. What the user has set there comes last, and so holds. */
static void add_sanitizer_option(Conventions *conventions, const char *section, const char *key,
                                 const char *value) {
  char *variable = text_format("%s_OPTIONS", section);
  for (char *letter = variable; *letter; letter++)
    *letter = (char)toupper((unsigned char)*letter);
  const char *rest = getenv(variable) ?: "";
  vec_each (setting, &conventions->environment)
    if (text_starts_with(*setting, variable) && (*setting)[strlen(variable)] == '=')
      rest = *setting + strlen(variable) + 1;
  strings_add_format(&conventions->environment, "%s=%s=%s:%s", variable, key, value, rest);
  free(variable);
}

static bool read_option(Conventions *conventions, const char *folder, const char *section,
                        char *line) {
  char *sign = strpbrk(line, "=:");
  if (!sign || sign == line)
    return false;
  *sign = '\0';
  const char *key = trim(line), *value = trim(sign + 1);
  if (!*section || strcmp(section, "libfuzzer") == 0)
    return read_libfuzzer_option(conventions, folder, key, value);
  if (strcmp(section, "env") == 0)
    strings_add_format(&conventions->environment, "%s=%s", key, value);
  else if (text_ends_with(section, "san"))
    add_sanitizer_option(conventions, section, key, value);
  return true;
}

/* From "[NAME]", in any case of letters. */
static const char *read_section(Conventions *conventions, const char *path, size_t number,
                                char *line) {
  line[strlen(line) - 1] = '\0';
  char *name = trim(line + 1);
  for (char *letter = name; *letter; letter++)
    *letter = (char)tolower((unsigned char)*letter);
  if (strcmp(name, "libfuzzer") != 0 && strcmp(name, "env") != 0 && !text_ends_with(name, "san"))
    strings_add_format(&conventions->warnings, "%s:%zu: the section [%s] is ignored", path, number,
                       name);
  return name;
}

static bool read_options(Conventions *conventions, const char *path, Error *error) {
  Strings lines = {0};
  char *folder = file_directory(path);
  const char *section = "";
  bool ok = file_read_lines(path, &lines, error);
  for (size_t i = 0; ok && i < lines.count; i++) {
    char *line = trim(lines.items[i]);
    if (strchr("#;", *line))
      continue;
    if (*line == '[' && text_ends_with(line, "]")) {
      section = read_section(conventions, path, i + 1, line);
    } else if (!read_option(conventions, folder, section, line)) {
      ok = error_set(error,
                     "%s:%zu: cannot read this option\n"
                     "Lines are like [libfuzzer] or max_len = 4096.",
                     path, i + 1);
    } else if (!*section) {
      strings_add_format(
          &conventions->warnings,
          "%s:%zu: this option is in no section, and is taken for one of [libfuzzer]", path, i + 1);
    }
  }
  free(folder);
  strings_free(&lines);
  return ok;
}

static bool read_member(zip_t *archive, zip_uint64_t index, Bytes *content) {
  enum { STEP = 1 << 16, SIZE_LIMIT = 1 << 30 };
  zip_file_t *file = zip_fopen_index(archive, index, 0);
  zip_int64_t got = -1;
  for (content->count = 0; file && content->count < SIZE_LIMIT; content->count += (size_t)got) {
    vec_reserve(content, content->count + STEP);
    if ((got = zip_fread(file, content->items + content->count, STEP)) <= 0)
      break;
  }
  if (file)
    zip_fclose(file);
  return got == 0;
}

static zip_t *open_archive(const char *path, Error *error) {
  zip_t *archive = zip_open(path, ZIP_RDONLY, NULL);
  if (!archive)
    error_set(error, "cannot read '%s' as a zip archive\nMake it again, or remove it.", path);
  return archive;
}

/* Files are named by content, so the archive's own names lead nowhere. */
bool conventions_unpack(const char *archive, const char *folder, Error *error) {
  zip_t *zip = open_archive(archive, error);
  if (!zip)
    return false;
  Bytes content = {0};
  bool ok = file_make_directories(folder, error);
  for (zip_int64_t index = 0; ok && index < zip_get_num_entries(zip, 0); index++) {
    if (!read_member(zip, (zip_uint64_t)index, &content))
      ok = error_set(error, "cannot unpack '%s' from '%s'\nMake the archive again, or remove it.",
                     zip_get_name(zip, (zip_uint64_t)index, 0) ?: "?", archive);
    else if (content.count)
      ok = watch_add_input(folder, folder, &content, error);
  }
  vec_free(&content);
  zip_discard(zip);
  return ok;
}

static bool take_archive(Conventions *conventions, const char *path, Error *error) {
  zip_t *archive = open_archive(path, error);
  if (!archive)
    return false;
  zip_discard(archive);
  conventions->archive = text_copy(path);
  return true;
}

static bool take_dictionary(Conventions *conventions, const char *path, Error *error) {
  (void)error;
  conventions->dictionary = text_copy(path);
  return true;
}

bool conventions_read(Conventions *conventions, const char *program, Error *error) {
  static const struct {
    const char *ending;
    bool (*read)(Conventions *conventions, const char *path, Error *error);
  } kinds[] = {
      {".dict", take_dictionary}, {".options", read_options}, {"_seed_corpus.zip", take_archive}};
  int length = (int)(strlen(program) - (text_ends_with(program, ".c") ? 2 : 0));
  bool ok = true;
  *conventions = (Conventions){0};
  for (size_t i = 0; ok && i < COUNT_OF(kinds); i++) {
    char *path = text_format("%.*s%s", length, program, kinds[i].ending);
    if (file_is_regular(path)) {
      strings_add(&conventions->used, file_name(path));
      ok = kinds[i].read(conventions, path, error);
    }
    free(path);
  }
  return ok;
}

void conventions_free(Conventions *conventions) {
  free(conventions->archive);
  free(conventions->dictionary);
  strings_free(&conventions->libfuzzer_flags);
  strings_free(&conventions->environment);
  strings_free(&conventions->used);
  strings_free(&conventions->warnings);
}
