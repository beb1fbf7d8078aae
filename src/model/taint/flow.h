/* The program as a network.h, for dependence.c.
 *
 * Each variable and each call of an allocator is an object. So is each field of each struct type,
 * whichever struct of that type it is part of. */
#pragma once

#include "model/library.h"
#include "model/structure.h"
#include "model/taint/network.h"

typedef enum { ALLOCATOR_UNDECIDED, ALLOCATOR_NO, ALLOCATOR_YES } Allocator;

typedef struct {
  CellId result;
  CellId extra_arguments; /* the address of an object that holds those after `...` */
  Allocator allocator;
} FlowFunction;

/* A call whose targets follow from what a cell points to. */
typedef struct {
  LLVMValueRef instruction;
  CellId pointer;
  bool is_callback; /* the pointer is handed to an external function, which may call it */
} OpenCall;

/* A field, and a pointer to a struct that it is part of. */
typedef struct {
  CellId base, field;
} Overlay;

typedef struct {
  Model *model;
  const ModelOptions *options;
  Network *network;
  CellId input;         /* where all input comes from */
  CellId input_address; /* of an object full of input */
  CellId errno_address;
  CellId escaped; /* pointers that were turned into numbers */
  Map cell_of_value, address_of_value, address_of_field, function_at_address;
  Map done;              /* hashes of pairs that have been linked */
  Map filled;            /* pointers that external code copies or reads to */
  Vec(Overlay) overlays; /* that only count if their base is one of those */
  FlowFunction *functions;
  Vec(OpenCall) open_calls;
  CellId *site_cells; /* tainted if the site depends on the input */
} Flow;

static const Passage PASS_POINTERS = {true, TAINT_DATA, TAINT_NONE};
static const Passage PASS_TAINT = {false, TAINT_NULLNESS, TAINT_DATA};
static const Passage PASS_BOTH = {true, TAINT_NULLNESS, TAINT_DATA};
/* That the input chose a pointer is not followed into memory or into callees: nearly every pointer
 * of a parser is so chosen, and all that is read through them would count as input. */
static const Passage PASS_DATA = {false, TAINT_DATA, TAINT_DATA};
static const Passage PASS_CHOICE = {false, TAINT_CHOICE, TAINT_CHOICE};

/* flow_memory.c: the cell that has a value's taint, and the one that has what it points to. */
CellId flow_cell(Flow *flow, LLVMValueRef value);
CellId flow_pointer(Flow *flow, LLVMValueRef value);
CellId flow_stored_by(Flow *flow, LLVMValueRef store);
/* Links both of a value's cells to `to`; `taint` says how its taint passes. */
void flow_send(Flow *flow, LLVMValueRef value, CellId to, Passage taint);
void flow_copy_memory(Flow *flow, CellId from, CellId to);
void flow_overlay_filled(Flow *flow);
void flow_add_globals(Flow *flow);
/* Links any instruction but a call. */
void flow_add_instruction(Flow *flow, LLVMValueRef instruction, uint32_t function);

/* flow_calls.c */
void flow_add_call(Flow *flow, LLVMValueRef call);
/* Settles the network, linking each indirect call to the functions whose address gets there. */
void flow_resolve_calls(Flow *flow);

/* flow_library.c: links a call of a function without a body, or with NULL, of unknown code. */
void flow_add_external(Flow *flow, LLVMValueRef call, LLVMValueRef function);
/* Makes input of a call's result, and of all that it and the arguments point to. */
void flow_add_source(Flow *flow, LLVMValueRef call);

/* allocators.c: whether a function returns nothing but NULL and memory that no one else knows. */
bool allocator_is(Flow *flow, LLVMValueRef function);
/* The call whose result a site compares with NULL, or NULL. */
LLVMValueRef allocator_tested_call(const Site *site);

/* flow_control.c: links sites to what they choose. */
void flow_add_control(Flow *flow, uint32_t function);
