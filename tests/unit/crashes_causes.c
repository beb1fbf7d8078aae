#include "unit.h"

#include "crashes/cause.h"
#include "crashes/known.h"
#include "crashes/sanitizer_log.h"

TEST(each_report_of_a_run_is_a_symptom) {
  Symptoms symptoms =
      sanitizer_log_read("a.c:3:9: runtime error: shift exponent 40 is too large\n"
                         "    #0 0x401000  (/p+0x401000)\n"
                         "SUMMARY: UndefinedBehaviorSanitizer: invalid-shift-exponent a.c:3:9\n"
                         "==1==WARNING: AddressSanitizer failed to allocate 0x7fffffff bytes\n"
                         "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x5020\n"
                         "WRITE of size 1 at 0x5020 thread T0\n"
                         "    #0 0x300000  (/p+0x300000) (BuildId: 12ab)\n"
                         "    #1 0x7ffff7a45249  (/lib/libc.so.6+0x27249)\n"
                         "    #2 0x402010  (/p+0x402010)\n"
                         "freed by thread T0 here:\n"
                         "    #0 0x300100  (/p+0x300100)\n"
                         "SUMMARY: AddressSanitizer: heap-use-after-free (/p+0x300000)\n"
                         "SUMMARY: AddressSanitizer: SEGV of another thread\n");
  assert_int_equal(symptoms.count, 2);
  assert_string_equal(symptoms.items[0].kind, "invalid-shift-exponent");
  assert_int_equal(symptoms.items[0].severity, SEVERITY_NOTE);
  const Symptom *fatal = symptoms_fatal(&symptoms);
  assert_ptr_equal(fatal, &symptoms.items[1]);
  assert_int_equal(fatal->severity, SEVERITY_CRITICAL);
  assert_true(fatal->traits & TRAIT_NO_MEMORY);
  assert_int_equal(fatal->addresses.count, 2);
  assert_int_equal(fatal->addresses.items[1], 0x402010);
  symptoms_free(&symptoms);
}

TEST(only_direct_leaks_count) {
  Symptoms symptoms =
      sanitizer_log_read("==1==ERROR: LeakSanitizer: detected memory leaks\n\n"
                         "Direct leak of 7 byte(s) in 1 object(s) allocated from:\n"
                         "    #0 0x10  (/p+0x10)\n    #1 0x20  (/p+0x20)\n\n"
                         "Direct leak of 9 byte(s) in 1 object(s) allocated from:\n"
                         "    #0 0x10  (/p+0x10)\n    #1 0x30  (/p+0x30)\n\n"
                         "Indirect leak of 1 byte(s) in 1 object(s) allocated from:\n"
                         "    #0 0x10  (/p+0x10)\n    #1 0x40  (/p+0x40)\n\n"
                         "SUMMARY: AddressSanitizer: 17 byte(s) leaked in 3 allocation(s).\n");
  assert_int_equal(symptoms.count, 2);
  assert_null(symptoms_fatal(&symptoms));
  assert_int_not_equal(symptoms.items[0].key, symptoms.items[1].key);
  symptoms_free(&symptoms);
}

TEST(a_recursion_has_one_key_wherever_it_ends) {
  static const char *const tops[] = {"#0 0x10\n#1 0x30\n", "#0 0x22\n"};
  uint64_t keys[COUNT_OF(tops)];
  for (size_t i = 0; i < COUNT_OF(tops); i++) {
    char *log = text_format("%s#2 0x20\n#3 0x30\n#4 0x20\n#5 0x30\n"
                            "SUMMARY: AddressSanitizer: stack-overflow x\n",
                            tops[i]);
    Symptoms symptoms = sanitizer_log_read(log);
    keys[i] = symptoms_fatal(&symptoms)->key;
    symptoms_free(&symptoms);
    free(log);
  }
  assert_int_equal(keys[0], keys[1]);
}

TEST(causes_are_compared_across_builds_and_releases) {
  const char *cause = "heap-buffer-overflow in Box::put(char, int) at b.h:5, from main at a.c:9";
  assert_true(cause_has_same_place(cause, "SIGSEGV in Box::put(char, int) at src/b.h:5"));
  assert_true(cause_is_alike(cause, "SIGSEGV in Box::put(char, int) at b.h:50, from other"));
  assert_true(cause_is_alike(cause, "SIGSEGV"));
  assert_false(cause_has_same_place(cause, "SIGSEGV in Box::put(char, int) at b.h:50"));
  assert_false(cause_is_alike(cause, "SIGSEGV in main at a.c:9"));
  assert_false(cause_is_alike(cause, "SIGABRT in Box::put(char, int) at b.h:5, from a.c:9"));
  assert_true(cause_is_alike("stack overflow in f", "stack-overflow in f"));
}

/* Which of three causes the list excuses, as "101". */
static void expect_known(const char *list, const char *wanted) {
  static const char *const causes[] = {"SIGFPE in f at a.c:12, from g", "SIGFPE in f at a.c:40",
                                       "SIGFPE in fa at a.c:50"};
  Known known = {0};
  Crashes crashes = {0};
  strings_add_split(&known.causes, list, "\n");
  for (size_t i = 0; i < COUNT_OF(causes); i++)
    vec_push(&crashes, (Crash){.report = {.cause = text_copy(causes[i])}});
  known_mark(&known, &crashes);
  for (size_t i = 0; i < COUNT_OF(causes); i++)
    assert_int_equal(crashes.items[i].is_known, wanted[i] == '1');
  crashes_free(&crashes);
  known_free(&known);
}

TEST(a_known_cause_excuses_one_bug_or_a_whole_kind) {
  expect_known("SIGFPE in f at a.c:37", "010");
  expect_known("SIGFPE in f at a.c:13\nSIGFPE in f at a.c:12", "110");
  expect_known("SIGFPE in f at a.c:40, from h", "000");
  expect_known("SIGFPE in f", "110");
  expect_known("SIGFPE", "111");
  expect_known("SIG", "000");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_report_of_a_run_is_a_symptom),
      cmocka_unit_test(only_direct_leaks_count),
      cmocka_unit_test(a_recursion_has_one_key_wherever_it_ends),
      cmocka_unit_test(causes_are_compared_across_builds_and_releases),
      cmocka_unit_test(a_known_cause_excuses_one_bug_or_a_whole_kind)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
