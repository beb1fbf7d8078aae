/* Instruments the probe: an inline counter for each outcome, by context (see abi/probe.h).
 *
 * Counters go in before optimising, so they count the source's branches, whatever becomes of them.
 * Nothing here calls or branches, and alias tags tell LLVM that counters and the program's memory
 * are apart, so the program is optimised much as it would be alone. */
#include "instrument/context.h"
#include "instrument/instrument.h"
#include "instrument/probing.h"

enum {
  CONTEXT_BITS_LIMIT = 10,
  FUNCTION_SIZE_LIMIT = 1 << 16, /* of all its regions */
  INDIRECT_CALLERS = 8,          /* a guess, for a function whose address is taken */
#ifdef __x86_64__
  PAGE_ALIGNMENT = 1 << 12, /* no more, as each run from a snapshot copies the gap that it leaves */
#else
  PAGE_ALIGNMENT = 1 << 16, /* the largest page of any system */
#endif
};

static bool is_call_of(LLVMValueRef user, LLVMValueRef function) {
  return value_is_call(user) && LLVMGetCalledValue(user) == function;
}

/* How many chains of `depth` call sites lead to the function; past `enough`, no exact figure. */
static size_t count_contexts(LLVMValueRef function, unsigned depth, size_t enough) {
  size_t count = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(function); depth && use && count < enough;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    count += is_call_of(user, function)
                 ? count_contexts(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)),
                                  depth - 1, enough)
                 : INDIRECT_CALLERS * depth;
  }
  return MAX(count, 1);
}

static uint32_t round_up(size_t size, uint32_t alignment) {
  return (uint32_t)((size + alignment - 1) / alignment * alignment);
}

static Placement place(const SiteFunction *function, uint32_t offset) {
  Placement placement = {.offset = offset,
                         .stride = round_up(function->outcome_count + 1, REGION_ALIGNMENT),
                         .is_counted =
                             !editor_is_naked(function->value) &&
                             (function->site_count || value_has_address_taken(function->value))};
  size_t contexts = count_contexts(function->value, 2, 1 << CONTEXT_BITS_LIMIT);
  size_t wanted = contexts == 1 ? 1 : 3 * contexts; /* room to spare, as contexts are hashed */
  while (placement.context_bits < CONTEXT_BITS_LIMIT && 1U << placement.context_bits < wanted &&
         placement.stride << placement.context_bits < FUNCTION_SIZE_LIMIT)
    placement.context_bits++;
  return placement;
}

static void lay_out(Probe *probe) {
  const Sites *sites = probe->editor.sites;
  size_t count = sites->functions.count;
  ProbeLayout *layout = memory_new(1, sizeof *layout + (count + 1) * sizeof *layout->functions);
  probe->layout = layout;
  probe->placements = memory_new(count, sizeof *probe->placements);
  layout->outcome_count = (uint32_t)sites->site_of_outcome.count;
  layout->function_count = (uint32_t)count;
  layout->site_count = (uint32_t)sites->sites.count;
  for (size_t i = 0; i < count; i++) {
    const SiteFunction *function = &sites->functions.items[i];
    layout->functions[i] = (ProbeFunction){function->first_outcome, function->outcome_count};
    Placement placement = probe->placements[i] = place(function, layout->counters_size);
    if (placement.is_counted) {
      layout->counters_size += placement.stride << placement.context_bits;
      layout->list_capacity += 2U << placement.context_bits; /* threads may list a region twice */
    }
  }
  probing_lay_out_tables(probe);
  layout->list_capacity++;
  layout->counters_size += EXIT_STATUS_COUNT;
  layout->counters_offset =
      round_up(sizeof(ProbeList) + layout->list_capacity * sizeof(ProbeRegion), PAGE_ALIGNMENT);
  layout->memory_size = layout->counters_offset + round_up(layout->counters_size, PAGE_ALIGNMENT);
}

static LLVMValueRef add_zeros(Editor *editor, const char *name, uint64_t size) {
  LLVMTypeRef type = LLVMArrayType2(editor->i8, size);
  LLVMValueRef global = LLVMAddGlobal(editor->module, type, name);
  LLVMSetInitializer(global, LLVMConstNull(type));
  LLVMSetVisibility(global, LLVMHiddenVisibility);
  return global;
}

static void emit_globals(Probe *probe) {
  Editor *editor = &probe->editor;
  size_t size = sizeof *probe->layout + (probe->layout->function_count + 1) * sizeof(ProbeFunction);
  LLVMValueRef content =
      LLVMConstStringInContext(editor->context, (const char *)probe->layout, (unsigned)size, true);
  LLVMValueRef layout = LLVMAddGlobal(editor->module, LLVMTypeOf(content), "__byway_layout");
  LLVMSetInitializer(layout, content);
  LLVMSetGlobalConstant(layout, true);
  LLVMSetAlignment(layout, _Alignof(ProbeLayout));

  probe->memory = add_zeros(editor, "__byway_memory", probe->layout->memory_size);
  LLVMSetAlignment(probe->memory, PAGE_ALIGNMENT);
  probe->bypasses = add_zeros(editor, "__byway_bypasses", probe->layout->site_count + 1);
}

/* A tag for type-based alias analysis. Accesses with different ones never overlap. */
static LLVMValueRef make_tag(Editor *editor, const char *name) {
  LLVMContextRef context = editor->context;
  LLVMMetadataRef zero = LLVMValueAsMetadata(editor_i64(editor, 0));
  LLVMMetadataRef root_name = LLVMMDStringInContext2(context, "byway", strlen("byway"));
  LLVMMetadataRef type =
      LLVMMDNodeInContext2(context,
                           (LLVMMetadataRef[]){LLVMMDStringInContext2(context, name, strlen(name)),
                                               LLVMMDNodeInContext2(context, &root_name, 1), zero},
                           3);
  return LLVMMetadataAsValue(
      context, LLVMMDNodeInContext2(context, (LLVMMetadataRef[]){type, type, zero}, 3));
}

LLVMValueRef probing_enter_region(Probe *probe, uint32_t function, uint32_t first,
                                  LLVMValueRef offset) {
  Editor *editor = &probe->editor;
  LLVMBuilderRef builder = editor->builder;
  LLVMValueRef start = editor_i64(editor, probe->layout->counters_offset + first);
  LLVMValueRef region =
      probing_byte_at(editor, probing_byte_at(editor, probe->memory, start), offset);

  /* regions[count] = this one; count += !region[0]; region[0] = 1; */
  LLVMValueRef entered =
      probing_tagged(probe, LLVMBuildLoad2(builder, editor->i8, region, ""), probe->counter_tag);
  LLVMValueRef count = probing_tagged(
      probe, LLVMBuildLoad2(builder, editor->i64, probe->memory, ""), probe->list_tag);
  LLVMValueRef entry =
      LLVMBuildAdd(builder, offset, editor_i64(editor, (uint64_t)function << 32 | first), "");
  LLVMValueRef next = LLVMBuildAdd(builder, count, editor_i64(editor, 1), "");
  LLVMValueRef slot = LLVMBuildInBoundsGEP2(builder, editor->i64, probe->memory, &next, 1, "");
  probing_tagged(probe, LLVMBuildStore(builder, entry, slot), probe->counter_tag);
  count = LLVMBuildSub(builder, next, LLVMBuildZExt(builder, entered, editor->i64, ""), "");
  probing_tagged(probe, LLVMBuildStore(builder, count, probe->memory), probe->list_tag);
  probing_tagged(probe, LLVMBuildStore(builder, LLVMConstInt(editor->i8, 1, false), region),
                 probe->counter_tag);
  return region;
}

/* Returns the address of the function's region for this context. */
static LLVMValueRef enter_function(Probe *probe, uint32_t function, LLVMValueRef context) {
  Editor *editor = &probe->editor;
  LLVMBuilderRef builder = editor->builder;
  Placement placement = probe->placements[function];
  LLVMValueRef offset = editor_i64(editor, 0);
  if (placement.context_bits) {
    LLVMValueRef hash = LLVMBuildMul(builder, context, editor_i32(editor, 0x9e3779b1), "");
    LLVMValueRef slot =
        LLVMBuildLShr(builder, hash, editor_i32(editor, 32 - placement.context_bits), "");
    offset = LLVMBuildMul(builder, LLVMBuildZExt(builder, slot, editor->i64, ""),
                          editor_i64(editor, placement.stride), "");
  }
  return probing_enter_region(probe, function, placement.offset, offset);
}

/* Adds one, and the carry, so that a counter which wraps does not read as never reached. */
static void count(Probe *probe, LLVMValueRef region, uint32_t index) {
  Editor *editor = &probe->editor;
  LLVMBuilderRef builder = editor->builder;
  LLVMValueRef address = probing_byte_at(editor, region, editor_i64(editor, index));
  LLVMValueRef old =
      probing_tagged(probe, LLVMBuildLoad2(builder, editor->i8, address, ""), probe->counter_tag);
  LLVMValueRef sum = LLVMBuildAdd(builder, old, LLVMConstInt(editor->i8, 1, false), "");
  LLVMValueRef carry = LLVMBuildZExt(builder, LLVMBuildIsNull(builder, sum, ""), editor->i8, "");
  probing_tagged(probe, LLVMBuildStore(builder, LLVMBuildAdd(builder, sum, carry, ""), address),
                 probe->counter_tag);
}

/* Only whether a label ever holds matters. Without the branch, the thousands of labels of a long
 * condition would form one block, on which code generation takes quadratic time. */
static void mark_label(Probe *probe, LLVMValueRef region, uint32_t index, LLVMValueRef branch) {
  Editor *editor = &probe->editor;
  editor_at_start(editor, LLVMGetSuccessor(branch, 0));
  LLVMValueRef address = probing_byte_at(editor, region, editor_i64(editor, index));
  LLVMValueRef one = LLVMConstInt(editor->i8, 1, false);
  probing_tagged(probe, LLVMBuildStore(editor->builder, one, address), probe->counter_tag);
}

static void instrument_function(Probe *probe, uint32_t number) {
  Editor *editor = &probe->editor;
  const SiteFunction *function = &editor->sites->functions.items[number];
  Values calls = {0};
  each_block (block, function->value) {
    each_instruction (instruction, block) {
      if (LLVMIsALoadInst(instruction))
        probing_visit_load(probe, instruction);
      if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        probing_tagged(probe, instruction, probe->program_tag);
      else if (value_is_call(instruction) &&
               !(editor_callee(instruction) && LLVMIsDeclaration(editor_callee(instruction))))
        vec_push(&calls, instruction);
    }
  }

  editor_at_start(editor, LLVMGetEntryBasicBlock(function->value));
  Context context = context_enter(editor, editor->i32);
  LLVMValueRef region =
      probe->placements[number].is_counted ? enter_function(probe, number, context.own) : NULL;
  for (uint32_t i = 0; i < function->site_count; i++) {
    const Site *site = &editor->sites->sites.items[function->first_site + i];
    if (site->is_label) {
      mark_label(probe, region, 1 + site->first_outcome - function->first_outcome,
                 site->terminator);
      continue;
    }
    probing_visit_site(probe, function->first_site + i);
    for (uint32_t outcome = 0; outcome < site->outcome_count; outcome++) {
      editor_at_start(editor, LLVMGetSuccessor(site->terminator, outcome));
      count(probe, region, 1 + site->first_outcome - function->first_outcome + outcome);
    }
  }
  vec_each (call, &calls)
    context_pass(editor, context, *call);
  vec_free(&calls);
}

bool instrument_probe(LLVMModuleRef module, const Sites *sites, Error *error) {
  Probe probe = {0};
  Editor *editor = &probe.editor;
  if (!editor_open(editor, module, sites, error))
    return false;
  probe.alias_kind = LLVMGetMDKindIDInContext(editor->context, "tbaa", strlen("tbaa"));
  probe.program_tag = make_tag(editor, "program");
  probe.list_tag = make_tag(editor, "list");
  probe.counter_tag = make_tag(editor, "counter");
  probe.bypass_tag = make_tag(editor, "bypass");
  lay_out(&probe);
  emit_globals(&probe);
  editor_mark_messages(editor);
  for (uint32_t i = 0; i < sites->functions.count; i++)
    if (!editor_is_naked(sites->functions.items[i].value))
      instrument_function(&probe, i);
  probing_visit_harness(editor);
  free(probe.layout);
  free(probe.placements);
  map_free(&probe.table_offsets);
  editor_close(editor);
  return true;
}
