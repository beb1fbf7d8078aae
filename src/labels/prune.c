#include "labels/prune.h"

#include "labels/effects.h"
#include "labels/sample.h"
#include "labels/symbols.h"
#include "solver/prove.h"

enum {
  /* For one group. Only the pairs of a decision with dozens of atoms come near them. Those mostly
   * compare one variable with constants, which the prover settles without Z3. */
  Z3_QUESTION_LIMIT = 400,
  QUESTION_LIMIT = 10000,
  /* How many kept labels with the same signature a label is compared with. */
  RIVAL_LIMIT = 4,
  /* Of Z3, for one question: about 5 ms. On a large library, nearly every proof takes less. */
  EFFORT = 20000,
};

/* Works on a group of labels at a time: those that are always checked together. */
struct Pruner {
  Prover *prover;
  Symbols symbols;
  Indices conditions; /* that hold on getting to the group */
  Indices relevant;   /* those of them that bear on its labels */
  Indices labels, formulas;
  Vec(uint64_t) signatures;
  Vec(uint64_t) variables; /* for each node, a bit for each variable below it; bits are shared */
  unsigned questions;
};

Pruner *prune_new(void) {
  Pruner *pruner = memory_new(1, sizeof *pruner);
  pruner->prover = prover_new();
  return pruner;
}

void prune_free(Pruner *pruner) {
  prover_free(pruner->prover);
  symbols_free(&pruner->symbols);
  vec_free(&pruner->conditions);
  vec_free(&pruner->relevant);
  vec_free(&pruner->labels);
  vec_free(&pruner->formulas);
  vec_free(&pruner->signatures);
  vec_free(&pruner->variables);
  free(pruner);
}

static bool cannot_hold(Pruner *pruner, const NodeId *conditions, size_t count) {
  const Pool *pool = &pruner->symbols.pool;
  for (size_t i = 0; i < count; i++)
    if (pool_is_constant(pool, conditions[i]) && !pool_node(pool, conditions[i]).value)
      return true;
  Formula formula = pool_formula(pool);
  if (pruner->questions >= Z3_QUESTION_LIMIT)
    prover_limit(pruner->prover, 0);
  return pruner->questions++ < QUESTION_LIMIT &&
         prover_check(pruner->prover, &formula, conditions, count) == SATISFIABLE_NO;
}

static bool cannot_hold_here(Pruner *pruner, NodeId formula) {
  vec_push(&pruner->relevant, formula);
  bool result = cannot_hold(pruner, pruner->relevant.items, pruner->relevant.count);
  pruner->relevant.count--;
  return result;
}

static void find_variables(Pruner *pruner) {
  const Pool *pool = &pruner->symbols.pool;
  vec_resize(&pruner->variables, pool->nodes.count);
  uint64_t *below = pruner->variables.items;
  for (NodeId id = 1; id < pool->nodes.count; id++) {
    const Node *node = &pool->nodes.items[id];
    unsigned arity = node_arity(node->op);
    below[id] = node->op == NODE_FREE ? UINT64_C(1) << node->a % 64
                : arity == 0          ? 0
                                      : below[node->a] | below[arity == 2 ? node->b : node->a];
  }
}

/* Moves to `taken` the conditions that share variables with `variables`, or with one another. */
static void take_connected(Pruner *pruner, uint64_t variables, Indices *taken) {
  Indices *rest = &pruner->conditions;
  for (size_t i = 0; i < rest->count;) {
    uint64_t own = pruner->variables.items[rest->items[i]];
    if (own & variables) {
      variables |= own;
      vec_push(taken, rest->items[i]);
      rest->items[i] = vec_pop(rest);
      i = 0;
    } else {
      i++;
    }
  }
}

/* Whether the conditions that have nothing to do with the labels contradict one another. */
static bool is_unreachable(Pruner *pruner) {
  Indices part = {0};
  bool contradicts = false;
  while (pruner->conditions.count && !contradicts) {
    NodeId first = vec_pop(&pruner->conditions);
    part.count = 0;
    vec_push(&part, first);
    take_connected(pruner, pruner->variables.items[first], &part);
    contradicts = cannot_hold(pruner, part.items, part.count);
  }
  vec_free(&part);
  return contradicts;
}

static bool are_equivalent(Pruner *pruner, NodeId a, NodeId b) {
  return a == b || cannot_hold_here(pruner, pool_binary(&pruner->symbols.pool, NODE_XOR, a, b));
}

static void find_stand_in(Pruner *pruner, size_t index, LabelTable *table) {
  Label *label = &table->labels.items[pruner->labels.items[index]];
  unsigned rivals = 0;
  /* Comparing products and quotients would take Z3 most of the time of labelling, to no avail. */
  prover_limit(pruner->prover, label->criterion == CRITERION_AOR ? 0 : EFFORT);
  for (size_t i = 0; i < index; i++) {
    NodeId own = pruner->formulas.items[index], other = pruner->formulas.items[i];
    if (pruner->signatures.items[i] != pruner->signatures.items[index] ||
        table->labels.items[pruner->labels.items[i]].state != LABEL_KEPT ||
        (own != other && rivals++ >= RIVAL_LIMIT) || !are_equivalent(pruner, own, other))
      continue;
    label->state = LABEL_REPEATS;
    label->stand_in = pruner->labels.items[i];
    return;
  }
}

static void judge_group(Pruner *pruner, LabelTable *table) {
  find_variables(pruner);
  uint64_t variables = 0;
  vec_each (formula, &pruner->formulas)
    variables |= pruner->variables.items[*formula];
  pruner->questions = 0;
  pruner->relevant.count = 0;
  take_connected(pruner, variables, &pruner->relevant);
  prover_limit(pruner->prover, EFFORT);
  bool unreachable = is_unreachable(pruner);
  vec_resize(&pruner->signatures, pruner->formulas.count);
  sample_sign(&pruner->symbols.pool, &pruner->relevant, &pruner->formulas,
              pruner->signatures.items);

  for (size_t i = 0; i < pruner->labels.count; i++) {
    Label *label = &table->labels.items[pruner->labels.items[i]];
    NodeId formula = pruner->formulas.items[i];
    bool doubtful = pruner->signatures.items[i] == 0;
    prover_limit(pruner->prover, EFFORT);
    if (doubtful && cannot_hold(pruner, &formula, 1))
      label->state = LABEL_IMPOSSIBLE;
    else if (unreachable ||
             (doubtful && pruner->relevant.count && cannot_hold_here(pruner, formula)))
      label->state = LABEL_CONTRADICTED;
    else
      find_stand_in(pruner, i, table);
  }
}

/* The largest expression that is evaluated exactly when the point is, with nothing written in
 * between. The points with one anchor form a group. */
static const Syntax *find_anchor(const Point *point) {
  const Syntax *node = point->subject;
  while (node->parent && syntax_is_expression(node) && effects_always_reach(node) &&
         !node->parent->writes)
    node = node->parent;
  return node;
}

/* A statement's label is checked before its expression, which may never finish. */
static bool belongs_to(const Point *point, const Point *first, const Syntax *anchor) {
  return point == first ||
         (point->catches.count && first->catches.count && find_anchor(point) == anchor);
}

void prune_points(Pruner *pruner, const Points *points, LabelTable *table) {
  bool *done = memory_new(points->count + 1, sizeof *done);
  for (size_t first = 0; first < points->count; first++) {
    if (done[first])
      continue;
    const Point *leader = &points->items[first];
    const Syntax *anchor = find_anchor(leader);
    uint32_t end = leader->catches.count ? anchor->extent.end : anchor->extent.start + 1;
    symbols_begin(&pruner->symbols, anchor, &pruner->conditions);
    pruner->labels.count = pruner->formulas.count = 0;
    for (size_t i = first; i < points->count && points->items[i].subject->extent.start < end; i++) {
      const Point *point = &points->items[i];
      if (!belongs_to(point, leader, anchor))
        continue;
      done[i] = true;
      symbols_add_objectives(&pruner->symbols, point, &pruner->formulas);
      vec_each (objective, &point->objectives)
        vec_push(&pruner->labels, objective->label);
    }
    judge_group(pruner, table);
  }
  free(done);
}
