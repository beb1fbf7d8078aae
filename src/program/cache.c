/* An entry is the file KEY.ENDING. Its time says when it was last used, and a shared lock that it
 * is in use. ELF readers ignore the checksum at its end. */
#include "program/cache.h"

#include "base/file.h"
#include "base/notify.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* In MB. A library of 200,000 lines takes about 50 with all its variants. */
enum { DEFAULT_CAP = 2048 };

/* An unfinished file this old belongs to no living run. */
enum { ABANDONED_SECONDS = 3600 };

static const char *const endings[] = {".bc", ".o", ".bin", ".data"};

struct Cache {
  char *directory;
  bool is_temporary;
  uint64_t cap;
  pthread_mutex_t lock; /* over the rest */
  Strings paths;
  Vec(int) held;
  bool has_grown;
};

char *cache_directory(void) {
  const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  char *path = base && *base   ? text_format("%s/byway/1", base)
               : home && *home ? text_format("%s/.cache/byway/1", home)
                               : NULL;
  char *absolute = path ? file_absolute(path) : NULL;
  free(path);
  return absolute;
}

static bool read_cap(uint64_t *cap, Error *error) {
  const char *text = getenv("BYWAY_CACHE_MB");
  *cap = (uint64_t)DEFAULT_CAP << 20;
  if (!text || !*text)
    return true;
  if (text[strspn(text, "0123456789")] || strlen(text) > 9)
    return error_set(error, "BYWAY_CACHE_MB takes a whole number of megabytes, not '%s'", text);
  *cap = strtoull(text, NULL, 10) << 20;
  return true;
}

bool cache_is_usable(const char *directory, Error *error) {
  if (!directory)
    return error_set(error, "neither XDG_CACHE_HOME nor HOME is set");
  return file_make_directories(directory, error) &&
         (access(directory, R_OK | W_OK | X_OK) == 0 ||
          error_system(error, "cannot write in '%s'", directory));
}

Cache *cache_open(void (*notify)(const char *message), Error *error) {
  uint64_t cap;
  if (!read_cap(&cap, error))
    return NULL;
  char *directory = cache_directory();
  bool is_temporary = !cache_is_usable(directory, error);
  if (is_temporary) {
    notify_format(notify, "nothing will be cached: %.*s", (int)strcspn(error->message, "\n"),
                  error->message);
    free(directory);
    if (!(directory = file_make_temporary_directory(NULL, error)))
      return NULL;
  }
  Cache *cache = memory_new(1, sizeof *cache);
  *cache = (Cache){.directory = directory, .is_temporary = is_temporary, .cap = cap};
  pthread_mutex_init(&cache->lock, NULL);
  return cache;
}

void cache_close(Cache *cache) {
  if (!cache)
    return;
  vec_each (descriptor, &cache->held)
    close(*descriptor);
  if (cache->is_temporary)
    file_remove_tree(cache->directory);
  vec_free(&cache->held);
  strings_free(&cache->paths);
  pthread_mutex_destroy(&cache->lock);
  free(cache->directory);
  free(cache);
}

static char *entry_path(const Cache *cache, uint64_t key, CacheKind kind) {
  return text_format("%s/%016" PRIx64 "%s", cache->directory, key, endings[kind]);
}

/* Marks an entry as used now and, unless it is only read, as in use. */
static const char *hold(Cache *cache, const char *path, CacheKind kind, bool is_new) {
  utimensat(AT_FDCWD, path, NULL, 0);
  bool is_only_read = kind == CACHE_BITCODE || kind == CACHE_DATA;
  int descriptor = is_only_read ? -1 : open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0)
    flock(descriptor, LOCK_SH);
  pthread_mutex_lock(&cache->lock);
  if (descriptor >= 0)
    vec_push(&cache->held, descriptor);
  strings_add(&cache->paths, path);
  const char *kept = vec_last(&cache->paths);
  cache->has_grown |= is_new;
  pthread_mutex_unlock(&cache->lock);
  return kept;
}

static uint64_t checksum_of(uint64_t key, const Bytes *content) {
  return hash_mix(key, hash_bytes(content->items, content->count));
}

static bool take_checksum(uint64_t key, Bytes *content) {
  uint64_t checksum;
  if (content->count < sizeof checksum)
    return false;
  content->count -= sizeof checksum;
  memcpy(&checksum, content->items + content->count, sizeof checksum);
  return checksum == checksum_of(key, content);
}

const char *cache_find(Cache *cache, uint64_t key, CacheKind kind, Bytes *content) {
  char *path = entry_path(cache, key, kind);
  const char *held = hold(cache, path, kind, false);
  Bytes unwanted = {0};
  content = content ?: &unwanted;
  bool found = file_read(path, content, &(Error){0}) && take_checksum(key, content) &&
               (kind != CACHE_EXECUTABLE || access(path, X_OK) == 0);
  vec_free(&unwanted);
  free(path);
  return found ? held : NULL;
}

const char *cache_store(Cache *cache, uint64_t key, CacheKind kind, Bytes *content, Error *error) {
  char *path = entry_path(cache, key, kind);
  uint64_t checksum = checksum_of(key, content);
  vec_append(content, &checksum, sizeof checksum);
  bool ok = file_make_directories(cache->directory, error) &&
            (kind == CACHE_EXECUTABLE
                 ? file_write_executable(path, content->items, content->count, error)
                 : file_write_via(cache->directory, path, content->items, content->count, error));
  content->count -= sizeof checksum;
  if (!ok)
    error_hint(error, "XDG_CACHE_HOME says where byway keeps its cache.");
  const char *held = ok ? hold(cache, path, kind, true) : NULL;
  free(path);
  return held;
}

typedef struct {
  char *path;
  double used;
  uint64_t size;
} Entry;

typedef Vec(Entry) Entries;

static bool is_entry_name(const char *name) {
  size_t digits = strspn(name, "0123456789abcdef");
  for (size_t kind = 0; kind < COUNT_OF(endings); kind++)
    if (digits == 2 * sizeof(uint64_t) && strcmp(name + digits, endings[kind]) == 0)
      return true;
  return false;
}

static Entries list_entries(const Cache *cache) {
  Entries entries = {0};
  Strings names = {0};
  file_list(cache->directory, &names, &(Error){0});
  vec_each (name, &names) {
    char *path = file_resolve(cache->directory, *name);
    struct stat status;
    bool is_file = lstat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (is_file && is_entry_name(*name))
      vec_push(&entries,
               (Entry){text_copy(path),
                       (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9,
                       (uint64_t)status.st_size});
    else if (is_file && text_starts_with(*name, ".byway-") &&
             time(NULL) - status.st_mtime > ABANDONED_SECONDS)
      unlink(path);
    free(path);
  }
  strings_free(&names);
  return entries;
}

static int compare_newest_first(const void *a, const void *b) {
  double first = ((const Entry *)a)->used, second = ((const Entry *)b)->used;
  return (first < second) - (first > second);
}

static void remove_unless_held(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return;
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
    unlink(path);
  close(descriptor);
}

void cache_trim(Cache *cache) {
  if (!cache->has_grown)
    return;
  cache->has_grown = false;
  Entries entries = list_entries(cache);
  vec_sort(&entries, compare_newest_first);
  uint64_t total = 0;
  vec_each (entry, &entries) {
    total += entry->size;
    if (total > cache->cap)
      remove_unless_held(entry->path);
    free(entry->path);
  }
  vec_free(&entries);
}
