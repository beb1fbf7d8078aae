/* The blockers of a report's document. */
#include "model/guide.h"
#include "report/parts.h"

#include "base/file.h"
#include "options/commands.h"
#include "program/uncalled.h"

static json_t *source_line(const Coverage *coverage, Place place) {
  const Bytes *source = program_source(coverage->options.program, place.file);
  if (!source || !source->count || !place.line)
    return json_null();
  const uint8_t *start = source->items, *end = start + source->count, *stop;
  for (uint32_t line = 1;
       (stop = memchr(start, '\n', (size_t)(end - start)) ?: end), line < place.line; line++) {
    if (stop == end)
      return json_null();
    start = stop + 1;
  }
  char *copy = memory_copy(start, (size_t)(stop - start) - (stop > start && stop[-1] == '\r'));
  json_t *text = json_text(copy);
  free(copy);
  return text;
}

static json_t *attack_command(const Coverage *coverage, const ReportOptions *options,
                              uint32_t side) {
  Strings words = {0};
  strings_add_split(&words, "byway seeds", " ");
  vec_each (path, &coverage->options.corpora->paths) {
    strings_add(&words, "-i");
    strings_add(&words, *path);
  }
  if (options->run_flags)
    strings_add_all(&words, options->run_flags);
  strings_add(&words, "--target");
  char *target = target_name_outcome(coverage->sites, side);
  strings_add(&words, target);
  free(target);
  strings_add(&words, "--");
  strings_add_all(&words, options->command);
  char *line = strings_as_command(&words);
  json_t *command = json_text(line);
  free(line);
  strings_free(&words);
  return command;
}

static json_t *describe_solution(const Attack *attack) {
  enum { PREVIEW_SIZE = 120 };
  const Bytes content = packed_content(&attack->solution), *bytes = &content;
  Text hex = {0}, preview = {0};
  vec_each (byte, bytes)
    text_add(&hex, "%02x", *byte);
  text_add_escaped(&preview, bytes->items, MIN(bytes->count, PREVIEW_SIZE));
  text_add(&preview, "%s", bytes->count > PREVIEW_SIZE ? "..." : "");
  json_t *solution = json_pack("{sIsssssb}", "size", (json_int_t)bytes->count, "preview",
                               preview.items, "hex", hex.items ?: "", "faults", attack->faults);
  if (packed_size(&attack->solution))
    report_set(solution, "options", packed_describe(&attack->solution));
  vec_free(&hex);
  vec_free(&preview);
  return solution;
}

static bool save_solution(const char *folder, const Bytes *bytes, json_t *solution, Error *error) {
  char *path = commands_input_path(folder, bytes);
  bool ok = commands_save_input(folder, bytes, error);
  report_set(solution, "file", json_text(path));
  free(path);
  return ok;
}

static json_t *describe_citation(const Citation *citation) {
  json_t *object = report_place((Place){citation->file, citation->line});
  report_set(object, "source", citation->source ? json_text(citation->source) : json_null());
  return object;
}

json_t *report_span(const Condition *condition) {
  if (!condition->column)
    return json_null();
  return json_pack("{sIsIso}", "line", (json_int_t)condition->line, "column",
                   (json_int_t)condition->column, "end",
                   condition->end ? json_integer(condition->end) : json_null());
}

static void add_condition(const Coverage *coverage, Wording *wording, uint32_t side,
                          json_t *object) {
  const Site *site = coverage_site_of(coverage, side);
  Condition condition = wording_locate(wording, coverage->sites->site_of_outcome.items[side]);
  Citation rule;
  char *written = wording_side_as_written(wording, side, &rule);
  report_set(object, "source", source_line(coverage, (Place){site->file, site->line}));
  report_set(object, "condition", json_text(condition.text));
  report_set(object, "never", json_text(written));
  report_set(object, "span", report_span(&condition));
  if (condition.macro) {
    json_t *macro = describe_citation(&condition.definition);
    report_set(macro, "name", json_text(condition.macro));
    report_set(object, "macro", macro);
  }
  if (rule.file)
    report_set(object, "rule", describe_citation(&rule));
  condition_free(&condition);
  free(rule.source);
  free(written);
}

static void add_judgement(const Judgement *judgement, json_t *object) {
  json_t *facts = json_array();
  vec_each (fact, &judgement->facts) {
    json_t *entry = report_place(fact->place);
    report_set(entry, "text", json_text(fact->text));
    json_array_append_new(facts, entry);
  }
  report_set(object, "reason", json_string(judgement->reason->name));
  report_set(object, "explanation", json_text(judgement->explanation.items));
  report_set(object, "evidence", facts);
  if (judgement->remedy.count)
    report_set(object, "remedy", json_text(judgement->remedy.items));
  if (judgement->needs)
    report_set(object, "needs", json_text(judgement->needs));
  if (judgement->external)
    report_set(object, "external", json_text(judgement->external));
  if (judgement->setter.file)
    report_set(object, "set_at", report_place(judgement->setter));
}

static json_t *describe(const Coverage *coverage, Wording *wording, const Blocker *blocker,
                        const Judgement *judgement) {
  json_t *object = report_side(coverage, blocker->side);
  add_condition(coverage, wording, blocker->side, object);
  report_set(object, "outcome", json_integer(blocker->side));
  report_set(object, "rarity", report_number(coverage->outcomes[blocker->side].rarity));
  report_set(object, "behind", json_integer(blocker->behind));
  report_set(object, "inputs", json_integer(blocker->arrivals));
  report_set(object, "closest", report_input(coverage, blocker->closest));
  if (judgement->reason)
    add_judgement(judgement, object);
  if (blocker->waits_on != SITES_NONE)
    report_set(object, "waits_on", json_integer(blocker->waits_on));
  return object;
}

static bool add_explained(const Coverage *coverage, const ReportOptions *options, Wording *wording,
                          json_t *list, Error *error) {
  for (size_t i = 0; i < MIN(options->blocker_count, options->blockers->count); i++) {
    const Blocker *blocker = &options->blockers->items[i];
    const Attack *attack = &blocker->attack;
    json_t *object = describe(coverage, wording, blocker, &blocker->judgement);
    json_array_append_new(list, object);
    report_set(object, "runs", json_integer((json_int_t)attack->runs));
    report_set(object, "command",
               blocker->judgement.is_futile ? json_null()
                                            : attack_command(coverage, options, blocker->side));
    if (attack->is_solved)
      report_set(object, "solution", describe_solution(attack));
    if (attack->is_solved && options->solutions &&
        !save_solution(options->solutions, &attack->solution, json_object_get(object, "solution"),
                       error))
      return false;
  }
  return true;
}

/* Those that were not attacked have only what the code says. */
static json_t *describe_unexplained(const Coverage *coverage, const Blockers *blockers,
                                    Wording *wording, const Blocker *first, const Blocker *end) {
  json_t *list = json_array();
  for (const Blocker *blocker = first; blocker < end; blocker++) {
    Judgement judgement = {0};
    if (blocker->suspected)
      judgement = reason_judge(
          &(Dossier){coverage, blockers->diagnosis, blocker->side, &blocker->attack, wording});
    json_array_append_new(list, describe(coverage, wording, blocker, &judgement));
    judgement_free(&judgement);
  }
  return list;
}

static json_t *count_set_aside(const Blockers *blockers) {
  json_t *counts = json_object();
  for (const Reason *const *reason = reasons; *reason; reason++) {
    json_int_t count = 0;
    vec_each (blocker, &blockers->set_aside)
      count += blocker->suspected == *reason;
    if ((*reason)->is_set_aside)
      report_set(counts, (*reason)->name, json_integer(count));
  }
  return counts;
}

static bool add_unreached(const Coverage *coverage, json_t *document, Error *error) {
  UncalledFunctions functions = {0};
  json_t *list = json_array();
  bool ok = uncalled_find(coverage->options.program, &functions, error);
  vec_each (function, &functions)
    json_array_append_new(
        list, json_pack("{sososIsbsIsIsI}", "function", json_text(function->name), "file",
                        json_text(function->file), "line", (json_int_t)function->line, "public",
                        function->is_public, "outcomes", (json_int_t)function->own, "behind",
                        (json_int_t)function->behind, "opens", (json_int_t)function->opens));
  report_set(document, "unreached", list);
  uncalled_free(&functions);
  return ok;
}

bool report_add_obstacles(const Coverage *coverage, const ReportOptions *options, json_t *document,
                          Error *error) {
  const Blockers *blockers = options->blockers;
  Wording *wording = wording_new(coverage->options.model, coverage->options.program);
  json_t *explained = json_array();
  report_set(document, "blocker_count", json_integer((json_int_t)blockers->count));
  report_set(document, "blockers", explained);
  bool ok = add_explained(coverage, options, wording, explained, error);
  if (blockers->diagnosis)
    report_set(document, "set_aside_count", count_set_aside(blockers));
  if (blockers->diagnosis && !options->omits_uncovered) {
    report_set(document, "other_blockers",
               describe_unexplained(coverage, blockers, wording,
                                    blockers->items + json_array_size(explained),
                                    blockers->items + blockers->count));
    report_set(document, "set_aside",
               describe_unexplained(coverage, blockers, wording, blockers->set_aside.items,
                                    blockers->set_aside.items + blockers->set_aside.count));
  }
  wording_free(wording);
  return ok && add_unreached(coverage, document, error) &&
         report_place_troubles(coverage, document, error);
}
