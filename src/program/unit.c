/* One unit, from its record to normalised bitcode. Units are cached one by one, so a changed
 * harness does not compile its library again. */
#include "program/internal.h"

#include "base/memory_file.h"
#include "record/capture.h"

#include "BITCODE_FINGERPRINT.h"

#include <ctype.h>

/* The text is preprocessed, so nothing may expand in it again, and its own compiler has judged it,
 * so no warning may stop it. Variants are not position-independent. With "." as the directory,
 * clang leaves absolute file names whole. */
static const char front_end_flags[] =
    "-c -emit-llvm -o - -O0 -Xclang -disable-O0-optnone -Xclang -disable-llvm-passes "
    "-gline-tables-only -gcolumn-info -fdebug-compilation-dir=. -fdiscard-value-names "
    "-fno-stack-protector -fomit-frame-pointer -fno-pic -fno-pie -undef -w -Wno-everything "
    "-Qunused-arguments -fno-caret-diagnostics -ferror-limit=5";

static bool run_front_end(const Record *record, const Bytes *text, Bytes *bitcode, Error *error) {
  Strings command = {0};
  strings_add(&command, BYWAY_CLANG);
  strings_add_all(&command, &record->flags);
  strings_add_split(&command, front_end_flags, " ");
  strings_add(&command, record->kind == RECORD_CXX ? "-xc++-cpp-output" : "-xcpp-output");
  strings_add(&command, "-");
  MemoryFile input;
  bool ok = memory_file_new(&input, text->items, text->count, error) &&
            (capture_run(&command, NULL, input.path, bitcode, error) ||
             error_set(error, "cannot compile '%s'\n%s", record->name, error->message));
  memory_file_close(&input);
  strings_free(&command);
  return ok;
}

static bool is_word_letter(char letter) {
  return isalnum((unsigned char)letter) || letter == '_';
}

/* The words of every declaration that says noinline, by their hashes. */
static Map words_near_noinline(const char *text) {
  Map words = {0};
  for (const char *at = text; (at = strstr(at, "noinline"));) {
    while (at > text && !strchr(";{}", at[-1]))
      at--;
    while (*at && !strchr(";{}", *at)) {
      const char *word = at;
      while (is_word_letter(*at))
        at++;
      if (at > word)
        map_add(&words, hash_bytes(word, (size_t)(at - word)));
      else
        at++;
    }
  }
  return words;
}

/* At -O0 clang marks every function noinline, so only the text tells where the user did. */
static void allow_inlining(LLVMModuleRef module, const char *text) {
  unsigned noinline = LLVMGetEnumAttributeKindForName("noinline", strlen("noinline"));
  unsigned naked = LLVMGetEnumAttributeKindForName("naked", strlen("naked"));
  unsigned optnone = LLVMGetEnumAttributeKindForName("optnone", strlen("optnone"));
  Map words = words_near_noinline(text);
  each_function (function, module) {
    const char *name = bitcode_name(function);
    if (!map_find(&words, hash_bytes(name, strlen(name))) &&
        !LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, naked) &&
        !LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, optnone))
      LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, noinline);
  }
  map_free(&words);
}

static bool compile(const Record *record, const Bytes *text, Bytes *bitcode, Error *error) {
  Workspace workspace;
  workspace_open(&workspace);
  LLVMModuleRef module =
      run_front_end(record, text, bitcode, error) ? bitcode_read(&workspace, bitcode, error) : NULL;
  if (module)
    allow_inlining(module, (const char *)text->items);
  bool ok = module && sites_normalise(module, error);
  if (ok)
    bitcode_write(module, bitcode);
  workspace_close(&workspace);
  return ok;
}

bool unit_bitcode(const Program *program, const Unit *unit, Bytes *bitcode, Error *error) {
  Record record;
  bool ok = record_unpack(&unit->frame, &record, error);
  if (ok) {
    Bytes text = sources_unit_text(program, &record);
    uint64_t key = hash_mix(hash_bytes(text.items, text.count), record.kind);
    key = key_add_texts(key_add_text(key, BYWAY_LLVM_VERSION BITCODE_FINGERPRINT), &record.flags);
    ok = cache_find(program->cache, key, CACHE_BITCODE, bitcode) ||
         (compile(&record, &text, bitcode, error) &&
          cache_store(program->cache, key, CACHE_BITCODE, bitcode, error));
    vec_free(&text);
  }
  record_free(&record);
  return ok;
}
