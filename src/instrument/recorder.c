#include "instrument/recorder.h"

#include "abi/recorder.h"
#include "instrument/editor.h"
#include "instrument/points.h"

typedef struct {
  Editor editor;
  Points points;
  LLVMValueRef marks; /* the global that points to them */
} Recorder;

static LLVMValueRef define_global(Editor *editor, const char *name, LLVMValueRef value) {
  LLVMValueRef global = LLVMAddGlobal(editor->module, LLVMTypeOf(value), name);
  LLVMSetInitializer(global, value);
  LLVMSetVisibility(global, LLVMHiddenVisibility);
  return global;
}

static void emit_globals(Recorder *recorder) {
  Editor *editor = &recorder->editor;
  uint32_t count = recorder->points.count;
  LLVMValueRef zeros = LLVMConstNull(LLVMArrayType2(editor->i8, count));
  define_global(editor, "__byway_point_count", editor_i32(editor, count));
  recorder->marks =
      define_global(editor, "__byway_marks", define_global(editor, "__byway_early_marks", zeros));
}

static void mark_line(Recorder *recorder, LLVMValueRef instruction, uint32_t point) {
  Editor *editor = &recorder->editor;
  editor_before(editor, instruction);
  LLVMValueRef marks = LLVMBuildLoad2(editor->builder, editor->pointer, recorder->marks, "");
  LLVMValueRef offset = editor_i64(editor, point);
  LLVMBuildStore(editor->builder, LLVMConstInt(editor->i8, MARK_REACHED, false),
                 LLVMBuildGEP2(editor->builder, editor->i8, marks, &offset, 1, ""));
}

/* A tail call that must be one, which nothing may follow but the return; or else the terminator. */
static LLVMValueRef last_place(LLVMBasicBlockRef block) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  LLVMValueRef call = LLVMGetPreviousInstruction(terminator);
  return value_must_be_last(call) ? call : terminator;
}

/* A line is marked as it begins, so a run that ends in mid-block has only the lines it came to. */
static void instrument_block(Recorder *recorder, LLVMBasicBlockRef block, uint32_t entry_point) {
  Editor *editor = &recorder->editor;
  LLVMValueRef last = last_place(block), terminator = LLVMGetBasicBlockTerminator(block);
  uint32_t marked = POINTS_NONE;
  each_instruction (instruction, block) {
    uint32_t point = points_line_of(&recorder->points, instruction);
    if (point != POINTS_NONE && point != marked)
      mark_line(recorder, instruction, marked = point);
    if (instruction == last)
      break;
  }
  if (LLVMIsAReturnInst(terminator) || LLVMIsAResumeInst(terminator)) {
    editor_before(editor, last);
    editor_call(editor, "__byway_left", editor->nothing, editor_i32(editor, entry_point));
  }
}

/* The difference of the numbers that a condition compares, or NULL if it is of another kind. */
static LLVMValueRef build_difference(Editor *editor, LLVMValueRef condition) {
  if (!LLVMIsAICmpInst(condition))
    return NULL;
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(condition, 0));
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) > 64)
    return NULL;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
  bool is_signed = predicate < LLVMIntUGT || predicate > LLVMIntULE;
  LLVMValueRef wide[2];
  for (unsigned i = 0; i < 2; i++)
    wide[i] = LLVMBuildIntCast2(editor->builder, LLVMGetOperand(condition, i), editor->i64,
                                is_signed, "");
  return LLVMBuildSub(editor->builder, wide[0], wide[1], "");
}

static void instrument_site(Editor *editor, const Site *site) {
  editor_before(editor, site->terminator);
  LLVMValueRef condition = LLVMGetOperand(site->terminator, 0);
  LLVMValueRef difference = site->is_switch ? NULL : build_difference(editor, condition);
  if (difference) {
    editor_call(editor, "__byway_compared", editor->nothing,
                editor_i32(editor, site->first_outcome),
                LLVMBuildZExt(editor->builder, condition, editor->i32, ""), difference);
    return;
  }
  for (uint32_t i = 0; i < site->outcome_count; i++) {
    editor_at_start(editor, LLVMGetSuccessor(site->terminator, i));
    editor_call(editor, "__byway_outcome", editor->nothing,
                editor_i32(editor, site->first_outcome + i));
  }
}

static void instrument_function(Recorder *recorder, uint32_t number) {
  Editor *editor = &recorder->editor;
  const SiteFunction *function = &editor->sites->functions.items[number];
  uint32_t point = recorder->points.first_function + number;
  each_block (block, function->value)
    instrument_block(recorder, block, point);
  for (uint32_t i = 0; i < function->site_count; i++)
    instrument_site(editor, &editor->sites->sites.items[function->first_site + i]);
  editor_at_start(editor, LLVMGetEntryBasicBlock(function->value));
  editor_call(editor, "__byway_entered", editor->nothing, editor_i32(editor, point));
}

bool instrument_recorder(LLVMModuleRef module, const Sites *sites, Error *error) {
  Recorder recorder = {.points = points_index(sites)};
  bool ok = editor_open(&recorder.editor, module, sites, error);
  if (ok) {
    emit_globals(&recorder);
    for (uint32_t i = 0; i < sites->functions.count; i++)
      if (!editor_is_naked(sites->functions.items[i].value))
        instrument_function(&recorder, i);
    editor_close(&recorder.editor);
  }
  points_free(&recorder.points);
  return ok;
}
