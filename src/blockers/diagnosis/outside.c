#include "blockers/diagnosis/outside.h"

#include "instrument/editor.h"
#include "model/library.h"

/* Further back than this, nearly all of a large program has a part in any value. */
enum { PART_LIMIT = 120 };

typedef struct {
  LLVMValueRef value;
  bool is_index; /* it only chooses among things, whose own source counts */
} Ingredient;

typedef struct {
  const Dataflow *flow;
  Vec(Ingredient) ingredients;
  Map seen;
  bool has_arguments, has_argument_count;
  bool varies;         /* with the way that the run takes, which the input may choose */
  LLVMValueRef source; /* a call that asks the system */
} Recipe;

/* Whether `names`, each with a space on both sides, has the function's, or its large-file form. */
static bool is_among(LLVMValueRef function, const char *names) {
  const char *name = value_name(function);
  char *word =
      text_format(" %.*s ", (int)strlen(name) - (text_ends_with(name, "64") ? 2 : 0), name);
  bool found = strstr(names, word);
  free(word);
  return found;
}

/* They fail, or answer, by the name that is their first argument. */
static const char by_name[] = " getenv secure_getenv fopen freopen open opendir stat lstat access "
                              "readlink realpath mkdir chdir chmod unlink remove rename utime "
                              "dlopen popen system getpwnam ";

/* The input has no say in how these answer. */
static const char by_system[] = " isatty time clock clock_gettime gettimeofday getpid getuid "
                                "geteuid getgid getcwd gethostname getpwuid sysconf setlocale "
                                "nl_langinfo fstat fclose close fflush ferror fork pipe tmpfile "
                                "mkstemp socket pthread_create pthread_mutex_init ";

static void add(Recipe *recipe, LLVMValueRef value, bool is_index) {
  if (map_add(&recipe->seen, map_pointer_key(value) + is_index))
    vec_push(&recipe->ingredients, (Ingredient){value, is_index});
}

static bool add_external(Recipe *recipe, Ingredient call, LLVMValueRef callee) {
  EffectKind kind = library_effect(callee).kind;
  unsigned count = LLVMGetNumArgOperands(call.value);
  if (text_starts_with(value_name(callee), "getopt")) {
    recipe->has_arguments = true;
    recipe->source = call.value;
    return true;
  }
  if (is_among(callee, by_name) || is_among(callee, by_system)) {
    recipe->source = recipe->source ?: call.value;
    if (count && is_among(callee, by_name))
      add(recipe, LLVMGetOperand(call.value, 0), true);
    return true;
  }
  if (kind != EFFECT_INSPECT && kind != EFFECT_COMPARE && kind != EFFECT_PARSE &&
      !library_ctype(callee, (uint64_t[UINT8_MAX + 1]){0}))
    return false;
  for (unsigned i = 0; i < (kind == EFFECT_PARSE ? MIN(count, 1U) : count); i++)
    add(recipe, LLVMGetOperand(call.value, i), call.is_index);
  return true;
}

static bool add_handovers(Recipe *recipe, Ingredient ingredient) {
  Handovers handovers = {0};
  bool is_complete = dataflow_handovers(recipe->flow, ingredient.value, &handovers);
  bool is_number = LLVMGetTypeKind(LLVMTypeOf(ingredient.value)) != LLVMPointerTypeKind;
  for (size_t i = 0; is_complete && i < handovers.count; i++) {
    add(recipe, handovers.items[i].value, ingredient.is_index);
    recipe->varies |= !ingredient.is_index && handovers.items[i].value != handovers.items->value &&
                      (is_number || LLVMIsAGlobalVariable(handovers.items[i].value));
  }
  vec_free(&handovers);
  return is_complete;
}

static bool add_global(Recipe *recipe, LLVMValueRef global) {
  if (!LLVMIsDeclaration(global) || !is_among(global, " optarg optind optopt "))
    return LLVMIsGlobalConstant(global);
  recipe->has_argument_count |= is_among(global, " optind ");
  return recipe->has_arguments = true;
}

/* False if the input may have a part in it. */
static bool add_parts(Recipe *recipe, Ingredient ingredient) {
  LLVMValueRef value = ingredient.value;
  if (LLVMIsAGlobalVariable(value))
    return add_global(recipe, value);
  if (LLVMIsConstant(value) && !address_is_computed(value))
    return !LLVMIsAConstantExpr(value);
  if (LLVMIsAArgument(value) && !strcmp(value_name(LLVMGetParamParent(value)), "main")) {
    recipe->has_argument_count |= value_parameter_index(value) == 0;
    recipe->has_arguments = true;
    return value_parameter_index(value) < 2;
  }
  LLVMValueRef callee = value_is_call(value) ? editor_callee(value) : NULL;
  if (callee && LLVMIsDeclaration(callee))
    return add_external(recipe, ingredient, callee);
  if (add_handovers(recipe, ingredient))
    return true;
  bool is_made = LLVMIsALoadInst(value) || LLVMIsABinaryOperator(value) || LLVMIsACmpInst(value) ||
                 LLVMIsACastInst(value) || address_is_computed(value);
  for (unsigned i = 0; is_made && i < (unsigned)LLVMGetNumOperands(value); i++)
    add(recipe, LLVMGetOperand(value, i), ingredient.is_index || (i && address_is_computed(value)));
  return is_made;
}

bool outside_allocates(const Dataflow *flow, LLVMValueRef value) {
  Values targets = {0};
  if (value_is_call(value))
    dataflow_targets(flow, value, &targets);
  bool does = targets.count;
  vec_each (target, &targets)
    does &= LLVMIsDeclaration(*target) && effect_allocates(library_effect(*target));
  vec_free(&targets);
  return does;
}

const char *outside_function(const Dataflow *flow, LLVMValueRef call) {
  Values targets = {0};
  dataflow_targets(flow, call, &targets);
  const char *name = targets.count ? value_name(targets.items[0]) : "";
  vec_free(&targets);
  return name;
}

/* printf and its kin return a count, unless they fail. */
static bool wants_failed_print(Demand demand) {
  LLVMValueRef callee = value_is_call(demand.value) ? editor_callee(demand.value) : NULL;
  return callee && LLVMIsDeclaration(callee) && strstr(value_name(callee), "printf") &&
         (int64_t)demand.want.low < 0 && demand.want.span <= ~demand.want.low;
}

Influence outside_influence(const Dataflow *flow, Demand demand, bool reads_arguments) {
  if (wants_failed_print(demand))
    return (Influence){CONTROL_ENVIRONMENT, demand.value};
  if (outside_allocates(flow, demand.value))
    return (Influence){demand.want.span || demand.want.low ? CONTROL_INPUT : CONTROL_ALLOCATION,
                       demand.value};
  Recipe recipe = {.flow = flow};
  bool is_outside = true;
  add(&recipe, demand.value, false);
  for (size_t i = 0; is_outside && i < recipe.ingredients.count; i++)
    is_outside = i < PART_LIMIT && add_parts(&recipe, recipe.ingredients.items[i]);
  vec_free(&recipe.ingredients);
  map_free(&recipe.seen);
  /* A counter that is compared with the number of arguments is there to go through them. */
  if (!is_outside || (recipe.has_arguments && reads_arguments) ||
      (recipe.varies && !recipe.has_argument_count))
    return (Influence){CONTROL_INPUT, NULL};
  if (recipe.source && !text_starts_with(outside_function(flow, recipe.source), "getopt"))
    return (Influence){CONTROL_ENVIRONMENT, recipe.source};
  return (Influence){recipe.has_arguments ? CONTROL_OPTION : CONTROL_INPUT, recipe.source};
}
