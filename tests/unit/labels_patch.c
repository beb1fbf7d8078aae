#include "unit.h"

#include "labels/patch.h"

/* As "NAME 3 -7", where a minus marks the line after a removal. */
static void expect_patch(const char *diff, const char *wanted) {
  Patch patch = patch_parse(diff);
  Text text = {0};
  vec_each (file, &patch) {
    text_add(&text, "%s%s", text.count ? "; " : "", file->name);
    vec_each (line, &file->lines)
      text_add(&text, " %s%u", line->text ? "" : "-", line->number);
  }
  assert_string_equal(text.items, wanted);
  vec_free(&text);
  patch_free(&patch);
}

TEST(added_and_removed_lines_have_their_new_numbers) {
  expect_patch("--- a/x.c\n+++ b/x.c\n@@ -1,5 +1,4 @@\n a\n-b\n+c\n d\n-e\n f\n", "x.c 2 -4");
  expect_patch("--- a/x.c\n+++ b/x.c\n@@ -3,2 +2,0 @@\n--- a\n-b\n@@ -9,0 +8 @@\n+++ c\n"
               "--- a/y.c\n+++ b/y.c\n@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n",
               "x.c -3 8; y.c 1");
}

TEST(names_lose_their_trees) {
  expect_patch("--- v1/src/a b.c\t2020\n+++ /tmp/v2/src/a b.c\t2021\n", "src/a b.c");
  expect_patch("--- src/a.c.orig\n+++ src/a.c\n", "src/a.c");
  expect_patch("--- src/a.c\r\n+++ src/a.c\r\n", "src/a.c");
  expect_patch("\033[1m--- /dev/null\033[m\n\033[1m+++ \"b/\\303\\251.c\"\033[m\n"
               "\033[36m@@ -0,0 +1 @@\033[m\n\033[32m+\033[m\033[32ma\033[m\n",
               "\303\251.c 1");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(added_and_removed_lines_have_their_new_numbers),
      cmocka_unit_test(names_lose_their_trees)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
