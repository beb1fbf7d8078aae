/* Finds where a program issues messages of failure, without knowing its reporting functions.
 *
 * A C parser that rejects its input nearly always has a sentence to say about it. Each literal that
 * reads as one is followed forward, through arguments and returns, to the *sinks* where it leaves
 * that flow: a call of an external function, or a store. Where enough of a sink's sentences tell of
 * failure, all of them count as messages. They move to a section of their own, and the sink shows
 * the runtime its pointer, which then only has to compare it with the section's bounds. So a
 * check(ok, "text") that passes is no message, nor is other text that shares the sink. */
#include "base/map.h"
#include "instrument/editor.h"
#include "instrument/literals.h"

typedef struct {
  LLVMValueRef instruction, pointer;
  Values literals;
  size_t failures; /* how many of them tell of one */
} Sink;

typedef struct {
  Vec(Sink) sinks;
  Map sink_numbers; /* from the use, counting from 1 */
  Map visited;
  Values pending;
} Flow;

static void reach(Flow *flow, LLVMValueRef value) {
  if (map_add(&flow->visited, map_pointer_key(value)))
    vec_push(&flow->pending, value);
}

static void reach_sink(Flow *flow, LLVMUseRef use, LLVMValueRef literal) {
  uint32_t *number = map_at(&flow->sink_numbers, map_pointer_key(use));
  if (!*number) {
    vec_push(&flow->sinks,
             (Sink){.instruction = LLVMGetUser(use), .pointer = LLVMGetUsedValue(use)});
    *number = (uint32_t)flow->sinks.count;
  }
  Sink *sink = &flow->sinks.items[*number - 1];
  vec_push(&sink->literals, literal);
  sink->failures += literal_tells_of_failure(literal_text(literal));
}

/* External functions that only look at a text, or translate it. */
static bool only_reads(const char *name) {
  return strstr(name, "cmp") || strstr(name, "len") || strstr(name, "chr") ||
         strstr(name, "strstr") || strstr(name, "scanf");
}

static void follow_call(Flow *flow, LLVMUseRef use, LLVMValueRef literal) {
  LLVMValueRef call = LLVMGetUser(use), callee = editor_callee(call);
  if (callee && !LLVMIsDeclaration(callee)) {
    for (unsigned i = 0; i < LLVMCountParams(callee) && i < LLVMGetNumArgOperands(call); i++) {
      if (LLVMGetOperandUse(call, i) == use) {
        reach(flow, LLVMGetParam(callee, i));
        return;
      }
    }
  }
  if (!callee || !only_reads(value_name(callee)))
    reach_sink(flow, use, literal);
}

static void follow_return(Flow *flow, LLVMValueRef instruction) {
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
    if (value_is_call(LLVMGetUser(use)) && editor_callee(LLVMGetUser(use)) == function)
      reach(flow, LLVMGetUser(use));
}

/* A pointer that is loaded from a table of literals may be any of them. */
static void follow_table(Flow *flow, LLVMValueRef address) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user))
      reach(flow, user);
    else if (LLVMIsAGetElementPtrInst(user) || LLVMIsAConstantExpr(user) ||
             LLVMIsAGlobalVariable(user))
      if (map_add(&flow->visited, map_pointer_key(user)))
        follow_table(flow, user);
  }
}

static void follow_literal(Flow *flow, LLVMValueRef literal) {
  map_clear(&flow->visited);
  reach(flow, literal);
  while (flow->pending.count) {
    LLVMValueRef value = vec_pop(&flow->pending);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind)
      continue;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAPHINode(user) || LLVMIsASelectInst(user) || LLVMIsAGetElementPtrInst(user))
        reach(flow, user);
      else if (value_is_call(user))
        follow_call(flow, use, literal);
      else if (LLVMIsAReturnInst(user))
        follow_return(flow, user);
      else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == value)
        reach_sink(flow, use, literal);
      else if (LLVMIsAConstantArray(user))
        follow_table(flow, user);
    }
  }
}

void editor_mark_messages(Editor *editor) {
  Flow flow = {0};
  for (LLVMValueRef global = LLVMGetFirstGlobal(editor->module); global;
       global = LLVMGetNextGlobal(global)) {
    const char *text = literal_text(global);
    if (text && literal_is_prose(text) && !LLVMGetSection(global))
      follow_literal(&flow, global);
  }
  vec_each (sink, &flow.sinks) {
    if (sink->failures * 3 >= sink->literals.count) {
      vec_each (literal, &sink->literals)
        LLVMSetSection(*literal, "byway_messages");
      editor_before(editor, sink->instruction);
      editor_call(editor, "__byway_message", editor->nothing, sink->pointer);
    }
    vec_free(&sink->literals);
  }
  vec_free(&flow.sinks);
  vec_free(&flow.pending);
  map_free(&flow.sink_numbers);
  map_free(&flow.visited);
}
