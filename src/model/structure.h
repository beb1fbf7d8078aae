/* The inside of a Model, and the passes that fill it in.
 *
 * A function is a graph of steps: its blocks, split after each call of the program's own functions.
 * The graph has no cycles. Each loop has an extra step, to which its back edges lead instead of to
 * its header, and which has a copy of each edge that leaves the loop. */
#pragma once

#include "base/map.h"
#include "model/model.h"

#include <llvm-c/Target.h>
#include <math.h>

typedef enum {
  STEP_JUMP,   /* goes on by any of its edges */
  STEP_SITE,   /* has an edge for each side */
  STEP_CALL,   /* has one edge, which is taken on return */
  STEP_LEAVE,  /* stands for a loop's later iterations */
  STEP_RETURN, /* has no edge */
  STEP_HALT,   /* has no edge: the program ends, or jumps out of sight */
} StepKind;

typedef struct {
  StepKind kind;
  uint32_t function;
  uint32_t index;           /* of its site, its call or, for STEP_LEAVE, its loop */
  LLVMValueRef first, last; /* its instructions; none for STEP_LEAVE */
  uint32_t first_edge, edge_count;
  uint32_t loop; /* the innermost that it is in, or MODEL_NONE */
  uint32_t rank; /* its place in its function's `order`, or MODEL_NONE if it is dead code */
} Step;

typedef struct {
  uint32_t to;              /* in the graph without cycles */
  uint32_t target;          /* where control really goes: not `to` if this is a back edge */
  uint32_t outcome;         /* the side that it is, or is a copy of; or MODEL_NONE */
  LLVMBasicBlockRef origin; /* as the target's phis know it; NULL within a block */
} Edge;

typedef struct {
  uint32_t header, leave; /* steps */
  uint32_t parent;        /* a loop, or MODEL_NONE */
} Loop;

typedef struct {
  uint32_t function;
  bool is_recursive; /* a back edge of the call graph, which paths step over */
} Callee;

typedef struct {
  CallSite site;
  uint32_t step;
  Vec(Callee) callees;
  bool is_indirect;
  bool may_be_external;
  bool is_well_typed; /* each callee has the type that it is called with */
  /* The functions whose address can get here, or that an external callee is handed to call. */
  Indices likely;
} Call;

typedef struct {
  uint32_t entry;  /* a step */
  Indices order;   /* its live steps, each before those that it leads to */
  Indices callers; /* the live calls, in reachable functions, that have it among their `likely` */
  bool is_reachable;
  unsigned spared_regions; /* those of storage.h that it is sure not to write to */
} Function;

/* A site that tests the result of comparing with a constant string. Its outcomes' figures hold when
 * the call is stepped over, and these when a path has gone through the callee. */
typedef struct {
  uint32_t site, call;
  double log2_entered[2];
} Comparison;

struct Model {
  LLVMModuleRef module;
  LLVMTargetDataRef layout;
  const Sites *sites;
  uint32_t entry;

  Function *functions;
  Vec(Step) steps;
  Vec(Edge) edges;
  Vec(Loop) loops;
  Vec(Call) calls;
  Map step_of_block;          /* its first */
  Map call_of_instruction;    /* counted from 1 */
  Map kind_of_global;         /* for storage.h */
  Vec(LLVMValueRef) pointees; /* functions whose address is taken, external ones included */
  Indices callees_first;      /* what paths can enter, each after those that it enters */
  uint32_t *step_of_site;
  uint32_t *edge_of_outcome;

  ModelOutcome *outcomes;
  Vec(Comparison) comparisons;
  Map comparison_of_site; /* counted from 1 */
  Strings files;          /* of the call sites */
};

#define each_edge(edge, model, step)                                                               \
  for (Edge * (edge) = (model)->edges.items + (step)->first_edge;                                  \
       (edge) != (model)->edges.items + (step)->first_edge + (step)->edge_count; (edge)++)

/* The terminator of a step that follows an invoke is visited in both. */
#define each_step_instruction(instruction, step)                                                   \
  for (LLVMValueRef(instruction) = (step)->first; (instruction);                                   \
       (instruction) = (instruction) == (step)->last ? NULL : LLVMGetNextInstruction(instruction))

/* steps.c */
void steps_build(Model *model);

/* loops.c: finds the loops among a function's steps, which are the model's last, and orders them.
 */
void loops_cut(Model *model, uint32_t function);
bool loop_contains(const Model *model, uint32_t loop, uint32_t step);

/* calls.c */
void calls_find_pointees(Model *model);
/* Adds the functions, external ones too, that a call instruction may go to. */
void calls_targets(const Model *model, LLVMValueRef call, Values *targets);
/* Adds a Call for the instruction, unless it has nothing to do with the program's functions. */
bool calls_add(Model *model, LLVMValueRef instruction, uint32_t caller);
void calls_search(Model *model);
/* What a call passes for a parameter; NULL if it is external code that calls the function back. */
LLVMValueRef calls_argument(const Call *call, unsigned position);

/* dependence.c: also fills in each call's `likely`. */
void dependence_mark(Model *model, const ModelOptions *options);

/* selectivity.c */
void selectivity_weigh(Model *model, const ModelOptions *options);
void selectivity_add_comparison(Model *model, Comparison comparison);
/* An outcome's figure for a path whose outcome before it was inside the call `entered`, in the same
 * function, or with MODEL_NONE was in no such call. */
double model_log2_probability(const Model *model, uint32_t outcome, uint32_t entered);

/* recall.c: selectivity_weigh, unless the cache has its results. */
void recall_or_weigh(Model *model, const ModelOptions *options);

/* rarity.c */
void rarity_weigh(Model *model);

static inline Step *model_step(const Model *model, uint32_t step) {
  return &model->steps.items[step];
}

static inline const Site *model_site_of(const Model *model, uint32_t outcome) {
  return &model->sites->sites.items[model->sites->site_of_outcome.items[outcome]];
}

static inline bool indices_contain(const Indices *indices, uint32_t wanted) {
  vec_each (index, indices) {
    if (*index == wanted)
      return true;
  }
  return false;
}

static inline bool edge_is_possible(const Model *model, const Edge *edge) {
  return edge->outcome == MODEL_NONE || !isinf(model->outcomes[edge->outcome].log2_probability);
}

/* That includes a loop with no way out. */
static inline bool step_halts(const Model *model, const Step *step) {
  each_edge (edge, model, step) {
    if (edge_is_possible(model, edge))
      return false;
  }
  return step->kind != STEP_RETURN;
}

static inline bool step_is_header(const Model *model, uint32_t step) {
  uint32_t loop = model_step(model, step)->loop;
  return loop != MODEL_NONE && model->loops.items[loop].header == step;
}

static inline bool step_is_dependent(const Model *model, const Step *step) {
  return step->kind == STEP_SITE &&
         model->outcomes[model->sites->sites.items[step->index].first_outcome].is_dependent;
}

static inline bool value_is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

static inline bool load_is_plain(LLVMValueRef load) {
  return !LLVMGetVolatile(load) && LLVMGetOrdering(load) == LLVMAtomicOrderingNotAtomic;
}

/* The opcode of an instruction or a constant expression; 0 for any other value. */
static inline unsigned value_opcode(LLVMValueRef value) {
  return LLVMIsAInstruction(value)    ? LLVMGetInstructionOpcode(value)
         : LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value)
                                      : 0;
}

/* What a phi gets by way of a block. */
static inline LLVMValueRef phi_incoming(LLVMValueRef phi, LLVMBasicBlockRef origin) {
  unsigned index = 0;
  while (LLVMGetIncomingBlock(phi, index) != origin)
    index++;
  return LLVMGetIncomingValue(phi, index);
}

#define each_phi(phi, step)                                                                        \
  for (LLVMValueRef(phi) = (step)->first; (phi) && LLVMIsAPHINode(phi);                            \
       (phi) = LLVMGetNextInstruction(phi))
