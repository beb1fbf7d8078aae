#include "rarity/display.h"

#include "options/packed.h"

#include <math.h>

enum {
  LINE_WIDTH = 88,
  LINE_LIMIT = 6,      /* of one witness; --save has the rest */
  LONGEST_PERIOD = 8,  /* of a repeat that is shortened */
  SHORTENED_FROM = 24, /* bytes in a stretch that is free, or that repeats */
  PREVIEW_SIZE = 120,
};

void display_add_price(Text *text, Price price) {
  text_add(text, "%.0f bit%s", price.bits, round(price.bits) == 1 ? "" : "s");
  if (round(price.weight) < round(price.bits))
    text_add(text, " (%.0f without repeats)", price.weight);
}

static bool needs_escape(uint8_t byte) {
  return byte < ' ' || byte > '~';
}

/* `next` is the byte after it, or -1. */
static void add_readably(Text *text, uint8_t byte, int next) {
  if (byte == '\n' || byte == '\t' || byte == '\r')
    text_add(text, "\\%c", byte == '\n' ? 'n' : byte == '\t' ? 't' : 'r');
  else if (needs_escape(byte))
    text_add(text, "\\x%02x", byte);
  else if (byte == '\\' && next >= 0 && (needs_escape((uint8_t)next) || strchr("ntrx\\", next)))
    text_add(text, "\\\\");
  else
    text_add(text, "%c", byte);
}

void display_add_bytes(Text *text, const uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    add_readably(text, bytes[i], i + 1 < size ? bytes[i + 1] : -1);
}

/* Two lines that grow together. */
typedef struct {
  Text *text;
  int indent, line_count;
  Text bytes, marks;
} Lines;

static void end_line(Lines *lines) {
  while (lines->marks.count && vec_last(&lines->marks) == ' ')
    lines->marks.items[--lines->marks.count] = '\0';
  text_add(lines->text, "%*s%s\n", lines->indent, "", lines->bytes.items);
  if (lines->marks.count)
    text_add(lines->text, "%*s%s\n", lines->indent, "", lines->marks.items);
  lines->bytes.count = lines->marks.count = 0;
  lines->line_count++;
}

static void mark(Lines *lines, char sign) {
  while (lines->marks.count < lines->bytes.count)
    text_add(&lines->marks, "%c", sign);
}

static void add_byte(Lines *lines, const Witness *witness, size_t position) {
  const double nearly_fixed = 6, some_choice = 1; /* at most 4 values, and at most 128 */
  const Bytes *input = &witness->input;
  double bits = witness->byte_bits.items[position];
  add_readably(&lines->bytes, input->items[position],
               position + 1 < input->count ? input->items[position + 1] : -1);
  mark(lines, bits >= nearly_fixed ? '^' : bits >= some_choice ? '~' : ' ');
}

static size_t count_free(const Witness *witness, size_t start) {
  size_t end = start;
  while (end < witness->input.count && witness->byte_bits.items[end] < 1)
    end++;
  return end - start;
}

/* How many bytes from `start` on only repeat the `period` bytes before it, in whole turns. */
static size_t count_repeating(const Bytes *input, size_t start, size_t period) {
  size_t end = start;
  while (period <= start && end < input->count && input->items[end] == input->items[end - period])
    end++;
  return (end - start) / period * period;
}

/* Returns how many bytes from `start` on it has put into words. */
static size_t shorten(Lines *lines, const Witness *witness, size_t start) {
  size_t count = count_free(witness, start);
  if (count >= SHORTENED_FROM) {
    text_add(&lines->bytes, "...(%zu free bytes)...", count);
    return count;
  }
  for (size_t period = 1; period <= LONGEST_PERIOD; period++) {
    if ((count = count_repeating(&witness->input, start, period)) < SHORTENED_FROM)
      continue;
    if (period == 1)
      text_add(&lines->bytes, "...(%zu more)...", count);
    else
      text_add(&lines->bytes, "...(the last %zu bytes %zu more times)...", period, count / period);
    return count;
  }
  return 0;
}

void display_add_witness(Text *text, const Witness *witness, int indent) {
  Lines lines = {.text = text, .indent = indent};
  size_t next = packed_size(&witness->input), size = witness->input.count;
  char *options = packed_as_command(&witness->input);
  if (*options)
    text_add(text, "%*swith %s\n", indent, "", options);
  free(options);
  while (next < size && lines.line_count < LINE_LIMIT) {
    size_t shortened = shorten(&lines, witness, next);
    mark(&lines, ' ');
    if (!shortened)
      add_byte(&lines, witness, next);
    next += shortened ?: 1;
    if (lines.bytes.count >= LINE_WIDTH || next == size)
      end_line(&lines);
  }
  if (next < size)
    text_add(text, "%*s...(%zu more bytes)\n", indent, "", size - next);
  vec_free(&lines.bytes);
  vec_free(&lines.marks);
}

json_t *display_witness_json(const Witness *witness) {
  const Bytes content = packed_content(&witness->input), *input = &content;
  size_t start = packed_size(&witness->input);
  Text hex = {0}, preview = {0};
  json_t *byte_bits = json_array();
  for (size_t i = 0; i < input->count; i++) {
    text_add(&hex, "%02x", input->items[i]);
    json_array_append_new(byte_bits, json_real(witness->byte_bits.items[start + i]));
  }
  text_add_escaped(&preview, input->items, MIN(input->count, PREVIEW_SIZE));
  text_add(&preview, "%s", input->count > PREVIEW_SIZE ? "..." : "");
  json_t *object = json_pack("{sI ss ss so}", "size", (json_int_t)input->count, "hex",
                             hex.items ?: "", "preview", preview.items, "byte_bits", byte_bits);
  if (start)
    json_object_set_new(object, "options", packed_describe(&witness->input));
  vec_free(&hex);
  vec_free(&preview);
  return object;
}

void display_add_source(Text *text, Program *program, const Site *site, const char *note,
                        int indent) {
  const Bytes *source = program_source(program, site->file);
  const char *start = source && source->count && site->line ? (const char *)source->items : "";
  const char *end = start + (*start ? source->count : 0);
  for (uint32_t line = 1; start < end && line < site->line; start++)
    line += *start == '\n';
  end = memchr(start, '\n', (size_t)(end - start)) ?: end;
  while (end > start && (end[-1] == ' ' || end[-1] == '\r'))
    end--;
  const char *column = start + MIN(site->column - (site->column > 0), (size_t)(end - start));
  while (start < column && (*start == ' ' || *start == '\t'))
    start++;
  if (column - start > LINE_WIDTH / 2 && end - start > LINE_WIDTH)
    start = column - LINE_WIDTH / 2;
  char *line = memory_copy(start, (size_t)MIN(end - start, LINE_WIDTH));
  char *plain = text_printable(line);
  text_add(text, "%*s%s\n%*s`- %s\n", indent, "", plain, indent + (int)(column - start), "", note);
  free(plain);
  free(line);
}
