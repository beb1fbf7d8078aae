/* Models of the system calls through which the input file is read. */
#include "runtime/models/model.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utmpx.h>

enum { FILE_LIMIT = 4 };

/* The input's file, and copies that the program has made. */
static struct stat input_files[FILE_LIMIT];
static size_t file_count;
static bool input_chose_place; /* of the last seek */

void __byway_files_reset(void) {
  __byway_streams_reset();
  input_chose_place = false;
  file_count =
      (__byway_setup.delivery == DELIVERY_FILE || __byway_setup.delivery == DELIVERY_STDIN) &&
      stat(__byway_setup.input_path, &input_files[0]) == 0;
}

static bool describes_input(const struct stat *status) {
  for (size_t i = 0; i < file_count && i < FILE_LIMIT; i++)
    if (status->st_ino == input_files[i].st_ino && status->st_dev == input_files[i].st_dev)
      return true;
  return false;
}

void __byway_add_input_file(int descriptor) {
  struct stat status;
  size_t count = file_count;
  if (count >= FILE_LIMIT || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
      describes_input(&status))
    return;
  input_files[count] = status;
  file_count = count + 1;
  __byway_file_opened(descriptor);
}

bool __byway_is_input(int descriptor) {
  int saved = errno;
  struct stat status;
  bool is_input = file_count && fstat(descriptor, &status) == 0 && describes_input(&status);
  errno = saved;
  return is_input;
}

bool __byway_names_input(const char *path) {
  int saved = errno;
  struct stat status;
  bool is_input = file_count && stat(path, &status) == 0 && describes_input(&status);
  errno = saved;
  return is_input;
}

bool __byway_is_input_path(const char *pointer) {
  const char *path = __byway_setup.input_path;
  size_t size = strlen(path) + 1;
  return __byway_setup.delivery == DELIVERY_FILE && *pointer == *path &&
         __byway_readable(pointer, size, pointer) == size && memcmp(pointer, path, size) == 0;
}

int64_t __byway_descriptor_offset(int descriptor) {
  return __byway_is_input(descriptor) ? model_input_offset(lseek(descriptor, 0, SEEK_CUR)) : -1;
}

/* Where the input says to read, a lower offset is the better answer. */
void __byway_more_wanted(int64_t offset, size_t size) {
  if (!input_chose_place)
    __byway_record((Event){.kind = EVENT_HIDDEN_COMPARE,
                           .node = __byway_input_length(),
                           .a = (uint64_t)offset + size},
                   __byway_context);
}

NodeId __byway_rest_of_input(int64_t offset) {
  return __byway_apply_number(NODE_SUB, __byway_input_length(), (uint64_t)offset);
}

static ssize_t was_read(ssize_t got, void *buffer, size_t size, int64_t offset) {
  if (got > 0 && offset < 0)
    offset = __byway_received(buffer, (size_t)got);
  if (offset > __byway_tracer.input_size)
    __byway_more_wanted(offset, size);
  if (got >= 0 && offset >= 0) {
    __byway_shadow_input(buffer, (uint64_t)offset, (size_t)got);
    NodeId asked = model_argument(2, size);
    __byway_amount(asked, (uint32_t)offset, __byway_context);
    model_return((size_t)got < size ? __byway_rest_of_input(offset) : asked);
  }
  return got;
}

ssize_t MODEL(read)(int descriptor, void *buffer, size_t size) {
  int64_t offset = __byway_descriptor_offset(descriptor);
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

void __byway_parts_read(ssize_t got, const struct iovec *parts, size_t count, int64_t offset) {
  size_t done = 0, room = 0;
  int64_t first = offset;
  for (size_t i = 0; got >= 0 && i < count; room += parts[i++].iov_len) {
    size_t size = parts[i].iov_len < got - done ? parts[i].iov_len : got - done;
    if (offset >= 0)
      __byway_shadow_input(parts[i].iov_base, offset + done, size);
    int64_t found = offset < 0 ? __byway_received(parts[i].iov_base, size) : -1;
    first = i || offset >= 0 ? first : found;
    done += size;
  }
  if (first >= 0 && done < room)
    model_return(__byway_rest_of_input(first));
}

ssize_t MODEL(readv)(int descriptor, const struct iovec *parts, int count) {
  int64_t offset = __byway_descriptor_offset(descriptor);
  ssize_t got = readv(descriptor, parts, count);
  __byway_parts_read(got, parts, (size_t)count, offset);
  return got;
}

ssize_t MODEL(preadv)(int descriptor, const struct iovec *parts, int count, off_t offset) {
  ssize_t got = preadv(descriptor, parts, count, offset);
  __byway_parts_read(got, parts, (size_t)count,
                     __byway_is_input(descriptor) ? model_input_offset(offset) : -1);
  return got;
}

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
  input_chose_place = distance && !tracer_node(distance)->mixed;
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
