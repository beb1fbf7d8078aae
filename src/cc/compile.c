/* Compiling with -c. Records are made while the native compiler runs, and added to its objects
 * afterwards, so that a build with a core to spare takes no longer. */
#include "cc/wrapper.h"

#include "base/file.h"
#include "cc/labels.h"
#include "record/capture.h"
#include "record/embed.h"

typedef struct {
  Bytes frames;
  bool ok;
  Error cause;
} Recording;

static char *object_path(const Arguments *arguments, const Source *source) {
  if (arguments->output)
    return text_copy(arguments->output);
  const char *name = file_name(source->path), *dot = strrchr(name, '.');
  return text_format("%.*s.o", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

/* Output that went to a device, or that is no object for this machine, is left alone. */
static bool add_to_object(const char *path, const Bytes *frames, Error *error) {
  if (!frames->count || !strcmp(path, "-") || !file_is_regular(path))
    return true;
  Bytes object = {0};
  bool ok = file_read(path, &object, error);
  if (ok && embed_in_object(&object, frames))
    ok = file_write(path, object.items, object.count, error);
  vec_free(&object);
  return ok;
}

static int compile_to_elf(Wrapper *wrapper, Error *error) {
  bool has_twin = wrapper->is_own_clang && !wrapper->input.descriptor &&
                  twin_open(&wrapper->twin, &wrapper->arguments);
  pid_t compiler = wrapper_start_compiler(wrapper, error);
  int status = compiler < 0 ? -1 : has_twin ? labels_finish_compiler(wrapper, compiler, error) : 0;
  if (status != 0)
    return status;
  const Source *sources = wrapper->arguments.sources.items;
  size_t count = wrapper->arguments.sources.count;
  Recording *recordings = memory_new(count + 1, sizeof *recordings);
  for (size_t index = 0; index < count; index++)
    recordings[index].ok = wrapper_record(wrapper, &sources[index], &recordings[index].frames,
                                          &recordings[index].cause);
  status = has_twin ? 0 : labels_finish_compiler(wrapper, compiler, error);
  for (size_t index = 0; index < count; index++) {
    char *object = object_path(&wrapper->arguments, &sources[index]);
    if (status == 0 && !recordings[index].ok)
      wrapper_warn_unrecorded(wrapper, sources[index].path, &recordings[index].cause);
    else if (status == 0 && !add_to_object(object, &recordings[index].frames, error))
      status = -1;
    free(object);
    vec_free(&recordings[index].frames);
  }
  free(recordings);
  return status;
}

/* Bitcode whose only content is the assembly for the frames. */
static bool make_carrier(const Bytes *frames, MemoryFile *carrier, Error *error) {
  char *assembly = embed_as_assembly(frames);
  Text module = {0};
  text_add(&module, "module asm \"");
  for (const char *letter = assembly; *letter; letter++) {
    const char *escape = *letter == '"' ? "\\22" : *letter == '\\' ? "\\\\" : NULL;
    text_add_bytes(&module, escape ?: letter, escape ? strlen(escape) : 1);
  }
  text_add(&module, "\"\n");
  Strings command = {0};
  strings_add(&command, BYWAY_LLVM_BIN "/llvm-as");
  MemoryFile source;
  Bytes bitcode = {0};
  bool ok = memory_file_new(&source, module.items, module.count, error) &&
            capture_run(&command, NULL, source.path, &bitcode, error) &&
            memory_file_new(carrier, bitcode.items, bitcode.count, error);
  memory_file_close(&source);
  vec_free(&bitcode);
  strings_free(&command);
  vec_free(&module);
  free(assembly);
  return ok;
}

/* Under -flto the object is bitcode, which has no sections: clang links the record in. */
static int compile_to_bitcode(Wrapper *wrapper, Error *error) {
  const Source *source = &wrapper->arguments.sources.items[0];
  Recording recording = {0};
  MemoryFile carrier = {0};
  recording.ok = wrapper_record(wrapper, source, &recording.frames, &recording.cause) &&
                 make_carrier(&recording.frames, &carrier, &recording.cause);
  if (recording.ok) {
    strings_add_split(&wrapper->before, "-Wno-linker-warnings -Xclang -mlink-bitcode-file -Xclang",
                      " ");
    strings_add(&wrapper->before, carrier.path);
  }
  pid_t compiler = wrapper_start_compiler(wrapper, error);
  int status = compiler < 0 ? -1 : labels_finish_compiler(wrapper, compiler, error);
  if (status == 0 && !recording.ok)
    wrapper_warn_unrecorded(wrapper, source->path, &recording.cause);
  memory_file_close(&carrier);
  vec_free(&recording.frames);
  return status;
}

int compile_objects(Wrapper *wrapper, Error *error) {
  const Arguments *arguments = &wrapper->arguments;
  bool is_single = arguments->sources.count == 1;
  if (!arguments->lto || (is_single && arguments->sources.items[0].kind == RECORD_ASSEMBLY))
    return compile_to_elf(wrapper, error);
  if (wrapper->is_own_clang && is_single)
    return compile_to_bitcode(wrapper, error);
  strings_add(&wrapper->after, "-fno-lto"); /* ordinary objects link under -flto all the same */
  return compile_to_elf(wrapper, error);
}
