/* Finds a site's condition and cases in the text of its unit, for wording.h. */
#include "model/export/wording.h"

#include "base/file.h"
#include "base/hash.h"
#include "model/structure.h"
#include "program/unit_texts.h"
#include "spelling/atom.h"
#include "spelling/spelling.h"

enum { LENGTH_LIMIT = 120, CASES_SHOWN = 6 };

typedef struct {
  Program *program;
  const UnitText *text;
  Speller *speller;
  Map first_of_line; /* the first of the speller's words on each line, counted from 1 */
} Reading;

struct Wording {
  const Model *model;
  Program *program;
  UnitTexts *texts; /* NULL until wanted */
  Vec(Reading *) readings;
  Map reading_of_file; /* by the hash of its name, counted from 1 */
};

Wording *wording_new(const Model *model, Program *program) {
  Wording *wording = memory_new(1, sizeof *wording);
  *wording = (Wording){model, .program = program};
  return wording;
}

void wording_free(Wording *wording) {
  if (!wording)
    return;
  vec_each (reading, &wording->readings) {
    speller_free((*reading)->speller);
    map_free(&(*reading)->first_of_line);
    free(*reading);
  }
  vec_free(&wording->readings);
  map_free(&wording->reading_of_file);
  unit_texts_free(wording->texts);
  free(wording);
}

/* Headers that hold only macros are not recorded, so those are read where they were. */
static bool read_source(void *context, const char *file, Bytes *content) {
  const Reading *reading = context;
  const Bytes *recorded = program_source(reading->program, file);
  if (recorded) {
    *content = (Bytes){memory_copy(recorded->items, recorded->count), recorded->count,
                       recorded->count + 1};
    return true;
  }
  char *path = file_resolve(reading->text->directory, file);
  bool ok = file_is_regular(path) && file_read(path, content, &(Error){0});
  free(path);
  return ok;
}

static Reading *reading_new(Program *program, const UnitText *text) {
  Reading *reading = memory_new(1, sizeof *reading);
  *reading = (Reading){program, text,
                       .speller = speller_new(&text->text, MACROS_OPENED, read_source, reading)};
  const Words *words = speller_words(reading->speller);
  for (uint32_t i = 0; i < words->count; i++) {
    const Word *word = &words->items[i];
    if (i && word[-1].line == word->line && word[-1].file == word->file)
      continue;
    uint32_t *first = map_at(&reading->first_of_line, hash_add_text(word->line, word->file));
    *first = *first ?: i + 1;
  }
  return reading;
}

static Reading *reading_of(Wording *wording, const char *file) {
  uint32_t number = map_get(&wording->reading_of_file, hash_text(file));
  if (number)
    return wording->readings.items[number - 1];
  wording->texts = wording->texts ?: unit_texts_new(wording->program);
  const UnitText *text = unit_texts_find(wording->texts, file);
  if (!text)
    return NULL;
  while (number < wording->readings.count && wording->readings.items[number]->text != text)
    number++;
  if (number == wording->readings.count)
    vec_push(&wording->readings, reading_new(wording->program, text));
  *map_at(&wording->reading_of_file, hash_text(file)) = number + 1;
  return wording->readings.items[number];
}

/* How well an atom's sign and its last word fit what the site tests. */
static unsigned fit(Stretch atom, const Site *site) {
  static const char signs[] = "=!>><<>><<";
  LLVMValueRef test = LLVMGetOperand(site->terminator, 0);
  const Word *sign = atom_comparison(atom);
  if (!LLVMIsAICmpInst(test))
    return !sign;
  LLVMValueRef right = LLVMGetOperand(test, 1);
  if (!sign)
    return 2 * (LLVMGetICmpPredicate(test) == LLVMIntNE && LLVMIsNull(right));
  if (*sign->token.start != signs[LLVMGetICmpPredicate(test) - LLVMIntEQ])
    return 0;
  return 2 + (LLVMIsAConstantInt(right) && LLVMGetIntTypeWidth(LLVMTypeOf(right)) <= 64 &&
              !LLVMIsNull(right) &&
              LLVMConstIntGetZExtValue(right) == strtoull(atom.end[-1].token.start, NULL, 0));
}

/* What follows a macro's use goes back to its own column, so two words may have the site's. */
static Stretch find_atom(const Reading *reading, const Site *site) {
  Stretch all = words_all(speller_words(reading->speller)), best = {0};
  uint32_t first = map_get(&reading->first_of_line, hash_add_text(site->line, site->file));
  for (const Word *word = first ? all.begin + first - 1 : all.end;
       word < all.end && word->line == site->line; word++) {
    if (site->column < word->column || site->column >= word->column + word->token.length)
      continue;
    Stretch atom = atom_around(all, word);
    if (!best.begin || fit(atom, site) + (site->column == word->column) > fit(best, site))
      best = atom;
  }
  return best;
}

/* Takes over `text`. */
static char *one_line(char *text) {
  char *cut = strlen(text) > LENGTH_LIMIT ? text_format("%.*s ...", LENGTH_LIMIT, text) : NULL;
  char *plain = text_printable(cut ?: text);
  free(cut);
  free(text);
  return plain;
}

static Citation cite(const Reading *reading, const Word *word) {
  return (Citation){word->file, word->line, speller_line(reading->speller, word->file, word->line)};
}

Condition wording_locate(Wording *wording, uint32_t site_number) {
  const Site *site = &wording->model->sites->sites.items[site_number];
  const Reading *reading = reading_of(wording, site->file);
  Stretch atom = reading ? find_atom(reading, site) : (Stretch){0};
  if (!atom.begin)
    return (Condition){text_copy(""), .line = site->line};
  Spelling spelling = speller_spell(reading->speller, words_unwrapped(atom));
  Condition condition = {one_line(spelling.text), spelling.first.line ?: site->line,
                         spelling.first.column, .macro = spelling.origin.macro};
  if (condition.column && spelling.last.line == spelling.first.line &&
      spelling.last.column >= condition.column)
    condition.end = spelling.last.column + (uint32_t)spelling.last.token.length;
  if (condition.macro)
    condition.definition = cite(reading, &spelling.origin);
  return condition;
}

void condition_free(Condition *condition) {
  free(condition->text);
  free(condition->definition.source);
}

char *wording_condition(Wording *wording, uint32_t site) {
  Condition condition = wording_locate(wording, site);
  free(condition.definition.source);
  return condition.text;
}

/* What stands between a `case` and its colon. */
static Stretch case_label(Stretch all, const Word *keyword) {
  const Word *end = keyword + 1;
  while (end && end < all.end && !token_is_sign(&end->token, ":"))
    end = words_after_group(end, all.end);
  return (Stretch){keyword + 1, end ?: all.end};
}

static Citation find_rule(const Reading *reading, Stretch all, const Word *keyword) {
  enum { REACH = 80 }; /* words of a generator's own that may come first */
  for (const Word *word = keyword + 1; word < all.end && word - keyword < REACH; word++) {
    if (token_is(&word->token, "case") || token_is(&word->token, "break"))
      break;
    if (word->file != keyword->file)
      return cite(reading, word);
  }
  return (Citation){0};
}

/* "`strcmp(a, b)` is false" misleads a reader who has `!strcmp(a, b)` before them. So a number or a
 * pointer after a `!` goes by its value. NULL for any other site. */
static const char *name_value(Wording *wording, const Site *site, bool is_true) {
  LLVMValueRef test = LLVMIsAICmpInst(LLVMGetOperand(site->terminator, 0));
  if (!test || LLVMGetICmpPredicate(test) != LLVMIntNE || !LLVMIsNull(LLVMGetOperand(test, 1)))
    return NULL;
  const Reading *reading = reading_of(wording, site->file);
  Stretch atom = reading ? find_atom(reading, site) : (Stretch){0};
  if (!atom.begin || atom.begin == speller_words(reading->speller)->items ||
      !token_is_sign(&atom.begin[-1].token, "!") || atom_comparison(atom))
    return NULL;
  if (LLVMIsAConstantPointerNull(LLVMGetOperand(test, 1)))
    return is_true ? "non-null" : "null";
  return is_true ? "nonzero" : "0";
}

char *wording_side_as_written(Wording *wording, uint32_t outcome, Citation *rule) {
  const Model *model = wording->model;
  const Site *site = model_site_of(model, outcome);
  const char *value =
      site->is_switch ? NULL : name_value(wording, site, outcome == site->first_outcome);
  *rule = (Citation){0};
  if (value)
    return text_copy(value);
  uint32_t side = model->outcomes[outcome].side, shown = 0;
  const Reading *reading =
      site->is_switch && side != site->first_outcome ? reading_of(wording, site->file) : NULL;
  Stretch all = reading ? words_all(speller_words(reading->speller)) : (Stretch){0};
  Stretch atom = reading ? find_atom(reading, site) : all;
  Indices cases = {0};
  Text text = {0};
  if (atom.begin)
    atom_cases(all, atom.begin, &cases);
  /* The compiler keeps the cases in order, but makes several of a range. */
  for (uint32_t i = 0; cases.count + 1 == site->outcome_count && i < cases.count; i++) {
    Stretch label = case_label(all, all.begin + cases.items[i]);
    if (model->outcomes[site->first_outcome + i + 1].side != side || label.begin == label.end ||
        shown > CASES_SHOWN)
      continue;
    char *name = speller_spell(reading->speller, label).text;
    text_add(&text, "%s%s", shown ? ", " : "case ", shown == CASES_SHOWN ? "..." : name);
    shown++;
    free(name);
    if (!rule->file)
      *rule = find_rule(reading, all, label.begin - 1);
  }
  vec_free(&cases);
  return shown ? one_line(text_take(&text)) : wording_side(model, outcome);
}
