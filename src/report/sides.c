#include "report/sides.h"

#include "abi/node.h"

#include <inttypes.h>

static const Site *site_of(const Sites *sites, uint32_t side) {
  return &sites->sites.items[sites->site_of_outcome.items[side]];
}

json_t *side_name_json(const Model *model, uint32_t side) {
  enum { CASES_SHOWN = 6 };
  const Site *site = site_of(model_sites(model), side);
  if (!site->is_switch)
    return json_string(side == site->first_outcome ? "true" : "false");
  if (side == site->first_outcome)
    return json_string("default");
  unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(site->terminator, 0))), count = 0;
  Text text = {0};
  for (uint32_t i = 1; i < site->outcome_count; i++)
    if (model_outcomes(model)[site->first_outcome + i].side == side && count++ < CASES_SHOWN)
      text_add(&text, "%s%" PRId64, count == 1 ? "case " : ", ",
               node_signed(site->cases[i - 1], MIN(width, 64)));
  if (count > CASES_SHOWN)
    text_add(&text, " and %u more", count - CASES_SHOWN);
  json_t *name = json_string(text.items);
  vec_free(&text);
  return name;
}

json_t *side_json(const Model *model, uint32_t side) {
  const Sites *sites = model_sites(model);
  const Site *site = site_of(sites, side);
  return json_pack("{so si si so so}", "file", json_text(site->file), "line", site->line, "column",
                   site->column, "function", json_text(sites->functions.items[site->function].name),
                   "side", side_name_json(model, side));
}
