/* What must have run before a side of a branch can be taken.
 *
 * `state == IN_TAG` is only true once some code has stored IN_TAG, `parse()` only returns 1 by way
 * of its `return 1`, and `size == 0` never holds in a call that passes 16. The steps that give a
 * tested value, and give one that takes the side, are that side's givers. */
#pragma once

#include "model/structure.h"

typedef enum {
  NEED_NOTHING,
  NEED_GIVER, /* any one of them has run */
  NEED_CALL,  /* the site tests a parameter, and its function was called by one of the givers */
} NeedKind;

typedef struct {
  NeedKind kind;
  Indices givers;     /* steps; with none, no run seems able to take the side */
  bool is_settled;    /* givers give constants or pointers, which leaves nothing to chance */
  uint32_t parameter; /* with NEED_CALL: its position */
  uint32_t call;      /* whose result the site tests, or MODEL_NONE */
} Need;

/* One for each outcome; those of a side are under its first. */
Need *needs_find(const Model *model);
void needs_free(const Model *model, Need *needs);
