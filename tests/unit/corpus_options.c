/* Packing options with an input, and cutting them. */
#include "unit.h"

#include "base/random.h"
#include "corpus/minimise.h"
#include "options/packed.h"

static Bytes view(const char *text) {
  return (Bytes){(uint8_t *)text, strlen(text), 0};
}

/* `words` has a | between each two. */
static bool pack(Bytes *input, const char *words, const char *content) {
  Strings options = {0};
  strings_add_split(&options, words, "|");
  bool ok = packed_make(input, &options, view(content));
  strings_free(&options);
  return ok;
}

static void assert_packs(const Bytes *input, const char *words, const char *content) {
  Bytes expected = {0};
  assert_true(pack(&expected, words, content));
  assert_int_equal(input->count, expected.count);
  assert_memory_equal(input->items, expected.items, expected.count);
  vec_free(&expected);
}

TEST(no_word_leads_out_of_the_working_directory) {
  static const char *const refused[] = {"/etc", "-o/etc", "--out=/etc", "a/../..", "..",
                                        "x@@",  "@arg",   "@options",   "a\nb",    "\x1e"};
  static const char *const allowed[] = {"s/a/b/", "--dir=a/b", "@@", "-", "a b"};
  Bytes input = {0};
  for (size_t i = 0; i < COUNT_OF(refused); i++)
    assert_false(pack(&input, refused[i], "content"));
  for (size_t i = 0; i < COUNT_OF(allowed); i++)
    assert_true(pack(&input, allowed[i], "content"));
  vec_free(&input);
}

/* A stored input is found again by the hash of its packed form, so it must have only one. */
TEST(any_bytes_come_back_from_their_options_and_content) {
  Random random = {1};
  Bytes input = {0}, again = {0}, mended = {0};
  unsigned packed = 0, saved = 0;
  for (int round = 0; round < 20000; round++) {
    pack(&input, "-w|80|--style=a/b", "text\x1e\x1d");
    static const uint8_t telling[] = {0, OPTIONS_WORD_END, OPTIONS_END, 'x', '/', '\n', 0x80};
    for (uint32_t edits = random_below(&random, 4); edits; edits--)
      input.items[random_below(&random, input.count)] =
          telling[random_below(&random, sizeof telling)];
    input.count -= random_one_in(&random, 8) ? random_below(&random, input.count) : 0;
    Strings options = packed_options(&input);
    assert_true(packed_make(&again, &options, packed_content(&input)));
    assert_int_equal(again.count, input.count);
    assert_memory_equal(again.items, input.items, input.count);
    packed += options.count > 0;
    if (packed_is_broken(&input) && packed_mend(&input, &mended)) {
      assert_true(packed_size(&mended));
      saved++;
    }
    strings_free(&options);
  }
  assert_true(packed > 1000 && saved > 1000);
  vec_free(&mended);
  vec_free(&again);
  vec_free(&input);
}

TEST(the_solver_can_lengthen_a_word_and_shorten_it) {
  Bytes input = {0}, mended = {0};
  pack(&input, "-a|xyz", "text");
  input.items[OPTIONS_MARK_SIZE + 2] = 'b';
  input.items[OPTIONS_MARK_SIZE + 5] = '\0';
  assert_true(packed_is_broken(&input) && packed_mend(&input, &mended));
  assert_packs(&mended, "-ab|x", "text");
  vec_free(&mended);
  vec_free(&input);
}

/* As with getopt_long, a part of a name would do. */
static Trial needs_key_and_size(void *context, const Bytes *candidate) {
  (void)context;
  char *words = packed_as_command(candidate);
  Bytes content = packed_content(candidate);
  bool is_kept = strstr(words, "--k") && strstr(words, "=go") &&
                 (strstr(words, "-s 1") || strstr(words, "-s 4")) && content.count &&
                 memchr(content.items, '!', content.count);
  free(words);
  return is_kept ? TRIAL_KEPT : TRIAL_LOST;
}

TEST(minimising_drops_options_and_keeps_names_whole) {
  Bytes input = {0};
  pack(&input, "-v|-n|7|--key=goodbye|-s|4096|-q", "some! text");
  minimise(&input, needs_key_and_size, NULL);
  assert_packs(&input, "--key=go|-s|1", "!");
  vec_free(&input);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_word_leads_out_of_the_working_directory),
      cmocka_unit_test(any_bytes_come_back_from_their_options_and_content),
      cmocka_unit_test(the_solver_can_lengthen_a_word_and_shorten_it),
      cmocka_unit_test(minimising_drops_options_and_keeps_names_whole)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
