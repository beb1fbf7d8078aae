/* What is known to have happened whenever a node is evaluated: the conditions around it, the early
 * exits before it, and the assignments before it. It is found by walking back and outwards from
 * the node, and stops where a jump may land. */
#pragma once

#include "labels/syntax.h"

typedef struct {
  const Syntax *expression;
  const Syntax *target; /* the private variable that received its value; NULL for a condition */
  bool truth;           /* of a condition */
  Places changed;       /* what may be written from its evaluation up to the end of the node's */
  bool still_held;      /* the target is not written again in that time */
} Fact;

/* The nearest comes first. */
typedef Vec(Fact) Facts;

/* What the node's operands may write. Its own write, if any, comes after its labels. */
Places flow_changed_within(const Syntax *node);

/* Replaces `facts`. */
void flow_find_facts(const Syntax *node, Facts *facts);
