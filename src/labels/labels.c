/* Labels a unit a function at a time: find the points, number their labels, prune, rewrite. */
#include "labels/labels.h"

#include "base/hash.h"
#include "labels/descent.h"
#include "labels/ltest.h"
#include "labels/prune.h"
#include "labels/rewrite.h"

typedef struct {
  const LabelRequest *request;
  const LabelChoice *choice;
  LabelTable *table;
  Unit unit;
  Pruner *pruner;
  Map ordinals, places;
  Text *output;
  uint32_t copied;  /* how much of the unit's text is in the output */
  Speller *speller; /* NULL without sources */
} Labeller;

static const char *locate(Labeller *labeller, CXSourceLocation location, uint32_t *line) {
  char *file;
  *line = unit_line(location, &file);
  const char *kept = label_table_name(labeller->table, file);
  free(file);
  return kept;
}

static uint64_t make_key(Labeller *labeller, const Label *label) {
  const char *parts[] = {label->file, label->function, criteria_name(label->criterion),
                         label->predicate};
  uint64_t hash = 0;
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    hash = hash_add_text(hash, parts[i]);
  return hash_mix(hash, (*map_at(&labeller->ordinals, hash))++);
}

/* Enters the point's labels in the table, and returns whether its lines are chosen. Those of a
 * point that is not still count towards the ordinals, so that keys do not depend on the choice. */
static bool enter_labels(Labeller *labeller, const char *function, Point *point) {
  LabelTable *table = labeller->table;
  CXSourceRange range = clang_getCursorExtent(point->subject->cursor);
  Label label = {.function = function};
  label.file = locate(labeller, clang_getRangeStart(range), &label.line);
  bool is_statement = point->subject->parent && !point->catches.count;
  uint32_t last_line = is_statement ? label.line : unit_line(clang_getRangeEnd(range), NULL);
  bool chosen = choice_takes_lines(labeller->choice, label.file, label.line, last_line);
  vec_each (objective, &point->objectives) {
    Text predicate = {0};
    label.criterion = objective->criterion;
    /* The key is of the expanded text, which does not depend on the sources being at hand. */
    term_add_description(point, &labeller->unit, NULL, objective->predicate, &predicate);
    label.predicate = predicate.items;
    label.key = make_key(labeller, &label);
    predicate.count = 0;
    term_add_description(point, &labeller->unit, labeller->speller, objective->predicate,
                         &predicate);
    label.predicate = text_take(&predicate);
    label.stand_in = objective->label = (uint32_t)table->labels.count;
    memcpy(label.mutation, objective->mutation, sizeof label.mutation);
    if (chosen) {
      *map_at(&table->index_by_key, label.key) = objective->label;
      vec_push(&table->labels, label);
    } else {
      free(label.predicate);
    }
  }
  return chosen;
}

static void leave_out_unwanted(Labeller *labeller, size_t first) {
  const LabelChoice *choice = labeller->choice;
  for (size_t i = first; i < labeller->table->labels.count; i++) {
    Label *label = &labeller->table->labels.items[i];
    uint64_t place =
        ltest_place(&labeller->places, label->file, label->line, criteria_tag(label->criterion));
    label->earlier = map_get(&choice->settled, place);
    bool unwanted = label->earlier != VERDICT_UNKNOWN ||
                    (choice->by_keys && !map_find(&choice->keys, label->key));
    if (unwanted && label->state == LABEL_KEPT)
      label->state = LABEL_LEFT_OUT;
  }
}

static void copy_up_to(Labeller *labeller, size_t offset) {
  text_add_bytes(labeller->output, labeller->unit.text + labeller->copied,
                 offset - labeller->copied);
  labeller->copied = (uint32_t)offset;
}

static void label_body(Labeller *labeller, const Tree *tree, const char *function) {
  Points found = {0}, chosen = {0};
  size_t first_label = labeller->table->labels.count;
  descent_find_points(tree, labeller->request->criteria, &found);
  vec_each (point, &found)
    if (enter_labels(labeller, function, point))
      vec_push(&chosen, *point);
  if (!labeller->request->keep_all && !labeller->choice->by_keys)
    prune_points(labeller->pruner, &chosen, labeller->table);
  leave_out_unwanted(labeller, first_label);

  copy_up_to(labeller, tree->body->extent.start);
  rewrite_add_body(tree, &chosen, labeller->table, labeller->request->as_markers, labeller->output);
  labeller->copied = tree->body->extent.end;
  vec_each (point, &found)
    point_free(point);
  vec_free(&found);
  vec_free(&chosen);
}

static void label_function(Labeller *labeller, CXCursor cursor) {
  CXString name = clang_getCursorSpelling(cursor);
  LabelFunction function = {.name = label_table_name(labeller->table, clang_getCString(name))};
  clang_disposeString(name);
  function.file = locate(labeller, clang_getCursorLocation(cursor), &function.line);
  uint32_t last_line = unit_line(clang_getRangeEnd(clang_getCursorExtent(cursor)), NULL);
  if (!choice_takes_function(labeller->choice, function.file, function.name) ||
      !choice_takes_lines(labeller->choice, function.file, function.line, last_line))
    return;
  Tree tree;
  syntax_read(&tree, &labeller->unit, cursor);
  function.skipped = tree.obstacle;
  vec_push(&labeller->table->functions, function);
  if (!tree.obstacle)
    label_body(labeller, &tree, function.name);
  syntax_free(&tree);
}

/* Compilers take the unit's name from a line marker on the first line, so that one is repeated. */
static void start_output(Labeller *labeller) {
  const Unit *unit = &labeller->unit;
  const char *newline = memchr(unit->text, '\n', unit->size);
  if (newline && strncmp(unit->text, "# ", 2) == 0)
    text_add_bytes(labeller->output, unit->text, (size_t)(newline + 1 - unit->text));
  rewrite_add_prelude(unit, labeller->request->as_markers, labeller->output);
}

bool labels_add(const LabelRequest *request, const Bytes *text, const Strings *flags,
                Text *labelled, LabelTable *table, Error *error) {
  static const LabelChoice everything;
  Labeller labeller = {.request = request, .table = table, .output = labelled};
  labeller.choice = request->choice ? request->choice : &everything;
  bool ok = unit_parse(&labeller.unit, text, flags, error);
  if (ok) {
    table->had_errors = labeller.unit.has_own_errors;
    labeller.pruner = prune_new();
    if (request->read_source)
      labeller.speller =
          speller_new(text, MACROS_KEPT, request->read_source, request->source_context);
    start_output(&labeller);
    vec_each (function, &labeller.unit.functions)
      label_function(&labeller, *function);
    copy_up_to(&labeller, labeller.unit.size);
    prune_free(labeller.pruner);
    speller_free(labeller.speller);
  }
  unit_free(&labeller.unit);
  map_free(&labeller.ordinals);
  map_free(&labeller.places);
  return ok;
}
