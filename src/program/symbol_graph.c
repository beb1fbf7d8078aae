#include "program/symbol_graph.h"

#include "base/hash.h"

static uint32_t number_of(SymbolGraph *graph, LLVMValueRef global) {
  uint32_t scope = value_is_local(global) ? graph->unit_count : 0;
  uint64_t key = *value_name(global) ? hash_text(value_name(global)) : map_pointer_key(global);
  uint32_t *number = map_at(&graph->number_of, hash_mix(scope, key));
  if (!*number) {
    vec_push(&graph->symbols, (GraphSymbol){0});
    *number = (uint32_t)graph->symbols.count;
  }
  return *number - 1;
}

/* Adds the globals among the operands, and within those that are constants. */
static void add_uses(SymbolGraph *graph, LLVMValueRef user, Map *seen, Indices *uses) {
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMGetOperand(user, i);
    if (!LLVMIsAConstant(operand) || LLVMIsAConstantInt(operand) ||
        !map_add(seen, map_pointer_key(operand)))
      continue;
    if (LLVMIsAGlobalValue(operand))
      vec_push(uses, number_of(graph, operand));
    else
      add_uses(graph, operand, seen, uses);
  }
}

static void define(SymbolGraph *graph, LLVMValueRef global, const SiteFunction *function) {
  uint32_t number = number_of(graph, global);
  if (graph->symbols.items[number].name || graph->symbols.items[number].uses.count)
    return;
  GraphSymbol symbol = {0};
  Map seen = {0};
  if (function) {
    symbol = (GraphSymbol){text_copy(function->name), text_copy(function->file), function->line,
                           function->outcome_count,
                           .is_public = LLVMGetLinkage(global) == LLVMExternalLinkage &&
                                        LLVMGetVisibility(global) != LLVMHiddenVisibility};
    each_block (block, global)
      each_instruction (instruction, block)
        add_uses(graph, instruction, &seen, &symbol.uses);
  } else {
    add_uses(graph, global, &seen, &symbol.uses);
  }
  graph->symbols.items[number] = symbol;
  map_free(&seen);
}

void symbol_graph_add(SymbolGraph *graph, LLVMModuleRef unit) {
  Sites *sites = sites_index(unit);
  graph->unit_count++;
  vec_each (function, &sites->functions)
    define(graph, function->value, function);
  for (LLVMValueRef global = LLVMGetFirstGlobal(unit); global; global = LLVMGetNextGlobal(global))
    if (!LLVMIsDeclaration(global))
      define(graph, global, NULL);
  sites_free(sites);
}

void symbol_graph_free(SymbolGraph *graph) {
  vec_each (symbol, &graph->symbols) {
    free(symbol->name);
    free(symbol->file);
    vec_free(&symbol->uses);
  }
  vec_free(&graph->symbols);
  map_free(&graph->number_of);
}
