/* The lines of the stretch are aligned with their source. While the stretch lies inside one use of
 * a macro, that use's expansion is aligned with the macro's definition in turn. */
#include "spelling/spelling.h"

#include "spelling/align.h"
#include "spelling/atom.h"
#include "spelling/macros.h"

typedef struct {
  Bytes text; /* empty if it cannot be read */
  Words code, directives;
  bool is_read;
} Source;

struct Speller {
  MacroUses uses;
  SourceReader *read;
  void *context;
  Words words;
  Strings files;
  Source *sources; /* one for each of the files */
  Macros macros;
  bool has_macros;
};

Speller *speller_new(const Bytes *expanded, MacroUses uses, SourceReader *read, void *context) {
  Speller *speller = memory_new(1, sizeof *speller);
  *speller = (Speller){uses, read, .context = context};
  words_read_expanded(expanded, &speller->words, &speller->files);
  speller->sources = memory_new(speller->files.count + 1, sizeof(Source));
  return speller;
}

void speller_free(Speller *speller) {
  if (!speller)
    return;
  for (Source *source = speller->sources; source < speller->sources + speller->files.count;
       source++) {
    vec_free(&source->text);
    vec_free(&source->code);
    vec_free(&source->directives);
  }
  free(speller->sources);
  macros_free(&speller->macros);
  strings_free(&speller->files);
  vec_free(&speller->words);
  free(speller);
}

const Words *speller_words(const Speller *speller) {
  return &speller->words;
}

static const Word *first_from(Stretch words, const Word *bound,
                              bool (*is_before)(const Word *, const Word *)) {
  while (words.begin < words.end) {
    const Word *middle = words.begin + (words.end - words.begin) / 2;
    words = is_before(middle, bound) ? (Stretch){middle + 1, words.end}
                                     : (Stretch){words.begin, middle};
  }
  return words.begin;
}

static bool starts_before(const Word *a, const Word *b) {
  return a->token.start < b->token.start;
}

static bool is_above(const Word *a, const Word *b) {
  return a->line < b->line;
}

Stretch speller_between(const Speller *speller, const char *start, const char *end) {
  Stretch all = words_all(&speller->words);
  return (Stretch){first_from(all, &(Word){.token.start = start}, starts_before),
                   first_from(all, &(Word){.token.start = end}, starts_before)};
}

static const Source *source_of(Speller *speller, const char *file) {
  size_t index = 0;
  while (index < speller->files.count && strcmp(speller->files.items[index], file) != 0)
    index++;
  Source *source = &speller->sources[index];
  if (index < speller->files.count && !source->is_read &&
      speller->read(speller->context, file, &source->text))
    words_read_source(speller->files.items[index], (char *)source->text.items, &source->code,
                      &source->directives);
  source->is_read = true;
  return source;
}

char *speller_line(Speller *speller, const char *file, uint32_t line) {
  const char *start = (const char *)source_of(speller, file)->text.items;
  for (; start && line > 1; line--)
    start = strchr(start, '\n') ? strchr(start, '\n') + 1 : NULL;
  if (!start)
    return NULL;
  size_t length = strcspn(start, "\n");
  while (length && strchr(" \t\r\v", start[length - 1]))
    length--;
  return memory_copy(start, length);
}

static const Macros *macros_of(Speller *speller) {
  for (size_t i = 0; !speller->has_macros && i < speller->files.count; i++)
    macros_add(&speller->macros, &source_of(speller, speller->files.items[i])->directives);
  speller->has_macros = true;
  return &speller->macros;
}

static bool share_line(const Word *a, const Word *b) {
  return a->line == b->line && a->file == b->file;
}

static Stretch whole_lines(const Speller *speller, Stretch stretch) {
  Stretch all = words_all(&speller->words);
  while (stretch.begin > all.begin && share_line(stretch.begin - 1, stretch.begin))
    stretch.begin--;
  while (stretch.end < all.end && share_line(stretch.end - 1, stretch.end))
    stretch.end++;
  return stretch;
}

/* The arguments of a macro may go on for further lines, which its expansion does not. */
static Stretch written_lines(Speller *speller, Stretch lines) {
  Stretch code = words_all(&source_of(speller, lines.begin->file)->code);
  code.begin = first_from(code, lines.begin, is_above);
  int depth = 0;
  for (const Word *word = lines.begin; word < lines.end; word++)
    depth -= word_nesting(word);
  const Word *end = code.begin;
  for (; end < code.end && (end->line <= lines.end[-1].line || depth > 0); end++)
    depth += word_nesting(end);
  return (Stretch){code.begin, end};
}

static bool are_same(Stretch a, Stretch b) {
  a = words_unwrapped(a);
  b = words_unwrapped(b);
  return a.begin == b.begin && a.end == b.end;
}

static const Match *match_of(const Matches *matches, const Word *expanded) {
  const Match *match = matches->items;
  while (match->expanded.end <= expanded)
    match++;
  return match;
}

static void take_words(Stretch written, Spelling *spelling) {
  const Word *comparison = atom_comparison(written);
  for (const Word *word = written.end; word-- > written.begin;)
    if (word->macro && !(comparison && comparison->macro && word != comparison))
      spelling->origin = *word;
  if (!spelling->origin.macro) {
    spelling->first = *written.begin;
    spelling->last = written.end[-1];
  }
  spelling->text = words_text(written);
  spelling->binds_tightly = words_bind_tightly(written);
}

static bool spell_within(Speller *speller, Stretch written, Stretch expanded, Stretch wanted,
                         unsigned depth, Spelling *spelling);

static bool spell_in_macro(Speller *speller, Match use, Stretch wanted, unsigned depth,
                           Spelling *spelling) {
  const Macros *macros = macros_of(speller);
  bool is_spelt = false;
  for (const Macro *macro = NULL;
       !is_spelt && (macro = macros_find(macros, use.written.begin, macro));) {
    Words body = macro_substitute(macro, use.written);
    is_spelt = spell_within(speller, words_all(&body), use.expanded, wanted, depth + 1, spelling);
    vec_free(&body);
  }
  /* Of a macro from a system header, such as assert, only the arguments are known. */
  Stretches arguments = macro_arguments(use.written);
  vec_each (argument, &arguments)
    is_spelt = is_spelt ||
               (argument->end - argument->begin > 1 && word_equals(argument->begin, wanted.begin) &&
                spell_within(speller, *argument, wanted, wanted, depth + 1, spelling));
  vec_free(&arguments);
  return is_spelt;
}

static bool spell_within(Speller *speller, Stretch written, Stretch expanded, Stretch wanted,
                         unsigned depth, Spelling *spelling) {
  enum { DEPTH_LIMIT = 16 };
  Matches matches = {0};
  if (depth == DEPTH_LIMIT || !align(written, expanded, &matches)) {
    vec_free(&matches);
    return false;
  }
  Match first = *match_of(&matches, wanted.begin), last = *match_of(&matches, wanted.end - 1);
  vec_free(&matches);
  if (!first.written.begin->macro && !last.written.end[-1].macro) {
    spelling->first = *first.written.begin;
    spelling->last = last.written.end[-1];
  }
  if (!are_same((Stretch){first.expanded.begin, last.expanded.end}, wanted))
    return first.written.begin == last.written.begin &&
           spell_in_macro(speller, first, wanted, depth, spelling);
  bool is_one_use =
      first.written.begin == last.written.begin && first.written.end - first.written.begin > 1;
  if (speller->uses == MACROS_KEPT || !is_one_use ||
      !macros_find(macros_of(speller), first.written.begin, NULL) ||
      !spell_in_macro(speller, first, wanted, depth, spelling))
    take_words((Stretch){first.written.begin, last.written.end}, spelling);
  return true;
}

Spelling speller_spell(Speller *speller, Stretch stretch) {
  Spelling spelling = {0};
  Stretch lines = whole_lines(speller, stretch);
  if (lines.begin->file != lines.end[-1].file ||
      !spell_within(speller, written_lines(speller, lines), lines, stretch, 0, &spelling))
    spelling.text = words_text(stretch);
  return spelling;
}
