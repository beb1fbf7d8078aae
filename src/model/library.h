/* What the functions of the C library do with the input. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

/* "The buffer" is what the argument numbered `argument` points to. */
typedef enum {
  EFFECT_UNKNOWN,    /* anything that it can reach may depend on anything else that it can */
  EFFECT_NONE,       /* its result does not follow from the input, and it writes nothing */
  EFFECT_INSPECT,    /* its result follows from its arguments, and may point into them */
  EFFECT_COMPARE,    /* inspects two strings; 0 means equal. `argument`, if not 0, limits them */
  EFFECT_PARSE,      /* inspects, and sets errno and an end pointer, its second argument */
  EFFECT_FORMAT,     /* fills the buffer from its other arguments */
  EFFECT_SCAN,       /* fills the buffer, and those of all later arguments, from earlier ones */
  EFFECT_COPY,       /* copies its second argument's buffer to its first's, and returns that */
  EFFECT_LOCATE,     /* returns its argument */
  EFFECT_ALLOCATE,   /* returns new memory */
  EFFECT_REALLOCATE, /* returns its argument, or new memory */
  EFFECT_DUPLICATE,  /* returns a copy of the buffer in new memory */
  EFFECT_ERRNO,      /* returns errno's address */
  EFFECT_VA_START,
  EFFECT_GET,         /* its result is input, or points to some */
  EFFECT_GET_BYTE,    /* its result is a byte of input, or EOF */
  EFFECT_MAP,         /* its result points to input */
  EFFECT_READ,        /* fills the buffer with input */
  EFFECT_READ_NESTED, /* fills what the buffer points to with input */
  EFFECT_READ_SCAN,   /* fills the buffer, and those of all later arguments, with input */
} EffectKind;

typedef struct {
  EffectKind kind;
  unsigned argument;
} Effect;

/* The effect of a function that has no body in the program. Its large-file, unlocked, fortified and
 * intrinsic forms count as the function itself. */
Effect library_effect(LLVMValueRef function);

static inline bool effect_allocates(Effect effect) {
  return effect.kind == EFFECT_ALLOCATE || effect.kind == EFFECT_REALLOCATE ||
         effect.kind == EFFECT_DUPLICATE;
}

/* Whether a function without a body is sure to change none of the program's memory. */
bool library_only_reads(LLVMValueRef function);

typedef enum { CTYPE_NONE, CTYPE_CLASS, CTYPE_CASE } CtypeKind;

/* For a function of <ctype.h>, or one that locates its tables, fills in what each of the 256 bytes
 * gives in the C locale. */
CtypeKind library_ctype(LLVMValueRef function, uint64_t *entries);
