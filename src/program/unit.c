/* One unit, from its record to normalised bitcode. Units are cached one by one, so a changed
 * harness does not compile its library again. */
#include "program/internal.h"

#include "base/memory_file.h"
#include "program/inlining.h"
#include "program/label_sites.h"
#include "program/labelling.h"
#include "record/capture.h"

#include "BITCODE_FINGERPRINT.h"

/* The text is preprocessed, so nothing may expand in it again, and its own compiler has judged it,
 * so no warning may stop it. Variants are not position-independent. With "." as the directory,
 * clang leaves absolute file names whole. */
static const char front_end_flags[] =
    "-c -emit-llvm -o - -O0 -Xclang -disable-O0-optnone -Xclang -disable-llvm-passes "
    "-gline-tables-only -gcolumn-info -fdebug-compilation-dir=. -fdiscard-value-names "
    "-fno-stack-protector -fomit-frame-pointer -fno-pic -fno-pie -undef -w -Wno-everything "
    "-Qunused-arguments -fno-caret-diagnostics -ferror-limit=5";

static bool run_front_end(const void *unused, const Record *record, const Bytes *text,
                          Bytes *bitcode, Error *error) {
  (void)unused;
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

static bool compile(const Record *record, Bytes *text, Bytes *bitcode, Error *error) {
  if (record->kind == RECORD_CXX)
    templates_bring_in(text);
  Inlining inlining = inlining_scan(text, record->kind == RECORD_C);
  Workspace workspace;
  workspace_open(&workspace);
  LLVMModuleRef module =
      inlining_compile(&inlining, run_front_end, NULL, record, text, bitcode, error)
          ? bitcode_read(&workspace, bitcode, error)
          : NULL;
  if (module)
    inlining_apply(&inlining, module);
  inlining_free(&inlining);
  bool ok = module && sites_normalise(module, error) && label_sites_resolve(module, error);
  if (ok)
    bitcode_write(module, bitcode);
  workspace_close(&workspace);
  return ok;
}

bool unit_text_bitcode(const Program *program, const Record *record, Bytes *text, Bytes *bitcode,
                       Error *error) {
  uint64_t key = hash_mix(hash_bytes(text->items, text->count), record->kind);
  key = hash_add_texts(hash_add_text(key, BYWAY_LLVM_VERSION BITCODE_FINGERPRINT), &record->flags);
  return cache_find(program->cache, key, CACHE_BITCODE, bitcode) ||
         (compile(record, text, bitcode, error) &&
          cache_store(program->cache, key, CACHE_BITCODE, bitcode, error));
}

bool unit_plain_bitcode(const Program *program, const Record *record, Bytes *bitcode,
                        Error *error) {
  Bytes text = sources_unit_text(program, record);
  bool ok = unit_text_bitcode(program, record, &text, bitcode, error);
  vec_free(&text);
  return ok;
}

bool unit_bitcode(const Program *program, const Unit *unit, Bytes *bitcode, Error *error) {
  Record record;
  bool has_labels = program->request && unit->frame.kind == RECORD_C;
  bool ok = record_unpack(&unit->frame, &record, error) &&
            (has_labels ? labelling_bitcode : unit_plain_bitcode)(program, &record, bitcode, error);
  record_free(&record);
  return ok;
}
