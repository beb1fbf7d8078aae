/* Marks the entries of constant tables that a run looks up.
 *
 * Generated scanners and parsers take the same few branches whatever they read; their state is the
 * place in a table. Such tables hold small numbers. Wider ones are for arithmetic, and those with
 * an entry per character say nothing that the branches on them do not. */
#include "instrument/probing.h"

enum { FEWEST_ENTRIES = 32, MOST_ENTRIES = 1 << 16, ENTRIES_IN_ALL = 1 << 20 };

typedef struct {
  uint32_t count, entry_size;
} Shape;

/* Has no entries unless the global is such a table. */
static Shape shape_of(const Editor *editor, LLVMValueRef global) {
  if (!LLVMIsAGlobalVariable(global) || !LLVMIsGlobalConstant(global) || LLVMIsDeclaration(global))
    return (Shape){0};
  LLVMTypeRef whole = LLVMGlobalGetValueType(global), entry = whole;
  while (LLVMGetTypeKind(entry) == LLVMArrayTypeKind ||
         LLVMGetTypeKind(entry) == LLVMStructTypeKind) {
    if (LLVMGetTypeKind(entry) == LLVMStructTypeKind && !LLVMCountStructElementTypes(entry))
      return (Shape){0};
    entry = LLVMGetTypeKind(entry) == LLVMArrayTypeKind ? LLVMGetElementType(entry)
                                                        : LLVMStructGetTypeAtIndex(entry, 0);
  }
  if (LLVMGetTypeKind(entry) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(entry) > 16)
    return (Shape){0};
  uint64_t size = LLVMABISizeOfType(editor->layout, entry);
  uint64_t count = LLVMABISizeOfType(editor->layout, whole) / size;
  bool is_by_character = count == 128 || count == 256 || count == 257;
  if (count < FEWEST_ENTRIES || count > MOST_ENTRIES || is_by_character)
    return (Shape){0};
  return (Shape){(uint32_t)count, (uint32_t)size};
}

/* The global that a load indexes with a variable, or NULL. */
static LLVMValueRef indexed_global(LLVMValueRef load) {
  LLVMValueRef address = LLVMGetOperand(load, 0);
  if (!LLVMIsAGetElementPtrInst(address) ||
      LLVMGetTypeKind(LLVMTypeOf(load)) != LLVMIntegerTypeKind)
    return NULL;
  while (LLVMIsAGetElementPtrInst(address))
    address = LLVMGetOperand(address, 0);
  return LLVMIsAGlobalVariable(address);
}

static void place_table(Probe *probe, LLVMValueRef global, uint32_t *entries) {
  ProbeLayout *layout = probe->layout;
  Shape shape = shape_of(&probe->editor, global);
  if (!shape.count || *entries + shape.count > ENTRIES_IN_ALL ||
      !map_add(&probe->table_offsets, map_pointer_key(global)))
    return;
  uint32_t regions = (shape.count + TABLE_REGION_ENTRIES - 1) / TABLE_REGION_ENTRIES;
  *map_at(&probe->table_offsets, map_pointer_key(global)) = layout->counters_size;
  *entries += shape.count;
  layout->counters_size += regions * TABLE_REGION_SIZE;
  layout->list_capacity += 2 * regions;
}

void probing_lay_out_tables(Probe *probe) {
  uint32_t entries = 0;
  probe->layout->functions[probe->layout->function_count].outcome_count = TABLE_REGION_ENTRIES;
  vec_each (function, &probe->editor.sites->functions)
    each_block (block, function->value)
      each_instruction (instruction, block)
        if (LLVMIsALoadInst(instruction) && indexed_global(instruction))
          place_table(probe, indexed_global(instruction), &entries);
}

void probing_visit_load(Probe *probe, LLVMValueRef load) {
  Editor *editor = &probe->editor;
  LLVMBuilderRef builder = editor->builder;
  LLVMValueRef global = indexed_global(load);
  const uint32_t *first = global ? map_find(&probe->table_offsets, map_pointer_key(global)) : NULL;
  if (!first)
    return;
  Shape shape = shape_of(editor, global);
  editor_before(editor, load);
  LLVMValueRef index = LLVMBuildUDiv(
      builder, LLVMBuildPtrDiff2(builder, editor->i8, LLVMGetOperand(load, 0), global, ""),
      editor_i64(editor, shape.entry_size), "");
  LLVMValueRef is_inside =
      LLVMBuildICmp(builder, LLVMIntULT, index, editor_i64(editor, shape.count), "");
  index = LLVMBuildSelect(builder, is_inside, index, editor_i64(editor, 0), "");
  LLVMValueRef entries = editor_i64(editor, TABLE_REGION_ENTRIES);
  LLVMValueRef region =
      probing_enter_region(probe, probe->layout->function_count, *first,
                           LLVMBuildMul(builder, LLVMBuildUDiv(builder, index, entries, ""),
                                        editor_i64(editor, TABLE_REGION_SIZE), ""));
  LLVMValueRef counter =
      LLVMBuildAdd(builder, LLVMBuildURem(builder, index, entries, ""), editor_i64(editor, 1), "");
  probing_tagged(probe,
                 LLVMBuildStore(builder, LLVMConstInt(editor->i8, 1, false),
                                probing_byte_at(editor, region, counter)),
                 probe->counter_tag);
}
