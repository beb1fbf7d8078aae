/* Opening a program: its records, then its bitcode, from the cache if that has it. */
#include "program/internal.h"

#include "base/notify.h"
#include "base/process.h"
#include "labels/ltest.h"
#include "program/labelled.h"
#include "program/labelling.h"

#include "BITCODE_FINGERPRINT.h"

static uint64_t bitcode_key(const Program *program) {
  uint64_t key = hash_add_text(program->outside.needed_key, BYWAY_LLVM_VERSION BITCODE_FINGERPRINT);
  vec_each (unit, &program->units)
    key = hash_mix(hash_mix(key, unit->frame.checksum), unit->image);
  vec_each (image, &program->images)
    key = hash_add_texts(key, &image->wraps);
  return hash_add_texts(hash_mix(key, labelling_key(program->request)), &program->keep);
}

typedef struct {
  const Program *program;
  const Unit **queue; /* largest first, so that no core is left with a large one at the end */
  Bytes *bitcodes;    /* in the order of the units */
} Compilation;

static int compare_largest_first(const void *a, const void *b) {
  size_t first = (*(const Unit *const *)a)->frame.size;
  size_t second = (*(const Unit *const *)b)->frame.size;
  return (first < second) - (first > second);
}

static bool compile_unit(void *context, size_t index, Error *error) {
  const Compilation *compilation = context;
  const Unit *unit = compilation->queue[index];
  Bytes *bitcode = &compilation->bitcodes[unit - compilation->program->units.items];
  return unit_bitcode(compilation->program, unit, bitcode, error);
}

static bool make_bitcode(Program *program, Error *error) {
  size_t count = program->units.count;
  if (count > 1 && !program->has_compiled)
    notify_format(program->notify, "%s %zu units to bitcode (cached for next time)",
                  program->request ? "labelling and compiling" : "compiling", count);
  program->has_compiled = true;
  Compilation compilation = {.program = program,
                             .queue = memory_new(count, sizeof *compilation.queue),
                             .bitcodes = memory_new(count, sizeof *compilation.bitcodes)};
  for (size_t index = 0; index < count; index++)
    compilation.queue[index] = &program->units.items[index];
  qsort(compilation.queue, count, sizeof *compilation.queue, compare_largest_first);
  bool ok = sources_load(program, error) &&
            process_in_parallel(count, program->jobs, compile_unit, &compilation, error) &&
            merge_units(program, compilation.bitcodes, error) &&
            cache_store(program->cache, program->key, CACHE_BITCODE, &program->bitcode, error);
  for (size_t index = 0; index < count; index++)
    vec_free(&compilation.bitcodes[index]);
  free(compilation.bitcodes);
  free(compilation.queue);
  return ok;
}

/* Even fresh bitcode is read back, so that a first run sees the very module that later ones do. */
static bool read_module(Program *program, Error *error) {
  program->key = bitcode_key(program);
  if (!cache_find(program->cache, program->key, CACHE_BITCODE, &program->bitcode) &&
      !make_bitcode(program, error))
    return false;
  cache_trim(program->cache);
  workspace_open(&program->workspace);
  program->module = bitcode_read(&program->workspace, &program->bitcode, error);
  return program->module;
}

static bool load_module(Program *program, Error *error) {
  bool ok;
  while ((ok = read_module(program, error)) &&
         (reserve_take_members(program) || outside_add_plugins(program))) {
    workspace_close(&program->workspace);
    sources_free(program);
  }
  if (ok)
    program->sites = sites_index(program->module);
  return ok && (!program->request || labelled_index(program, error));
}

static bool defines(const Program *program, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(program->module, name);
  return function && !LLVMIsDeclaration(function);
}

/* A caller that names functions to keep may have an entry of its own among them. */
static bool check_entry(const Program *program, Error *error) {
  if (defines(program, "main") || defines(program, HARNESS_ENTRY) || program->keep.count)
    return true;
  return error_set(error,
                   "'%s' has neither main nor " HARNESS_ENTRY " in its records\n"
                   "Compile the file that defines one of them with byway-cc too. In C++, a harness "
                   "must be extern \"C\".",
                   program->name);
}

Program *program_open(const char *path, const ProgramOptions *options, Error *error) {
  Program *program = memory_new(1, sizeof *program);
  program->name = text_copy(path);
  program->jobs = options->jobs ?: process_count_cores();
  program->notify = options->notify;
  program->request = options->labels;
  for (const char *const *name = options->keep; name && *name; name++)
    strings_add(&program->keep, *name);
  program->cache = cache_open(options->notify, error);
  if (program->cache && load_program(program, error) && load_module(program, error) &&
      check_entry(program, error)) {
    outside_report(program);
    if (program->request)
      ltest_warn_if_foreign(program->request->choice, program_labels(program), program->notify);
    return program;
  }
  program_close(program);
  return NULL;
}

void program_close(Program *program) {
  if (!program)
    return;
  labelled_free(program);
  sites_free(program->sites);
  workspace_close(&program->workspace);
  vec_free(&program->bitcode);
  sources_free(program);
  outside_free(&program->outside);
  reserve_free(program);
  vec_free(&program->units);
  vec_each (image, &program->images) {
    binary_close(&image->file);
    strings_free(&image->wraps);
  }
  vec_free(&program->images);
  vec_free(&program->own_frames);
  cache_close(program->cache);
  strings_free(&program->keep);
  free(program->name);
  free(program);
}

Notifier *program_notifier(const Program *program) {
  return program->notify;
}

bool program_is_harness(const Program *program) {
  return defines(program, HARNESS_ENTRY) && !defines(program, "main");
}

LLVMModuleRef program_module(const Program *program) {
  return program->module;
}

const Sites *program_sites(const Program *program) {
  return program->sites;
}
