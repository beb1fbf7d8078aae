/* What is sure about the program's memory: which globals never change, and what can change the
 * rest. */
#pragma once

#include "model/structure.h"

/* Regions are bits. No store to one changes what a load from the other sees. */
enum {
  REGION_PRIVATE = 1, /* globals that are only ever loaded and stored by name */
  REGION_SHARED = 2,  /* everything else */
  REGION_ALL = 3,
};

/* Classifies the globals, and finds the regions that each function spares. */
void storage_survey(Model *model);

unsigned storage_region(const Model *model, LLVMValueRef address);

/* The regions that an instruction may write to. */
unsigned storage_writes(const Model *model, LLVMValueRef instruction);

/* Whether a value is a global variable that holds its initialiser for ever. */
bool storage_is_constant(const Model *model, LLVMValueRef value);

/* The `size` bytes at `offset` in a constant, if they are all numbers. */
bool storage_read(const Model *model, LLVMValueRef constant, uint64_t offset, unsigned size,
                  uint64_t *value);
