/* Models of the system calls through which the input file is read. */
#include "runtime/models/model.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utmpx.h>

static struct stat input_file;

void __byway_files_reset(void) {
  __byway_streams_reset();
  if (__byway_setup.delivery == DELIVERY_FILE || __byway_setup.delivery == DELIVERY_STDIN)
    stat(__byway_setup.input_path, &input_file);
}

static bool describes_input(const struct stat *status) {
  return input_file.st_ino && status->st_ino == input_file.st_ino &&
         status->st_dev == input_file.st_dev;
}

bool __byway_is_input(int descriptor) {
  int saved = errno;
  struct stat status;
  bool is_input = input_file.st_ino && fstat(descriptor, &status) == 0 && describes_input(&status);
  errno = saved;
  return is_input;
}

NodeId __byway_rest_of_input(int64_t offset) {
  return __byway_apply_number(NODE_SUB, __byway_input_length(), (uint64_t)offset);
}

static ssize_t was_read(ssize_t got, void *buffer, size_t size, int64_t offset) {
  if (got > 0 && offset < 0)
    __byway_shadow_clear(buffer, (size_t)got);
  if (got >= 0 && offset >= 0) {
    __byway_shadow_input(buffer, (uint64_t)offset, (size_t)got);
    NodeId asked = model_argument(2, size);
    __byway_amount(asked, (uint32_t)offset, __byway_context);
    model_return((size_t)got < size ? __byway_rest_of_input(offset) : asked);
  }
  return got;
}

ssize_t MODEL(read)(int descriptor, void *buffer, size_t size) {
  int64_t offset =
      __byway_is_input(descriptor) ? model_input_offset(lseek(descriptor, 0, SEEK_CUR)) : -1;
  return was_read(read(descriptor, buffer, size), buffer, size, offset);
}
SAME_MODEL(__read_chk, read);

ssize_t MODEL(pread)(int descriptor, void *buffer, size_t size, off_t offset) {
  bool is_input = __byway_is_input(descriptor);
  if (is_input)
    __byway_sought(model_argument(3, offset), model_input_offset(offset));
  return was_read(pread(descriptor, buffer, size, offset), buffer, size,
                  is_input ? model_input_offset(offset) : -1);
}
SAME_MODEL(pread64, pread);

void *MODEL(mmap)(void *place, size_t size, int protection, int flags, int descriptor,
                  off_t offset) {
  void *mapped = mmap(place, size, protection, flags, descriptor, offset);
  if (mapped != MAP_FAILED && !(flags & MAP_ANONYMOUS) && __byway_is_input(descriptor))
    __byway_shadow_input(mapped, (uint64_t)model_input_offset(offset),
                         size < __byway_tracer.input_size ? size : __byway_tracer.input_size);
  return mapped;
}
SAME_MODEL(mmap64, mmap);

void __byway_sought(NodeId distance, int64_t reached) {
  if (distance && reached >= 0 && reached < TRACE_NOWHERE)
    __byway_record(
        (Event){.kind = EVENT_POSITION, .node = distance, .offset = (uint32_t)reached, .a = 1},
        __byway_context);
}

off_t MODEL(lseek)(int descriptor, off_t distance, int whence) {
  off_t reached = lseek(descriptor, distance, whence);
  if (__byway_is_input(descriptor)) {
    __byway_sought(model_argument(1, distance), model_input_offset(reached));
    if (whence == SEEK_END)
      model_return(__byway_rest_of_input(__byway_tracer.content_start - distance));
  }
  return reached;
}
SAME_MODEL(lseek64, lseek);

int __byway_file_described(int result, struct stat *status) {
  if (result == 0) {
    __byway_shadow_clear(status, sizeof *status);
    if (describes_input(status))
      __byway_store(&status->st_size, sizeof status->st_size, __byway_content_length());
  }
  return result;
}

int MODEL(fstat)(int descriptor, struct stat *status) {
  return __byway_file_described(fstat(descriptor, status), status);
}
SAME_MODEL(fstat64, fstat);

/* libc reads these records by itself, so they are recognised by their content. */
struct utmpx *MODEL(getutxent)(void) {
  static size_t next;
  struct utmpx *record = getutxent();
  size_t count = (__byway_tracer.input_size - __byway_tracer.content_start) / sizeof *record;
  if (__byway_tracer.area)
    __byway_tracer.area->input_was_read = true;
  for (size_t i = 0; record && i < count; i++) {
    size_t index = (next + i) % count,
           offset = __byway_tracer.content_start + index * sizeof *record;
    if (memcmp((const uint8_t *)record, __byway_tracer.input + offset, sizeof *record) == 0) {
      __byway_shadow_input(record, offset, sizeof *record);
      next = index + 1;
      break;
    }
  }
  return record;
}
SAME_MODEL(getutent, getutxent);
