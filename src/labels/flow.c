#include "labels/flow.h"

#include "labels/effects.h"

/* Looking further back makes labelling quadratic in a function's length, and proves little more. */
enum { STEP_LIMIT = 64 };

typedef struct {
  Facts *facts;
  Places changed;
  unsigned steps;
} Walk;

typedef enum { GO_ON, GO_TO_SWITCH, STOP } Progress;

static Progress judge_entries(const Syntax *node) {
  return node->flags & HAS_LABEL ? STOP : node->flags & HAS_CASE ? GO_TO_SWITCH : GO_ON;
}

static void add_condition(Walk *walk, const Syntax *condition, bool truth) {
  walk->changed |= condition->writes;
  vec_push(walk->facts, (Fact){.expression = condition, .truth = truth, .changed = walk->changed});
}

static void add_assignment(Walk *walk, const Syntax *statement, const Syntax *target) {
  const Variable *variable = target->variable;
  Places later = walk->changed;
  walk->changed |= statement->writes;
  if (variable && variable->is_private)
    vec_push(walk->facts, (Fact){.expression = statement->last,
                                 .target = target,
                                 .changed = walk->changed,
                                 .still_held = !(later & variable->place)});
}

static bool never_completes(const Syntax *statement) {
  while (statement->kind == SYNTAX_BLOCK && statement->last)
    statement = statement->last;
  return statement->kind == SYNTAX_JUMP;
}

/* Steps back over something that has run to its end. */
static void pass_back_over(Walk *walk, const Syntax *node) {
  if (node->kind == SYNTAX_IF && node->first->next == node->last && never_completes(node->last)) {
    add_condition(walk, node->condition, false);
  } else if (node->kind == SYNTAX_ASSIGN) {
    add_assignment(walk, node, syntax_bare(node->first));
  } else if (node->kind == SYNTAX_VARIABLE && node->has_initialiser) {
    add_assignment(walk, node, node);
  } else if (node->kind == SYNTAX_DECLARATION) {
    for (const Syntax *child = node->last; child; child = child->previous)
      pass_back_over(walk, child);
  } else {
    walk->changed |= node->writes;
  }
}

static Progress leave_sequence(Walk *walk, const Syntax *node) {
  for (const Syntax *earlier = node->previous; earlier; earlier = earlier->previous) {
    Progress progress = ++walk->steps > STEP_LIMIT ? STOP : judge_entries(earlier);
    if (progress != GO_ON)
      return progress;
    pass_back_over(walk, earlier);
  }
  return GO_ON;
}

static Progress leave_loop(Walk *walk, const Syntax *node) {
  const Syntax *loop = node->parent;
  if (loop->kind != SYNTAX_DO && node == loop->last && loop->condition &&
      !(loop->condition->flags & HAS_LABEL))
    add_condition(walk, loop->condition, true);
  walk->changed |= loop->writes;
  return judge_entries(loop);
}

/* Leaves a side of an if, a ?:, a && or a ||. */
static Progress leave_side(Walk *walk, const Syntax *node) {
  const Syntax *parent = node->parent, *condition = parent->first;
  if (node == condition)
    return GO_ON;
  if (condition->flags & HAS_LABEL)
    return STOP;
  add_condition(walk, condition,
                parent->kind == SYNTAX_LOGICAL ? parent->binary == CXBinaryOperator_LAnd
                                               : node == condition->next);
  return GO_ON;
}

/* Steps from the start of `node` back to the start of its parent. */
static Progress leave(Walk *walk, const Syntax *node) {
  const Syntax *parent = node->parent;
  switch (parent->kind) {
  case SYNTAX_BLOCK:
  case SYNTAX_DECLARATION:
    return leave_sequence(walk, node);
  case SYNTAX_WHILE:
  case SYNTAX_DO:
  case SYNTAX_FOR:
    return leave_loop(walk, node);
  case SYNTAX_IF:
  case SYNTAX_CONDITIONAL:
  case SYNTAX_LOGICAL:
    return leave_side(walk, node);
  case SYNTAX_LABEL:
    return STOP;
  case SYNTAX_CASE:
    return GO_TO_SWITCH;
  default:
    each_child (sibling, parent) {
      if (sibling != node && sibling->flags & HAS_LABEL)
        return STOP;
      walk->changed |= sibling != node ? sibling->writes : 0;
    }
    return GO_ON;
  }
}

Places flow_changed_within(const Syntax *node) {
  Places changed = 0;
  if (syntax_is_expression(node))
    each_child (child, node)
      changed |= child->writes;
  return changed;
}

void flow_find_facts(const Syntax *node, Facts *facts) {
  Walk walk = {.facts = facts, .changed = flow_changed_within(node)};
  facts->count = 0;
  while (node->parent && walk.steps++ < STEP_LIMIT) {
    Progress progress = leave(&walk, node);
    node = node->parent;
    if (progress == GO_TO_SWITCH) {
      while (node->kind != SYNTAX_SWITCH && node->parent)
        node = node->parent;
      walk.changed |= node->writes;
      progress = node->flags & HAS_LABEL ? STOP : GO_ON;
    }
    if (progress == STOP)
      return;
  }
}
