/* Building variants. The object and the executable are cached apart, so a new runtime or a changed
 * library costs only a link. */
#include "program/internal.h"

#include "base/file.h"
#include "base/notify.h"
#include "base/process.h"

#include "VARIANT_FINGERPRINT.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Target.h>

typedef struct {
  const Variant *variant;
  char *runtime; /* the archive's path; NULL for none */
  uint64_t object_key, key;
  const char *executable;
} Job;

typedef struct {
  const Program *program;
  Vec(Job *) pending;
} Batch;

static LLVMTargetMachineRef new_machine(LLVMModuleRef module, unsigned level, Error *error) {
  const char *triple = LLVMGetTarget(module);
  LLVMTargetRef target;
  char *message;
  if (!LLVMGetTargetFromTriple(triple, &target, &message))
    return LLVMCreateTargetMachine(target, triple, "", "", (LLVMCodeGenOptLevel)level,
                                   LLVMRelocStatic, LLVMCodeModelSmall);
  error_set(error, "LLVM cannot generate code for '%s': %s", triple, message);
  LLVMDisposeMessage(message);
  return NULL;
}

/* Several of LLVM's passes take time and memory by the square of a function's branches. The largest
 * interpreters stay well below this, and only generated code goes beyond it. */
enum { MOST_SITES_TO_OPTIMISE = 5000 };

static bool is_huge(const Sites *sites, const SiteFunction *function) {
  size_t count = 0;
  for (uint32_t i = 0; i < function->site_count; i++)
    count += !sites->sites.items[function->first_site + i].is_label;
  return count > MOST_SITES_TO_OPTIMISE;
}

static void leave_unoptimised(LLVMValueRef function) {
  static const char *const contrary[] = {"alwaysinline", "optsize", "minsize"};
  static const char *const wanted[] = {"optnone", "noinline"};
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  for (size_t i = 0; i < COUNT_OF(contrary); i++)
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                   value_attribute_kind(contrary[i]));
  for (size_t i = 0; i < COUNT_OF(wanted); i++)
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, value_attribute_kind(wanted[i]), 0));
}

static bool instrument(const Variant *variant, LLVMModuleRef module, Error *error) {
  if (!variant->instrument)
    return true;
  Sites *sites = sites_index(module);
  vec_each (function, &sites->functions)
    if (is_huge(sites, function))
      leave_unoptimised(function->value);
  char *message = NULL;
  bool ok = variant->instrument(module, sites, error) &&
            (!LLVMVerifyModule(module, LLVMReturnStatusAction, &message) ||
             error_set(error, "instrumenting the %s build made invalid code, a fault in byway\n%s",
                       variant->name, message));
  LLVMDisposeMessage(message);
  sites_free(sites);
  return ok;
}

static bool emit(Workspace *workspace, LLVMTargetMachineRef machine, LLVMModuleRef module,
                 Bytes *object, Error *error) {
  char *message = NULL;
  LLVMMemoryBufferRef buffer;
  constructors_place(module);
  if (!LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &buffer))
    bitcode_take_buffer(buffer, object);
  bool ok = (!message && !*workspace->complaint) ||
            error_set(error, "LLVM cannot generate the program's code: %s",
                      message ?: workspace->complaint);
  LLVMDisposeMessage(message);
  return ok;
}

static bool compile(const Program *program, const Variant *variant, Bytes *object, Error *error) {
  Workspace workspace;
  workspace_open(&workspace);
  LLVMModuleRef module = bitcode_read(&workspace, &program->bitcode, error);
  LLVMTargetMachineRef machine = module ? new_machine(module, variant->level, error) : NULL;
  bool ok = machine && instrument(variant, module, error) &&
            (!variant->passes || sites_run_passes(module, variant->passes, machine, error)) &&
            emit(&workspace, machine, module, object, error);
  workspace_close(&workspace);
  if (machine)
    LLVMDisposeTargetMachine(machine);
  return ok;
}

static bool run_job(void *context, size_t index, Error *error) {
  const Program *program = ((const Batch *)context)->program;
  Job *job = ((const Batch *)context)->pending.items[index];
  Bytes content = {0};
  const char *object = cache_find(program->cache, job->object_key, CACHE_OBJECT, NULL);
  if (!object && compile(program, job->variant, &content, error))
    object = cache_store(program->cache, job->object_key, CACHE_OBJECT, &content, error);
  if (object && executable_link(program, object, job->runtime, &content, error))
    job->executable = cache_store(program->cache, job->key, CACHE_EXECUTABLE, &content, error);
  vec_free(&content);
  return job->executable;
}

static bool plan_job(const Program *program, const Variant *variant, Job *job, Error *error) {
  uint64_t key = hash_add_text(program->key, VARIANT_FINGERPRINT);
  key = hash_add_text(hash_add_text(key, variant->name), variant->passes ?: "");
  *job = (Job){.variant = variant, .object_key = hash_mix(key, variant->level)};
  job->key =
      hash_add_texts(hash_mix(job->object_key, program->outside.key), &program->outside.arguments);
  if (!variant->runtime)
    return true;
  char *relative = text_format("lib/byway/%s", variant->runtime);
  job->runtime = file_in_installation(relative);
  Bytes archive = {0};
  bool ok = file_read(job->runtime, &archive, error) ||
            error_set(error, "byway's runtime '%s' is missing\nInstall byway again.", job->runtime);
  job->key = hash_mix(job->key, hash_bytes(archive.items, archive.count));
  vec_free(&archive);
  free(relative);
  return ok;
}

static void announce(const Batch *batch) {
  enum { SITES_BUILT_IN_A_MOMENT = 1000 };
  const Program *program = batch->program;
  Text names = {0};
  vec_each (job, &batch->pending)
    text_add(&names, "%s%s", names.count ? ", " : "", (*job)->variant->name);
  if (program->units.count > 1 || program->sites->sites.count > SITES_BUILT_IN_A_MOMENT)
    notify_format(program->notify, "building variants: %s (cached for next time)", names.items);
  vec_free(&names);
  vec_each (function, &program->sites->functions)
    if (is_huge(program->sites, function))
      notify_format(program->notify,
                    "'%s' has %u branches, so it takes a while, and is not optimised",
                    function->name, function->site_count);
}

static bool run_batch(const Batch *batch, Error *error) {
  announce(batch);
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMInitializeNativeAsmParser();
  return process_in_parallel(batch->pending.count, batch->program->jobs, run_job, (void *)batch,
                             error);
}

bool program_build(Program *program, const Variant *const *variants, size_t count, Strings *paths,
                   Error *error) {
  Job *jobs = memory_new(count + 1, sizeof *jobs);
  Batch batch = {.program = program};
  bool ok = true;
  for (Job *job = jobs; ok && job < jobs + count; job++) {
    ok = plan_job(program, variants[job - jobs], job, error);
    if (ok && !(job->executable = cache_find(program->cache, job->key, CACHE_EXECUTABLE, NULL)))
      vec_push(&batch.pending, job);
  }
  ok = ok && (!batch.pending.count || run_batch(&batch, error));
  cache_trim(program->cache);
  for (Job *job = jobs; job < jobs + count; job++) {
    if (ok)
      strings_add(paths, job->executable);
    free(job->runtime);
  }
  vec_free(&batch.pending);
  free(jobs);
  return ok;
}
