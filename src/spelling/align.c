/* A search with backtracking, which tries the shortest expansion of each macro first. */
#include "spelling/align.h"

#include "base/hash.h"
#include "base/map.h"

#include <ctype.h>

/* Dead ends that one alignment may meet. A line that a person wrote has a few dozen. */
enum { DEAD_END_LIMIT = 20000, MACRO_LIMIT = 200 };

typedef struct {
  const Word *written_end, *expanded_end;
  Matches *matches;
  Map tried;
} Aligner;

static bool align_rest(Aligner *aligner, const Word *written, const Word *expanded, unsigned depth);

static bool try_match(Aligner *aligner, Match match, unsigned depth) {
  size_t count = aligner->matches->count;
  vec_push(aligner->matches, match);
  if (align_rest(aligner, match.written.end, match.expanded.end, depth + 1))
    return true;
  aligner->matches->count = count;
  return false;
}

static bool try_macro(Aligner *aligner, Stretch use, const Word *expanded, unsigned depth) {
  for (const Word *end = expanded; end && end < aligner->expanded_end && word_nesting(end) >= 0;) {
    end = words_after_group(end, aligner->expanded_end);
    if (end && try_match(aligner, (Match){use, {expanded, end}, true}, depth))
      return true;
  }
  return try_match(aligner, (Match){use, {expanded, expanded}, true}, depth);
}

static bool align_rest(Aligner *aligner, const Word *written, const Word *expanded,
                       unsigned depth) {
  for (; written < aligner->written_end && expanded < aligner->expanded_end &&
         word_equals(written, expanded);
       written++, expanded++)
    vec_push(aligner->matches, (Match){{written, written + 1}, {expanded, expanded + 1}, false});
  if (written == aligner->written_end)
    return expanded == aligner->expanded_end;
  if (written->token.kind != TOKEN_WORD || isdigit((unsigned char)*written->token.start) ||
      depth == MACRO_LIMIT || aligner->tried.count > DEAD_END_LIMIT ||
      !map_add(&aligner->tried, hash_mix(map_pointer_key(written), map_pointer_key(expanded))))
    return false;
  const Word *next = written + 1;
  const Word *after = next < aligner->written_end && token_is_sign(&next->token, "(")
                          ? words_after_group(next, aligner->written_end)
                          : NULL;
  return (after && try_macro(aligner, (Stretch){written, after}, expanded, depth)) ||
         try_macro(aligner, (Stretch){written, next}, expanded, depth);
}

bool align(Stretch written, Stretch expanded, Matches *matches) {
  Aligner aligner = {written.end, expanded.end, .matches = matches};
  matches->count = 0;
  bool ok = align_rest(&aligner, written.begin, expanded.begin, 0);
  map_free(&aligner.tried);
  return ok;
}
