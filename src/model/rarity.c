/* The weights of rarity coverage: shortest ways through each function, where an outcome is as long
 * as it is unlikely. */
#include "model/structure.h"

static void weigh_function(Model *model, const Function *function) {
  double *bits = memory_new(function->order.count, sizeof *bits); /* to each step, by rank */
  for (size_t rank = 1; rank < function->order.count; rank++)
    bits[rank] = INFINITY;
  for (size_t rank = 0; rank < function->order.count; rank++) {
    const Step *step = model_step(model, function->order.items[rank]);
    each_edge (edge, model, step) {
      if (isinf(bits[rank]) || !edge_is_possible(model, edge))
        continue;
      double through = bits[rank];
      if (step_is_dependent(model, step)) {
        through -= model->outcomes[edge->outcome].log2_probability;
        model->outcomes[edge->outcome].rarity = through;
      }
      double *next = &bits[model_step(model, edge->to)->rank];
      *next = MIN(*next, through);
    }
  }
  free(bits);
}

void rarity_weigh(Model *model) {
  for (size_t i = 0; i < model->sites->functions.count; i++)
    if (model->functions[i].is_reachable)
      weigh_function(model, &model->functions[i]);
}
