/* Guessing the names of options, and editing commands. */
#include "unit.h"

#include "options/packed.h"
#include "search/exec/slow_options.h"
#include "search/options/edits.h"
#include "search/options/names.h"

static void assert_words(const Strings *words, const char *expected) {
  char *line = strings_as_command(words);
  assert_string_equal(line, expected);
  free(line);
}

TEST(names_are_read_from_help_but_not_from_prose) {
  Strings names = {0};
  names_find_in("usage: tool [-v|-q] --max-size=N (--dry_run), a well-known - tool ---\n"
                "  -ts<time>, -v\t--",
                &names);
  assert_words(&names, "-v -q --max-size --dry_run -ts");
  strings_free(&names);
}

static void add(Catalog *catalog, const char *name, const char *text, bool stops) {
  Strings words = {0};
  strings_add_split(&words, text, " ");
  catalog_add(catalog, (Phrase){&words, name, stops, &(Indices){0}});
  strings_free(&words);
}

static unsigned count_picks(Catalog *catalog, const char *wanted) {
  Random random = {1};
  unsigned count = 0;
  for (int i = 0; i < 200; i++) {
    Strings words = {0};
    assert_true(catalog_pick(catalog, &random, &words));
    count += strcmp(vec_last(&words), wanted) == 0;
    strings_free(&words);
  }
  return count;
}

TEST(what_stops_the_program_is_seldom_picked) {
  Catalog *catalog = catalog_new(&(Sites){0}, NULL);
  add(catalog, "--help", "--help", true);
  add(catalog, "-f", "-f bad", true);
  add(catalog, NULL, "-fgood", false);
  add(catalog, "-f", "-f worse", true);
  assert_int_equal(catalog_name_size(catalog, "-fgood"), 2);
  assert_in_range(count_picks(catalog, "--help"), 1, 30);
  assert_int_equal(count_picks(catalog, "bad") + count_picks(catalog, "worse"), 0);
  catalog_free(catalog);
}

TEST(a_phrase_mostly_replaces_its_like_and_a_subcommand_goes_first) {
  Random random = {1};
  Editing editing = {catalog_new(&(Sites){0}, NULL), NULL, &random, false};
  Strings phrase = {0}, subcommand = {0};
  strings_add_split(&phrase, "-w 2", " ");
  strings_add(&subcommand, "list");
  unsigned replaced = 0;
  for (int i = 0; i < 100; i++) {
    Strings command = {0};
    strings_add_split(&command, "-w 1 -v", " ");
    edits_add_phrase(&editing, &command, &phrase);
    edits_add_phrase(&editing, &command, &subcommand);
    replaced += command.count == 4;
    assert_words(&command, command.count == 4 ? "list -w 2 -v" : "list -w 1 -v -w 2");
    strings_free(&command);
  }
  assert_in_range(replaced, 51, 99);
  strings_free(&subcommand);
  strings_free(&phrase);
  catalog_free(editing.catalog);
}

static Bytes pack(const char *text) {
  Strings words = {0};
  Bytes input = {0};
  strings_add_split(&words, text, " ");
  assert_true(packed_make(&input, &words, (Bytes){0}));
  strings_free(&words);
  return input;
}

static void count_run(SlowOptions *slow, const Pace *pace, const Bytes *input, double seconds) {
  Job job = {.size = (uint32_t)input->count, .nanoseconds = (uint32_t)(seconds * 1e9)};
  slow_options_count_run(slow, pace, &job, input->items);
}

TEST(a_slow_option_waits_for_its_share_and_takes_no_other_with_it) {
  Pace pace = {.setting = &(Setting){0}, .typical_run = 1e-5, .visit_work = 1};
  SlowOptions slow = {0};
  Bytes quick = pack("-v"), both = pack("-v --edit=1"), other = pack("--edit=2");
  count_run(&slow, &pace, &quick, 1e-5);
  count_run(&slow, &pace, &both, 1);
  assert_true(slow_options_admit(&slow, &pace, &quick));
  assert_false(slow_options_admit(&slow, &pace, &other));
  pace.visit_work = 150;
  assert_true(slow_options_admit(&slow, &pace, &other));
  assert_false(slow_options_admit(&slow, &pace, &both)); /* the first is still waiting */
  slow_options_free(&slow);
  vec_free(&other);
  vec_free(&both);
  vec_free(&quick);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(names_are_read_from_help_but_not_from_prose),
      cmocka_unit_test(a_slow_option_waits_for_its_share_and_takes_no_other_with_it),
      cmocka_unit_test(what_stops_the_program_is_seldom_picked),
      cmocka_unit_test(a_phrase_mostly_replaces_its_like_and_a_subcommand_goes_first)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
