#include "coverage/corpus.h"

#include "base/file.h"

#include <ctype.h>
#include <math.h>

/* The seconds that AFL++ wrote into a name such as "id:000007,src:000002,time:1520,op:havoc", or
 * NAN. What follows "orig:" is the name of a seed, which was there from the start. */
static double seconds_in_name(const char *name) {
  if (!text_starts_with(name, "id:"))
    return NAN;
  const char *time = strstr(name, ",time:"), *seed = strstr(name, ",orig:");
  if (time && (!seed || time < seed) && isdigit((unsigned char)time[strlen(",time:")]))
    return (double)strtoull(time + strlen(",time:"), NULL, 10) / 1000;
  return seed ? 0 : NAN;
}

static bool share_folder(const char *a, const char *b) {
  size_t length = (size_t)(file_name(a) - a);
  return length == (size_t)(file_name(b) - b) && strncmp(a, b, length) == 0;
}

/* What one AFL++ took over from another has no time in its name. It was there before the next
 * entry of its queue, or else by the end. */
static void date_synced(Input *inputs, size_t count) {
  double end = 0;
  for (size_t i = 0; i < count; i++)
    end = fmax(end, inputs[i].seconds);
  double next = end;
  for (size_t i = count; end > 0 && i--;) {
    if (i + 1 < count && !share_folder(inputs[i].path, inputs[i + 1].path))
      next = end;
    if (!isnan(inputs[i].seconds))
      next = inputs[i].seconds;
    else if (text_starts_with(file_name(inputs[i].path), "id:"))
      inputs[i].seconds = next;
  }
}

/* Moves the paths out of `files`, which are in order of name within each folder. */
static void add_corpus(Inputs *all, uint32_t corpus, InputFiles *files) {
  size_t first = all->count;
  vec_each (file, files)
    vec_push(all, (Input){file->path, file->size, seconds_in_name(file_name(file->path)), corpus,
                          .ending = 0});
  if (!files->count)
    return;
  Input *inputs = all->items + first;
  date_synced(inputs, files->count);
  double start = INFINITY;
  for (size_t i = 0; i < files->count; i++)
    if (isnan(inputs[i].seconds))
      start = fmin(start, files->items[i].modified);
  for (size_t i = 0; i < files->count; i++)
    if (isnan(inputs[i].seconds))
      inputs[i].seconds = files->items[i].modified - start;
}

static int compare_inputs(const void *first, const void *second) {
  const Input *a = first, *b = second;
  if (a->seconds != b->seconds)
    return a->seconds < b->seconds ? -1 : 1;
  return a->corpus != b->corpus ? (a->corpus < b->corpus ? -1 : 1) : strcmp(a->path, b->path);
}

/* How long the NAME in NAME=PATH is; 0 if there is none. */
static size_t name_length(const char *given) {
  size_t length = strcspn(given, "=/");
  return given[length] == '=' && !file_exists(given) ? length : 0;
}

/* The number of the corpus that `given` belongs to. For now, the one without a name has "". */
static uint32_t assign(Corpora *corpora, const char *given) {
  size_t length = name_length(given);
  strings_add(&corpora->paths, length ? given + length + 1 : given);
  for (uint32_t i = 0; i < corpora->names.count; i++)
    if (strlen(corpora->names.items[i]) == length &&
        strncmp(corpora->names.items[i], given, length) == 0)
      return i;
  strings_add_format(&corpora->names, "%.*s", (int)length, given);
  return (uint32_t)corpora->names.count - 1;
}

static bool find_corpus(Corpora *corpora, uint32_t corpus, const Indices *assigned,
                        bool has_options, uint64_t max_size, void (*notify)(const char *),
                        Error *error) {
  InputFiles files = {0};
  const char *first_path = NULL;
  size_t path_count = 0;
  for (size_t i = 0; i < assigned->count; i++) {
    if (assigned->items[i] != corpus)
      continue;
    first_path = path_count++ ? first_path : corpora->paths.items[i];
    if (!inputs_find_for(has_options, corpora->paths.items[i], max_size, notify, &files, error)) {
      inputs_free(&files);
      return false;
    }
  }
  char **name = &corpora->names.items[corpus];
  if (!**name) {
    free(*name);
    *name = path_count > 1 ? text_format("%s and %zu more", first_path, path_count - 1)
                           : text_copy(first_path);
  }
  add_corpus(&corpora->inputs, corpus, &files);
  vec_free(&files);
  return true;
}

bool corpora_find(const Strings *given, bool has_options, uint64_t max_size,
                  void (*notify)(const char *message), Corpora *corpora, Error *error) {
  Indices assigned = {0};
  *corpora = (Corpora){0};
  vec_each (text, given)
    vec_push(&assigned, assign(corpora, *text));
  bool ok = true;
  for (uint32_t corpus = 0; ok && corpus < corpora->names.count; corpus++)
    ok = find_corpus(corpora, corpus, &assigned, has_options, max_size, notify, error);
  vec_sort(&corpora->inputs, compare_inputs);
  vec_free(&assigned);
  return ok;
}

void corpora_free(Corpora *corpora) {
  vec_each (input, &corpora->inputs)
    free(input->path);
  vec_free(&corpora->inputs);
  strings_free(&corpora->names);
  strings_free(&corpora->paths);
}
