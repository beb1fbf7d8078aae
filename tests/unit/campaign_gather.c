#include "harnessed.h"

#include "campaign/internal.h"

/* A second search of the same program stands for the labelled one, and never gets a turn. */
TEST(words_that_the_plain_search_finds_after_labels_start_are_kept) {
  Harnessed subject;
  harnessed_open(&subject,
                 "return size > 7 && memcmp(data, \"latecome\", 8) == 0 ? usleep(0) : 0;");
  Error error;
  char *folder = text_format("%s/out", subject.folder);
  SearchOptions options = {.program = subject.program,
                           .executables = &subject.executables,
                           .launch = &subject.launch,
                           .output = output_open(folder, &error),
                           .jobs = 1,
                           .repeatable = true};
  Campaign campaign = {.setting = &options,
                       .own.search = search_new(&options, &error),
                       .labels.party.search = search_new(&options, &error)};
  assert_true(search_run(campaign.own.search, (Budget){.runs = 300}, &error));
  assert_true(gather_minimise(&campaign, &error));

  char *path = output_path(options.output, OUTPUT_DICTIONARY);
  Bytes words = {0};
  assert_true(file_read(path, &words, &error));
  assert_non_null(strstr((const char *)words.items, "latecome"));
  vec_free(&words);
  free(path);
  search_free(campaign.labels.party.search);
  search_free(campaign.own.search);
  output_close(options.output);
  free(folder);
  harnessed_close(&subject);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(words_that_the_plain_search_finds_after_labels_start_are_kept)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
