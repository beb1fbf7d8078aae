/* Objects, executables and archives. */
#include "fuzz.h"

#include "record/embed.h"

static void read_symbol(void *context, const BinarySymbol *symbol) {
  (void)context;
  fuzz_touch(symbol->name, strlen(symbol->name));
}

static void read_member(void *context, Binary member) {
  Strings needed = {0};
  fuzz_touch(binary_records(member).data, binary_records(member).size);
  binary_is_recorded(member);
  free(binary_interpreter(member));
  binary_needed(member, &needed);
  binary_each_symbol(member, read_symbol, context);
  strings_free(&needed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Bytes file = {memory_copy(data, size), size, size + 1};
  if (!text_starts_with((const char *)file.items, "!<thin>")) /* which names files to open */
    binary_each_member((Binary){file.items, size}, "input", read_member, NULL);
  embed_in_object(&file, &(Bytes){(uint8_t *)"frames", 6, 6});
  vec_free(&file);
  return 0;
}
