#include "cc/twin.h"

#include "base/file.h"
#include "cc/preload/twin.h"
#include "record/capture.h"

#include <unistd.h>

/* The dynamic loader splits its list at spaces and colons, and complains of a missing file. A
 * library that the user preloads may not expect a fork. */
static bool can_preload(const char *library) {
  return !getenv("LD_PRELOAD") && !strpbrk(library, " :") && access(library, R_OK) == 0;
}

static bool write_job(Twin *twin, const Arguments *arguments) {
  Strings command = capture_command(arguments, &arguments->sources.items[0]);
  Bytes job = {0};
  vec_each (word, &command)
    vec_append(&job, *word, strlen(*word) + 1);
  bool ok = memory_file_new(&twin->job, job.items, job.count, &(Error){0}) &&
            memory_file_new(&twin->text, NULL, 0, &(Error){0});
  vec_free(&job);
  strings_free(&command);
  return ok;
}

bool twin_open(Twin *twin, const Arguments *arguments) {
  const Source *source = arguments->sources.items;
  char *library = file_in_installation("lib/byway/libbyway-twin.so");
  bool ok = arguments->sources.count == 1 && source->language && file_is_regular(source->path) &&
            capture_environment_is_plain() && can_preload(library) && write_job(twin, arguments);
  if (ok) {
    strings_add_format(&twin->environment, "LD_PRELOAD=%s", library);
    strings_add_format(&twin->environment, TWIN_VARIABLE "=%d %d", twin->job.descriptor,
                       twin->text.descriptor);
  }
  free(library);
  return ok;
}

bool twin_read(const Twin *twin, Bytes *text) {
  bool is_whole = twin->environment.count && file_read(twin->text.path, text, &(Error){0}) &&
                  text->count && vec_last(text) == '\0';
  text->count = is_whole ? text->count - 1 : 0;
  return is_whole;
}

void twin_close(Twin *twin) {
  memory_file_close(&twin->job);
  memory_file_close(&twin->text);
  strings_free(&twin->environment);
}
