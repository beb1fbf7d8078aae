/* What the reasons have in common. */
#pragma once

#include "blockers/diagnosis/diagnosis.h"
#include "blockers/reasons/reason.h"

extern const Reason reason_allocation, reason_capacity, reason_checksum, reason_contradicted,
    reason_environment, reason_harness, reason_infeasible, reason_length, reason_option,
    reason_solvable, reason_state, reason_unknown, reason_unmodelled, reason_unreached,
    reason_unset;

static inline const Opening *dossier_opening(const Dossier *dossier) {
  return &dossier->diagnosis->openings.of_outcome[dossier->side];
}

static inline const Grounds *dossier_grounds(const Dossier *dossier, uint32_t outcome) {
  return &dossier->diagnosis->grounds[dossier->coverage->outcomes[outcome].side];
}

/* Whether the code says that only `control` opens the side, and no run says otherwise. */
bool dossier_needs(const Dossier *dossier, Control control);

/* The outcome that the side's control decides directly: itself, or one on the way to its setter. */
uint32_t dossier_cause(const Dossier *dossier);

/* Of an instruction, or of the nearest before it that has a line. */
Place dossier_place(const Dossier *dossier, LLVMValueRef instruction);

/* The name of the function that holds an instruction. */
const char *dossier_function(const Dossier *dossier, LLVMValueRef instruction);

/* Adds the fact that an outcome is taken, after `lead`, which may be "". */
void judgement_add_outcome(Judgement *judgement, const Dossier *dossier, const char *lead,
                           uint32_t outcome);

/* If the side has a setter, names that and the test that it waits for. */
void judgement_add_setter(Judgement *judgement, const Dossier *dossier);

/* Names a place where the value that an outcome tests gets a constant that will not do, if any. */
void judgement_add_fixer(Judgement *judgement, const Dossier *dossier, uint32_t outcome);

/* The text that a value is the address of, or NULL. It belongs to the module. */
const char *constant_text(LLVMValueRef value);

/* From unmodelled.c: an external function that the input was seen to go into, and that the
 * condition draws on; or NULL. */
const char *unmodelled_function(const Dossier *dossier);
