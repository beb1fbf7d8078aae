/* Where values come from. One step back, a load comes from the stores to its variable or its field,
 * a parameter from the calls, a call from the returns, a phi from its edges. A field is one place,
 * whichever struct of its type it is in. */
#pragma once

#include "base/map.h"
#include "model/model.h"

typedef struct {
  LLVMValueRef value;
  LLVMValueRef giver; /* the instruction that hands it on; NULL for a variable's first value */
} Origin;

typedef Vec(Origin) Origins;

typedef struct {
  Origins stored;
  bool escapes; /* its address is passed on, so more may be stored */
} Storage;

typedef struct {
  const Model *model;
  Vec(Storage) storages;
  Map storage_of_key; /* counted from 1 */
} OriginIndex;

OriginIndex origins_index(const Model *model);
void origins_free(OriginIndex *index);

/* Adds the origins of a value of one of those kinds. Returns whether they are all that it has. */
bool origins_find(const OriginIndex *index, LLVMValueRef value, Origins *origins);

/* The variable or the field that a load or a store goes to, as a key; 0 for any other place. */
uint64_t origins_place(const OriginIndex *index, LLVMValueRef access);
bool origins_is_field(const OriginIndex *index, LLVMValueRef load);
bool origins_has_stores(const OriginIndex *index, LLVMValueRef load);
