/* Tells the tool of functions without a model that get the input: its bytes, a struct that points
 * at them, or its file by name, stream or descriptor. */
#include "runtime/models/model.h"

#include <string.h>

void __byway_lost(const char *name) {
  static struct {
    const char *name;
    uint32_t serial;
  } told[64];
  __auto_type slot = &told[(uintptr_t)name % 61];
  if (!__byway_tracer.area || (slot->name == name && slot->serial == __byway_tracer.serial))
    return;
  slot->name = name;
  slot->serial = __byway_tracer.serial;
  __byway_record_text((Event){.kind = EVENT_LOST}, name, strlen(name), 0);
}

static bool holds_input(const uint8_t *address) {
  enum { LOOKED_AT = 16 }; /* something of the program's own may come first */
  for (size_t i = 0; i < LOOKED_AT; i++) {
    bool is_traced = shadow_node(*shadow_at(address + i)) != NODE_NONE;
    if ((is_traced || i) && !__byway_readable(address + i, 1, NULL))
      return false;
    if (is_traced && __byway_load(address + i, 1))
      return true;
    if (i && !address[i - 1])
      return false;
  }
  return false;
}

static void lose_file(const char *name) {
  __byway_tracer.area->input_was_read = true;
  __byway_lost(name);
}

void __byway_unmodelled(const char *name, NodeId argument, const void *pointer) {
  if (argument) {
    __byway_lost(name);
  } else if (__byway_tracer.area &&
             __byway_readable(pointer, sizeof pointer, NULL) == sizeof pointer) {
    const uint8_t *inner; /* libraries' streams begin with a pointer to their input */
    memcpy((void *)&inner, pointer, sizeof inner);
    if (holds_input(pointer) || (shadow_node(*shadow_at(inner)) && holds_input(inner)))
      __byway_lost(name);
    else if (__byway_is_input_path(pointer) ||
             (__byway_is_stream(pointer) && __byway_stream_offset((FILE *)pointer) >= 0))
      lose_file(name);
  }
}

/* Returns where in the input the descriptor stands, or -1. */
int64_t __byway_descriptor_given(int descriptor) {
  enum { LIKELY_LIMIT = 16 };
  return __byway_tracer.area && descriptor >= 0 && descriptor < LIKELY_LIMIT
             ? __byway_descriptor_offset(descriptor)
             : -1;
}

void __byway_descriptor_returned(const char *name, int descriptor, int64_t before) {
  if (before >= 0 && __byway_descriptor_offset(descriptor) > before)
    lose_file(name);
}
