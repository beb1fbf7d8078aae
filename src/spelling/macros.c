#include "spelling/macros.h"

#include "base/hash.h"

static uint64_t key_of(const Word *name) {
  return hash_bytes(name->token.start, name->token.length);
}

static void add_definition(Macros *macros, const Word *name, const Word *end) {
  Macro macro = {memory_copy(name->token.start, name->token.length), .body = {name + 1, end}};
  const Word *open = name + 1;
  if (open < end && token_is_sign(&open->token, "(") && !open->follows_space) {
    macro.has_parameters = true;
    macro.body.begin = words_after_group(open, end) ?: end;
    macro.parameters = (Stretch){name, macro.body.begin};
  }
  uint32_t *last = map_at(&macros->last_of_name, key_of(name));
  macro.previous = *last;
  vec_push(&macros->all, macro);
  *last = (uint32_t)macros->all.count;
}

void macros_add(Macros *macros, const Words *directives) {
  Stretch all = words_all(directives);
  for (const Word *start = all.begin, *end; start < all.end; start = end) {
    for (end = start + 1; end < all.end && end->column;)
      end++;
    if (end - start > 2 && token_is(&start[1].token, "define"))
      add_definition(macros, start + 2, end);
  }
}

void macros_free(Macros *macros) {
  vec_each (macro, &macros->all)
    free(macro->name);
  vec_free(&macros->all);
  map_free(&macros->last_of_name);
}

const Macro *macros_find(const Macros *macros, const Word *name, const Macro *after) {
  uint32_t number = after ? after->previous : map_get(&macros->last_of_name, key_of(name));
  return number ? &macros->all.items[number - 1] : NULL;
}

Stretches macro_arguments(Stretch use) {
  Stretches arguments = {0};
  const Word *start = use.begin + 2;
  for (const Word *word = start; word && word < use.end;) {
    if (word + 1 == use.end || token_is_sign(&word->token, ",")) {
      vec_push(&arguments, (Stretch){start, word});
      start = word + 1;
    }
    word = words_after_group(word, use.end);
  }
  return arguments;
}

/* What a word of the body stands for: an argument, all remaining arguments, or itself. */
static Stretch replacement(const Word *word, const Stretches *parameters,
                           const Stretches *arguments) {
  for (size_t i = 0; i < MIN(parameters->count, arguments->count); i++) {
    Stretch parameter = parameters->items[i];
    if (parameter.begin == parameter.end)
      continue;
    bool takes_rest = token_is_sign(&parameter.end[-1].token, ".");
    if ((word->token.kind == TOKEN_WORD && word_equals(word, parameter.begin)) ||
        (takes_rest && token_is(&word->token, "__VA_ARGS__")))
      return (Stretch){arguments->items[i].begin,
                       takes_rest ? vec_last(arguments).end : arguments->items[i].end};
  }
  return (Stretch){word, word + 1};
}

/* What # and ## make is left as one name, which an alignment takes for an unknown macro. */
Words macro_substitute(const Macro *macro, Stretch use) {
  Stretches parameters = macro_arguments(macro->parameters), arguments = macro_arguments(use);
  Words words = {0};
  for (const Word *word = macro->body.begin; word < macro->body.end; word++) {
    if (token_is_sign(&word->token, "#")) {
      word += word + 1 < macro->body.end && token_is_sign(&word[1].token, "#") ? 2 : 0;
      continue;
    }
    bool is_quoted = word > macro->body.begin && token_is_sign(&word[-1].token, "#");
    Stretch part =
        is_quoted ? (Stretch){word, word + 1} : replacement(word, &parameters, &arguments);
    for (const Word *copied = part.begin; copied < part.end; copied++) {
      vec_push(&words, *copied);
      if (copied == word)
        vec_last(&words).macro = macro->name;
      if (copied == part.begin)
        vec_last(&words).follows_space = word->follows_space;
    }
  }
  /* An object-like macro may stand for the name of a function-like one. */
  if (!macro->has_parameters)
    vec_append(&words, use.begin + 1, (size_t)(use.end - use.begin - 1));
  vec_free(&parameters);
  vec_free(&arguments);
  return words;
}
