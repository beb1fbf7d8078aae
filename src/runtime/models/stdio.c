/* Models of stdio's reading functions. Each asks the stream where it stands, so that seeking,
 * ungetc and buffering need no model of their own. */
#include "runtime/models/model.h"

#include <errno.h>
#include <string.h>

/* The last stream that was asked about, as asking the system costs more than a getc. */
static struct {
  FILE *stream;
  bool is_input;
} known;

/* A stream that reads a copy of the input from memory, and the offset at which that starts. */
static struct {
  FILE *stream;
  uint32_t offset;
} in_memory;

void __byway_streams_reset(void) {
  known.stream = in_memory.stream = NULL;
}

void __byway_file_opened(int descriptor) {
  (void)descriptor;
  known.stream = NULL;
}

int MODEL(fclose)(FILE *stream) {
  known.stream = NULL;
  if (stream == in_memory.stream)
    in_memory.stream = NULL;
  return fclose(stream);
}

FILE *MODEL(fmemopen)(void *buffer, size_t size, const char *mode) {
  FILE *stream = fmemopen(buffer, size, mode);
  if (buffer && size && __byway_origin(buffer) != TRACE_NOWHERE) {
    in_memory.stream = stream;
    in_memory.offset = __byway_origin(buffer);
  }
  return stream;
}

bool __byway_is_stream(const void *pointer) {
  const unsigned magic = 0xfbad; /* in the upper half of glibc's flags */
  const FILE *stream = pointer;
  return (uintptr_t)pointer % sizeof pointer == 0 &&
         __byway_readable(pointer, sizeof *stream, NULL) == sizeof *stream &&
         (unsigned)stream->_flags >> 16 == magic && stream->_fileno >= 0;
}

int64_t __byway_stream_offset(FILE *stream) {
  int saved = errno;
  int64_t offset = -1;
  if (stream == in_memory.stream) {
    offset = in_memory.offset + ftello(stream);
  } else {
    if (stream != known.stream)
      known.is_input = __byway_is_input(fileno(known.stream = stream));
    if (known.is_input)
      offset = model_input_offset(ftello(stream));
  }
  errno = saved;
  return offset;
}

static void delivered(void *buffer, int64_t offset, size_t size) {
  if (offset >= 0)
    __byway_shadow_input(buffer, (uint64_t)offset, size);
  else
    __byway_received(buffer, size);
}

static size_t read_items(void *buffer, size_t size, size_t count, FILE *stream, NodeId size_node,
                         NodeId count_node) {
  int64_t offset = __byway_stream_offset(stream);
  size_t got = fread(buffer, size, count, stream);
  delivered(buffer, offset,
            offset < 0 ? got * size : (size_t)(__byway_stream_offset(stream) - offset));
  if (offset > __byway_tracer.input_size ||
      (offset < 0 && got < count && __byway_was_all_received()))
    __byway_more_wanted(offset < 0 ? __byway_tracer.input_size : offset, (count - got) * size);
  if (offset >= 0 && size) {
    __byway_amount(count_node ? count_node : size_node, (uint32_t)offset, __byway_context);
    model_return(got < count ? __byway_apply_number(NODE_UDIV, __byway_rest_of_input(offset), size)
                             : count_node);
  }
  return got;
}

size_t MODEL(fread)(void *buffer, size_t size, size_t count, FILE *stream) {
  return read_items(buffer, size, count, stream, model_argument(1, size), model_argument(2, count));
}
SAME_MODEL(fread_unlocked, fread);

size_t MODEL(__fread_chk)(void *buffer, size_t room, size_t size, size_t count, FILE *stream) {
  (void)room;
  return read_items(buffer, size, count, stream, model_argument(2, size), model_argument(3, count));
}
SAME_MODEL(__fread_unlocked_chk, __fread_chk);

int MODEL(getc)(FILE *stream) {
  int64_t offset = __byway_stream_offset(stream);
  int character = getc(stream);
  if (offset >= 0) {
    __byway_tracer.area->input_was_read = true;
    model_return(__byway_resize(__byway_input_byte((uint64_t)offset), 32, false));
    if (offset > __byway_tracer.input_size)
      __byway_more_wanted(offset, 1);
  } else if (character != EOF) {
    offset = __byway_received(&(uint8_t){(uint8_t)character}, 1);
    model_return(__byway_resize(__byway_input_byte((uint64_t)offset), 32, false));
  }
  return character;
}
SAME_MODEL(fgetc, getc);
SAME_MODEL(getc_unlocked, getc);
SAME_MODEL(fgetc_unlocked, getc);

int MODEL(getchar)(void) {
  return MODEL(getc)(stdin);
}
SAME_MODEL(getchar_unlocked, getchar);

/* glibc's inline getc_unlocked reads the stream's buffer itself, and calls this to refill it. */
int MODEL(__uflow)(FILE *stream) {
  int character = MODEL(getc)(stream);
  int64_t offset = __byway_stream_offset(stream);
  if (character != EOF)
    delivered(stream->_IO_read_ptr, offset, (size_t)(stream->_IO_read_end - stream->_IO_read_ptr));
  return character;
}

static void line_was_read(char *line, size_t size, int64_t offset, int delimiter) {
  uint8_t end = (uint8_t)delimiter;
  delivered(line, offset, size);
  __byway_store(line + size, 1, NODE_NONE);
  __byway_searched(line, size, size - (size && line[size - 1] == (char)end), &end, 1);
}

char *MODEL(fgets)(char *line, int room, FILE *stream) {
  int64_t offset = __byway_stream_offset(stream);
  char *result = fgets(line, room, stream);
  if (result)
    line_was_read(line,
                  offset < 0 ? strlen(line) : (size_t)(__byway_stream_offset(stream) - offset),
                  offset, '\n');
  else if (offset >= 0)
    __byway_tracer.area->input_was_read = true;
  return result;
}
SAME_MODEL(fgets_unlocked, fgets);

char *MODEL(__fgets_chk)(char *line, size_t real_room, int room, FILE *stream) {
  (void)real_room;
  return MODEL(fgets)(line, room, stream);
}

ssize_t MODEL(getdelim)(char **line, size_t *room, int delimiter, FILE *stream) {
  int64_t offset = __byway_stream_offset(stream);
  ssize_t size = getdelim(line, room, delimiter, stream);
  if (size > 0)
    line_was_read(*line, (size_t)size, offset, delimiter);
  if (size > 0 && offset >= 0) {
    unsigned ended = (*line)[size - 1] == (char)delimiter;
    Node text = {.op = NODE_LENGTH, .width = 64, .a = (uint32_t)offset, .value = size - ended};
    model_return(__byway_apply_number(NODE_ADD, __byway_leaf(text), ended));
  }
  return size;
}
SAME_MODEL(__getdelim, getdelim);

ssize_t MODEL(getline)(char **line, size_t *room, FILE *stream) {
  return MODEL(getdelim)(line, room, '\n', stream);
}

int MODEL(fseek)(FILE *stream, long distance, int whence) {
  int result = fseek(stream, distance, whence);
  __byway_sought(model_argument(1, distance), __byway_stream_offset(stream));
  return result;
}
SAME_MODEL(fseeko, fseek);
SAME_MODEL(fseeko64, fseek);

/* At the end of the input, this is how programs learn its length. */
long MODEL(ftell)(FILE *stream) {
  if (__byway_stream_offset(stream) == __byway_tracer.input_size)
    model_return(__byway_content_length());
  return ftell(stream);
}
SAME_MODEL(ftello, ftell);
SAME_MODEL(ftello64, ftell);
