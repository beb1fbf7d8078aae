/* A reader of sensor logs with nine faults planted in it, each in a function named fault_*: four on
 * rare paths, four at boundaries, and one that takes many records. bench/parts times them.
 *
 * A log is "SLOG", a version byte, and records: a type, a length, and that many bytes. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNEL_COUNT = 1500, PAGE_SIZE = 3000, NESTING_LIMIT = 24 };

typedef struct {
  const uint8_t *bytes;
  size_t size;
} Record;

typedef struct {
  uint32_t handle;
  uint8_t *session;
  int is_open;
  uint8_t *page, *groups;
  size_t depth;
  volatile int32_t total;
} Reader;

static uint32_t number(Record record, size_t offset, size_t size) {
  uint32_t value = 0;
  while (size--)
    value = value << 8 | (offset + size < record.size ? record.bytes[offset + size] : 0);
  return value;
}

static int take(Record *record, const char *word) {
  for (; *word; word++, record->bytes++, record->size--)
    if (!record->size || (*record->bytes | 0x20) != *word)
      return 0;
  return 1;
}

/* On rare paths. */

static void fault_keywords(Reader *reader, Record record) {
  const char *volatile unit = NULL;
  if (take(&record, "set ") && take(&record, "unit=") && take(&record, "rankine;"))
    reader->total += *unit;
}

static void fault_checksum(Reader *reader, Record record) {
  uint32_t sum = 1, sum_of_sums = 0;
  for (size_t i = 4; i < record.size; i++) {
    sum = (sum + record.bytes[i]) % 65521;
    sum_of_sums = (sum_of_sums + sum) % 65521;
  }
  if (record.size < 12 || number(record, 0, 4) != (sum_of_sums << 16 | sum))
    return;
  uint8_t *name = malloc(8);
  if (number(record, 4, 4) == 0x454d414e)
    name[8] = 0;
  reader->total += name != NULL;
  free(name);
}

static void fault_arithmetic(Reader *reader, Record record) {
  uint32_t gain = number(record, 0, 4), bias = number(record, 4, 4);
  if (gain * 2654435761U + 12345 == 0x5ca1ab1e && (gain ^ bias << 3) >> 3 == 0x00c0ffee)
    reader->total += 1000 / (int)(gain * 2654435761U + 12345 - 0x5ca1ab1e);
}

static void fault_sequence(Reader *reader, Record record) {
  uint32_t order = number(record, 0, 2), handle = number(record, 2, 4);
  if (order == 0x504f && !reader->is_open && handle > 0xffffff) {
    reader->session = calloc(1, 16);
    reader->handle = handle;
    reader->is_open = 1;
  } else if (order == 0x4c43 && reader->is_open && handle == reader->handle + 77) {
    free(reader->session);
    reader->is_open = 0;
  } else if (order == 0x4452 && reader->session && handle == ~reader->handle) {
    reader->total += reader->session[3];
  }
}

/* At boundaries. None has a branch of its own. */

static void fault_upper_bound(Reader *reader, Record record) {
  static volatile uint8_t seen[CHANNEL_COUNT];
  uint32_t channel = number(record, 0, 4) * 3 + 30;
  if (channel <= CHANNEL_COUNT)
    reader->total += seen[channel];
}

static void fault_lower_bound(Reader *reader, Record record) {
  int32_t millidegrees = (int32_t)number(record, 0, 4);
  if (millidegrees < 900000 && millidegrees >= -273150)
    reader->total += 1000000 / (millidegrees + 273150);
}

static void fault_terminator(Reader *reader, Record record) {
  uint32_t offset = number(record, 0, 4), size = number(record, 4, 2);
  if (offset < PAGE_SIZE && size > 600 && offset + size <= PAGE_SIZE)
    reader->page[offset + size] = 0;
}

static void fault_both_alarms(Reader *reader, Record record) {
  uint32_t heat = number(record, 0, 4), pressure = number(record, 4, 4);
  volatile uint8_t sirens[2] = {0};
  if (heat >> 12 == 0xa1a12 || pressure >> 12 == 0xb0057)
    reader->total += sirens[1 / ((heat >> 12 ^ 0xa1a12) + 1) + 1 / ((pressure >> 12 ^ 0xb0057) + 1)];
}

/* After many records. */

static void fault_nesting(Reader *reader, Record record) {
  if (record.size == 1)
    reader->groups[reader->depth++] = record.bytes[0];
  else
    reader->depth = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static void (*const readers[])(Reader *, Record) = {
      fault_keywords,    fault_checksum,   fault_arithmetic,  fault_sequence, fault_upper_bound,
      fault_lower_bound, fault_terminator, fault_both_alarms, fault_nesting};
  if (size < 5 || size > 250 || memcmp(data, "SLOG", 4) != 0 || data[4] != 2)
    return 0;
  Reader reader = {.page = malloc(PAGE_SIZE), .groups = malloc(NESTING_LIMIT + 1)};
  for (size_t at = 5; at + 2 <= size && at + 2 + data[at + 1] <= size; at += 2U + data[at + 1])
    if (data[at] < sizeof readers / sizeof *readers && reader.depth < NESTING_LIMIT + 8)
      readers[data[at]](&reader, (Record){data + at + 2, data[at + 1]});
  if (reader.is_open)
    free(reader.session);
  free(reader.groups);
  free(reader.page);
  return 0;
}
