/* Linking. The records of sources on the command line, and the link's own, go in one more object.
 * A link that needs none is the compiler's alone. */
#include "cc/wrapper.h"

#include "base/file.h"
#include "cc/labels.h"
#include "cc/link_record.h"
#include "record/embed.h"

static bool add_records_object(Wrapper *wrapper, const Bytes *frames, MemoryFile *file,
                               Error *error) {
  Bytes object = embed_as_object(frames);
  bool ok = memory_file_new(file, object.items, object.count, error);
  vec_free(&object);
  /* As a word for the linker, it changes nothing that the compiler makes of its inputs. */
  strings_add(&wrapper->before, "-Xlinker");
  strings_add(&wrapper->before, file->path);
  return ok;
}

/* The linker lists the extra object among the inputs, where make would look for it in vain. */
static bool mend_dependency_file(const Arguments *arguments, const char *object, Error *error) {
  const char *path = link_record_dependency_file(arguments);
  if (!path || !file_is_regular(path))
    return true;
  Strings lines = {0};
  Text mended = {0};
  bool ok = file_read_lines(path, &lines, error);
  vec_each (line, &lines) {
    const char *found = strstr(*line, object);
    if (!found)
      text_add(&mended, "%s\n", *line);
    else if (found[strlen(object)] != ':')
      text_add(&mended, "%.*s%s\n", (int)(found - *line), *line, found + strlen(object));
  }
  ok = ok && file_write(path, mended.items, mended.count, error);
  vec_free(&mended);
  strings_free(&lines);
  return ok;
}

/* OSS-Fuzz's scripts ask for libFuzzer with libc++, but distributions build it against libstdc++.
 * Under libc++, clang would take -lstdc++ to mean -lc++. */
static void complete_libfuzzer(Wrapper *wrapper) {
  if (wrapper->is_own_clang && strings_contain(&wrapper->arguments.sanitizers, "fuzzer") &&
      strings_contain(&wrapper->arguments.link_driver, "-stdlib=libc++"))
    strings_add(&wrapper->after, "-Wl,--push-state,--as-needed,-lstdc++,--pop-state");
}

int link_program(Wrapper *wrapper, Error *error) {
  complete_libfuzzer(wrapper);
  Bytes frames = {0};
  const char *unrecorded = NULL;
  Error cause;
  vec_each (source, &wrapper->arguments.sources)
    if (!wrapper_record(wrapper, source, &frames, &cause))
      unrecorded = source->path;
  MemoryFile object = {0};
  pid_t compiler = -1;
  if (link_record_pack(&wrapper->arguments, &frames, error) &&
      (!frames.count || add_records_object(wrapper, &frames, &object, error)))
    compiler = wrapper_start_compiler(wrapper, error);
  int status = compiler < 0 ? -1 : labels_finish_compiler(wrapper, compiler, error);
  if (status == 0 && unrecorded)
    wrapper_warn_unrecorded(wrapper, unrecorded, &cause);
  if (status == 0 && frames.count && !mend_dependency_file(&wrapper->arguments, object.path, error))
    status = -1;
  memory_file_close(&object);
  vec_free(&frames);
  return status;
}
