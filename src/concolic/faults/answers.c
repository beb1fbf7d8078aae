/* Walks a trace, keeping its path, and makes candidates of the answers to the questions on it. */
#include "concolic/faults/parts.h"
#include "concolic/goals.h"
#include "solver/digits.h"

typedef struct {
  Aim *aim;
  Answer answer;
  Bytes solved, grown;
} Walk;

static Recipe recipe_of(const Walk *walk) {
  Recipe recipe = {METHOD_RESIZE, {UINT32_MAX, 0}, (uint32_t)walk->solved.count, 0};
  vec_each (change, &walk->answer.changes) {
    const Node *variable = aim_node(walk->aim, change->variable);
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
  Aim *aim = walk->aim;
  size_t unit = question->unit.end - question->unit.start;
  candidate_set(&walk->grown, walk->solved.items, walk->solved.count);
  if (unit && question->unit.end <= walk->solved.count)
    repeat_stretch(&walk->grown, question->unit, MIN(question->more, GROWTH_LIMIT / unit));
  else
    candidate_fill(&walk->grown, SIZE_MAX, random_one_in(aim->random, 2) ? FILLER_LETTER : 0,
                   question->more);
  aim_offer_grown(aim, &walk->solved, &walk->grown, recipe);
}

static void respell(Walk *walk, Goal goal) {
  Change change;
  if (digits_respell(&walk->solved, &walk->aim->trace->formula, goal, 0, &change))
    aim_offer(walk->aim, &walk->solved, (Recipe){METHOD_SOLVE, {change.start, change.end}, 0, 0});
}

/* An answer that breaks the path is offered too: it is cheap to run, and the test that it fails may
 * not be one that guards the operation. */
static void answer(Walk *walk, const Question *question) {
  Aim *aim = walk->aim;
  Goal goal = {question->node, &question->value, 1, false};
  SolverStatistics before = *solver_statistics(aim->solver);
  bool found =
      solver_find(aim->solver, goal, question->is_worth_z3 && aim->z3_steps > 0, &walk->answer);
  if (solver_statistics(aim->solver)->z3_calls != before.z3_calls)
    aim->z3_steps -= (int64_t)(solver_statistics(aim->solver)->steps - before.steps);
  if (!found || !walk->answer.keeps_prefix)
    respell(walk, goal);
  if (!found || !walk->answer.changes.count)
    return;
  candidate_apply(&walk->solved, &aim->trace->formula, &walk->answer, FILLER_LETTER);
  Recipe recipe = recipe_of(walk);
  recipe.turns = question->turns;
  widen_to_field(&recipe, aim_node(aim, question->node));
  aim_offer(aim, &walk->solved, recipe);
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
static void assume(Aim *aim, uint32_t number) {
  const Event *event = &aim->trace->events.items[number];
  if (event->kind == EVENT_BRANCH && !aim->ends_loop.items[number])
    solver_assume(aim->solver,
                  goal_of_branch(aim->sites, event, trace_side(aim->trace, aim->sites, event)));
}

void answer_questions(Aim *aim) {
  Walk walk = {.aim = aim};
  uint32_t next = 0;
  vec_sort(&aim->questions, compare_questions);
  solver_begin(aim->solver, &aim->trace->formula);
  vec_each (question, &aim->questions) {
    for (; next < question->event; next++)
      assume(aim, next);
    answer(&walk, question);
  }
  aim->questions.count = 0;
  vec_free(&walk.answer.changes);
  vec_free(&walk.solved);
  vec_free(&walk.grown);
}
