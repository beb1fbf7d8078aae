/* Runs made-up programs on every input that matters: each path that a run covers must be among
 * those that were not proved infeasible. */
#include "modelled.h"

#include "model/paths/reduce.h"

#include <llvm-c/ExecutionEngine.h>
#include <setjmp.h>

enum { BATCHES = 8, PROGRAMS = 8, VALUES = 4, REPEATS = 3 };
typedef enum { HOOK_ENTER, HOOK_RETURN, HOOK_SITE } Hook;

static struct {
  const Sites *sites;
  Reducer *reducer;
  Random random;
  jmp_buf halt;
  Map keys;
  size_t runs, paths;
} stage;

static void hook(uint64_t kind, uint64_t number, uint64_t value) {
  if (kind == HOOK_ENTER)
    reducer_enter(stage.reducer, (uint32_t)number);
  if (kind == HOOK_RETURN)
    reducer_return(stage.reducer);
  if (kind != HOOK_SITE)
    return;
  const Site *site = &stage.sites->sites.items[number];
  uint32_t side = !site->is_switch && !value;
  for (uint32_t i = 1; site->is_switch && i < site->outcome_count; i++)
    side = site->cases[i - 1] == value ? i : side;
  reducer_outcome(stage.reducer, site->first_outcome + side);
}

static int chance(void) {
  return (int)random_below(&stage.random, 3);
}

static void stop(void) {
  longjmp(stage.halt, 1);
}

static void add_hook(LLVMValueRef before, Hook kind, size_t number, LLVMValueRef value) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(before));
  LLVMTypeRef word = LLVMInt64TypeInContext(context);
  LLVMTypeRef type =
      LLVMFunctionType(LLVMVoidTypeInContext(context), (LLVMTypeRef[]){word, word, word}, 3, false);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderBefore(builder, before);
  LLVMValueRef arguments[] = {LLVMConstInt(word, kind, false), LLVMConstInt(word, number, false),
                              value ? LLVMBuildZExtOrBitCast(builder, value, word, "")
                                    : LLVMConstNull(word)};
  LLVMValueRef address = LLVMConstIntToPtr(LLVMConstInt(word, (uintptr_t)hook, false),
                                           LLVMPointerTypeInContext(context, 0));
  LLVMBuildCall2(builder, type, address, arguments, 3, "");
  LLVMDisposeBuilder(builder);
}

static LLVMExecutionEngineRef compile_with_hooks(LLVMModuleRef original) {
  LLVMModuleRef module = LLVMCloneModule(original);
  Sites *sites = sites_index(module);
  vec_each (site, &sites->sites)
    add_hook(site->terminator, HOOK_SITE, (size_t)(site - sites->sites.items),
             LLVMGetOperand(site->terminator, 0));
  for (size_t i = 0; i < sites->functions.count; i++) {
    LLVMValueRef function = sites->functions.items[i].value;
    add_hook(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)), HOOK_ENTER, i, NULL);
    each_block (block, function) {
      if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
        add_hook(LLVMGetBasicBlockTerminator(block), HOOK_RETURN, i, NULL);
    }
  }
  sites_free(sites);
  LLVMExecutionEngineRef engine;
  char *message = NULL;
  assert_false(LLVMCreateMCJITCompilerForModule(&engine, module, NULL, 0, &message));
  LLVMAddGlobalMapping(engine, LLVMGetNamedFunction(module, "chance"), (void *)chance);
  LLVMAddGlobalMapping(engine, LLVMGetNamedFunction(module, "stop"), (void *)stop);
  return engine;
}

static void check_path(void *paths, const Path *path) {
  stage.runs++;
  if (map_add(&stage.keys, path->key)) {
    assert_true(paths_contain(paths, path));
    stage.paths++;
  }
}

/* UBSan would look for a signature before the function, which compiled-in-memory code lacks. */
__attribute__((no_sanitize("undefined"))) static void run(int (*entry)(uint8_t *), int *fuel,
                                                          unsigned input) {
  uint8_t bytes[MADE_UP_BYTES] = {input % VALUES, input / VALUES % VALUES,
                                  input / VALUES / VALUES % VALUES};
  *fuel = (int)random_below(&stage.random, 12);
  if (!setjmp(stage.halt))
    entry(bytes);
  reducer_finish(stage.reducer);
}

static void run_program(Modelled *made, LLVMExecutionEngineRef engine, unsigned program) {
  modelled_enter(made, program);
  uint32_t depth = program % 2 ? 6 : 60;
  Paths *paths = paths_new(made->model, (PathOptions){PATHS_INTER, .depth = depth});
  stage.reducer = reducer_new(made->model, depth, check_path, paths);
  const char *name = made->sites->functions.items[model_entry(made->model)].name;
  /* NOLINTBEGIN(performance-no-int-to-ptr) */
  int (*entry)(uint8_t *) = (int (*)(uint8_t *))LLVMGetFunctionAddress(engine, name);
  int *fuel = (int *)LLVMGetGlobalValueAddress(engine, "fuel");
  /* NOLINTEND(performance-no-int-to-ptr) */
  for (unsigned input = 0; input < REPEATS * VALUES * VALUES * VALUES; input++)
    run(entry, fuel, input);
  map_free(&stage.keys);
  reducer_free(stage.reducer);
  paths_free(paths);
}

static void no_covered_path_is_infeasible(void **state) {
  (void)state;
  LLVMLinkInMCJIT();
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  for (unsigned batch = 0; batch < BATCHES; batch++) {
    Modelled made = modelled_invent(100 + batch, PROGRAMS);
    stage.sites = made.sites;
    LLVMExecutionEngineRef engine = compile_with_hooks(made.module);
    for (unsigned program = 0; program < PROGRAMS; program++)
      run_program(&made, engine, program);
    LLVMDisposeExecutionEngine(engine);
    modelled_free(&made);
  }
  assert_true(stage.runs > 6000 && stage.paths > 500);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(no_covered_path_is_infeasible)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
