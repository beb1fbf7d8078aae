/* The accesses and divisions that the input controls, and how close a corpus came to making each
 * one fault. The input controls an operation if an offset, a length, a divisor or the object's size
 * is computed from it, or if the access moves on as more of the input is read. */
#pragma once

#include "abi/check.h"
#include "coverage/corpus.h"
#include "run/launch.h"

/* All operations of one kind on one line count as one. */
typedef struct {
  CheckRecord closest;
  uint32_t input; /* the first that came so close */
  bool is_controlled;
} OperationReach;

typedef Vec(OperationReach) OperationReaches;

/* Traces every input. The list has those that faulted first, and then the closest. */
bool operations_measure(Program *program, const Launch *launch, const Inputs *inputs,
                        OperationReaches *operations, Error *error);
