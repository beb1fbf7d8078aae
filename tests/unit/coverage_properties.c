/* Holds RP- and rarity coverage to plain enumeration, on random programs that are really compiled
 * and run. The twin works on their syntax trees, and shares nothing with the model. */
#include "unit.h"

#include "base/file.h"
#include "base/random.h"
#include "coverage/coverage.h"

#include <math.h>

enum { PROGRAM_COUNT = 24, FUNCTION_COUNT = 3, INPUT_COUNT = 40, RANDOM_BYTES = 48, TAIL = 4000 };

/* Each test reads a byte of its own, and holds if that is below `bound`. */
typedef enum { END, IF, WHILE, CALL, RETURN, EXIT } Kind;

typedef struct {
  Kind kind;
  uint32_t bound, callee;
  uint32_t body, otherwise, next; /* statement 0 is an END */
  bool is_taken[2];
} Statement;

typedef struct {
  Random random;
  Vec(Statement) statements;
  uint32_t functions[FUNCTION_COUNT];
  uint32_t depth;
} Tree;

static uint32_t add_statement(Tree *tree, Statement statement) {
  vec_push(&tree->statements, statement);
  return (uint32_t)tree->statements.count - 1;
}

/* Only the first arm of an `if` outside loops leaves, so no code is dead and a loop has one exit.
 */
static uint32_t grow(Tree *tree, uint32_t function, unsigned room, bool in_loop, uint32_t last) {
  for (uint32_t left = room ? 1 + random_below(&tree->random, 2) : 0; left; left--) {
    uint32_t choice = random_below(&tree->random, 5), bound = 1 + random_below(&tree->random, 255);
    Statement statement = {.kind = IF, .bound = bound, .next = last};
    if (choice < 2 && function + 1 < FUNCTION_COUNT) {
      statement.kind = CALL;
      statement.callee = function + 1 + random_below(&tree->random, FUNCTION_COUNT - function - 1);
    } else if (choice == 2) {
      statement.kind = WHILE;
      statement.body = grow(tree, function, room - 1, true, 0);
    } else {
      uint32_t ending = 0;
      if (!in_loop && random_one_in(&tree->random, 3))
        ending = add_statement(tree, (Statement){.kind = RETURN + random_below(&tree->random, 2)});
      statement.body = grow(tree, function, room - 1, in_loop, ending);
      statement.otherwise = grow(tree, function, random_below(&tree->random, room), in_loop, 0);
    }
    last = add_statement(tree, statement);
  }
  return last;
}

static void print(const Tree *tree, uint32_t first, Text *text) {
  text_add(text, "{\n");
  for (const Statement *at = &tree->statements.items[first]; at->kind != END;
       at = &tree->statements.items[at->next]) {
    if (at->kind == IF || at->kind == WHILE) {
      text_add(text, "%s (*at++ < %u) ", at->kind == IF ? "if" : "while", at->bound);
      print(tree, at->body, text);
    } else if (at->kind == CALL) {
      text_add(text, "f%u();\n", at->callee);
    } else {
      text_add(text, at->kind == RETURN ? "return;\n" : "exit(0);\n");
    }
    if (at->kind == IF) {
      text_add(text, "else ");
      print(tree, at->otherwise, text);
    }
  }
  text_add(text, "}\n");
}

static void write_program(const Tree *tree, const char *path) {
  Text text = {0};
  text_add(&text, "void exit(int);\nstatic const unsigned char *at;\n");
  for (uint32_t function = FUNCTION_COUNT; function--;) {
    text_add(&text, "static void f%u(void) ", function);
    print(tree, tree->functions[function], &text);
  }
  text_add(&text, "int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {\n"
                  "at = data;\nf0();\nreturn 0;\n}\n");
  assert_true(file_write(path, text.items, text.count, &(Error){0}));
  vec_free(&text);
}

/* A run on `input`, or without one, the path that `choices` spell, which then go on as false. */
typedef struct {
  Tree *tree;
  const uint8_t *input;
  uint64_t choices;
  uint32_t length;
  double weight;
  unsigned later_rounds; /* of the loops that it is in */
  bool has_exited, has_no_path;
} Walk;

static double bits_of(const Statement *test, bool holds) {
  return 8 - log2(holds ? test->bound : 256 - test->bound);
}

static bool decide(Walk *walk, Statement *test) {
  bool counts = !walk->later_rounds && walk->length < walk->tree->depth;
  bool holds =
      walk->input ? *walk->input++ < test->bound : counts && walk->choices >> walk->length & 1;
  test->is_taken[holds] |= walk->input != NULL;
  if (counts) {
    walk->choices |= (uint64_t)holds << walk->length++;
    walk->weight *= exp2(bits_of(test, holds));
  }
  return holds;
}

/* False if the function is left. */
static bool interpret(Walk *walk, uint32_t first) {
  Statement *statements = walk->tree->statements.items;
  for (Statement *at = &statements[first]; at->kind != END; at = &statements[at->next]) {
    if (at->kind == EXIT) {
      walk->has_exited = true;
      walk->has_no_path = walk->later_rounds && walk->length < walk->tree->depth;
    } else if (at->kind == CALL) {
      interpret(walk, walk->tree->functions[at->callee]);
    } else if (at->kind == WHILE && decide(walk, at) && interpret(walk, at->body)) {
      walk->later_rounds++;
      while (decide(walk, at) && interpret(walk, at->body)) {
      }
      walk->later_rounds--;
    }
    if (walk->has_exited || at->kind == RETURN ||
        (at->kind == IF && !interpret(walk, decide(walk, at) ? at->body : at->otherwise)))
      return false;
  }
  return true;
}

static Walk take_walk(Tree *tree, const uint8_t *input, uint64_t choices) {
  Walk walk = {.tree = tree, .input = input, .choices = choices, .weight = 1};
  interpret(&walk, tree->functions[0]);
  return walk;
}

/* Sums 1/P over the paths that start with the first `fixed` choices. */
static double enumerate(Tree *tree, uint64_t choices, uint32_t fixed, uint64_t *count) {
  Walk walk = take_walk(tree, NULL, choices);
  ++*count;
  for (uint32_t i = fixed; i < walk.length; i++)
    walk.weight += enumerate(tree, choices | UINT64_C(1) << i, i + 1, count);
  return walk.weight;
}

typedef struct {
  double covered, total;
} Rarity;

/* Adds up the tests' weights, and returns the bits of the likeliest way to the end. */
static double weigh(const Tree *tree, uint32_t first, double bits, Rarity *sum, bool *is_called) {
  for (const Statement *at = &tree->statements.items[first]; at->kind != END;
       at = &tree->statements.items[at->next]) {
    if (at->kind == RETURN || at->kind == EXIT)
      return INFINITY;
    if (at->kind == CALL) {
      is_called[at->callee] = true;
      continue;
    }
    double sides[] = {bits + bits_of(at, false), bits + bits_of(at, true)};
    sum->total += sides[0] + sides[1];
    sum->covered += at->is_taken[0] * sides[0] + at->is_taken[1] * sides[1];
    bits = fmin(weigh(tree, at->otherwise, sides[0], sum, is_called),
                weigh(tree, at->body, sides[1], sum, is_called));
  }
  return bits;
}

static double plain_rarity_percent(const Tree *tree) {
  bool is_called[FUNCTION_COUNT] = {true};
  Rarity sum = {0};
  for (uint32_t function = 0; function < FUNCTION_COUNT; function++)
    if (is_called[function])
      weigh(tree, tree->functions[function], 0, &sum, is_called);
  return 100 * sum.covered / sum.total;
}

typedef struct {
  Tree tree;
  char *folder;
  Program *program;
  Model *model;
  Launch launch;
  Inputs inputs;
  uint8_t contents[INPUT_COUNT][RANDOM_BYTES + TAIL];
} Trial;

static void write_inputs(Trial *trial) {
  for (size_t i = 0; i < INPUT_COUNT; i++) {
    uint8_t *content = memset(trial->contents[i], 255, sizeof *trial->contents); /* ends loops */
    for (size_t byte = 0; byte < RANDOM_BYTES; byte++)
      content[byte] = (uint8_t)random_next(&trial->tree.random);
    vec_push(&trial->inputs, (Input){.path = text_format("%s/%zu", trial->folder, i)});
    assert_true(
        file_write(vec_last(&trial->inputs).path, content, sizeof *trial->contents, &(Error){0}));
  }
}

static void open_trial(Trial *trial, const char *folder, uint64_t seed) {
  Error error;
  Strings command = {0};
  Tree *tree = &trial->tree;
  trial->folder = text_copy(folder);
  tree->random.state = seed;
  tree->depth = 3 + random_below(&tree->random, 14);
  add_statement(tree, (Statement){.kind = END});
  for (uint32_t function = 0; function < FUNCTION_COUNT; function++)
    tree->functions[function] = grow(tree, function, 2 + (function == 0), false, 0);
  strings_add_format(&command, "%s/random.c", folder);
  write_program(tree, command.items[0]);
  write_inputs(trial);
  trial->program = program_open(command.items[0], &(ProgramOptions){0}, &error);
  if (!trial->program)
    fail_msg("%s", error.message);
  trial->model = model_new(program_module(trial->program), program_sites(trial->program),
                           &(ModelOptions){0}, &error);
  Limits limits = {.timeout_ms = 60000, .max_size = sizeof *trial->contents};
  assert_true(trial->model &&
              launch_init(&trial->launch, trial->program, &command, limits, &error));
  strings_free(&command);
}

static void close_trial(Trial *trial) {
  launch_free(&trial->launch);
  model_free(trial->model);
  program_close(trial->program);
  vec_each (input, &trial->inputs)
    free(input->path);
  vec_free(&trial->inputs);
  vec_free(&trial->tree.statements);
  free(trial->folder);
  free(trial);
}

static Coverage *open_coverage(Trial *trial, Corpora *corpora, bool keep_infeasible) {
  strings_add(&corpora->names, "random");
  Error error;
  Coverage *coverage =
      coverage_new((CoverageOptions){trial->program, trial->model, &trial->launch, corpora,
                                     trial->tree.depth, keep_infeasible, .jobs = 2},
                   &error);
  if (!coverage)
    fail_msg("%s", error.message);
  return coverage;
}

static void add_input(Corpora *corpora, const Input *input) {
  vec_push(&corpora->inputs, (Input){.path = text_copy(input->path)});
}

static double percent_of(const Coverage *coverage, size_t number) {
  const Measure *measure = &coverage->measures.items[number];
  return measure_percent(measure, measure_covered(measure, CORPUS_ALL));
}

static void assert_near(double value, double expected) {
  if (!(fabs(value - expected) <= 1e-9 * expected))
    fail_msg("%.12g is not %.12g", value, expected);
}

/* Adds the inputs a few at a time, and compares after each few. */
static void check_growth(Trial *trial, Coverage *coverage) {
  uint64_t count = 0;
  double total = enumerate(&trial->tree, 0, 0, &count), covered = 0;
  double before[MEASURE_RARE_PATH + 1] = {0};
  Map paths = {0};
  assert_int_equal(strtoull(census_count(coverage->census), NULL, 10), count);
  for (size_t i = 0; i < INPUT_COUNT; i++) {
    Walk walk = take_walk(&trial->tree, trial->contents[i], 0);
    if (!walk.has_no_path && map_add(&paths, walk.choices))
      covered += walk.weight;
    add_input(coverage->options.corpora, &trial->inputs.items[i]);
    if (i % 13 != 0)
      continue;
    assert_true(coverage_measure(coverage, &(Error){0}));
    assert_near(percent_of(coverage, MEASURE_RARE_PATH), 100 * covered / total);
    assert_near(percent_of(coverage, MEASURE_RARITY), plain_rarity_percent(&trial->tree));
    for (size_t measure = 0; measure < COUNT_OF(before); measure++) {
      assert_true(percent_of(coverage, measure) >= before[measure]);
      before[measure] = percent_of(coverage, measure);
    }
  }
  map_free(&paths);
}

/* No path of these programs is infeasible, so keeping those makes no difference either. */
static void check_other_order(Trial *trial, const Coverage *first) {
  Corpora corpora = {0};
  Coverage *coverage = open_coverage(trial, &corpora, true);
  for (size_t left = INPUT_COUNT; left; left--) {
    Input *drawn = &trial->inputs.items[random_below(&trial->tree.random, left)], kept = *drawn;
    add_input(&corpora, drawn);
    *drawn = trial->inputs.items[left - 1];
    trial->inputs.items[left - 1] = kept;
  }
  assert_true(coverage_measure(coverage, &(Error){0}));
  for (size_t i = 0; i < coverage->measures.count; i++)
    assert_true(measure_covered(&coverage->measures.items[i], CORPUS_ALL) ==
                measure_covered(&first->measures.items[i], CORPUS_ALL));
  assert_near(percent_of(coverage, MEASURE_RARE_PATH), percent_of(first, MEASURE_RARE_PATH));
  coverage_free(coverage);
  corpora_free(&corpora);
}

TEST(coverage_is_that_of_plain_enumeration) {
  char *folder = file_make_temporary_directory(NULL, &(Error){0});
  assert_non_null(folder);
  setenv("XDG_CACHE_HOME", folder, true);
  for (uint64_t seed = 0; seed < PROGRAM_COUNT; seed++) {
    Trial *trial = memory_new(1, sizeof *trial);
    Corpora corpora = {0};
    open_trial(trial, folder, seed);
    Coverage *coverage = open_coverage(trial, &corpora, false);
    check_growth(trial, coverage);
    check_other_order(trial, coverage);
    coverage_free(coverage);
    corpora_free(&corpora);
    close_trial(trial);
  }
  file_remove_tree(folder);
  free(folder);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(coverage_is_that_of_plain_enumeration)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
