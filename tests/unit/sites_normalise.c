/* Holds the sites of tests/programs/atoms.c to its comments, and its behaviour to what it was. */
#include "bitcode.h"

#include "sites/sites.h"

#include <llvm-c/BitWriter.h>

typedef struct {
  char *directory, *source, *before, *after;
  LLVMContextRef context;
  Sites *sites;
} Fixture;

static int set_up(void **state) {
  Error error;
  Fixture *fixture = *state = memory_new(1, sizeof *fixture);
  fixture->directory = file_make_temporary_directory(NULL, &error);
  fixture->source = bitcode_source_path("tests/programs/atoms.c");
  fixture->before = text_format("%s/before.bc", fixture->directory);
  fixture->after = text_format("%s/after.bc", fixture->directory);
  fixture->context = LLVMContextCreate();
  LLVMModuleRef module = bitcode_compile(fixture->context, fixture->source, fixture->before);
  if (!sites_normalise(module, &error))
    fail_msg("%s", error.message);
  fixture->sites = sites_index(module);
  return LLVMWriteBitcodeToFile(module, fixture->after);
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  sites_free(fixture->sites);
  LLVMContextDispose(fixture->context);
  file_remove_tree(fixture->directory);
  free(fixture->directory);
  free(fixture->source);
  free(fixture->before);
  free(fixture->after);
  free(fixture);
  return 0;
}

static void sites_are_the_atoms(void **state) {
  const Fixture *fixture = *state;
  Strings lines = {0};
  Error error;
  assert_true(file_read_lines(fixture->source, &lines, &error));
  for (uint32_t line = 1; line <= lines.count; line++) {
    Text found = {0};
    text_add(&found, "/* sites:");
    vec_each (site, &fixture->sites->sites) {
      if (site->line == line)
        text_add(&found, " %u", site->column);
    }
    text_add(&found, " */");
    const char *expected = strstr(lines.items[line - 1], "/* sites:");
    if (strcmp(found.items, expected ? expected : "/* sites: */") != 0)
      fail_msg("line %u has %s", line, found.items);
    vec_free(&found);
  }
  vec_each (site, &fixture->sites->sites)
    assert_int_not_equal(site->line, 0);
  strings_free(&lines);
}

static Bytes output_of(const Fixture *fixture, const char *bitcode) {
  static const char clang[] = BYWAY_LLVM_BIN "/clang";
  char *program = text_format("%s/program", fixture->directory);
  char *output = text_format("%s.out", bitcode);
  Bytes content = {0};
  Error error;
  bitcode_run((const char *[]){clang, bitcode, "-o", program, NULL}, NULL);
  bitcode_run((const char *[]){program, NULL}, output);
  assert_true(file_read(output, &content, &error));
  free(program);
  free(output);
  return content;
}

static void behaviour_is_unchanged(void **state) {
  const Fixture *fixture = *state;
  Bytes before = output_of(fixture, fixture->before), after = output_of(fixture, fixture->after);
  assert_true(before.count > 1);
  assert_string_equal((char *)before.items, (char *)after.items);
  vec_free(&before);
  vec_free(&after);
}

static void a_copy_has_the_same_numbers(void **state) {
  const Fixture *fixture = *state;
  Sites *copy = sites_index(bitcode_read(fixture->context, fixture->after));
  assert_int_equal(copy->sites.count, fixture->sites->sites.count);
  for (size_t i = 0; i < copy->sites.count; i++) {
    const Site *site = &copy->sites.items[i], *original = &fixture->sites->sites.items[i];
    assert_int_equal(site->line, original->line);
    assert_int_equal(site->column, original->column);
    assert_int_equal(site->first_outcome, original->first_outcome);
    assert_int_equal(sites_find(copy, site->terminator), i);
    if (site->is_switch) {
      assert_string_equal(copy->functions.items[site->function].name, "cases");
      assert_int_equal(site->outcome_count, 3);
      assert_int_equal(site->cases[0], UINT32_MAX);
    }
  }
  sites_free(copy);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sites_are_the_atoms),
      cmocka_unit_test(behaviour_is_unchanged),
      cmocka_unit_test(a_copy_has_the_same_numbers),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
