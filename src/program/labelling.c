/* One unit with labels. Its table and its labelled text are cached together, as pruning takes
 * longer than compiling. */
#include "program/labelling.h"

#include "labels/pack.h"

#include "BITCODE_FINGERPRINT.h"
#include "LABELS_FINGERPRINT.h"

uint64_t labelling_key(const LabelRequest *request) {
  if (!request)
    return 0;
  uint64_t key = hash_add_text(request->criteria, BITCODE_FINGERPRINT LABELS_FINGERPRINT);
  return hash_mix(hash_mix(key, request->keep_all),
                  choice_hash(request->choice ?: &(LabelChoice){0}));
}

/* Without its files a record's tokens stay where the preprocessor put them, so predicates read as
 * those of `byway label` do. */
static Bytes text_to_label(const Program *program, const Record *record) {
  Record bare = *record;
  bare.files.count = 0;
  return sources_unit_text(program, &bare);
}

static bool read_recorded(void *program, const char *file, Bytes *content) {
  const Bytes *source = program_source(program, file);
  if (source)
    *content = (Bytes){memory_copy(source->items, source->count), source->count, source->count + 1};
  return source;
}

bool labelling_run(const Program *program, const Record *record, const LabelRequest *request,
                   Bytes *text, LabelTable *table, Error *error) {
  Bytes plain = text_to_label(program, record);
  Text labelled = {0};
  LabelRequest with_sources = *request;
  with_sources.read_source = read_recorded;
  with_sources.source_context =
      (Program *)program; /* its sources are loaded, so it stays as it is */
  bool ok = labels_add(&with_sources, &plain, &record->flags, &labelled, table, error) ||
            error_set(error, "cannot label '%s'\n%s", record->name, error->message);
  *text = (Bytes){(uint8_t *)labelled.items, labelled.count, labelled.capacity};
  vec_free(&plain);
  return ok;
}

typedef struct {
  uint64_t key;
  LabelTable table;
  Bytes text; /* empty if the unit is to be compiled as it is */
} Labelled;

static bool store(const Program *program, const Labelled *labelled, Error *error) {
  Bytes entry = {0};
  label_table_pack(&labelled->table, &entry);
  vec_append(&entry, labelled->text.items, labelled->text.count);
  bool ok = cache_store(program->cache, labelled->key, CACHE_DATA, &entry, error);
  vec_free(&entry);
  return ok;
}

static bool obtain(const Program *program, const Record *record, Labelled *labelled, Error *error) {
  Bytes entry = text_to_label(program, record);
  uint64_t key = hash_mix(labelling_key(program->request), hash_bytes(entry.items, entry.count));
  *labelled =
      (Labelled){.key = hash_add_texts(hash_add_text(key, BYWAY_LLVM_VERSION), &record->flags)};
  bool ok = cache_find(program->cache, labelled->key, CACHE_DATA, &entry);
  if (ok) {
    size_t size = label_table_unpack(&labelled->table, &entry);
    vec_append(&labelled->text, entry.items + size, entry.count - size);
  } else {
    LabelRequest request = *program->request;
    request.as_markers = true;
    ok = labelling_run(program, record, &request, &labelled->text, &labelled->table, error);
    if (!label_table_count(&labelled->table, CRITERION_COUNT).kept)
      labelled->text.count = 0;
    ok = ok && store(program, labelled, error);
  }
  vec_free(&entry);
  return ok;
}

static void give_up(Labelled *labelled) {
  vec_each (label, &labelled->table.labels)
    free(label->predicate);
  vec_each (function, &labelled->table.functions)
    function->skipped = "its unit does not compile with labels";
  labelled->table.labels.count = labelled->text.count = 0;
}

bool labelling_bitcode(const Program *program, const Record *record, Bytes *bitcode, Error *error) {
  Labelled labelled;
  bool ok = obtain(program, record, &labelled, error), has_labels = labelled.text.count;
  if (ok && !(has_labels && unit_text_bitcode(program, record, &labelled.text, bitcode, error))) {
    ok = unit_plain_bitcode(program, record, bitcode, error);
    if (ok && has_labels) {
      give_up(&labelled);
      ok = store(program, &labelled, error);
    }
  }
  label_table_free(&labelled.table);
  vec_free(&labelled.text);
  return ok;
}

bool labelling_table(const Program *program, const Record *record, LabelTable *table,
                     Error *error) {
  Labelled labelled;
  bool ok = obtain(program, record, &labelled, error);
  *table = labelled.table;
  vec_free(&labelled.text);
  return ok;
}
