/* Files that people write: .labels, patches and dictionaries. */
#include "fuzz.h"

#include "base/memory_file.h"
#include "corpus/dictionary.h"
#include "labels/ltest.h"

#include <assert.h>

/* What byway writes, it reads back as the same words. */
static void check_round_trip(const Dictionary *dictionary) {
  char *text = dictionary_format(dictionary);
  Dictionary again = {0};
  MemoryFile file;
  bool ok = memory_file_new(&file, text, strlen(text), &(Error){0}) &&
            dictionary_read(&again, file.path, &(Error){0});
  char *second = dictionary_format(&again);
  assert(ok && strcmp(text, second) == 0);
  free(second);
  memory_file_close(&file);
  dictionary_free(&again);
  free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MemoryFile file;
  if (!memory_file_new(&file, data, size, &(Error){0}))
    return 0;
  LabelChoice choice = {0};
  Dictionary dictionary = {0};
  char *text = memory_copy(data, size);
  ltest_read(file.path, &choice, &(Error){0});
  choice_add_diff(&choice, text);
  dictionary_read(&dictionary, file.path, &(Error){0});
  check_round_trip(&dictionary);
  free(text);
  dictionary_free(&dictionary);
  choice_free(&choice);
  memory_file_close(&file);
  return 0;
}
