/* Links a fuzzer's objects into one executable, whatever shared libraries they came from. */
#include "program/fuzzer_tools.h"

#include "base/memory_file.h"
#include "record/capture.h"

#include <ar.h>
#include <stdio.h>

/* One file stands for any number of objects. Taken whole, an archive needs no index. */
static bool archive_image(const Program *program, size_t image, const Bytes *objects,
                          MemoryFile *file, Error *error) {
  Text archive = {0};
  text_add(&archive, ARMAG);
  for (size_t index = 0; index < program->units.count; index++) {
    if (program->units.items[index].image != image)
      continue;
    char name[sizeof(struct ar_hdr)];
    snprintf(name, sizeof name, "%zu.o/", index);
    text_add(&archive, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG, name, 0, 0, 0, 644,
             objects[index].count);
    text_add_bytes(&archive, objects[index].items, objects[index].count);
    text_add_bytes(&archive, "\n", objects[index].count % 2);
  }
  bool ok = memory_file_new(file, archive.items, archive.count, error);
  vec_free(&archive);
  return ok;
}

/* Replaces an image's archive by one object, in which its --wrap is applied and its hidden names
 * are its own. Those of the executable stay in sight, as the entry may be one. GNU ld does the
 * joining, as lld before 19 cannot dissolve section groups. */
static bool seal_image(const Image *image, bool is_library, MemoryFile *file, Error *error) {
  MemoryFile joined;
  if (!memory_file_new(&joined, NULL, 0, error))
    return false;
  Strings join = {0}, hide = {0};
  strings_add_split(&join, "ld -r -z muldefs --force-group-allocation --unique --whole-archive",
                    " ");
  strings_add(&join, file->path);
  strings_add_format(&join, "--output=%s", joined.path);
  vec_each (name, &image->wraps)
    strings_add_format(&join, "--wrap=%s", *name);
  strings_add(&hide, BYWAY_LLVM_BIN "/llvm-objcopy");
  strings_add_split(&hide, is_library ? "--localize-hidden - -" : "- -", " ");
  Bytes object = {0};
  bool ok = capture_run(&join, NULL, NULL, NULL, error) &&
            capture_run(&hide, NULL, joined.path, &object, error);
  memory_file_close(file);
  ok = ok && memory_file_new(file, object.items, object.count, error);
  vec_free(&object);
  strings_free(&hide);
  strings_free(&join);
  memory_file_close(&joined);
  return ok;
}

static bool add_image(const Program *program, size_t index, const Bytes *objects, MemoryFile *file,
                      Strings *command, Error *error) {
  const Image *image = &program->images.items[index];
  bool has_units = false, is_alone = true;
  vec_each (unit, &program->units) {
    has_units |= unit->image == index;
    is_alone &= unit->image == index;
  }
  if (!has_units)
    return true;
  if (!archive_image(program, index, objects, file, error) ||
      (!is_alone && !seal_image(image, index > 0, file, error)))
    return false;
  strings_add(command, file->path);
  for (size_t i = 0; is_alone && i < image->wraps.count; i++)
    strings_add_format(command, "-Wl,--wrap=%s", image->wraps.items[i]);
  return true;
}

bool fuzzer_link(const Program *program, const FuzzerTools *tools, const Bytes *objects,
                 const char *name, Bytes *executable, Error *error) {
  Strings command = fuzzer_link_command(tools, program_is_harness(program));
  MemoryFile *files = memory_new(program->images.count, sizeof *files);
  bool ok = true;
  strings_add(&command, "-Wl,--whole-archive");
  for (size_t image = 0; ok && image < program->images.count; image++)
    ok = add_image(program, image, objects, &files[image], &command, error);
  if (tools->runtime)
    strings_add(&command, tools->runtime);
  strings_add(&command, "-Wl,--no-whole-archive");
  strings_add_all(&command, &program->outside.arguments);
  shims_add_to_link(program, &command);
  MemoryFile naming = {0};
  ok = ok && (!name || shims_add_name(name, &naming, &command, error));
  strings_add_split(&command, "-lm -lpthread -ldl", " ");
  ok = ok && capture_run(&command, NULL, NULL, executable, error);
  for (size_t image = 0; image < program->images.count; image++)
    memory_file_close(&files[image]);
  memory_file_close(&naming);
  free(files);
  strings_free(&command);
  return ok || executable_explain(program, error);
}
