#include "spelling/words.h"

#include "record/markers.h"

void words_read_source(const char *file, char *text, Words *code, Words *directives) {
  const char continuation = '\v'; /* a blank that stays visible here */
  for (char *slash = text; (slash = strchr(slash, '\\')); slash++)
    if (slash[1] == '\n' || (slash[1] == '\r' && slash[2] == '\n'))
      *slash = continuation;
  const char *seen = text, *line_start = text;
  uint32_t line = 1;
  bool begins_line = true, in_directive = false;
  for (Token token = token_begin(text, strlen(text)); token_next(&token);) {
    bool follows_space = seen < token.start;
    for (bool is_continued = false, in_comment = false; seen < token.start; seen++) {
      in_comment =
          seen[0] == '/' && seen[1] == '*' ? true : in_comment && strncmp(seen, "*/", 2) != 0;
      if (*seen == '\n') {
        line++;
        line_start = seen + 1;
        begins_line |= !is_continued && !in_comment;
      }
      is_continued = *seen == continuation || (is_continued && *seen == '\r');
    }
    Word word = {token, file, line, (uint32_t)(token.start - line_start) + 1, follows_space, NULL};
    if (begins_line && (in_directive = token_is_sign(&token, "#")))
      word.column = 0;
    Words *words = in_directive ? directives : code;
    vec_push(words, word);
    seen = token.start + token.length;
    begins_line = false;
  }
}

static const char *kept_name(Strings *files, const char *name) {
  vec_each (file, files)
    if (strcmp(*file, name) == 0)
      return *file;
  strings_add(files, name);
  return vec_last(files);
}

void words_read_expanded(const Bytes *text, Words *words, Strings *files) {
  const char *file = "";
  for (MarkedLine line = markers_begin(text); markers_next(&line);) {
    /* gcc also flags what a system header's macro expands to, under the name of the user's file. */
    if (line.is_marker && !line.is_system)
      file = kept_name(files, line.file);
    if (line.is_marker || (line.is_system && strcmp(line.file, file) != 0) ||
        (line.length && *line.start == '#'))
      continue;
    const char *seen = NULL;
    for (Token token = token_begin(line.start, line.length); token_next(&token);) {
      vec_push(words, (Word){token, file, line.number, (uint32_t)(token.start - line.start) + 1,
                             seen != token.start, NULL});
      seen = token.start + token.length;
    }
  }
}

bool word_equals(const Word *a, const Word *b) {
  return a->token.length == b->token.length &&
         memcmp(a->token.start, b->token.start, a->token.length) == 0;
}

int word_nesting(const Word *word) {
  return token_is_sign(&word->token, "([{") - token_is_sign(&word->token, ")]}");
}

const Word *words_after_group(const Word *open, const Word *end) {
  for (int depth = 0; open < end; open++)
    if ((depth += word_nesting(open)) <= 0)
      return open + 1;
  return NULL;
}

Stretch words_unwrapped(Stretch stretch) {
  while (stretch.end - stretch.begin > 2 && token_is_sign(&stretch.begin->token, "(") &&
         words_after_group(stretch.begin, stretch.end) == stretch.end)
    stretch = (Stretch){stretch.begin + 1, stretch.end - 1};
  return stretch;
}

bool words_bind_tightly(Stretch stretch) {
  for (const Word *word = stretch.begin; word && word < stretch.end;) {
    bool is_arrow = token_is_sign(&word->token, "-") && word + 1 < stretch.end &&
                    token_is_sign(&word[1].token, ">");
    bool follows_operand = word > stretch.begin && !token_is_sign(&word[-1].token, ".>");
    if (word_nesting(word) > 0)
      word = words_after_group(word, stretch.end);
    else if (is_arrow || token_is_sign(&word->token, ".") ||
             (word->token.kind != TOKEN_SIGN && !follows_operand))
      word += 1 + is_arrow;
    else
      return false;
  }
  return true;
}

/* The parenthesis that closes `open`, if the two are a macro's, and neither a call's nor a cast's.
 */
static const Word *spare_closer(const Word *open, Stretch whole) {
  const Word *after = token_is_sign(&open->token, "(") ? words_after_group(open, whole.end) : NULL;
  if (!after || !open->macro || !words_bind_tightly((Stretch){open + 1, after - 1}) ||
      (open > whole.begin && open[-1].token.kind == TOKEN_WORD))
    return NULL;
  bool may_be_cast = after - open == 3 && after < whole.end &&
                     (after->token.kind != TOKEN_SIGN || token_is_sign(&after->token, "(~") ||
                      (token_is_sign(&after->token, "*&") && !after->follows_space));
  return may_be_cast ? NULL : after - 1;
}

char *words_text(Stretch stretch) {
  Text text = {0};
  Vec(const Word *) closers = {0};
  bool owes_space = false;
  for (const Word *word = stretch.begin; word < stretch.end; word++) {
    const Word *closer = spare_closer(word, stretch);
    owes_space |= word->follows_space;
    if (closer) {
      vec_push(&closers, closer);
    } else if (closers.count && vec_last(&closers) == word) {
      closers.count--;
    } else {
      text_add(&text, "%s%.*s", owes_space && text.count ? " " : "", (int)word->token.length,
               word->token.start);
      owes_space = false;
    }
  }
  vec_free(&closers);
  text_add(&text, "%s", "");
  return text_take(&text);
}
