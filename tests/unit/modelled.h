/* For tests of the model: makes one from C text, and makes up programs. */
#pragma once

#include "bitcode.h"

#include "base/random.h"
#include "model/structure.h"

typedef struct {
  LLVMContextRef context;
  LLVMModuleRef module;
  Sites *sites;
  Model *model;
} Modelled;

static inline Modelled modelled_compile(const char *text) {
  Error error;
  Modelled made = {.context = LLVMContextCreate()};
  char *directory = file_make_temporary_directory(NULL, &error);
  char *source = text_format("%s/a.c", directory), *output = text_format("%s/a.bc", directory);
  assert_true(file_write(source, text, strlen(text), &error));
  made.module = bitcode_compile(made.context, source, output);
  assert_true(sites_normalise(made.module, &error));
  made.sites = sites_index(made.module);
  file_remove_tree(directory);
  free(directory);
  free(source);
  free(output);
  return made;
}

static inline void modelled_model(Modelled *made, ModelOptions options) {
  Error error;
  model_free(made->model);
  made->model = model_new(made->module, made->sites, &options, &error);
  assert_non_null(made->model);
}

static inline void modelled_free(Modelled *made) {
  model_free(made->model);
  sites_free(made->sites);
  LLVMDisposeModule(made->module);
  LLVMContextDispose(made->context);
}

enum { MADE_UP_FUNCTIONS = 3, MADE_UP_BYTES = 3 };

typedef struct {
  Random random;
  Text text;
  unsigned program;
} Inventor;

static inline void invent_condition(Inventor *inventor) {
  static const char *const subjects[] = {
      "in[0]",         "in[1]",   "in[2]", "in[0]", "v", "v", "kept", "table[in[1] & 3]",
      "in[0] + in[2]", "chance()"};
  static const char *const signs[] = {"==", "==", "!=", "<"};
  Random *random = &inventor->random;
  const char *subject = subjects[random_below(random, COUNT_OF(subjects))];
  const char *sign = signs[random_below(random, COUNT_OF(signs))];
  text_add(&inventor->text, "%s %s %u", subject, sign, random_below(random, 3));
}

static inline void invent_statement(Inventor *inventor, unsigned nesting, bool in_loop);

static inline void invent_block(Inventor *inventor, unsigned nesting, bool in_loop) {
  text_add(&inventor->text, "{\n");
  for (uint32_t count = 1 + random_below(&inventor->random, nesting ? 2 : 4); count--;)
    invent_statement(inventor, nesting + 1, in_loop);
  text_add(&inventor->text, "}\n");
}

/* `fuel` ends every loop and every recursion. */
static inline void invent_statement(Inventor *inventor, unsigned nesting, bool in_loop) {
  Text *text = &inventor->text;
  uint32_t kind = random_below(&inventor->random, nesting < 3 ? 16 : 8);
  uint32_t n = random_below(&inventor->random, 3);
  if (kind < 2) {
    text_add(text, "if (fuel-- > 0) v = f%u_%u(in);\n", inventor->program, n);
  } else if (kind == 2) {
    text_add(text, "v = (chance() ? f%u_1 : f%u_2)(in);\n", inventor->program, inventor->program);
  } else if (kind < 6) {
    text_add(text, (const char *[]){"v = %u;\n", "kept = in[%u];\n", "in[%u] ^= 1;\n"}[kind - 3],
             n);
  } else if (kind < 8) {
    text_add(text, "if (");
    invent_condition(inventor);
    text_add(text,
             in_loop && n     ? ") break;\n"
             : kind == 6 || n ? ") return %u;\n"
                              : ") stop();\n",
             n);
  } else if (kind < 14) {
    text_add(text, kind < 12 ? "if (" : "while (fuel-- > 0 && ");
    invent_condition(inventor);
    text_add(text, ") ");
    invent_block(inventor, nesting, in_loop || kind >= 12);
  } else {
    text_add(text, "switch (in[%u]) { case 0: case 2: ", n);
    invent_block(inventor, nesting, in_loop);
    text_add(text, "case 1: v++; }\n");
  }
}

/* Programs that start at f0_0, f1_0 and so on. They get three bytes, and call chance() for numbers
 * that are no input, and stop() to halt. */
static inline Modelled modelled_invent(uint64_t seed, unsigned count) {
  Inventor inventor = {.random = {seed}};
  Text *text = &inventor.text;
  text_add(text, "int chance(void); _Noreturn void stop(void); int fuel; static int kept;\n"
                 "static const char table[] = {2, 0, 0, 1};\n");
  for (; inventor.program < count; inventor.program++) {
    for (unsigned i = 0; i < MADE_UP_FUNCTIONS; i++)
      text_add(text, "int f%u_%u(unsigned char *in);\n", inventor.program, i);
    for (unsigned i = 0; i < MADE_UP_FUNCTIONS; i++) {
      text_add(text, "int f%u_%u(unsigned char *in) {\nint v = 0;\nif (--fuel < -20) stop();\n",
               inventor.program, i);
      invent_block(&inventor, 0, false);
      text_add(text, "return v;\n}\n");
    }
  }
  Modelled made = modelled_compile(text->items);
  vec_free(text);
  return made;
}

static inline void modelled_enter(Modelled *made, unsigned program) {
  char *entry = text_format("f%u_0", program);
  modelled_model(made, (ModelOptions){.entry = entry});
  free(entry);
}
