/* Objects are cached by the text that was compiled, so another choice of labels costs only the
 * units that it changes. */
#include "program/fuzzer_tools.h"

#include "base/file.h"
#include "base/notify.h"
#include "base/process.h"
#include "program/labelled.h"
#include "program/labelling.h"

#include "BITCODE_FINGERPRINT.h"

static const char *const fuzzer_names[] = {"AFL++", "AFL++'s CmpLog", "libFuzzer", "sanitizers"};

typedef struct {
  const Program *program;
  FuzzerTools tools;
  char *name; /* for argv[0]; NULL to leave that alone */
  LabelChoice choice;
  LabelRequest request;
  Bytes *objects; /* in the order of the units */
} Builder;

static void choose_labels(Builder *builder, const bool *wanted) {
  const LabelTable *table = program_labels(builder->program);
  if (!wanted || !table)
    return;
  builder->choice.by_keys = true;
  builder->request =
      (LabelRequest){.criteria = builder->program->request->criteria, .choice = &builder->choice};
  for (size_t index = 0; index < table->labels.count; index++)
    if (wanted[index] && table->labels.items[index].state == LABEL_KEPT)
      map_add(&builder->choice.keys, table->labels.items[index].key);
}

static bool make_text(const Builder *builder, const Record *record, Bytes *text, Error *error) {
  LabelTable table = {0};
  bool ok = !builder->choice.keys.count || record->kind != RECORD_C ||
            labelling_run(builder->program, record, &builder->request, text, &table, error);
  if (!label_table_count(&table, CRITERION_COUNT).kept) {
    vec_free(text);
    *text = sources_unit_text(builder->program, record);
  }
  label_table_free(&table);
  return ok;
}

static bool build_unit(void *context, size_t index, Error *error) {
  const Builder *builder = context;
  const Program *program = builder->program;
  Record record;
  Bytes text = {0}, *object = &builder->objects[index];
  bool ok = record_unpack(&program->units.items[index].frame, &record, error) &&
            make_text(builder, &record, &text, error);
  if (ok) {
    uint64_t key = hash_mix(builder->tools.key, hash_bytes(text.items, text.count));
    key = hash_add_text(hash_mix(key, record.kind), BITCODE_FINGERPRINT);
    key = hash_add_texts(hash_add_text(key, record.directory), &record.flags);
    ok = (!builder->tools.is_tuned && cache_find(program->cache, key, CACHE_DATA, object)) ||
         (fuzzer_compile(&builder->tools, &record, &text, object, error) &&
          cache_store(program->cache, key, CACHE_DATA, object, error));
  }
  vec_free(&text);
  record_free(&record);
  return ok;
}

static const char *build_executable(Builder *builder, uint64_t key, Error *error) {
  const Program *program = builder->program;
  size_t count = program->units.count;
  if (count > 1)
    notify_format(program->notify, "compiling %zu units for %s (cached for next time)", count,
                  fuzzer_names[builder->tools.kind]);
  builder->objects = memory_new(count, sizeof *builder->objects);
  Bytes executable = {0};
  const char *path = NULL;
  if (process_in_parallel(count, program->jobs, build_unit, builder, error) &&
      fuzzer_link(program, &builder->tools, builder->objects, builder->name, &executable, error)) {
    if (builder->tools.is_tuned)
      key = hash_bytes(executable.items, executable.count);
    path = cache_store(program->cache, key, CACHE_EXECUTABLE, &executable, error);
  }
  for (size_t index = 0; index < count; index++)
    vec_free(&builder->objects[index]);
  free(builder->objects);
  vec_free(&executable);
  cache_trim(program->cache);
  return path;
}

/* From the root, as the build runs elsewhere. A name from PATH stays as it is. */
static char *own_name(const Program *program) {
  return file_is_regular(program->name) ? file_absolute(program->name) : text_copy(program->name);
}

static const char *find_or_build(Program *program, const FuzzerBuild *build, bool optimises,
                                 Error *error) {
  Builder builder = {.program = program, .name = build->is_for_user ? NULL : own_name(program)};
  const char *path = NULL;
  if (fuzzer_tools_find(&builder.tools, build, optimises, error)) {
    choose_labels(&builder, build->labels);
    uint64_t key = hash_mix(hash_mix(program->key, builder.tools.key), program->outside.key);
    key = hash_add_text(hash_mix(key, builder.tools.runtime_key), builder.name ?: "");
    key = hash_add_texts(hash_mix(key, choice_hash(&builder.choice)), &program->outside.arguments);
    path = cache_find(program->cache, key, CACHE_EXECUTABLE, NULL);
    if (!path && sources_load(program, error))
      path = build_executable(&builder, key, error);
  }
  fuzzer_tools_free(&builder.tools);
  choice_free(&builder.choice);
  free(builder.name);
  return path;
}

const char *fuzzer_build(Program *program, const FuzzerBuild *build, Error *error) {
  if (build->kind == FUZZER_LIBFUZZER && !program_is_harness(program)) {
    error_set(error,
              "libFuzzer needs " HARNESS_ENTRY " and no main, but '%s' has a main\n"
              "Use AFL++, which runs whole programs, or build a harness with -fsanitize=fuzzer.",
              program->name);
    return NULL;
  }
  /* A replay runs few inputs. Unoptimised it builds several times as fast, and no fault is
   * optimised away; but some code links only once dead calls are gone. */
  const char *path =
      build->kind == FUZZER_REPLAY ? find_or_build(program, build, false, error) : NULL;
  return path ?: find_or_build(program, build, true, error);
}
