/* Walks a trace, keeping its path, and makes candidates of the answers to the questions on it. */
#include "concolic/faults/parts.h"
#include "concolic/goals.h"
#include "solver/digits.h"

enum { Z3_SIZE_LIMIT = 128 }; /* nodes; on more it mostly runs out of time */

typedef struct {
  Triggers *triggers;
  Answer answer;
  Bytes solved, grown;
} Walk;

static Recipe recipe_of(const Walk *walk) {
  Recipe recipe = {METHOD_RESIZE, {UINT32_MAX, 0}, .count = (uint32_t)walk->solved.count};
  vec_each (change, &walk->answer.changes) {
    const Node *variable = triggers_node(walk->triggers, change->variable);
    if (variable->op == NODE_LENGTH)
      continue;
    recipe.method = METHOD_SOLVE;
    recipe.stretch.start = MIN(recipe.stretch.start, variable->a);
    recipe.stretch.end = MAX(
        recipe.stretch.end, variable->a + (variable->op == NODE_NUMERAL ? MAX(variable->b, 1) : 1));
  }
  return recipe;
}

/* Names the whole of a short field, of which the answer may have changed only a byte. */
static void widen_to_field(Recipe *recipe, const Node *asked) {
  enum { SHORT = 8 };
  if (recipe->method == METHOD_SOLVE && asked->first <= asked->last &&
      asked->last - asked->first < SHORT)
    recipe->stretch = (Stretch){MIN(recipe->stretch.start, asked->first),
                                MAX(recipe->stretch.end, asked->last + 1)};
}

/* A greater count or length gets nowhere unless the input has that much to give. */
static void offer_with_more(Walk *walk, const Question *question, Recipe recipe) {
  Triggers *triggers = walk->triggers;
  recipe.is_step = question->is_step;
  size_t unit = question->unit.end - question->unit.start;
  candidate_set(&walk->grown, walk->solved.items, walk->solved.count);
  if (unit && question->unit.end <= walk->solved.count)
    repeat_stretch(&walk->grown, question->unit, MIN(question->more, PUSH_LIMIT / unit));
  else
    candidate_fill(&walk->grown, SIZE_MAX, random_one_in(triggers->random, 2) ? FILLER_LETTER : 0,
                   question->more);
  triggers_offer_grown(triggers, &walk->solved, &walk->grown, recipe);
}

static void respell(Walk *walk, Goal goal) {
  Change change;
  if (digits_respell(&walk->solved, &walk->triggers->trace->formula, goal, 0, &change))
    triggers_offer(walk->triggers, &walk->solved,
                   (Recipe){METHOD_SOLVE, .stretch = {change.start, change.end}});
}

/* An answer that breaks the path is offered too: it is cheap to run, and the test that it fails may
 * not be one that guards the operation. */
static void answer(Walk *walk, const Question *question) {
  Triggers *triggers = walk->triggers;
  Goal goal = {question->node, &question->value, 1, false};
  bool may_use_z3 = question->is_worth_z3 && triggers->z3_steps > 0 &&
                    triggers_node(triggers, goal.node)->size <= Z3_SIZE_LIMIT;
  SolverStatistics before = *solver_statistics(triggers->solver);
  bool found = solver_find(triggers->solver, goal, may_use_z3, &walk->answer);
  if (solver_statistics(triggers->solver)->z3_calls != before.z3_calls)
    triggers->z3_steps -= (int64_t)(solver_statistics(triggers->solver)->steps - before.steps);
  if (!found || !walk->answer.keeps_prefix)
    respell(walk, goal);
  if (!found || !walk->answer.changes.count)
    return;
  candidate_apply(&walk->solved, &triggers->trace->formula, &walk->answer, FILLER_LETTER);
  Recipe recipe = recipe_of(walk);
  recipe.turns = question->turns;
  widen_to_field(&recipe, triggers_node(triggers, question->node));
  triggers_offer(triggers, &walk->solved, recipe);
  if (question->more && recipe.method == METHOD_SOLVE)
    offer_with_more(walk, question, recipe);
}

static int compare_questions(const void *a, const void *b) {
  const Question *x = a, *y = b;
  if (x->event != y->event)
    return x->event < y->event ? -1 : 1;
  return x->node != y->node ? (x->node < y->node ? -1 : 1)
                            : (x->value > y->value) - (x->value < y->value);
}

/* That a loop ended when it did is not kept: it would pin the very count that is to grow. */
static void assume(Triggers *triggers, uint32_t number) {
  const Event *event = &triggers->trace->events.items[number];
  if (event->kind == EVENT_BRANCH && !triggers->ends_loop.items[number])
    solver_assume(triggers->solver,
                  goal_of_branch(triggers->sites, event,
                                 trace_side(triggers->trace, triggers->sites, event)));
}

void answer_questions(Triggers *triggers) {
  Walk walk = {.triggers = triggers};
  uint32_t next = 0;
  vec_sort(&triggers->questions, compare_questions);
  solver_begin(triggers->solver, &triggers->trace->formula);
  vec_each (question, &triggers->questions) {
    for (; next < question->event; next++)
      assume(triggers, next);
    answer(&walk, question);
  }
  triggers->questions.count = 0;
  vec_free(&walk.answer.changes);
  vec_free(&walk.solved);
  vec_free(&walk.grown);
}
