/* Models of the input streams of GNU's C++ library. Each asks the stream's buffer where in the
 * input it stands, before the call and after, and gives the result the shadows of what lies
 * between. */
#include "abi/node_apply.h"
#include "runtime/models/model.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The start of a std::streambuf, and of a std::string, as the library's ABI fixes them. */
typedef struct {
  const void *methods;
  char *begin, *next, *end;
} Buffer;

typedef struct {
  char *text;
  size_t size;
} String;

enum { BUFFER_IN_IOS = 232, FILE_IN_STANDARD_BUFFER = 64, FILE_IN_FILE_BUFFER = 104 };

/* A stream's state is a virtual base, whose offset lies before the stream's methods. */
static const Buffer *buffer_of(const void *stream) {
  const char *state = (const char *)stream + (*(const ptrdiff_t *const *)stream)[-3];
  return *(const Buffer *const *)(state + BUFFER_IN_IOS);
}

static FILE *file_in(const Buffer *buffer, size_t offset) {
  FILE *const *field = (FILE *const *)((const char *)buffer + offset);
  return __byway_readable((const void *)field, sizeof field, buffer) && __byway_is_stream(*field)
             ? *field
             : NULL;
}

/* The offset in the input of the buffer's next byte; -1 if it reads something else. */
static int64_t offset_of(const Buffer *buffer) {
  if (!buffer || !__byway_tracer.area)
    return -1;
  FILE *file = buffer->begin ? NULL : file_in(buffer, FILE_IN_STANDARD_BUFFER);
  if (file)
    return __byway_stream_offset(file);
  if ((file = file_in(buffer, FILE_IN_FILE_BUFFER))) {
    int64_t offset = __byway_descriptor_offset(fileno(file));
    return offset < 0 ? -1 : offset - (buffer->end - buffer->next);
  }
  if (buffer->begin == buffer->end)
    return -1;
  if (__byway_origin(buffer->begin) == TRACE_NOWHERE)
    __byway_received(buffer->begin, (size_t)(buffer->end - buffer->begin));
  uint32_t start = __byway_origin(buffer->begin);
  return start == TRACE_NOWHERE ? -1 : start + (buffer->next - buffer->begin);
}

/* What a call consumed. */
typedef struct {
  const Buffer *buffer;
  int64_t start, end;
} Stretch;

static Stretch begin(const Buffer *buffer) {
  return (Stretch){buffer, offset_of(buffer), -1};
}

/* Returns false if it is not of the input. */
static bool finish(Stretch *stretch, bool skips_space) {
  stretch->end = stretch->start < 0 ? -1 : offset_of(stretch->buffer);
  if (stretch->start < 0 || stretch->end < stretch->start ||
      stretch->end > __byway_tracer.input_size)
    return false;
  __byway_tracer.area->input_was_read = true;
  while (skips_space && stretch->start < stretch->end &&
         isspace(__byway_tracer.input[stretch->start]))
    stretch->start++;
  return true;
}

/* A text that a separator ends. If none did, one is asked for, and a digit, which is both a word
 * and a number. */
static void follow_text(Stretch stretch, char *text, size_t size, char separator) {
  __byway_shadow_input(text, (uint64_t)stretch.start, size);
  __byway_searched(text, size, size, &separator, 1);
  size_t end = (size_t)stretch.start + size;
  if (end == __byway_tracer.input_size ||
      (end < __byway_tracer.input_size && __byway_tracer.input[end] != (uint8_t)separator))
    __byway_record_text((Event){.kind = EVENT_TOKEN, .offset = (uint32_t)end, .is_whole = true},
                        (char[]){separator, '1'}, 2, __byway_context);
}

typedef void *Extract(void *stream, void *result, long first, long second);

static void *read_string(void *stream, String *string, char separator, bool is_word) {
  Stretch stretch = begin(buffer_of(stream));
  model_wrapped(Extract)(stream, string, separator, 0);
  if (!finish(&stretch, is_word))
    return stream;
  follow_text(stretch, string->text, stretch.end > stretch.start ? string->size : 0, separator);
  if (stretch.end > stretch.start)
    __byway_store(
        &string->size, sizeof string->size,
        __byway_leaf((Node){
            .op = NODE_LENGTH, .width = 64, .a = (uint32_t)stretch.start, .value = string->size}));
  return stream;
}

void *MODEL(stream_word)(void *stream, String *string) {
  return read_string(stream, string, ' ', true);
}

void *MODEL(stream_line)(void *stream, String *string) {
  return read_string(stream, string, '\n', false);
}

void *MODEL(stream_field)(void *stream, String *string, char separator) {
  return read_string(stream, string, separator, false);
}

/* read, readsome, and get and getline into an array. */
void *MODEL(stream_bytes)(void *stream, char *bytes, long room, long separator) {
  Stretch stretch = begin(buffer_of(stream));
  NodeId asked = model_argument(2, room);
  void *result = model_wrapped(Extract)(stream, bytes, room, separator);
  if (finish(&stretch, false)) {
    __byway_shadow_input(bytes, (uint64_t)stretch.start, (size_t)(stretch.end - stretch.start));
    __byway_amount(asked, (uint32_t)stretch.start, __byway_context);
    if (stretch.end - stretch.start < room && stretch.end == __byway_tracer.input_size)
      __byway_more_wanted(stretch.start, (size_t)room);
  }
  return result;
}

void *MODEL(stream_character)(void *stream, char *character) {
  Stretch stretch = begin(buffer_of(stream));
  model_wrapped(Extract)(stream, character, 0, 0);
  if (finish(&stretch, false) && stretch.end > stretch.start)
    __byway_shadow_input(character, (uint64_t)stretch.end - 1, 1);
  return stream;
}

/* The stream's flags may ask for another base, which shows in the value. */
static unsigned base_of(Stretch stretch, uint64_t value, size_t size) {
  char text[32] = {0};
  size_t length = (size_t)(stretch.end - stretch.start);
  memcpy(text, __byway_tracer.input + stretch.start,
         length < sizeof text ? length : sizeof text - 1);
  bool is_decimal = !length || strspn(text, "+-0123456789") < length
                        ? !length
                        : (strtoull(text, NULL, 16) & node_mask(8 * size)) != value || value < 10;
  return is_decimal ? 10 : 16;
}

static void *read_number(void *stream, void *number, size_t size, bool is_real) {
  Stretch stretch = begin(buffer_of(stream));
  model_wrapped(Extract)(stream, number, 0, 0);
  if (!finish(&stretch, true))
    return stream;
  uint64_t value = 0;
  memcpy(&value, number, size);
  if (stretch.start == __byway_tracer.input_size)
    __byway_record_text(
        (Event){.kind = EVENT_TOKEN, .offset = (uint32_t)stretch.start, .is_whole = true}, " 1", 2,
        __byway_context);
  __byway_store(number, size,
                __byway_numeral((uint32_t)stretch.start, (size_t)(stretch.end - stretch.start),
                                is_real ? 0 : base_of(stretch, value, size), value, 8 * size));
  return stream;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it is a definition */
#define NUMBER_MODEL(name, size, is_real)                                                          \
  void *MODEL(name)(void *stream, void *number) {                                                  \
    return read_number(stream, number, size, is_real);                                             \
  }

/* NOLINTEND(bugprone-macro-parentheses) */

NUMBER_MODEL(stream_short, 2, false)
NUMBER_MODEL(stream_int, 4, false)
NUMBER_MODEL(stream_long, 8, false)
NUMBER_MODEL(stream_float, 4, true)
NUMBER_MODEL(stream_double, 8, true)

/* These return the byte that was next, whether or not they move on. */
static int next_byte(void *object, const Buffer *buffer) {
  int64_t offset = offset_of(buffer);
  int byte = model_wrapped(int(void *))(object);
  if (offset >= 0) {
    __byway_tracer.area->input_was_read = true;
    model_return(__byway_resize(__byway_input_byte((uint64_t)offset), 32, false));
  }
  return byte;
}

int MODEL(stream_byte)(void *stream) {
  return next_byte(stream, buffer_of(stream));
}

int MODEL(buffer_byte)(Buffer *buffer) {
  return next_byte(buffer, buffer);
}

/* A string stream that is given a text keeps a copy. */
void MODEL(stream_of_string)(void *stream, const String *string, long mode) {
  model_wrapped(Extract)(stream, (void *)string, mode, 0);
  const Buffer *buffer = buffer_of(stream);
  if (buffer && buffer->end - buffer->begin == (ptrdiff_t)string->size)
    __byway_shadow_copy(buffer->begin, string->text, string->size);
}

/* `text << file.rdbuf()` and then `text.str()` is the usual way to read a whole file. */
void *MODEL(stream_buffer)(void *stream, Buffer *buffer) {
  Stretch stretch = begin(buffer);
  model_wrapped(Extract)(stream, buffer, 0, 0);
  if (finish(&stretch, false))
    __byway_sent((uint32_t)stretch.start, (size_t)(stretch.end - stretch.start));
  return stream;
}

String *MODEL(string_of_stream)(String *string, void *stream) {
  model_wrapped(Extract)(string, stream, 0, 0);
  __byway_received(string->text, string->size);
  return string;
}
