/* Takes the sites that test one value, and tries each constant among its origins on their sides. */
#include "model/paths/needs.h"

#include "expr/cone.h"
#include "model/library.h"
#include "model/selectivity/holdings.h"
#include "model/selectivity/terms.h"

/* Steps of one walk. A function can have hundreds of callers, so an argument gets few. */
enum { VALUE_WALK_LIMIT = 600, ARGUMENT_WALK_LIMIT = 48 };

typedef struct {
  const Model *model;
  OriginIndex index;
  Holdings holdings;
  Map step_of_instruction; /* counted from 1 */
  Terms terms;
  Cone cone;
  Roots roots;
  Roots loose; /* constants that are stored in arrays or through pointers */
} Finder;

/* A side of a site that tests `subject` alone. */
typedef struct {
  LLVMValueRef subject;
  NodeId condition; /* in the cone; NODE_NONE if the subject is a pointer */
  bool wants_null;
  const ModelOutcome *outcome;
} Test;

typedef enum { TAKES_NOT, TAKES_PERHAPS, TAKES_SURELY } Verdict;

static bool is_never_null(LLVMValueRef pointer) {
  LLVMValueRef callee = value_is_call(pointer) ? LLVMGetCalledValue(pointer) : NULL;
  return LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalValue(pointer) || LLVMIsAArgument(pointer) ||
         value_opcode(pointer) == LLVMGetElementPtr ||
         (callee && LLVMIsAFunction(callee) && effect_allocates(library_effect(callee)));
}

static Verdict judge(Finder *finder, const Test *test, Root root) {
  if (LLVMIsUndef(root.value))
    return TAKES_NOT;
  if (!test->condition && (LLVMIsNull(root.value) || is_never_null(root.value)))
    return (LLVMIsNull(root.value) != 0) == test->wants_null ? TAKES_SURELY : TAKES_NOT;
  if (!test->condition || !LLVMIsAConstantInt(root.value))
    return TAKES_PERHAPS;
  uint64_t mask = node_mask(LLVMGetIntTypeWidth(LLVMTypeOf(test->subject)));
  cone_set(&finder->cone, finder->cone.variables.items[0], root_constant(root) & mask);
  return cone_value(&finder->cone, test->condition) ? TAKES_SURELY : TAKES_NOT;
}

static bool any_takes(Finder *finder, const Test *test, Verdict least) {
  vec_each (root, &finder->roots) {
    if (judge(finder, test, *root) >= least)
      return true;
  }
  return false;
}

/* Where the value is one of some constants, or a constant beside a byte, a root that might give it
 * counts for nothing against one that surely does. A constant that is not among the roots may have
 * come through an array, as a parser's state does through its stack. */
static Verdict least_verdict(Finder *finder, const Test *test) {
  if (!test->condition)
    return TAKES_PERHAPS;
  const Holding *holding = holding_of(&finder->holdings, test->subject);
  if (holding->kind != HOLDS_CONSTANTS && !test->outcome->is_unusual)
    return TAKES_PERHAPS;
  if (holding->kind == HOLDS_CONSTANTS && holding->is_open &&
      !any_takes(finder, test, TAKES_SURELY))
    vec_each (root, &finder->loose) {
      if (LLVMTypeOf(root->value) == LLVMTypeOf(test->subject) &&
          judge(finder, test, *root) == TAKES_SURELY)
        vec_push(&finder->roots, *root);
    }
  return any_takes(finder, test, TAKES_SURELY) ? TAKES_SURELY : TAKES_PERHAPS;
}

static uint32_t step_of(const Finder *finder, LLVMValueRef instruction) {
  return map_get(&finder->step_of_instruction, map_pointer_key(instruction)) - 1;
}

static void find_givers(Finder *finder, const Test *test, Need *need) {
  finder->roots.count = 0;
  if (!roots_find(&finder->index, test->subject, VALUE_WALK_LIMIT, &finder->roots))
    return;
  Verdict least = least_verdict(finder, test);
  bool is_never_given = /* such as a flag that the harness leaves off */
      !test->outcome->is_dependent && finder->roots.count &&
      !any_takes(finder, test, TAKES_PERHAPS);
  if (least != TAKES_SURELY && test->condition && !value_is_call(test->subject) && !is_never_given)
    return; /* it is a count, or input: where that was stored says little about its value */
  need->kind = NEED_GIVER;
  need->is_settled = least == TAKES_SURELY || !test->condition;
  need->call = map_get(&finder->model->call_of_instruction, map_pointer_key(test->subject)) - 1;
  vec_each (root, &finder->roots) {
    if (judge(finder, test, *root) < least)
      continue;
    if (!root->giver) {
      need->kind = NEED_NOTHING;
      return;
    }
    if (step_of(finder, root->giver) != MODEL_NONE)
      vec_push(&need->givers, step_of(finder, root->giver));
  }
}

/* Most tests of a parameter for NULL are precautions, so only a NULL that is in plain sight counts.
 */
static bool may_take(Finder *finder, const Test *test, LLVMValueRef argument) {
  finder->roots.count = 0;
  bool is_precaution = !test->condition && test->wants_null;
  if (is_precaution && LLVMIsALoadInst(argument))
    return false;
  if (!roots_find(&finder->index, argument, ARGUMENT_WALK_LIMIT, &finder->roots))
    return !is_precaution;
  vec_each (root, &finder->roots) {
    if (judge(finder, test, *root) >= (is_precaution ? TAKES_SURELY : TAKES_PERHAPS))
      return true;
  }
  return false;
}

static void find_calls(Finder *finder, const Test *test, uint32_t function, Need *need) {
  const Model *model = finder->model;
  if (function == model->entry || !model->functions[function].callers.count)
    return;
  *need = (Need){NEED_CALL, .parameter = value_parameter_index(test->subject), .call = MODEL_NONE};
  vec_each (number, &model->functions[function].callers) {
    const Call *call = &model->calls.items[*number];
    LLVMValueRef argument = calls_argument(call, need->parameter);
    if (!argument || LLVMTypeOf(argument) != LLVMTypeOf(test->subject) ||
        may_take(finder, test, argument))
      vec_push(&need->givers, call->step);
  }
}

/* False unless the side compares a pointer with NULL, or has one variable, an integer. */
static bool read_test(Finder *finder, const Site *site, uint32_t side, Test *test) {
  LLVMValueRef condition = LLVMGetOperand(site->terminator, 0);
  *test = (Test){.outcome = &finder->model->outcomes[side]};
  if (LLVMIsAICmpInst(condition) && LLVMIsAConstantPointerNull(LLVMGetOperand(condition, 1))) {
    test->subject = LLVMGetOperand(condition, 0);
    test->wants_null =
        (LLVMGetICmpPredicate(condition) == LLVMIntEQ) == (side == site->first_outcome);
    return true;
  }
  NodeId term = terms_side(&finder->terms, side);
  if (!term)
    return false;
  Formula formula = pool_formula(&finder->terms.pool);
  Cone *cone = &finder->cone;
  cone_attach(cone, &formula);
  test->condition = cone_add(cone, term, SIZE_MAX);
  if (cone->variables.count == 1)
    test->subject =
        terms_variable(&finder->terms, cone->origins.items[cone->variables.items[0]])->origin;
  return test->subject && LLVMGetTypeKind(LLVMTypeOf(test->subject)) == LLVMIntegerTypeKind;
}

static void find_in_function(Finder *finder, uint32_t function, Need *needs) {
  const Model *model = finder->model;
  finder->terms = terms_of_function(model, function, TERMS_TO_COUNT);
  vec_each (number, &model->functions[function].order) {
    const Step *step = model_step(model, *number);
    /* The figures of a comparison of texts already hold all that its callee costs. */
    if (step->kind != STEP_SITE || map_get(&model->comparison_of_site, step->index))
      continue;
    each_edge (edge, model, step) {
      Test test;
      if (!read_test(finder, &model->sites->sites.items[step->index], edge->outcome, &test))
        continue;
      if (LLVMIsAArgument(test.subject))
        find_calls(finder, &test, function, &needs[edge->outcome]);
      else
        find_givers(finder, &test, &needs[edge->outcome]);
    }
  }
  terms_free(&finder->terms);
}

static void note_if_loose(Finder *finder, LLVMValueRef instruction) {
  LLVMValueRef stored = LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
  if (stored && LLVMIsAConstantInt(stored) && !origins_place(&finder->index, instruction))
    vec_push(&finder->loose, (Root){.value = stored, .giver = instruction, .width = 64});
}

Need *needs_find(const Model *model) {
  Need *needs = memory_new(model->sites->site_of_outcome.count + 1, sizeof *needs);
  Finder finder = {.model = model, .index = origins_index(model)};
  finder.holdings.index = &finder.index;
  for (uint32_t number = 0; number < model->steps.count; number++) {
    each_step_instruction (instruction, model_step(model, number)) {
      *map_at(&finder.step_of_instruction, map_pointer_key(instruction)) = number + 1;
      note_if_loose(&finder, instruction);
    }
  }
  for (uint32_t function = 0; function < model->sites->functions.count; function++)
    if (model->functions[function].is_reachable)
      find_in_function(&finder, function, needs);
  holdings_free(&finder.holdings);
  origins_free(&finder.index);
  map_free(&finder.step_of_instruction);
  cone_free(&finder.cone);
  vec_free(&finder.roots);
  vec_free(&finder.loose);
  return needs;
}

void needs_free(const Model *model, Need *needs) {
  for (size_t i = 0; i < model->sites->site_of_outcome.count; i++)
    vec_free(&needs[i].givers);
  free(needs);
}
