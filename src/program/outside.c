/* Code that has no bitcode: objects, archives and libraries built without byway, and assembly.
 * Variants link it as it is, so whatever it takes from the rest must keep its name. */
#include "program/internal.h"

#include "base/file.h"
#include "base/memory_file.h"
#include "base/notify.h"
#include "record/capture.h"
#include "record/link.h"

typedef struct {
  Outside *outside;
  bool is_shared;
  OutsideFile file;
} Scan;

/* A program may replace a shared library's variables, and its allocator, for the library too. */
static bool may_be_replaced(const BinarySymbol *symbol) {
  static const char *const allocator[] = {"malloc",   "calloc",         "realloc",       "free",
                                          "memalign", "posix_memalign", "aligned_alloc", "_Znw",
                                          "_Zna",     "_Zdl",           "_Zda",          NULL};
  return !symbol->is_function || text_starts_with_any(symbol->name, allocator);
}

static void add_needed(Outside *outside, const char *symbol) {
  if (map_add(&outside->needed, symbol_key(symbol)))
    outside->needed_key += symbol_key(symbol);
}

static void scan_symbol(void *context, const BinarySymbol *symbol) {
  Scan *scan = context;
  if (symbol->is_defined)
    map_add(&scan->file.functions, symbol_key(symbol->name));
  /* An object's own definitions may be weak or common, and then the program's must win. */
  if (!symbol->is_defined || !scan->is_shared || may_be_replaced(symbol))
    add_needed(scan->outside, symbol->name);
}

static void scan_member(void *context, Binary member) {
  Scan *scan = context;
  if (binary_is_recorded(member))
    return;
  binary_each_symbol(member, scan_symbol, scan);
  if (!scan->is_shared)
    scan->outside->key = hash_mix(scan->outside->key, hash_bytes(member.data, member.size));
}

/* `name` is what to call it when telling the user, or NULL not to. */
static void scan_file(Outside *outside, const char *name, const char *path, Binary file) {
  Scan scan = {.outside = outside, .is_shared = binary_kind(file) == BINARY_LINKED};
  binary_each_member(file, path, scan_member, &scan);
  if (name) {
    scan.file.name = text_copy(name);
    vec_push(&outside->files, scan.file);
  } else {
    map_free(&scan.file.functions);
  }
}

static void find_main(void *found, const BinarySymbol *symbol) {
  *(bool *)found |= symbol->is_defined && strcmp(symbol->name, "main") == 0;
}

/* An object with a main is a fuzzer's driver, whose place the runtime takes. */
static bool add_object(Program *program, const char *name, Bytes *content, Error *error) {
  Binary object = {content->items, content->count};
  bool is_driver = false;
  binary_each_symbol(object, find_main, &is_driver);
  if (is_driver)
    return true;
  scan_file(&program->outside, name, name, object);
  uint64_t key = hash_bytes(content->items, content->count);
  const char *path = cache_find(program->cache, key, CACHE_OBJECT, NULL)
                         ?: cache_store(program->cache, key, CACHE_OBJECT, content, error);
  if (path)
    strings_add(&program->outside.arguments, path);
  return path;
}

static void add_file(Outside *outside, const char *path, bool is_whole) {
  Binary file;
  if (strings_contain(&outside->arguments, path))
    return;
  if (!binary_open(path, &file, &(Error){0})) {
    strings_add(&outside->missing, path); /* which matters only if something in it is called */
    return;
  }
  scan_file(outside, path, path, file);
  binary_close(&file);
  if (is_whole)
    strings_add(&outside->arguments, "-Wl,--whole-archive");
  strings_add(&outside->arguments, path);
  if (is_whole)
    strings_add(&outside->arguments, "-Wl,--no-whole-archive");
}

static const char *value_of(const char *flag, const char *prefix) {
  return text_starts_with(flag, prefix) ? flag + strlen(prefix) : NULL;
}

static void add_link_flag(Program *program, const char *flag, Image *image) {
  Outside *outside = &program->outside;
  const char *value;
  if ((value = value_of(flag, LINK_FILE))) {
    add_file(outside, value, false);
  } else if ((value = value_of(flag, LINK_WHOLE))) {
    add_file(outside, value, true);
  } else if ((value = value_of(flag, LINK_RESERVE))) {
    vec_push(&program->reserves, (Reserve){text_copy(value), image - program->images.items});
  } else if ((value = value_of(flag, LINK_LIBRARY))) {
    strings_add_format(&outside->arguments, "-l%s", value);
  } else if ((value = value_of(flag, LINK_DIRECTORY))) {
    strings_add(&outside->directories, value);
  } else if ((value = value_of(flag, LINK_WRAP))) {
    strings_add(&image->wraps, value);
  } else if ((value = value_of(flag, LINK_FLAG))) {
    strings_add(&outside->arguments, value);
    if (strstr(value, "--defsym="))
      add_needed(outside, strrchr(value, '=') + 1);
  }
}

bool outside_add_link(Program *program, const Record *link, Image *image, Error *error) {
  vec_each (file, &link->files)
    if (!add_object(program, file->name, &file->content, error))
      return false;
  vec_each (flag, &link->flags)
    add_link_flag(program, *flag, image);
  return true;
}

static bool assemble(const Record *record, Bytes *object, Error *error) {
  Strings command = {0};
  strings_add(&command, BYWAY_CLANG);
  strings_add_split(&command, "-c -w -Qunused-arguments -x assembler - -o -", " ");
  strings_add_all(&command, &record->flags);
  MemoryFile text;
  /* .include and .incbin name files from where the compiler ran. */
  const char *directory = file_is_directory(record->directory) ? record->directory : NULL;
  bool ok = memory_file_new(&text, record->text.items, record->text.count, error) &&
            (capture_run(&command, directory, text.path, object, error) ||
             error_set(error, "cannot assemble '%s'\n%s", record->name, error->message));
  memory_file_close(&text);
  strings_free(&command);
  return ok;
}

bool outside_add_assembly(Program *program, const RecordFrame *frame, Error *error) {
  Record record;
  Bytes object = {0};
  uint64_t key = hash_add_text(frame->checksum, BYWAY_LLVM_VERSION);
  bool ok = record_unpack(frame, &record, error) &&
            (cache_find(program->cache, key, CACHE_OBJECT, &object) ||
             (assemble(&record, &object, error) &&
              cache_store(program->cache, key, CACHE_OBJECT, &object, error))) &&
            add_object(program, record.name, &object, error);
  vec_free(&object);
  record_free(&record);
  return ok;
}

void outside_add_library(Program *program, const char *path, Binary library) {
  static const char *const sanitizers[] = {"libasan.", "libubsan.",    "libtsan.",
                                           "liblsan.", "libclang_rt.", NULL};
  static const char *const implied[] = {"libc.so",  "libm.so",       "libgcc_s.so", "libdl.so",
                                        "ld-linux", "libpthread.so", NULL};
  static const char *const standard[] = {"libstdc++.so", "libc++", "libunwind.so", NULL};
  Outside *outside = &program->outside;
  const char *name = file_name(path);
  if (text_starts_with_any(name, sanitizers))
    return;
  bool is_implied = text_starts_with_any(name, implied);
  scan_file(outside, is_implied || text_starts_with_any(name, standard) ? NULL : path, path,
            library);
  if (is_implied)
    return;
  char *absolute = file_absolute(path), *directory = file_directory(absolute);
  strings_add(&outside->arguments, absolute);
  strings_add(&outside->arguments, "-Xlinker");
  strings_add_format(&outside->arguments, "-rpath=%s", directory);
  free(directory);
  free(absolute);
}

static void add_export(void *outside, const BinarySymbol *symbol) {
  if (symbol->is_defined)
    add_needed(outside, symbol->name);
}

bool outside_add_plugins(Program *program) {
  Outside *outside = &program->outside;
  size_t count = outside->needed.count;
  if (LLVMGetNamedFunction(program->module, "dlopen") ||
      LLVMGetNamedFunction(program->module, "dlsym"))
    binary_each_symbol(program->images.items[0].file, add_export, outside);
  if (outside->needed.count > count)
    strings_add(&outside->arguments, "-rdynamic");
  return outside->needed.count > count;
}

void outside_report(const Program *program) {
  vec_each (file, &program->outside.files) {
    size_t called = 0;
    each_function (function, program->module)
      called += LLVMIsDeclaration(function) &&
                map_find(&file->functions, symbol_key(value_name(function)));
    if (called)
      notify_format(program->notify, "out of sight: %zu function%s of '%s' that the program calls",
                    called, called == 1 ? "" : "s", file->name);
  }
}

void outside_free(Outside *outside) {
  strings_free(&outside->arguments);
  strings_free(&outside->missing);
  strings_free(&outside->directories);
  map_free(&outside->needed);
  vec_each (file, &outside->files) {
    free(file->name);
    map_free(&file->functions);
  }
  vec_free(&outside->files);
}
