/* Follows the linker's words far enough to know which files it will read. */
#include "cc/link_record.h"

#include "base/file.h"
#include "record/binary.h"
#include "record/link.h"

#include <sys/utsname.h>
#include <unistd.h>

/* An object up to this size is copied into the record, since build systems delete objects. */
enum { MAX_COPIED_OBJECT = 8 << 20 };

typedef struct {
  Record record;
  Strings directories;      /* where -l looks */
  size_t given_directories; /* how many of those are the user's */
  bool is_static, is_whole;
} Link;

/* The value of the linker's option `name` at `*word`, which may be joined to it or follow it. */
static const char *option_value(char *const **word, const char *name) {
  const char *text = **word + strspn(**word, "-");
  if (text == **word || !text_starts_with(text, name))
    return NULL;
  text += strlen(name);
  if (!*text)
    return (*word)[1] ? *++*word : NULL;
  return *text == '=' ? text + 1 : strlen(name) == 1 ? text : NULL;
}

static bool is_one_of(const char *word, const char *names) {
  char *spaced = text_format(" %s ", word);
  bool found = strstr(names, spaced);
  free(spaced);
  return found;
}

static void note(Link *link, const char *prefix, const char *value) {
  char *flag = text_format("%s%s", prefix, value);
  if (!strings_contain(&link->record.flags, flag))
    strings_add(&link->record.flags, flag);
  free(flag);
}

typedef struct {
  size_t recorded, unrecorded;
} Census;

static void count_member(void *context, Binary member) {
  Census *census = context;
  if (binary_is_recorded(member))
    census->recorded++;
  else if (binary_kind(member) == BINARY_OBJECT || binary_kind(member) == BINARY_BITCODE)
    census->unrecorded++;
}

static void take_binary(Link *link, const char *path, Binary binary) {
  Census census = {0};
  binary_each_member(binary, path, count_member, &census);
  bool is_archive = binary_kind(binary) == BINARY_ARCHIVE;
  if (is_archive && census.recorded && !link->is_whole)
    note(link, LINK_RESERVE, path);
  if (binary_kind(binary) == BINARY_LINKED) {
    char *directory = file_directory(path);
    note(link, LINK_DIRECTORY, directory);
    free(directory);
  } else if (census.unrecorded && !is_archive && binary.size <= MAX_COPIED_OBJECT) {
    Bytes copy = {memory_copy(binary.data, binary.size), binary.size, binary.size + 1};
    vec_push(&link->record.files, (RecordFile){text_copy(path), copy});
  } else if (census.unrecorded) {
    note(link, is_archive && link->is_whole && !census.recorded ? LINK_WHOLE : LINK_FILE, path);
  }
}

static void take_file(Link *link, const char *name) {
  char *path = file_resolve(link->record.directory, name);
  Binary binary;
  if (binary_open(path, &binary, &(Error){0}))
    take_binary(link, path, binary);
  binary_close(&binary);
  free(path);
}

static char *find_in(const char *directory, const char *name, bool is_static) {
  char *path = name[0] == ':' ? text_format("%s/%s", directory, name + 1)
                              : text_format("%s/lib%s.%s", directory, name, is_static ? "a" : "so");
  if (file_is_regular(path))
    return path;
  free(path);
  return is_static ? NULL : find_in(directory, name, true);
}

static void take_library(Link *link, const char *name) {
  /* Every variant has these, and in their shared form. */
  if (is_one_of(name, " c m dl rt pthread util gcc gcc_s gcc_eh stdc++ "))
    return;
  for (size_t index = 0; index < link->directories.count; index++) {
    char *path = find_in(link->directories.items[index], name, link->is_static);
    if (!path)
      continue;
    if (index < link->given_directories || !text_ends_with(path, ".so"))
      take_file(link, path);
    free(path);
    return;
  }
  note(link, LINK_LIBRARY, name);
}

/* Every -L counts for every -l, wherever it stands. */
static void list_directories(Link *link, const Strings *words) {
  for (char *const *word = words->items; word && *word; word++) {
    const char *directory = option_value(&word, "L") ?: option_value(&word, "library-path");
    if (directory)
      strings_add(&link->directories, directory);
  }
  strings_add_split(&link->directories, getenv("LIBRARY_PATH") ?: "", ":");
  link->given_directories = link->directories.count;
  struct utsname machine;
  if (uname(&machine) == 0)
    strings_add_format(&link->directories, "/usr/lib/%s-linux-gnu", machine.machine);
  strings_add_split(&link->directories, "/usr/lib64 /usr/lib /usr/local/lib", " ");
}

/* Reads the word at `*word`, leaving `*word` on the last one used. */
static void take_word(Link *link, char *const **word) {
  const char *value, *name = **word + strspn(**word, "-");
  if (name == **word)
    take_file(link, name);
  else if (is_one_of(name, " static static-pie Bstatic dn non_shared "))
    link->is_static = true;
  else if (is_one_of(name, " Bdynamic dy call_shared "))
    link->is_static = false;
  else if (is_one_of(name, " whole-archive no-whole-archive "))
    link->is_whole = name[0] == 'w';
  else if (is_one_of(name, " soname h Map T R rpath rpath-link version-script out-implib "))
    *word += (*word)[1] != NULL; /* the value may name a file, but no input */
  else if ((value = option_value(word, "wrap")))
    note(link, LINK_WRAP, value);
  else if ((value = option_value(word, "defsym")))
    note(link, LINK_FLAG "-Wl,--defsym=", value);
  else if ((**word)[1] == 'l' && (value = option_value(word, "l")))
    take_library(link, value);
}

bool link_record_pack(const Arguments *arguments, Bytes *frames, Error *error) {
  Link link = {.record = {.kind = RECORD_LINK,
                          .name = text_copy(arguments->output ?: "a.out"),
                          .directory = get_current_dir_name() ?: text_copy("/")}};
  list_directories(&link, &arguments->linker);
  link.is_static = arguments->is_static;
  for (char *const *word = arguments->linker.items; word && *word; word++)
    take_word(&link, &word);
  vec_each (flag, &arguments->link_driver)
    note(&link, LINK_FLAG, *flag);
  bool is_empty = !link.record.flags.count && !link.record.files.count;
  bool ok = is_empty || record_pack(&link.record, frames, error);
  strings_free(&link.directories);
  record_free(&link.record);
  return ok;
}

const char *link_record_dependency_file(const Arguments *arguments) {
  const char *path = NULL;
  for (char *const *word = arguments->linker.items; word && *word; word++)
    path = option_value(&word, "dependency-file") ?: path;
  return path;
}
