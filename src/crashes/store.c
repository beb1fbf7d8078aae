#include "crashes/internal.h"

#include "base/file.h"
#include "crashes/report.h"

CrashStore *crashes_open(CrashStoreOptions options, Error *error) {
  CrashStore *store = memory_new(1, sizeof *store);
  store->options = options;
  pthread_mutex_init(&store->work_lock, NULL);
  pthread_mutex_init(&store->lock, NULL);
  bool ok = (store->replayer = replayer_new(options.replay, error));
  vec_each (path, options.known ?: &(Strings){0})
    ok = ok && known_read(&store->known, *path, store->replayer, error);
  if (ok && resume_store(store, error))
    return store;
  crashes_close(store);
  return NULL;
}

void crashes_close(CrashStore *store) {
  if (!store)
    return;
  queue_free(store);
  json_decref(store->description);
  symptoms_free(&store->on_empty);
  map_free(&store->way_points);
  map_free(&store->screened);
  map_free(&store->tries);
  map_free(&store->crash_of_key);
  known_free(&store->known);
  crashes_free(&store->crashes);
  replayer_free(store->replayer);
  pthread_mutex_destroy(&store->lock);
  pthread_mutex_destroy(&store->work_lock);
  free(store);
}

bool store_add_input(const CrashStore *store, const char *folder, const Bytes *input,
                     Error *error) {
  char *path = output_path(store->options.output, folder);
  bool ok = file_make_directories(path, error) &&
            output_add_input(store->options.output, folder, input, error);
  free(path);
  return ok;
}

Strings store_list_inputs(const CrashStore *store, const char *folder) {
  char *path = output_path(store->options.output, folder);
  Strings names = {0}, paths = {0};
  file_list(path, &names, &(Error){0});
  vec_each (name, &names)
    if (strlen(*name) + 1 == sizeof(Sha1) && !(*name)[strspn(*name, "0123456789abcdef")])
      strings_add_format(&paths, "%s/%s", path, *name);
  strings_free(&names);
  free(path);
  return paths;
}

bool store_keep_sanitized(CrashStore *store, const Replayer *replayer, Error *error) {
  char *path = output_path(store->options.output, OUTPUT_SANITIZED);
  store->has_copied =
      store->has_copied || file_copy_executable(replayer_executable(replayer), path, error);
  free(path);
  return store->has_copied;
}

/* The report goes first, so that no crash is ever without one. */
bool store_write(CrashStore *store, Crash *crash, const Bytes *input, Replayer *replayer,
                 Error *error) {
  const Output *output = store->options.output;
  const char *folder = symptom_is_hang(&crash->symptom) ? OUTPUT_HANGS : OUTPUT_CRASHES;
  Sha1 name = hash_sha1(input->items, input->count);
  free(crash->path);
  crash->path = output_input_path(output, folder, name.hex);
  char *sanitized = output_path(output, OUTPUT_SANITIZED);
  crash_report_compose(crash, input, replayer, sanitized);
  char *text = crash_report_join(&store->crashes, crash->path);
  char *report = text_format(OUTPUT_REPORTS "/%s.txt", name.hex);
  bool ok = (!crash->symptom.log || store_keep_sanitized(store, replayer, error)) &&
            output_write(output, report, text, strlen(text), error) &&
            output_add_input(output, folder, input, error);
  free(report);
  free(text);
  free(sanitized);
  return ok;
}

/* Who found an earlier run's crash, and when, stays as that run recorded it. */
static void add_earlier_credit(const CrashStore *store, json_t *record) {
  static const char *const lists[] = {"crashes", "hangs", "fixed"};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    json_t *earlier;
    size_t index;
    json_array_foreach (json_object_get(output_earlier(store->options.output), lists[i]), index,
                        earlier) {
      if (json_equal(json_object_get(earlier, "name"), json_object_get(record, "name")) &&
          json_object_get(earlier, "found_by")) {
        json_object_set_new(record, "found_by",
                            json_deep_copy(json_object_get(earlier, "found_by")));
        json_object_set_new(record, "seconds", json_deep_copy(json_object_get(earlier, "seconds")));
      }
    }
  }
}

static json_t *describe(const CrashStore *store, const Crash *crash) {
  json_t *record = json_pack("{ss}", "name", file_name(crash->path));
  json_object_update_new(record, crash_describe(crash, store->options.replay.program));
  json_object_set_new(record, "ways", json_integer((json_int_t)crash->way_count));
  if (store->options.is_in_campaign)
    json_object_update_new(record, json_pack("{ss so}", "found_by", finder_name(crash->finder),
                                             "seconds", json_seconds(crash->seconds)));
  if (!crash->is_credited)
    add_earlier_credit(store, record);
  return record;
}

static void recount(const Crashes *crashes, CrashCounts *counts) {
  *counts = (CrashCounts){.pending = counts->pending,
                          .unconfirmed = counts->unconfirmed,
                          .short_of_memory = counts->short_of_memory,
                          .screened = counts->screened};
  vec_each (crash, crashes) {
    bool is_crash = crash_is_open(crash) && !crash_is_hang(crash);
    counts->crashes += is_crash;
    counts->hangs += crash_is_open(crash) && crash_is_hang(crash);
    counts->fixed += !crash_is_open(crash);
    counts->fatal += is_crash && crash->symptom.is_fatal;
    counts->failing += crash_fails(crash);
    counts->by[crash->finder] += is_crash;
  }
}

void store_publish(CrashStore *store) {
  known_mark(&store->known, &store->crashes);
  json_t *description = json_pack("{s[] s[] s[]}", "crashes", "hangs", "fixed");
  Indices order = crashes_in_order(&store->crashes);
  vec_each (index, &order) {
    const Crash *crash = &store->crashes.items[*index];
    const char *list = !crash_is_open(crash) ? "fixed" : crash_is_hang(crash) ? "hangs" : "crashes";
    json_array_append_new(json_object_get(description, list), describe(store, crash));
  }
  vec_free(&order);
  pthread_mutex_lock(&store->lock);
  json_decref(store->description);
  store->description = description;
  recount(&store->crashes, &store->counts);
  pthread_mutex_unlock(&store->lock);
}

CrashCounts crashes_count(CrashStore *store) {
  pthread_mutex_lock(&store->lock);
  CrashCounts counts = store->counts;
  pthread_mutex_unlock(&store->lock);
  return counts;
}

json_t *crashes_describe(CrashStore *store) {
  pthread_mutex_lock(&store->lock);
  json_t *description = json_deep_copy(store->description);
  pthread_mutex_unlock(&store->lock);
  return description;
}

void crashes_add_to_record(CrashStore *store, json_t *record) {
  CrashCounts counts = crashes_count(store);
  json_object_update_new(record, crashes_describe(store));
  json_object_update_new(
      json_object_get(record, "counts"),
      json_pack("{sI sI sI sI sI sI sI}", "crashes", (json_int_t)counts.crashes, "hangs",
                (json_int_t)counts.hangs, "known", (json_int_t)(counts.crashes - counts.failing),
                "fixed", (json_int_t)counts.fixed, "pending", (json_int_t)counts.pending,
                "unconfirmed", (json_int_t)counts.unconfirmed, "unconfirmed_out_of_memory",
                (json_int_t)counts.short_of_memory));
}

const Crashes *crashes_list(const CrashStore *store) {
  return &store->crashes;
}
