/* Labels against brute force: small functions of two bytes are labelled, compiled, and run on
 * every input. */
#include "unit.h"

#include "base/file.h"
#include "base/process.h"
#include "base/random.h"
#include "labels/labels.h"

#include <inttypes.h>
#include <stdio.h>

/* `history` hashes the inputs on which each label was covered, and `now` tells those of this one.
 */
static const char recorder[] =
    "int printf(const char *, ...);\n"
    "static unsigned long history[1 << 16], input, now[1 << 16];\n"
    "#define BYWAY_LABEL_HIT(n) (history[n] = history[n] * 1000003 + input, now[n] = input)\n"
    "#define EACH_INPUT for (int a = -128; a < 128; a++) for (int b = -128; b < 128; b++) "
    "if (++input)\n";

static Text label(const Text *source, const char *list, bool keep_all, LabelTable *table) {
  Error error;
  LabelRequest request = {.keep_all = keep_all};
  Bytes text = {(uint8_t *)source->items, source->count, 0};
  Text labelled = {0};
  assert_true(criteria_parse(list, &request.criteria, &error));
  assert_true(labels_add(&request, &text, &(Strings){0}, &labelled, table, &error));
  assert_int_equal(label_table_count_skipped(table), 0);
  return labelled;
}

/* Returns the lines that the program prints. Undefined behaviour stops it, and fails the test. */
static Strings compile_and_run(const Text *functions, const Text *main) {
  Error error;
  char *directory = file_make_temporary_directory(NULL, &error);
  char *source = text_format("%s/a.c", directory), *output = text_format("%s/out", directory);
  char *text = text_format("%s%s%s", recorder, functions->items, main->items);
  assert_true(file_write(source, text, strlen(text), &error));
  Strings compile = {0}, run = {0}, lines = {0};
  strings_add(&compile, BYWAY_LLVM_BIN "/clang");
  strings_add_split(&compile, "-w -fsanitize=undefined -fsanitize-trap=all a.c", " ");
  strings_add_format(&run, "%s/a.out", directory);
  assert_int_equal(process_run(&(Command){.arguments = &compile, .directory = directory}, &error),
                   0);
  assert_int_equal(process_run(&(Command){.arguments = &run, .output = output}, &error), 0);
  assert_true(file_read_lines(output, &lines, &error));
  file_remove_tree(directory);
  strings_free(&compile);
  strings_free(&run);
  free(text);
  free(output);
  free(source);
  free(directory);
  return lines;
}

#define PICK(random, ...)                                                                          \
  ((const char *[]){__VA_ARGS__})[random_below(random, COUNT_OF(((const char *[]){__VA_ARGS__})))]

/* Adds `form` with each capital replaced by a random instance of what it stands for: a Statement,
 * a Condition, a Value, a Leaf, a Relation or a Place. No value can grow large enough to overflow,
 * and the fuel ends every loop. */
static void expand(Random *random, const char *form, int depth, Text *text) {
  for (; *form; form++) {
    const char *part = NULL;
    if (*form == 'S' && depth <= 0)
      part =
          PICK(random, "P = V;", "P += V;", "sum += C;", "if (C) return sum;", "poke();", "P++;");
    else if (*form == 'S')
      part = PICK(random, "if (C) { S S }", "if (C) S else { S }", "{ S S }", "{ P = V; S }",
                  "while (C && fuel-- > 0) { S if (C) break; S }", "{ if (C) return 1; S }",
                  "do { S } while (fuel-- > 0 && C);", "if (C && fuel-- > 0) goto again;",
                  "switch (V) { case 0: S case 1: S break; default: S }");
    else if (*form == 'C' && depth < -1)
      part = PICK(random, "V R L", "L R L", "P", "!P", "(P = V) R L", "poke()");
    else if (*form == 'C')
      part = PICK(random, "V R L", "P R L", "(C && C)", "(C || C)", "!(C)");
    else if (*form == 'V')
      part = PICK(random, "L", "P", "(P + L)", "(L - P)", "(P & 3)", "P % 3", "(P >> 1)", "P * 2",
                  "(unsigned char)P", "(a R L ? P : L)", "-P");
    else if (*form == 'L')
      part = PICK(random, "a", "b", "c", "0", "1", "2", "127", "200", "(-1)", "1u");
    else if (*form == 'R')
      part = PICK(random, "<", "<=", ">", ">=", "==", "!=");
    else if (*form == 'P')
      part = PICK(random, "a", "a", "b", "b", "c", "shared", "(*alias)", "bits.low");
    if (part)
      expand(random, part, depth - 1, text);
    else
      text_add_bytes(text, form, 1);
  }
}

static Strings run_functions(const Text *functions, int count, size_t label_count) {
  Text main = {0};
  text_add(&main, "int main(void) { unsigned long results = 0;\n");
  for (int i = 0; i < count; i++)
    text_add(&main, "EACH_INPUT results = results * 31 + f%d(a, b);\n", i);
  text_add(&main, "printf(\"%%lu\\n\", results);\n");
  text_add(&main, "for (int i = 1; i <= %zu; i++) printf(\"%%lu\\n\", history[i]); }\n",
           label_count);
  Strings lines = compile_and_run(functions, &main);
  vec_free(&main);
  return lines;
}

/* LABELS_SEED in the environment gives other functions. */
static Text make_functions(int count) {
  const char *seed = getenv("LABELS_SEED");
  Random random = {seed ? strtoull(seed, NULL, 10) : 1};
  Text source = {0};
  text_add(&source, "static signed char shared, *alias = &shared;\n"
                    "static struct { unsigned low : 2; } bits;\n"
                    "static int poke(void) { return ++shared & 1; }\n");
  for (int i = 0; i < count; i++) {
    text_add(&source, "int f%d(signed char a, unsigned char b) {\n", i);
    expand(&random,
           "short c = a ^ b; int sum = 0, fuel = 3; shared = a; bits.low = b;\n"
           "S\nagain: S\nS\nreturn sum + a + b + c + shared; }\n",
           3, &source);
  }
  return source;
}

TEST(pruned_labels_are_never_covered_or_have_a_stand_in) {
  enum { FUNCTIONS = 12 };
  Text source = make_functions(FUNCTIONS);
  LabelTable all = {0}, pruned = {0};
  Text with_all = label(&source, "all", true, &all),
       with_kept = label(&source, "all", false, &pruned);
  size_t count = all.labels.count;
  assert_int_equal(pruned.labels.count, count);
  Strings plain = run_functions(&source, FUNCTIONS, 0);
  Strings history = run_functions(&with_all, FUNCTIONS, count);
  Strings kept_history = run_functions(&with_kept, FUNCTIONS, count);
  assert_string_equal(history.items[0], plain.items[0]);
  assert_string_equal(kept_history.items[0], plain.items[0]);

  size_t states[LABEL_LEFT_OUT] = {0};
  for (size_t i = 0; i < count; i++) {
    const Label *label = &pruned.labels.items[i];
    const char *expected =
        label_is_infeasible(label) ? "0" : kept_history.items[label->stand_in + 1];
    if (strcmp(history.items[i + 1], expected) != 0)
      fail_msg("label %zu (%s, line %u, state %d) of:\n%s", i + 1, label->predicate, label->line,
               label->state, source.items);
    states[label->state]++;
  }
  for (size_t i = 0; i < COUNT_OF(states); i++)
    assert_true(states[i] > 20);

  strings_free(&plain);
  strings_free(&history);
  strings_free(&kept_history);
  label_table_free(&all);
  label_table_free(&pruned);
  vec_free(&with_all);
  vec_free(&with_kept);
  vec_free(&source);
}

/* Each byte stands for a value of the type: near zero, or near one of its ends. The oracle computes
 * in 128 bits, and DIFFERS is false where the mutant has no value. */
static const char oracle[] =
    "#define SPREAD(T, n) ((T)((unsigned long)(n >> 1) + (n & 1 ? 1UL << (sizeof(T) * 8 - 1) : "
    "0)))\n"
    "#define WIDE(T, op) ((unsigned __int128)x op (unsigned __int128)y)\n"
    "#define FITS(T, op) ((T)-1 > 0 || ((__int128)x op y) == (T)((__int128)x op y))\n"
    "#define DIVIDES(T) (y != 0 && FITS(T, /))\n";

static void add_mutant_value(const char *op, Text *text) {
  if (strchr("+-*", *op) || strcmp(op, "<<") == 0)
    text_add(text, "(T)WIDE(T, %s)", op);
  else
    text_add(text, "(x %s y)", op);
}

static void add_mutant_check(const LabelTable *table, const Label *label, Text *main) {
  char original[4], mutant[4];
  assert_int_equal(sscanf(label->mutation, "%3s to %3s", original, mutant), 2);
  text_add(main, "wrong += (now[%td] == input) != (%s", label - table->labels.items + 1,
           *mutant == '/' ? "DIVIDES(T) && " : "");
  add_mutant_value(original, main);
  text_add(main, " != ");
  add_mutant_value(mutant, main);
  text_add(main, ");\n");
}

TEST(a_mutation_label_is_covered_exactly_when_the_mutant_differs) {
  static const char *const types[] = {"int", "unsigned", "long", "unsigned long"};
  /* Each operator, and when the program itself may apply it. */
  static const char *const operators[][2] = {
      {"+", "FITS(T, +)"},
      {"-", "FITS(T, -)"},
      {"*", "FITS(T, *)"},
      {"/", "DIVIDES(T)"},
      {"<<", "x >= 0 && x < 64 && y >= 0 && y < 24"},
      {">>", "y >= 0 && y < 32"},
      {"<", "1"},
      {"<=", "1"},
      {">", "1"},
      {">=", "1"},
      {"==", "1"},
      {"!=", "1"},
      {"&&", "1"},
      {"||", "1"},
  };
  enum { COUNT = COUNT_OF(types) * COUNT_OF(operators) };
  Text source = {0}, main = {0};
  for (size_t i = 0; i < COUNT; i++) {
    const char *type = types[i % COUNT_OF(types)];
    text_add(&source, "%s f%zu(%s x, %s y) { return x %s y; }\n", type, i, type, type,
             operators[i / COUNT_OF(types)][0]);
  }
  LabelTable table = {0};
  Text labelled = label(&source, "wm", true, &table);
  assert_int_equal(label_table_count(&table, CRITERION_AOR).total, (4 * 3 + 2) * COUNT_OF(types));
  assert_int_equal(label_table_count(&table, CRITERION_ROR).total, (4 * 3 + 2) * COUNT_OF(types));
  assert_int_equal(label_table_count(&table, CRITERION_COR).total, 2 * COUNT_OF(types));
  assert_int_equal(label_table_count(&table, CRITERION_ABS).total, (10 * 2 + 2) * 2);

  text_add(&main, "%sint main(void) { int wrong = 0;\n", oracle);
  for (size_t i = 0; i < COUNT; i++) {
    text_add(&main, "EACH_INPUT { typedef %s T; T x = SPREAD(T, a), y = SPREAD(T, b);\n",
             types[i % COUNT_OF(types)]);
    text_add(&main, "if (!(%s)) continue;\nf%zu(x, y);\n", operators[i / COUNT_OF(types)][1], i);
    vec_each (label, &table.labels) {
      if (label->line == i + 1 && label->criterion == CRITERION_ABS)
        text_add(&main, "wrong += (now[%td] == input) != (%s);\n", label - table.labels.items + 1,
                 label->predicate);
      else if (label->line == i + 1)
        add_mutant_check(&table, label, &main);
    }
    text_add(&main, "}\n");
  }
  text_add(&main, "printf(\"%%d\\n\", wrong); }\n");
  Strings lines = compile_and_run(&labelled, &main);
  assert_string_equal(lines.items[0], "0");
  strings_free(&lines);
  label_table_free(&table);
  vec_free(&labelled);
  vec_free(&main);
  vec_free(&source);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pruned_labels_are_never_covered_or_have_a_stand_in),
      cmocka_unit_test(a_mutation_label_is_covered_exactly_when_the_mutant_differs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
