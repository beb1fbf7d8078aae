/* Joins units into one module the way that the linker and the dynamic loader joined their code:
 * first the units of each image, then the images, where the first definition of a name wins and
 * hidden names stay within their own. */
#include "program/internal.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>

typedef Vec(LLVMModuleRef) Modules;

/* Every function, variable and alias that the module defines. */
static Values definitions(LLVMModuleRef module) {
  Values values = {0};
  each_function (function, module)
    if (!LLVMIsDeclaration(function))
      vec_push(&values, function);
  for (LLVMValueRef value = LLVMGetFirstGlobal(module); value; value = LLVMGetNextGlobal(value))
    if (!LLVMIsDeclaration(value) && LLVMGetLinkage(value) != LLVMAppendingLinkage)
      vec_push(&values, value);
  for (LLVMValueRef value = LLVMGetFirstGlobalAlias(module); value;
       value = LLVMGetNextGlobalAlias(value))
    vec_push(&values, value);
  return values;
}

static LLVMValueRef find_global(LLVMModuleRef module, const char *name) {
  return LLVMGetNamedFunction(module, name)
             ?: LLVMGetNamedGlobal(module, name)
                    ?: LLVMGetNamedGlobalAlias(module, name, strlen(name));
}

/* Sends a unit's references to `from`, which it does not define, to `to`. */
static void redirect(LLVMModuleRef module, const char *from, const char *to) {
  LLVMValueRef source = find_global(module, from), target = find_global(module, to);
  if (!source || !LLVMIsDeclaration(source))
    return;
  if (target) {
    LLVMReplaceAllUsesWith(source, target);
    if (LLVMIsAFunction(source))
      LLVMDeleteFunction(source);
    else
      LLVMDeleteGlobal(source);
  } else {
    LLVMSetValueName2(source, to, strlen(to));
  }
}

static void apply_wraps(LLVMModuleRef module, const Strings *wraps) {
  vec_each (name, wraps) {
    char *wrapper = text_format("__wrap_%s", *name), *real = text_format("__real_%s", *name);
    redirect(module, *name, wrapper);
    redirect(module, real, *name);
    free(wrapper);
    free(real);
  }
}

static void yield_to(LLVMModuleRef earlier, LLVMModuleRef later) {
  Values values = definitions(later);
  vec_each (value, &values) {
    if (LLVMGetLinkage(*value) != LLVMExternalLinkage)
      continue;
    LLVMValueRef rival = find_global(earlier, value_name(*value));
    if (rival && !LLVMIsDeclaration(rival) && LLVMGetLinkage(rival) == LLVMExternalLinkage)
      LLVMSetLinkage(*value, LLVMWeakAnyLinkage);
  }
  vec_free(&values);
}

/* Each link walks the whole of its first module, so linking by halves avoids quadratic time. */
static LLVMModuleRef link_modules(LLVMModuleRef *modules, size_t count) {
  if (count == 1)
    return modules[0];
  LLVMModuleRef earlier = link_modules(modules, count / 2);
  LLVMModuleRef later = link_modules(modules + count / 2, count - count / 2);
  if (!earlier || !later)
    return NULL;
  yield_to(earlier, later);
  return LLVMLinkModules2(earlier, later) ? NULL : earlier;
}

/* Whether something that is not in the module refers to this definition by its name or section. */
static bool is_exported(const Program *program, LLVMModuleRef module, LLVMValueRef value) {
  const char *name = value_name(value);
  size_t assembly_size;
  const char *assembly = LLVMGetModuleInlineAsm(module, &assembly_size);
  const char *section = LLVMIsAGlobalVariable(value) ? LLVMGetSection(value) : NULL;
  return !strcmp(name, "main") || !strcmp(name, HARNESS_ENTRY) ||
         !strcmp(name, "LLVMFuzzerInitialize") || strings_contain(&program->keep, name) ||
         map_find(&program->outside.needed, symbol_key(name)) || (section && *section) ||
         (assembly_size && strstr(assembly, name));
}

static void internalise(const Program *program, LLVMModuleRef module, bool only_hidden) {
  Values values = definitions(module);
  vec_each (value, &values) {
    if (only_hidden && LLVMGetVisibility(*value) != LLVMHiddenVisibility)
      continue;
    if (!value_is_local(*value) && is_exported(program, module, *value))
      continue;
    if (!value_is_local(*value))
      LLVMSetLinkage(*value, LLVMInternalLinkage);
    if (!LLVMIsAGlobalAlias(*value))
      LLVMSetComdat(*value, NULL);
  }
  vec_free(&values);
}

/* Static functions that share a name are told apart by a dot and a number. */
static bool is_asked_for(const Program *program, const char *name) {
  vec_each (kept, &program->keep)
    if (strlen(*kept) == strcspn(name, ".") && text_starts_with(name, *kept))
      return true;
  return false;
}

static bool remove_dead_code(const Program *program, LLVMModuleRef module, Error *error) {
  Values statics = {0};
  each_function (function, module) {
    if (value_is_local(function) && is_asked_for(program, value_name(function))) {
      LLVMSetLinkage(function, LLVMExternalLinkage);
      vec_push(&statics, function);
    }
  }
  bool ok = sites_run_passes(module, "globaldce", NULL, error);
  vec_each (function, &statics)
    LLVMSetLinkage(*function, LLVMInternalLinkage);
  vec_free(&statics);
  return ok;
}

static bool explain_link(const Program *program, const Workspace *workspace, Error *error) {
  return error_set(error, "cannot join the units of '%s': %s", program->name, workspace->complaint);
}

static bool link_image(const Program *program, size_t image, const Bytes *bitcodes,
                       Workspace *workspace, Modules *images, Error *error) {
  Modules units = {0};
  bool ok = true;
  for (size_t index = 0; ok && index < program->units.count; index++) {
    if (program->units.items[index].image != image)
      continue;
    vec_push(&units, bitcode_read(workspace, &bitcodes[index], error));
    ok = vec_last(&units);
    if (ok)
      apply_wraps(vec_last(&units), &program->images.items[image].wraps);
  }
  if (ok && units.count) {
    vec_push(images, link_modules(units.items, units.count));
    ok = vec_last(images) || explain_link(program, workspace, error);
    if (ok)
      internalise(program, vec_last(images), true);
  }
  vec_free(&units);
  return ok;
}

bool merge_units(Program *program, const Bytes *bitcodes, Error *error) {
  Workspace workspace;
  workspace_open(&workspace);
  Modules images = {0};
  bool ok = true;
  for (size_t image = 0; ok && image < program->images.count; image++)
    ok = link_image(program, image, bitcodes, &workspace, &images, error);
  LLVMModuleRef module = ok && images.count ? link_modules(images.items, images.count) : NULL;
  ok = ok && (module || explain_link(program, &workspace, error));
  if (ok) {
    resolvers_defer(module);
    internalise(program, module, false);
    ok = remove_dead_code(program, module, error);
  }
  if (ok)
    bitcode_write(module, &program->bitcode);
  vec_free(&images);
  workspace_close(&workspace);
  return ok;
}
