/* Decides which sites depend on the input: builds the program's network, pours input into it, and
 * sees which conditions it reaches. */
#include "model/taint/flow.h"

static void fill(Flow *flow, CellId address, CellId from, Passage passage) {
  network_link(flow->network, from, network_access(flow->network, address, WRITE_WRITTEN), passage);
}

static Flow flow_new(Model *model, const ModelOptions *options) {
  const Sites *sites = model->sites;
  Network *network = network_new();
  Flow flow = {.model = model, .options = options, .network = network};
  flow.input = network_cell(network, true);
  flow.escaped = network_cell(network, false);
  flow.errno_address = network_object(network, false);
  flow.input_address = network_object(network, true);
  fill(&flow, flow.input_address, flow.input, PASS_TAINT);

  flow.functions = memory_new(sites->functions.count, sizeof *flow.functions);
  for (size_t i = 0; i < sites->functions.count; i++) {
    flow.functions[i].result = network_cell(network, false);
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(sites->functions.items[i].value)))
      flow.functions[i].extra_arguments = network_object(network, false);
  }
  flow.site_cells = memory_new(sites->sites.count, sizeof *flow.site_cells);
  for (size_t i = 0; i < sites->sites.count; i++)
    flow.site_cells[i] = network_cell(network, true);
  return flow;
}

static void flow_free(Flow *flow) {
  network_free(flow->network);
  map_free(&flow->cell_of_value);
  map_free(&flow->address_of_value);
  map_free(&flow->address_of_field);
  map_free(&flow->function_at_address);
  map_free(&flow->done);
  map_free(&flow->filled);
  vec_free(&flow->overlays);
  free(flow->functions);
  vec_free(&flow->open_calls);
  free(flow->site_cells);
}

static void add_function(Flow *flow, uint32_t function) {
  vec_each (number, &flow->model->functions[function].order) {
    const Step *step = model_step(flow->model, *number);
    each_step_instruction (instruction, step) {
      if (!value_is_call(instruction))
        flow_add_instruction(flow, instruction, function);
      else if (step->kind == STEP_CALL ||
               !map_get(&flow->model->call_of_instruction, map_pointer_key(instruction)))
        flow_add_call(flow, instruction);
    }
  }
  flow_add_control(flow, function);
}

static void pour_into_parameters(Flow *flow, LLVMValueRef function) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    LLVMValueRef parameter = LLVMGetParam(function, i);
    if (value_is_pointer(parameter))
      network_link(flow->network, flow->input_address, flow_cell(flow, parameter), PASS_POINTERS);
    else
      network_link(flow->network, flow->input, flow_cell(flow, parameter), PASS_TAINT);
  }
}

/* The text of the arguments is input, and so is what getopt makes of it. Their number is not. */
static void pour_into_arguments(Flow *flow, LLVMValueRef main) {
  static const char *const set_by_getopt[] = {"optarg", "optind", "optopt"};
  CellId vector = network_object(flow->network, false);
  fill(flow, vector, flow->input_address, PASS_POINTERS);
  network_link(flow->network, vector, flow_cell(flow, LLVMGetParam(main, 1)), PASS_POINTERS);
  for (size_t i = 0; i < COUNT_OF(set_by_getopt); i++) {
    LLVMValueRef global = LLVMGetNamedGlobal(flow->model->module, set_by_getopt[i]);
    if (global) {
      fill(flow, flow_pointer(flow, global), flow->input, PASS_TAINT);
      fill(flow, flow_pointer(flow, global), flow->input_address, PASS_POINTERS);
    }
  }
}

static void pour_into_program(Flow *flow) {
  LLVMValueRef main = LLVMGetNamedFunction(flow->model->module, "main");
  LLVMValueRef harness = LLVMGetNamedFunction(flow->model->module, "LLVMFuzzerTestOneInput");
  if (main && LLVMCountParams(main) >= 2 && !flow->options->fixed_arguments)
    pour_into_arguments(flow, main);
  if (harness)
    pour_into_parameters(flow, harness);
}

static bool calls_only_allocators(Flow *flow, LLVMValueRef call, bool own_too) {
  Values targets = {0};
  calls_targets(flow->model, call, &targets);
  bool verdict = targets.count > 0;
  vec_each (target, &targets)
    verdict = verdict && (own_too || LLVMIsDeclaration(*target)) && allocator_is(flow, *target);
  vec_free(&targets);
  return verdict;
}

/* The program's own allocators need no exception. They depend on the input only if they can also
 * return NULL for another reason, as a parser does that returns a new node. */
static void add_conditions(Flow *flow) {
  const Sites *sites = flow->model->sites;
  for (size_t i = 0; i < sites->sites.count; i++) {
    const Site *site = &sites->sites.items[i];
    LLVMValueRef call = allocator_tested_call(site);
    if (!call || !calls_only_allocators(flow, call, false))
      network_link(flow->network, flow_cell(flow, LLVMGetOperand(site->terminator, 0)),
                   flow->site_cells[i], PASS_TAINT);
  }
}

static bool input_gets_into(Flow *flow, const SiteFunction *function) {
  for (uint32_t i = 0; i < function->site_count; i++)
    if (network_taint(flow->network, flow->site_cells[function->first_site + i]))
      return true;
  for (unsigned i = 0; i < LLVMCountParams(function->value); i++) {
    CellId cell = flow_cell(flow, LLVMGetParam(function->value, i));
    if (network_taint(flow->network, cell))
      return true;
  }
  return false;
}

static void mark_sites(Flow *flow) {
  const Sites *sites = flow->model->sites;
  for (size_t i = 0; i < sites->sites.count; i++) {
    const Site *site = &sites->sites.items[i];
    bool is_dependent = network_taint(flow->network, flow->site_cells[i]) != TAINT_NONE;
    LLVMValueRef call = is_dependent ? NULL : allocator_tested_call(site);
    bool tests_allocation = call && calls_only_allocators(flow, call, true);
    for (uint32_t j = 0; j < site->outcome_count; j++) {
      flow->model->outcomes[site->first_outcome + j].is_dependent = is_dependent;
      flow->model->outcomes[site->first_outcome + j].tests_allocation = tests_allocation;
    }
  }
}

void dependence_mark(Model *model, const ModelOptions *options) {
  Flow flow = flow_new(model, options);
  flow_add_globals(&flow);
  for (uint32_t function = 0; function < model->sites->functions.count; function++)
    add_function(&flow, function);
  flow_overlay_filled(&flow);
  add_conditions(&flow);
  pour_into_program(&flow);
  flow_resolve_calls(&flow);
  network_spread(flow.network, flow.input);

  /* Whoever chooses an entry that no input reaches means its parameters to be the input. */
  const SiteFunction *entry = &model->sites->functions.items[model->entry];
  if (strcmp(entry->name, "main") != 0 && !input_gets_into(&flow, entry)) {
    fill(&flow, flow.input_address, flow.input_address, PASS_POINTERS);
    pour_into_parameters(&flow, entry->value);
    flow_resolve_calls(&flow);
    network_spread(flow.network, flow.input);
  }
  mark_sites(&flow);
  flow_free(&flow);
}
