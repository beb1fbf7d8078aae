#include "cli/chosen_options.h"

#include "base/file.h"
#include "options/commands.h"
#include "report/words.h"
#include "search/options/names.h"

/* Also notes the command in the record of each of its seeds. */
static json_t *describe_command(const char *command, const json_t *seeds_by_name) {
  Strings options = {0}, names = {0};
  char *seeds = file_resolve(command, COMMAND_SEEDS);
  commands_read_options(command, &options, &(Error){0});
  file_list(seeds, &names, &(Error){0});
  vec_each (name, &names)
    json_object_set_new(json_object_get(seeds_by_name, *name), "command",
                        json_text(file_name(command)));
  json_t *object = json_pack("{so so sI}", "id", json_text(file_name(command)), "options",
                             json_texts(&options), "seeds", (json_int_t)names.count);
  free(seeds);
  strings_free(&names);
  strings_free(&options);
  return object;
}

void chosen_options_describe(const Session *session, json_t *record) {
  if (!session->launch.has_options)
    return;
  json_t *list = json_array(), *seeds_by_name = json_object(), *seed;
  size_t index;
  json_array_foreach (json_object_get(record, "seeds"), index, seed)
    json_object_set(seeds_by_name, string_at(seed, "name"), seed);
  Strings commands = {0}, names = search_option_names(session->search);
  commands_list(session->arguments->output, &commands);
  vec_each (command, &commands)
    json_array_append_new(list, describe_command(*command, seeds_by_name));
  json_object_set_new(record, "commands", list);
  json_object_set_new(record, "options", json_texts(&names));
  strings_free(&names);
  strings_free(&commands);
  json_decref(seeds_by_name);
}

size_t chosen_options_count_seeds(const json_t *record) {
  size_t count = 0;
  each_item (command, json_object_get(record, "commands"))
    count += (size_t)number_at(command, "seeds");
  return count;
}

void chosen_options_add_line(const Session *session, const json_t *record, Strings *lines) {
  if (!session->launch.has_options)
    return;
  char *folder = output_path(session->output, COMMANDS_FOLDER);
  double found = (double)json_array_size(json_object_get(record, "options"));
  double commands = (double)json_array_size(json_object_get(record, "commands"));
  Text line = {0};
  text_add(
      &line, "%-9s %s in %s, with %s", "Commands", word_count(commands).text, folder,
      word_counted((double)chosen_options_count_seeds(record), "more seed", "more seeds").text);
  if (found)
    text_add(&line, "; %s found", word_counted(found, "option was", "options were").text);
  strings_add(lines, line.items);
  vec_free(&line);
  free(folder);
}

static bool may_have_options(const Session *session) {
  LLVMValueRef entry = LLVMGetNamedFunction(program_module(session->program), "main");
  return session->launch.delivery != DELIVERY_HARNESS &&
         !launch_varies_arguments(&session->launch) && entry && LLVMCountParams(entry) >= 2 &&
         LLVMGetFirstUse(LLVMGetParam(entry, 1)) &&
         names_may_exist(program_module(session->program), program_sites(session->program));
}

static OptionBlockers count_blockers(const Session *session, const Model *model) {
  Strings folders = {0};
  Corpora corpora = {0};
  Coverage *coverage = NULL;
  OptionBlockers top = {0};
  Error ignored;
  strings_add(&folders, session->arguments->output);
  strings_add_all(&folders, &session->arguments->inputs);
  if (corpora_find(&folders, false, session->launch.limits.max_size, NULL, &corpora, &ignored) &&
      (coverage = coverage_new((CoverageOptions){.program = session->program,
                                                 .model = model,
                                                 .launch = &session->launch,
                                                 .corpora = &corpora,
                                                 .jobs = (unsigned)session->arguments->jobs},
                               &ignored)) &&
      coverage_measure(coverage, &ignored)) {
    Blockers blockers = blockers_find(coverage);
    top = report_count_option_blockers(&blockers);
    blockers_free(&blockers);
  }
  coverage_free(coverage);
  corpora_free(&corpora);
  strings_free(&folders);
  return top;
}

/* Ranking blockers takes a model and one more build, which grow with the program. */
OptionBlockers chosen_options_count_blockers(const Session *session) {
  const double free_outcomes = 4000, outcomes_per_second = 200;
  SearchStatus status = search_status(session->search);
  if (!may_have_options(session) || *session->interrupted || session->arguments->labels ||
      status.outcomes_covered == status.outcome_count ||
      (double)status.outcome_count > free_outcomes + outcomes_per_second * status.seconds)
    return (OptionBlockers){0};
  Model *model = subject_model(session->program, session->invocation,
                               &(ModelArguments){.is_rough = true}, &(Error){0});
  OptionBlockers top = model ? count_blockers(session, model) : (OptionBlockers){0};
  model_free(model);
  return top;
}
