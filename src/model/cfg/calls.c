/* The call graph. An indirect call may go to any function of its type whose address is taken,
 * unless it is through a global variable that is only ever set to known functions. */
#include "model/structure.h"

static LLVMValueRef without_alias(LLVMValueRef value) {
  while (LLVMIsAGlobalAlias(value))
    value = LLVMAliasGetAliasee(value);
  return value;
}

void calls_find_pointees(Model *model) {
  each_function (function, model->module) {
    if (value_has_address_taken(function))
      vec_push(&model->pointees, function);
  }
}

static bool add_known_function(LLVMValueRef value, Values *functions) {
  if (!LLVMIsAFunction(value))
    return LLVMIsNull(value);
  value_add_once(functions, value);
  return true;
}

/* Adds all that a variable can hold, if nothing but loads and stores of functions touch it. */
static bool add_contents(LLVMValueRef variable, Values *functions) {
  if (!LLVMIsAGlobalVariable(variable) || !value_is_local(variable) ||
      !add_known_function(LLVMGetInitializer(variable), functions))
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsALoadInst(user) &&
        !(LLVMIsAStoreInst(user) && add_known_function(LLVMGetOperand(user, 0), functions)))
      return false;
  }
  return true;
}

void calls_targets(const Model *model, LLVMValueRef call, Values *targets) {
  LLVMValueRef callee = without_alias(LLVMGetCalledValue(call));
  if (LLVMIsAFunction(callee))
    vec_push(targets, callee);
  if (LLVMIsAFunction(callee) || LLVMIsAInlineAsm(callee))
    return;
  if (LLVMIsALoadInst(callee) && add_contents(LLVMGetOperand(callee, 0), targets))
    return;
  targets->count = 0;
  vec_each (function, &model->pointees) {
    if (LLVMGlobalGetValueType(*function) == LLVMGetCalledFunctionType(call))
      vec_push(targets, *function);
  }
}

static bool passes_own_function(const Model *model, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    if (LLVMIsAFunction(argument) && sites_find_function(model->sites, argument) != SITES_NONE)
      return true;
  }
  return false;
}

/* Calls come file by file, so remembering the last name is enough to share nearly all of them. */
static const char *file_of(Model *model, LLVMValueRef instruction) {
  unsigned length = 0;
  const char *name = LLVMGetDebugLocFilename(instruction, &length);
  if (!length)
    return "";
  const char *last = model->files.count ? vec_last(&model->files) : "";
  if (strlen(last) != length || memcmp(last, name, length) != 0)
    strings_add_format(&model->files, "%.*s", (int)length, name);
  return vec_last(&model->files);
}

bool calls_add(Model *model, LLVMValueRef instruction, uint32_t caller) {
  LLVMValueRef called = without_alias(LLVMGetCalledValue(instruction));
  Call call = {.is_indirect = !LLVMIsAFunction(called) && !LLVMIsAInlineAsm(called)};
  Values targets = {0};
  calls_targets(model, instruction, &targets);
  call.is_well_typed = true;
  vec_each (target, &targets) {
    call.is_well_typed &= LLVMGlobalGetValueType(*target) == LLVMGetCalledFunctionType(instruction);
    uint32_t function = sites_find_function(model->sites, *target);
    if (function != SITES_NONE)
      vec_push(&call.callees, (Callee){.function = function});
  }
  call.may_be_external = !targets.count || call.callees.count < targets.count;
  vec_free(&targets);
  if (!call.callees.count && !call.is_indirect && !passes_own_function(model, instruction))
    return false;
  call.site = (CallSite){instruction, caller, file_of(model, instruction),
                         LLVMGetDebugLocLine(instruction), LLVMGetDebugLocColumn(instruction)};
  vec_push(&model->calls, call);
  *map_at(&model->call_of_instruction, map_pointer_key(instruction)) = (uint32_t)model->calls.count;
  return true;
}

/* A function's steps are numbered in source order, so this is where to look for its calls. */
static Call *next_live_call(const Model *model, uint32_t function, uint32_t *step) {
  for (; *step < model->steps.count && model_step(model, *step)->function == function; ++*step) {
    const Step *candidate = model_step(model, *step);
    if (candidate->kind == STEP_CALL && candidate->rank != MODEL_NONE)
      return &model->calls.items[candidate->index];
  }
  return NULL;
}

typedef struct {
  uint32_t function, step, callee;
} Visit;

static void find_recursion(Model *model) {
  enum { UNSEEN, OPEN, CLOSED };
  uint8_t *states = memory_new(model->sites->functions.count, 1);
  Vec(Visit) stack = {0};
  vec_push(&stack, (Visit){model->entry, model->functions[model->entry].entry, 0});
  states[model->entry] = OPEN;
  while (stack.count) {
    Visit *visit = &vec_last(&stack);
    Call *call = next_live_call(model, visit->function, &visit->step);
    if (!call) {
      states[visit->function] = CLOSED;
      vec_push(&model->callees_first, visit->function);
      stack.count--;
    } else if (visit->callee == call->callees.count) {
      *visit = (Visit){visit->function, visit->step + 1, 0};
    } else {
      Callee *callee = &call->callees.items[visit->callee++];
      callee->is_recursive = states[callee->function] == OPEN;
      if (states[callee->function] == UNSEEN) {
        states[callee->function] = OPEN;
        vec_push(&stack, (Visit){callee->function, model->functions[callee->function].entry, 0});
      }
    }
  }
  vec_free(&stack);
  free(states);
}

static void reach(Model *model, uint32_t function, Indices *pending) {
  if (!model->functions[function].is_reachable)
    vec_push(pending, function);
  model->functions[function].is_reachable = true;
}

static void find_reachable(Model *model) {
  Indices pending = {0};
  reach(model, model->entry, &pending);
  while (pending.count) {
    uint32_t function = vec_pop(&pending), step = model->functions[function].entry;
    for (const Call *call; (call = next_live_call(model, function, &step)); step++) {
      vec_each (callee, &call->callees)
        reach(model, callee->function, &pending);
      vec_each (callee, &call->likely) {
        reach(model, *callee, &pending);
        vec_push(&model->functions[*callee].callers, model_step(model, step)->index);
      }
    }
  }
  vec_free(&pending);
}

void calls_search(Model *model) {
  find_recursion(model);
  find_reachable(model);
}

LLVMValueRef calls_argument(const Call *call, unsigned position) {
  LLVMValueRef instruction = call->site.instruction;
  bool calls_back = call->may_be_external && !call->is_indirect;
  return !calls_back && position < LLVMGetNumArgOperands(instruction)
             ? LLVMGetOperand(instruction, position)
             : NULL;
}
