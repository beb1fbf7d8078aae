/* The branches of a program, numbered.
 *
 * A site is a conditional branch or a switch in normalised bitcode, where every atom of a condition
 * and every ?: is one. Its outcomes are its terminator's successors, in LLVM's order: true then
 * false, or the default and then each case. Numbers depend on the module alone, so every variant
 * of a program, and the model, agree on them. */
#pragma once

#include "base/error.h"
#include "sites/value.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#define each_function(function, module)                                                            \
  for (LLVMValueRef(function) = LLVMGetFirstFunction(module); (function);                          \
       (function) = LLVMGetNextFunction(function))
#define each_block(block, function)                                                                \
  for (LLVMBasicBlockRef(block) = LLVMGetFirstBasicBlock(function); (block);                       \
       (block) = LLVMGetNextBasicBlock(block))
#define each_instruction(instruction, block)                                                       \
  for (LLVMValueRef(instruction) = LLVMGetFirstInstruction(block); (instruction);                  \
       (instruction) = LLVMGetNextInstruction(instruction))

/* Metadata on a terminator: the compiler made it up, and it is no site; it is a label's. */
#define SYNTHETIC_METADATA "byway.synthetic"
#define LABEL_METADATA "byway.label"

typedef struct {
  LLVMValueRef terminator;
  uint32_t function;
  uint32_t first_outcome, outcome_count;
  bool is_switch;
  bool is_label; /* it only marks a label as covered: both outcomes lead to the same code */
  const uint64_t
      *cases;       /* of a switch: the value, zero-extended, of each outcome after the first */
  const char *file; /* as the compiler was given it; "" if unknown */
  uint32_t line, column;
} Site;

/* A function with a body. Its sites, and their outcomes, have consecutive numbers. */
typedef struct {
  LLVMValueRef value;
  const char *name; /* as in the source */
  const char *file;
  uint32_t line;
  uint32_t first_site, site_count;
  uint32_t first_outcome, outcome_count;
} SiteFunction;

typedef struct {
  Vec(Site) sites;
  Vec(SiteFunction) functions;
  Indices site_of_outcome; /* one per outcome */
  struct SitesStorage *storage;
} Sites;

/* `machine` may be NULL if no pass asks what the processor can do. */
bool sites_run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine,
                      Error *error);

/* Normalises one unit, fresh from the -O0 front end. Behaviour is unchanged. */
bool sites_normalise(LLVMModuleRef module, Error *error);

/* Numbers the sites of a normalised module. Only the LLVM handles die with the module. */
Sites *sites_index(LLVMModuleRef module);
void sites_free(Sites *sites);

/* The number of the site that `terminator` is, or of a function; SITES_NONE if it has none. */
#define SITES_NONE UINT32_MAX
uint32_t sites_find(const Sites *sites, LLVMValueRef terminator);
uint32_t sites_find_function(const Sites *sites, LLVMValueRef function);

/* Whether `name` is the function's in the source, or its symbol's. */
bool sites_function_is_named(const SiteFunction *function, const char *name);
