/* Makes a Model, pass by pass. */
#include "model/selectivity/storage.h"

static uint32_t function_named(const Sites *sites, const char *name) {
  for (uint32_t i = 0; i < sites->functions.count; i++)
    if (strcmp(value_name(sites->functions.items[i].value), name) == 0)
      return i;
  for (uint32_t i = 0; i < sites->functions.count; i++)
    if (strcmp(sites->functions.items[i].name, name) == 0)
      return i;
  return MODEL_NONE;
}

static bool find_entry(const Sites *sites, const char *name, uint32_t *entry, Error *error) {
  *entry = function_named(sites, name ? name : "main");
  if (*entry == MODEL_NONE && !name)
    *entry = function_named(sites, "LLVMFuzzerTestOneInput");
  if (*entry != MODEL_NONE)
    return true;
  if (!name)
    return error_set(error, "the program has neither main nor LLVMFuzzerTestOneInput\n"
                            "Name the function to start from with --entry.");
  return error_set(error,
                   "the program defines no function '%s' to start from\n"
                   "Check its spelling, and that byway-cc compiled the file that holds it.",
                   name);
}

static bool check_sources(LLVMModuleRef module, const Sites *sites, const Strings *sources,
                          Error *error) {
  for (size_t i = 0; sources && i < sources->count; i++) {
    const char *name = sources->items[i];
    if (!LLVMGetNamedFunction(module, name) && function_named(sites, name) == MODEL_NONE)
      return error_set(error,
                       "the program never calls '%s', so no input comes from it\n"
                       "Check its spelling. If it is a macro, name the function behind it.",
                       name);
  }
  return true;
}

Model *model_new(LLVMModuleRef module, const Sites *sites, const ModelOptions *options,
                 Error *error) {
  uint32_t entry;
  if (!find_entry(sites, options->entry, &entry, error) ||
      !check_sources(module, sites, options->sources, error))
    return NULL;

  Model *model = memory_new(1, sizeof *model);
  *model = (Model){
      .module = module,
      .layout = LLVMGetModuleDataLayout(module),
      .sites = sites,
      .entry = entry,
      .functions = memory_new(sites->functions.count, sizeof(Function)),
      .step_of_site = memory_new(sites->sites.count, sizeof(uint32_t)),
      .edge_of_outcome = memory_new(sites->site_of_outcome.count, sizeof(uint32_t)),
      .outcomes = memory_new(sites->site_of_outcome.count, sizeof(ModelOutcome)),
  };
  calls_find_pointees(model);
  steps_build(model);
  dependence_mark(model, options);
  calls_search(model);
  storage_survey(model);
  recall_or_weigh(model, options);
  rarity_weigh(model);
  return model;
}

void model_free(Model *model) {
  if (!model)
    return;
  for (size_t i = 0; i < model->sites->functions.count; i++) {
    vec_free(&model->functions[i].order);
    vec_free(&model->functions[i].callers);
  }
  vec_each (call, &model->calls) {
    vec_free(&call->callees);
    vec_free(&call->likely);
  }
  free(model->functions);
  vec_free(&model->steps);
  vec_free(&model->edges);
  vec_free(&model->loops);
  vec_free(&model->calls);
  map_free(&model->step_of_block);
  map_free(&model->call_of_instruction);
  vec_free(&model->pointees);
  vec_free(&model->callees_first);
  free(model->step_of_site);
  free(model->edge_of_outcome);
  free(model->outcomes);
  map_free(&model->kind_of_global);
  vec_free(&model->comparisons);
  map_free(&model->comparison_of_site);
  strings_free(&model->files);
  free(model);
}

const Sites *model_sites(const Model *model) {
  return model->sites;
}

uint32_t model_entry(const Model *model) {
  return model->entry;
}

const ModelOutcome *model_outcomes(const Model *model) {
  return model->outcomes;
}

const CallSite *model_call_site(const Model *model, uint32_t call) {
  return &model->calls.items[call].site;
}

bool model_reaches(const Model *model, uint32_t function) {
  return model->functions[function].is_reachable;
}
