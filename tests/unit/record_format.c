/* Records survive packing, and no damage to one goes unnoticed. */
#include "unit.h"

#include "base/hash.h"
#include "base/random.h"
#include "record/embed.h"
#include "record/markers.h"
#include "record/record.h"

static Bytes bytes_of(const char *text, size_t size) {
  return (Bytes){memory_copy(text, size), size, size + 1};
}

static Bytes sample_section(void) {
  Record record = {.kind = RECORD_CXX,
                   .name = text_copy("caf\xe9.cc"),
                   .directory = text_copy("/a b"),
                   .text = bytes_of("int\0x;", 6)};
  strings_add_split(&record.flags, "-fwrapv -std=c++17", " ");
  vec_push(&record.files, (RecordFile){text_copy("empty.h"), bytes_of("", 0)});
  Bytes section = {0};
  assert_true(record_pack(&record, &section, &(Error){0}));
  record_free(&record);
  return section;
}

static bool split(const uint8_t *section, size_t size, Error *error) {
  RecordFrames frames = {0};
  bool ok = record_split(section, size, "program", &frames, error);
  vec_free(&frames);
  return ok;
}

TEST(frames_come_back_despite_padding) {
  Bytes one = sample_section(), section = {0};
  vec_append(&section, one.items, one.count);
  vec_resize(&section, one.count + 5);
  vec_append(&section, one.items, one.count);
  Error error;
  RecordFrames frames = {0};
  assert_true(record_split(section.items, section.count, "program", &frames, &error));
  assert_int_equal(frames.count, 2);
  vec_each (frame, &frames) {
    Record record;
    assert_true(record_unpack(frame, &record, &error));
    assert_int_equal(record.kind, RECORD_CXX);
    assert_string_equal(record.name, "caf\xe9.cc");
    assert_string_equal(record.directory, "/a b");
    assert_string_equal(record.flags.items[1], "-std=c++17");
    assert_int_equal(record.text.count, 6);
    assert_memory_equal(record.text.items, "int\0x;", 7);
    assert_string_equal(record.files.items[0].name, "empty.h");
    record_free(&record);
  }
  vec_free(&frames);
  vec_free(&section);
  vec_free(&one);
}

TEST(every_flipped_bit_and_every_cut_is_refused) {
  Bytes section = sample_section();
  Error error;
  for (size_t bit = 0; bit < 8 * section.count; bit++) {
    section.items[bit / 8] ^= 1 << bit % 8;
    assert_false(split(section.items, section.count, &error));
    section.items[bit / 8] ^= 1 << bit % 8;
  }
  for (size_t size = 1; size < section.count; size++) {
    uint8_t *cut = memory_copy(section.items, size);
    assert_false(split(cut, size, &error));
    assert_non_null(strstr(error.message, "damaged"));
    free(cut);
  }
  vec_free(&section);
}

/* Whether a frame that claims to unpack to `size` bytes passes, with the checksum to match. */
static bool passes_with_size(uint32_t size) {
  enum { AT_SIZE = 20, AT_CHECKSUM = 24, HEADER_SIZE = 32 };
  Bytes section = sample_section();
  uint64_t content = hash_bytes(section.items + HEADER_SIZE, section.count - HEADER_SIZE);
  uint64_t checksum = hash_mix(hash_mix(content, RECORD_CXX), size);
  memcpy(section.items + AT_SIZE, &size, sizeof size);
  memcpy(section.items + AT_CHECKSUM, &checksum, sizeof checksum);
  bool passes = split(section.items, section.count, &(Error){0});
  vec_free(&section);
  return passes;
}

TEST(a_frame_beyond_the_limit_is_refused_unread) {
  assert_true(passes_with_size(RECORD_MAX_SIZE));
  assert_false(passes_with_size(RECORD_MAX_SIZE + 1));
}

static void count_symbol(void *count, const BinarySymbol *symbol) {
  *(size_t *)count += strlen(symbol->name);
}

/* The sanitizers judge the damaged ones. */
TEST(objects_keep_their_frames_and_damaged_ones_are_safe_to_read) {
  Bytes section = sample_section(), object = embed_as_object(&section);
  Binary records = binary_records((Binary){object.items, object.count});
  assert_int_equal(records.size, section.count);
  assert_memory_equal(records.data, section.items, section.count);
  Random random = {1};
  for (int round = 0; round < 20000; round++) {
    Bytes damaged = bytes_of((const char *)object.items, object.count);
    for (int change = 0; change < 4; change++)
      damaged.items[random_below(&random, damaged.count)] = (uint8_t)random_next(&random);
    Binary binary = {damaged.items, damaged.count};
    assert_true(binary_records(binary).size <= damaged.count);
    binary_each_symbol(binary, count_symbol, &(size_t){0});
    free(binary_interpreter(binary));
    embed_in_object(&damaged, &section);
    vec_free(&damaged);
  }
  vec_free(&object);
  vec_free(&section);
}

TEST(markers_keep_any_file_name) {
  static const char name[] = "a \"b\"\\\t\xc3\xa9 3.h";
  Text text = {0};
  markers_add(&text, 41, name, false);
  text_add(&text, "first\nsecond");
  uint32_t expected = 41;
  Bytes bytes = {(uint8_t *)text.items, text.count, 0};
  for (MarkedLine line = markers_begin(&bytes); markers_next(&line);) {
    assert_string_equal(line.file, name);
    assert_false(line.is_system);
    assert_int_equal(line.number, expected);
    expected += !line.is_marker;
  }
  assert_int_equal(expected, 43);
  vec_free(&text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(frames_come_back_despite_padding),
      cmocka_unit_test(every_flipped_bit_and_every_cut_is_refused),
      cmocka_unit_test(a_frame_beyond_the_limit_is_refused_unread),
      cmocka_unit_test(objects_keep_their_frames_and_damaged_ones_are_safe_to_read),
      cmocka_unit_test(markers_keep_any_file_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
