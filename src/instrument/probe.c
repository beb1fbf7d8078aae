/* Instruments the probe: an inline counter for each outcome, by context (see abi/probe.h).
 *
 * Counters go in before optimising, so they count the source's branches, whatever becomes of them.
 * Nothing here calls or branches, and alias tags tell LLVM that counters and the program's memory
 * are apart, so the program is optimised much as it would be alone. */
#include "abi/probe.h"
#include "instrument/context.h"
#include "instrument/instrument.h"

enum {
  CONTEXT_BITS_LIMIT = 10,
  FUNCTION_SIZE_LIMIT = 1 << 16, /* of all its regions */
  INDIRECT_CALLERS = 8,          /* a guess, for a function whose address is taken */
  PAGE_ALIGNMENT = 1 << 16,      /* the largest page of any system */
};

/* Where a function's regions lie among the counters. */
typedef struct {
  uint32_t offset, stride;
  unsigned context_bits;
  bool is_counted;
} Placement;

typedef struct {
  Editor editor;
  ProbeLayout *layout;
  Placement *placements;
  LLVMValueRef memory;
  unsigned alias_kind;
  LLVMValueRef program_tag, list_tag, counter_tag;
} Probe;

static bool is_call_of(LLVMValueRef user, LLVMValueRef function) {
  return editor_is_call(user) && LLVMGetCalledValue(user) == function;
}

static bool address_is_taken(LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
    if (!is_call_of(LLVMGetUser(use), function))
      return true;
  return false;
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
                         .is_counted = !editor_is_naked(function->value) &&
                                       (function->site_count || address_is_taken(function->value))};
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
  ProbeLayout *layout = memory_new(1, sizeof *layout + count * sizeof *layout->functions);
  probe->layout = layout;
  probe->placements = memory_new(count, sizeof *probe->placements);
  layout->outcome_count = (uint32_t)sites->site_of_outcome.count;
  layout->function_count = (uint32_t)count;
  for (size_t i = 0; i < count; i++) {
    const SiteFunction *function = &sites->functions.items[i];
    layout->functions[i] = (ProbeFunction){function->first_outcome, function->outcome_count};
    Placement placement = probe->placements[i] = place(function, layout->counters_size);
    if (placement.is_counted) {
      layout->counters_size += placement.stride << placement.context_bits;
      layout->list_capacity += 2U << placement.context_bits; /* threads may list a region twice */
    }
  }
  layout->list_capacity++;
  layout->counters_size += EXIT_STATUS_COUNT;
  layout->counters_offset =
      round_up(sizeof(ProbeList) + layout->list_capacity * sizeof(ProbeRegion), PAGE_ALIGNMENT);
  layout->memory_size = layout->counters_offset + round_up(layout->counters_size, PAGE_ALIGNMENT);
}

static void emit_globals(Probe *probe) {
  Editor *editor = &probe->editor;
  size_t size = sizeof *probe->layout + probe->layout->function_count * sizeof(ProbeFunction);
  LLVMValueRef content =
      LLVMConstStringInContext(editor->context, (const char *)probe->layout, (unsigned)size, true);
  LLVMValueRef layout = LLVMAddGlobal(editor->module, LLVMTypeOf(content), "__byway_layout");
  LLVMSetInitializer(layout, content);
  LLVMSetGlobalConstant(layout, true);
  LLVMSetAlignment(layout, _Alignof(ProbeLayout));

  LLVMTypeRef type = LLVMArrayType2(editor->i8, probe->layout->memory_size);
  probe->memory = LLVMAddGlobal(editor->module, type, "__byway_memory");
  LLVMSetInitializer(probe->memory, LLVMConstNull(type));
  LLVMSetAlignment(probe->memory, PAGE_ALIGNMENT);
  LLVMSetVisibility(probe->memory, LLVMHiddenVisibility);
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

static LLVMValueRef tagged(const Probe *probe, LLVMValueRef access, LLVMValueRef tag) {
  LLVMSetMetadata(access, probe->alias_kind, tag);
  return access;
}

static LLVMValueRef byte_at(Editor *editor, LLVMValueRef base, LLVMValueRef offset) {
  return LLVMBuildInBoundsGEP2(editor->builder, editor->i8, base, &offset, 1, "");
}

/* Lists the function's region unless it is listed, and returns its address. */
static LLVMValueRef enter_region(Probe *probe, uint32_t function, LLVMValueRef context) {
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
  LLVMValueRef first = editor_i64(editor, probe->layout->counters_offset + placement.offset);
  LLVMValueRef region = byte_at(editor, byte_at(editor, probe->memory, first), offset);

  /* regions[count] = this one; count += !region[0]; region[0] = 1; */
  LLVMValueRef entered =
      tagged(probe, LLVMBuildLoad2(builder, editor->i8, region, ""), probe->counter_tag);
  LLVMValueRef count =
      tagged(probe, LLVMBuildLoad2(builder, editor->i64, probe->memory, ""), probe->list_tag);
  LLVMValueRef entry = LLVMBuildAdd(
      builder, offset, editor_i64(editor, (uint64_t)function << 32 | placement.offset), "");
  LLVMValueRef next = LLVMBuildAdd(builder, count, editor_i64(editor, 1), "");
  LLVMValueRef slot = LLVMBuildInBoundsGEP2(builder, editor->i64, probe->memory, &next, 1, "");
  tagged(probe, LLVMBuildStore(builder, entry, slot), probe->counter_tag);
  count = LLVMBuildSub(builder, next, LLVMBuildZExt(builder, entered, editor->i64, ""), "");
  tagged(probe, LLVMBuildStore(builder, count, probe->memory), probe->list_tag);
  tagged(probe, LLVMBuildStore(builder, LLVMConstInt(editor->i8, 1, false), region),
         probe->counter_tag);
  return region;
}

/* Adds one, and the carry, so that a counter which wraps does not read as never reached. */
static void count(Probe *probe, LLVMValueRef region, uint32_t index) {
  Editor *editor = &probe->editor;
  LLVMBuilderRef builder = editor->builder;
  LLVMValueRef address = byte_at(editor, region, editor_i64(editor, index));
  LLVMValueRef old =
      tagged(probe, LLVMBuildLoad2(builder, editor->i8, address, ""), probe->counter_tag);
  LLVMValueRef sum = LLVMBuildAdd(builder, old, LLVMConstInt(editor->i8, 1, false), "");
  LLVMValueRef carry = LLVMBuildZExt(builder, LLVMBuildIsNull(builder, sum, ""), editor->i8, "");
  tagged(probe, LLVMBuildStore(builder, LLVMBuildAdd(builder, sum, carry, ""), address),
         probe->counter_tag);
}

static void instrument_function(Probe *probe, uint32_t number) {
  Editor *editor = &probe->editor;
  const SiteFunction *function = &editor->sites->functions.items[number];
  Values calls = {0};
  each_block (block, function->value) {
    each_instruction (instruction, block) {
      if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        tagged(probe, instruction, probe->program_tag);
      else if (editor_is_call(instruction) &&
               !(editor_callee(instruction) && LLVMIsDeclaration(editor_callee(instruction))))
        vec_push(&calls, instruction);
    }
  }

  editor_at_start(editor, LLVMGetEntryBasicBlock(function->value));
  Context context = context_enter(editor, editor->i32);
  LLVMValueRef region =
      probe->placements[number].is_counted ? enter_region(probe, number, context.own) : NULL;
  for (uint32_t i = 0; i < function->site_count; i++) {
    const Site *site = &editor->sites->sites.items[function->first_site + i];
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
  lay_out(&probe);
  emit_globals(&probe);
  editor_mark_messages(editor);
  for (uint32_t i = 0; i < sites->functions.count; i++)
    if (!editor_is_naked(sites->functions.items[i].value))
      instrument_function(&probe, i);
  free(probe.layout);
  free(probe.placements);
  editor_close(editor);
  return true;
}
